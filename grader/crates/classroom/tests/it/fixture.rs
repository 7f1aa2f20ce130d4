//! Making downloads, and saying in one line what was read from them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::LazyLock;

use salto_classroom::{Download, Error, Intake};
use salto_languages::Registry;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub const MAIN_C: &[u8] = b"int main(void) { return 0; }\n";

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn zip(files: Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `bytes` with every `from` replaced by `to`, which is as long.
pub fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        bytes[at..at + to.len()].copy_from_slice(to);
    }
    bytes
}

pub fn intake(problems: &[&str]) -> Intake<'static> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::built_in);
    let problems = problems.iter().map(|name| name.to_string()).collect();
    Intake::new(problems, &REGISTRY, std::env::temp_dir())
}

pub fn read_path(path: &Path, problems: &[&str]) -> Result<Download, Error> {
    intake(problems).read(path, &mut |_| Ok(()))
}

pub fn read_archive(bytes: &[u8], intake: &Intake) -> Result<Download, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("class.zip"), bytes).unwrap();
    intake.read(&folder.path().join("class.zip"), &mut |_| Ok(()))
}

pub fn folder(files: Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// The download of `files`, which must be the same from a folder and from a zip.
pub fn read_for(problems: &[&str], files: Files) -> Download {
    let loose = read_path(folder(files).path(), problems).unwrap();
    assert_eq!(
        lines(&loose),
        lines(&read_archive(&zip(files), &intake(problems)).unwrap())
    );
    loose
}

pub fn read(files: Files) -> Download {
    read_for(&["knight"], files)
}

/// Per student: `ID: FILES | FILES`, with the kind of reason for a problem that has none.
pub fn lines(download: &Download) -> Vec<String> {
    let line = |upload: &salto_classroom::Upload| {
        let programs = upload.programs.iter().map(|program| match program {
            Ok(program) => {
                let mut paths: Vec<_> = program
                    .files()
                    .iter()
                    .map(|file| file.path.to_string_lossy())
                    .collect();
                paths.sort();
                paths.join(" ")
            }
            Err(ungraded) => format!("{:?}", ungraded.kind()),
        });
        format!(
            "{}{}: {}",
            upload.id,
            if upload.late { " late" } else { "" },
            programs.collect::<Vec<_>>().join(" | ")
        )
    };
    download.uploads.iter().map(line).collect()
}

/// The bytes of the first file of a student's first program.
pub fn source(download: &Download, student: usize) -> Vec<u8> {
    download.uploads[student].programs[0]
        .as_ref()
        .unwrap()
        .files()[0]
        .content
        .read()
        .unwrap()
}

pub fn reason(download: &Download, student: usize) -> String {
    download.uploads[student].programs[0]
        .as_ref()
        .unwrap_err()
        .to_string()
}

pub fn warnings(download: &Download) -> Vec<String> {
    download.warnings.iter().map(ToString::to_string).collect()
}

pub fn feedback_paths(download: &Download) -> Vec<&str> {
    download
        .uploads
        .iter()
        .filter_map(|upload| upload.feedback_path.as_deref())
        .collect()
}
