//! Each student's two pages, and the zip of feedback.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use salto_files::WriteError;
use salto_model::class::Class;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Error, FEEDBACK_ZIP, ReportFolder};
use crate::{Reveal, html};

pub(super) fn write(folder: &mut ReportFolder, class: &Class, reveal: Reveal) -> Result<(), Error> {
    let path = folder.path.join(FEEDBACK_ZIP);
    let failed = |cause: io::Error| WriteError {
        path: path.clone(),
        cause,
    };
    let file = File::create(folder.update.staged().join(FEEDBACK_ZIP)).map_err(failed)?;
    let (mut zip, mut names) = (ZipWriter::new(BufWriter::new(file)), HashSet::new());
    let mut add_to_zip = |name: &str, bytes: &[u8]| -> io::Result<()> {
        let name = name.replace(|letter: char| letter == '\\' || letter.is_control(), " ");
        if names.insert(name.clone()) {
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_level(Some(3)),
            )?;
            zip.write_all(bytes)?;
        }
        Ok(())
    };
    for student in class.students.iter().filter(html::has_pages(class)) {
        let page = html::teachers_page(class, student);
        folder.add(
            format!("{}/{}.html", html::STUDENTS, student.slug),
            page.as_bytes(),
        )?;
        let page = html::feedback(class, student, reveal);
        folder.add(
            format!("{}/{}.html", html::FEEDBACK, student.slug),
            page.as_bytes(),
        )?;
        if let Some(name) = &student.feedback_path {
            add_to_zip(name, page.as_bytes()).map_err(failed)?;
        }
        if let Some((name, text)) = &student.comment_file {
            add_to_zip(name, text.as_bytes()).map_err(failed)?;
        }
    }
    if let Some(roster) = &class.roster
        && let Some(name) = &roster.path_in_zip
    {
        add_to_zip(name, &roster.bytes).map_err(failed)?;
    }
    let finished = zip.finish().map_err(io::Error::from);
    finished
        .and_then(|file| file.into_inner()?.sync_data())
        .map_err(failed)?;
    folder.record(FEEDBACK_ZIP.as_ref())
}
