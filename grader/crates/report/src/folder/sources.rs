//! The graded sources in UTF-8, a folder per problem and within it one per student, which is what
//! JPlag reads. Dolos reads the `info.csv` beside them.

use std::path::Path;

use salto_model::class::{Class, Slugs};

use super::grades::text;
use super::{Error, ReportFolder, SOURCES};

pub(super) fn write(folder: &mut ReportFolder, class: &Class) -> Result<(), Error> {
    let mut slugs = Slugs::default();
    for (index, problem) in class.problems.iter().enumerate() {
        let root = Path::new(SOURCES).join(slugs.of(&problem.suite.name, ""));
        let mut rows = vec![["filename", "full_name", "label"].map(str::to_owned)];
        for student in &class.students {
            let entry = &student.entries[index];
            for file in entry.program.iter().flat_map(|program| program.files()) {
                let source = file
                    .content
                    .read()
                    .map(|bytes| salto_files::decode(&bytes, None).text);
                let Some(source) = source.ok().filter(|source| !source.contains('\0')) else {
                    continue;
                };
                let path = Path::new(&student.slug).join(&file.path);
                folder.add(root.join(&path), source.as_bytes())?;
                let verdict = entry
                    .result
                    .as_ref()
                    .map_or("", |judgement| judgement.verdict.code());
                rows.push([
                    path.to_string_lossy().into_owned(),
                    text(&student.name),
                    verdict.to_owned(),
                ]);
            }
        }
        folder.stream(root.join("info.csv"), |file| {
            let mut csv = csv::Writer::from_writer(file);
            rows.iter().try_for_each(|row| csv.write_record(row))?;
            csv.flush()
        })?;
    }
    Ok(())
}
