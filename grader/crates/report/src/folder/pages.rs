//! Each student's two pages, and the zip of feedback.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Write};
use std::path::PathBuf;

use rayon::prelude::*;
use salto_files::{FolderUpdate, WriteError};
use salto_model::class::{Class, Student};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Error, FEEDBACK_ZIP, ReportFolder, short};
use crate::{Reveal, html};

/// How many students' pages are made at once, which bounds the memory that they take.
const BATCH: usize = 32;

/// One student's pages, once they are in the folder.
struct Written {
    /// Each page's path and hash.
    pages: Vec<(PathBuf, String)>,
    /// A zip of their part of the feedback zip.
    zipped: Vec<u8>,
}

pub(super) fn write(folder: &mut ReportFolder, class: &Class, reveal: Reveal) -> Result<(), Error> {
    let path = folder.path.join(FEEDBACK_ZIP);
    let failed = |cause: io::Error| WriteError {
        path: path.clone(),
        cause,
    };
    let file = File::create(folder.update.staged().join(FEEDBACK_ZIP)).map_err(failed)?;
    let (mut zip, mut names) = (ZipWriter::new(BufWriter::new(file)), HashSet::new());
    let mut merge = |zipped: Vec<u8>| -> io::Result<()> {
        let mut part = ZipArchive::new(Cursor::new(zipped))?;
        for index in 0..part.len() {
            let file = part.by_index_raw(index)?;
            if names.insert(file.name_raw().to_vec()) {
                zip.raw_copy_file(file)?;
            }
        }
        Ok(())
    };
    let students: Vec<&Student> = class
        .students
        .iter()
        .filter(html::has_pages(class))
        .collect();
    for batch in students.chunks(BATCH) {
        let write = |student: &&Student| write_one(&folder.update, class, student, reveal);
        let written: Result<Vec<Written>, WriteError> = batch.par_iter().map(write).collect();
        for Written { pages, zipped } in written? {
            let pages = pages.into_iter().map(|(path, hash)| (path, [hash].into()));
            folder.written.extend(pages);
            merge(zipped).map_err(failed)?;
        }
    }
    if let Some(roster) = &class.roster
        && let Some(name) = &roster.path_in_zip
    {
        zip_of([(name, &roster.bytes[..])])
            .and_then(merge)
            .map_err(failed)?;
    }
    let finished = zip.finish().map_err(io::Error::from);
    finished
        .and_then(|file| file.into_inner()?.sync_data())
        .map_err(failed)?;
    folder.record(FEEDBACK_ZIP.as_ref())
}

fn write_one(
    update: &FolderUpdate,
    class: &Class,
    student: &Student,
    reveal: Reveal,
) -> Result<Written, WriteError> {
    let (teachers, feedback) = (
        html::teachers_page(class, student),
        html::feedback(class, student, reveal),
    );
    let mut pages = Vec::new();
    for (folder, page) in [(html::STUDENTS, &teachers), (html::FEEDBACK, &feedback)] {
        let path = PathBuf::from(format!("{folder}/{}.html", student.slug));
        update.write(&path, |file| file.write_all(page.as_bytes()))?;
        pages.push((path, short(blake3::hash(page.as_bytes()))));
    }
    let page = student
        .feedback_path
        .iter()
        .map(|name| (name, feedback.as_bytes()));
    let comment = student
        .comment_file
        .iter()
        .map(|(name, text)| (name, text.as_bytes()));
    let zipped = zip_of(page.chain(comment)).map_err(|cause| WriteError {
        path: FEEDBACK_ZIP.into(),
        cause,
    })?;
    Ok(Written { pages, zipped })
}

fn zip_of<'a>(files: impl IntoIterator<Item = (&'a String, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let name = name.replace(|letter: char| letter == '\\' || letter.is_control(), " ");
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_level(Some(3)),
        )?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
