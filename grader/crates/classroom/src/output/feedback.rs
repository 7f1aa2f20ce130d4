//! The pages for students, loose and as a zip.

use std::collections::HashSet;
use std::io::{self, Write};

use salto_model::class::{Class, Platform};
use salto_report::{Reveal, html};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{FEEDBACK_ZIP, Folder};
use crate::error::Result;

/// Moodle hands a file to the student whose download folder it is in. For any other class the zip
/// holds the pages as they are named in the folder.
pub(super) fn write(
    folder: &Folder,
    class: &Class,
    reveal: Reveal,
    moodle_folders: &[Option<String>],
) -> Result<()> {
    let mut staged = Ok(());
    let zipped = folder.stage(FEEDBACK_ZIP, |file| {
        let mut zip = ZipWriter::new(file);
        let mut ids = HashSet::new();
        let shared_ids: HashSet<&str> = class
            .students
            .iter()
            .map(|student| student.id.as_str())
            .filter(|id| !ids.insert(*id))
            .collect();
        for (index, student) in class.students.iter().enumerate() {
            let page = html::feedback(class, student, reveal);
            staged = folder.stage(
                format!("{}/{}.html", html::FEEDBACK, student.slug),
                |file| file.write_all(page.as_bytes()),
            );
            if staged.is_err() {
                break;
            }
            let name = match moodle_folders.get(index).and_then(Option::as_deref) {
                // Moodle goes by the number, and ignores a name that starts with `.` or `~`.
                Some(own) if !shared_ids.contains(student.id.as_str()) => {
                    format!(
                        "{}/feedback.html",
                        own.trim_start_matches(['.', '~', ' '])
                            .replace(|letter: char| letter == '\\' || letter.is_control(), " ")
                    )
                }
                _ if class.platform == Platform::Moodle => continue,
                _ => format!("{}.html", student.slug),
            };
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_level(Some(3)),
            )
            .map_err(io::Error::other)?;
            zip.write_all(page.as_bytes())?;
        }
        zip.finish().map(drop).map_err(io::Error::other)
    });
    staged.and(zipped)
}
