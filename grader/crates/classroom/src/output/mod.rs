//! The files of a report.

mod feedback;
mod folder;
mod grades;
mod results;
mod sources;

use std::io::Write;
use std::path::Path;

use salto_model::class::{Class, Move};
use salto_report::{Reveal, html};

use crate::error::{Error, Result};
pub(crate) use folder::Folder;
pub(crate) use sources::INDEX as SOURCES_INDEX;

const GRADES: &str = "grades.csv";
const ROSTER: &str = "roster.csv";
const INDEX: &str = "index.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
const RESULTS: &str = "results.json";
const SOURCES: &str = "sources";

/// The files at the top of a report.
pub(crate) fn files(with_roster: bool) -> Vec<&'static str> {
    [GRADES, INDEX, FEEDBACK_ZIP, RESULTS]
        .into_iter()
        .chain(with_roster.then_some(ROSTER))
        .collect()
}

/// Refuses an `out` whose files would be taken for students' work the next time.
pub(crate) fn check_apart(out: &Path, submissions: &Path) -> Result<()> {
    let (Ok(folder), Ok(work)) = (out.canonicalize(), submissions.canonicalize()) else {
        return Ok(());
    };
    if work == folder
        || [html::STUDENTS, html::FEEDBACK, SOURCES]
            .iter()
            .any(|name| work.starts_with(folder.join(name)))
    {
        return Err(Error::invalid(
            out,
            "the report would be written among the submissions; give --out a folder of its own",
        ));
    }
    Ok(())
}

pub(crate) fn write(
    folder: &mut Folder,
    class: &Class,
    reveal: Reveal,
    moodle_folders: &[Option<String>],
    roster: Option<Vec<u8>>,
) -> Result<Option<Vec<Move>>> {
    let moves = results::moves(&folder.path().join(RESULTS), class);
    folder.stage(RESULTS, |file| results::write(file, class))?;
    folder.stage(GRADES, |file| grades::write(file, class))?;
    folder.stage(INDEX, |file| {
        file.write_all(html::overview(class).as_bytes())
    })?;
    if let Some(roster) = roster {
        folder.stage(ROSTER, |file| file.write_all(&roster))?;
    }
    for student in &class.students {
        let page = html::teachers_page(class, student);
        folder.stage(
            format!("{}/{}.html", html::STUDENTS, student.slug),
            |file| file.write_all(page.as_bytes()),
        )?;
    }
    feedback::write(folder, class, reveal, moodle_folders)?;
    sources::write(folder, class)?;
    // `results.json` goes last: until it has, the next run still lists the marks that moved.
    folder.publish(&[
        SOURCES,
        html::STUDENTS,
        html::FEEDBACK,
        FEEDBACK_ZIP,
        INDEX,
        ROSTER,
        GRADES,
        RESULTS,
    ])?;
    Ok(moves)
}
