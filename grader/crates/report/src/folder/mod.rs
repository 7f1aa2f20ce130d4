//! The folder that `salto grade` writes. A new report replaces the old all at once, and never
//! replaces a file that salto did not write: `.salto/written.json` has the hash of each that it did.

mod grades;
mod moved;
mod pages;
mod results;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use salto_files::{FolderUpdate, WriteError};
use salto_model::class::Class;
use salto_model::{Blame, Progress};

use crate::{Reveal, html};
pub use moved::MovedMark;
pub use results::results;

const GRADES: &str = "grades.csv";
const ROSTER: &str = "roster.csv";
const INDEX: &str = "index.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
const RESULTS: &str = "results.json";
const SOURCES: &str = "sources";
const RECORD: &str = ".salto/written.json";

/// The hashes that a file may have, by its path in the folder.
type Record = BTreeMap<PathBuf, BTreeSet<String>>;

/// Why the report cannot be written.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{}: the report would be written among the submissions; give --out a folder of its own", .0.display())]
    AmongSubmissions(PathBuf),
    #[error("{}: salto did not write it, so it will not be overwritten; move it away, or choose another --out", .0.display())]
    Foreign(PathBuf),
    #[error("{}: it was changed after salto wrote it, so it will not be overwritten; move it away, or choose another --out", .0.display())]
    Edited(PathBuf),
    #[error("{0}; --out must be a folder that you can write to")]
    Unusable(WriteError),
    #[error(
        "cannot write to {0}. Any earlier report is intact, and the same command goes on from here"
    )]
    Write(WriteError),
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        if error.is_users_mistake() {
            Self::Unusable(error)
        } else {
            Self::Write(error)
        }
    }
}

impl Blame for Error {
    fn is_users_mistake(&self) -> bool {
        !matches!(self, Self::Write(_))
    }
}

/// The output folder, locked for one run.
pub struct ReportFolder {
    path: PathBuf,
    update: FolderUpdate,
    earlier: Record,
    written: Record,
}

/// Refuses an `out` whose files would be taken for students' work the next time.
pub fn check_apart(out: &Path, submissions: &Path) -> Result<(), Error> {
    let (Ok(folder), Ok(work)) = (out.canonicalize(), submissions.canonicalize()) else {
        return Ok(());
    };
    let holds_work = |name: &&str| work.starts_with(folder.join(name));
    match work == folder
        || [html::STUDENTS, html::FEEDBACK, SOURCES]
            .iter()
            .any(holds_work)
    {
        true => Err(Error::AmongSubmissions(out.to_owned())),
        false => Ok(()),
    }
}

impl ReportFolder {
    /// Makes and locks the folder, and checks that the top files of a report may be written.
    pub fn open(path: &Path, with_roster: bool, progress: &dyn Progress) -> Result<Self, Error> {
        let on_wait = || {
            progress.warn(&format!(
                "waiting for another salto that is writing to {}",
                path.display()
            ))
        };
        let update = FolderUpdate::begin(path, on_wait)?;
        let record = fs::read(path.join(RECORD)).ok();
        let earlier = record
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default();
        let folder = Self {
            path: path.to_owned(),
            update,
            earlier,
            written: Record::new(),
        };
        for name in [GRADES, INDEX, FEEDBACK_ZIP, RESULTS]
            .into_iter()
            .chain(with_roster.then_some(ROSTER))
        {
            folder.check_replaceable(Path::new(name))?;
        }
        Ok(folder)
    }

    /// Replaces the report, with feedback that shows what `reveal` allows. Returns the marks that
    /// differ from the earlier report's, if there was one.
    pub fn write(mut self, class: &Class, reveal: Reveal) -> Result<Option<Vec<MovedMark>>, Error> {
        let (moved, overview) = rayon::join(
            || moved::moved_marks(&self.path.join(RESULTS), class),
            || html::overview(class),
        );
        self.stream(RESULTS, |file| crate::json::write(file, &results(class)))?;
        self.stream(GRADES, |file| grades::write(file, class))?;
        self.add(INDEX, overview.as_bytes())?;
        if let Some(roster) = &class.roster {
            self.add(ROSTER, &roster.bytes)?;
        }
        pages::write(&mut self, class, reveal)?;
        sources::write(&mut self, class)?;

        let refusal = |(file, _): (&PathBuf, _)| self.check_replaceable(file).err();
        if let Some(error) = self.written.par_iter().find_map_first(refusal) {
            return Err(error);
        }
        for stale in self
            .earlier
            .keys()
            .filter(|file| !self.written.contains_key(*file))
        {
            if is_in_a_report(stale) && self.is_own(stale) {
                self.update.remove(stale);
            }
        }
        self.update.write(RECORD, |file| {
            Ok(serde_json::to_writer(file, &self.written)?)
        })?;
        self.update.commit()?;
        Ok(moved)
    }

    /// Adds a file to the new report.
    fn add(&mut self, path: impl Into<PathBuf>, bytes: &[u8]) -> Result<(), Error> {
        let path = path.into();
        self.update.write(&path, |file| file.write_all(bytes))?;
        self.written
            .insert(path, [short(blake3::hash(bytes))].into());
        Ok(())
    }

    /// Adds a file whose bytes `fill` writes.
    fn stream(
        &mut self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.update.write(&name, fill)?;
        self.record(name.as_ref())
    }

    /// Records the hash of a file that was just written.
    fn record(&mut self, name: &Path) -> Result<(), Error> {
        let path = self.update.staged().join(name);
        let hash = hash(&path).map_err(|cause| WriteError { path, cause })?;
        self.written.insert(name.into(), [hash].into());
        Ok(())
    }

    /// Whether `file` is as salto wrote it.
    fn is_own(&self, file: &Path) -> bool {
        let path = self.path.join(file);
        self.earlier.get(file).is_some_and(|hashes| {
            path.symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file())
                && hash(&path).is_ok_and(|hash| hashes.contains(&hash))
        })
    }

    fn check_replaceable(&self, file: &Path) -> Result<(), Error> {
        let path = self.path.join(file);
        if path.symlink_metadata().is_err() || self.is_own(file) {
            Ok(())
        } else if self.earlier.contains_key(file) {
            Err(Error::Edited(path))
        } else {
            Err(Error::Foreign(path))
        }
    }
}

/// Whether a path from the record, which anyone may have edited, is one that a report can have.
fn is_in_a_report(file: &Path) -> bool {
    let tops = [ROSTER, SOURCES, html::STUDENTS, html::FEEDBACK];
    tops.iter().any(|top| file.starts_with(top)) && !file.iter().any(|part| part == "..")
}

fn hash(path: &Path) -> io::Result<String> {
    Ok(short(
        blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize(),
    ))
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}
