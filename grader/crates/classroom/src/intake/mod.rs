//! From a download to a program per student and problem, or the reason why there is none.
//!
//! The download is listed (`listing`) and sorted by student (`platform`). Each student's
//! latest attempt is opened (`upload`, `renamed`), its files are dealt to the problems (`deal`),
//! and each share is made one program (`pick`).

mod archive;
mod deadline;
mod deal;
mod folder;
mod item;
mod listing;
mod pick;
mod platform;
mod renamed;
mod source;
mod upload;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use salto_model::Program;
use salto_model::class::{Absence, Platform, Ungraded};

use crate::error::{Error, Result};
use crate::words::some_of;
pub use deadline::Deadline;
use item::{Item, Spool};
pub(crate) use pick::is_a_guess;
use platform::{Handed, Owner};

/// How to read a download.
#[derive(Clone, Debug, Default)]
pub struct Intake {
    /// The problems' names.
    pub problems: Vec<String>,
    /// Where a nameless scratch file may go.
    pub scratch: PathBuf,
    /// Paths that are no student's, should they lie within the download.
    pub apart: Vec<PathBuf>,
    /// The encoding of file names that are not UTF-8; guessed if `None`.
    pub encoding: Option<&'static Encoding>,
    /// Attempts after this are late, where the download says when they were made.
    pub due: Option<Deadline>,
}

/// All that a class handed in.
#[derive(Debug)]
pub struct Download {
    /// Where it came from.
    pub platform: Platform,
    /// The assignment's title, where the platform's names hold it.
    pub assignment: Option<String>,
    /// One per student, by id.
    pub uploads: Vec<Upload>,
    /// What the teacher should hear.
    pub warnings: Vec<String>,
}

/// What one student handed in.
#[derive(Debug)]
pub struct Upload {
    /// The platform's id, or the name of the file or folder.
    pub id: String,
    /// The best name that the download has.
    pub name: String,
    /// Whether the attempt that counts was late.
    pub late: bool,
    /// The folder in which Moodle expects feedback.
    pub moodle_folder: Option<String>,
    /// One per problem.
    pub programs: Vec<std::result::Result<Program, Ungraded>>,
}

impl Intake {
    /// Reads the folder or archive at `path`. `keep` gets each program as soon as it is read, and
    /// may move its bytes out of memory.
    pub fn read(
        &self,
        path: &Path,
        keep: &mut dyn FnMut(&mut Program) -> Result<()>,
    ) -> Result<Download> {
        let mut spool = Spool::new(&self.scratch)?;
        let mut warnings = Vec::new();
        let items = self.list(path, &mut spool, &mut warnings)?;
        let sorted = platform::sort(items, &self.problems);
        if sorted.students.is_empty() {
            let cause = "it holds no submissions. Expected a file, archive or folder per student, or the download from Moodle, Canvas or Blackboard";
            return Err(Error::invalid(path, cause));
        }
        if !sorted.strays.is_empty() {
            let label = |item: &Item| match &item.body {
                item::Body::Refused(why) => format!("{} (refused: {why})", item.label()),
                _ => item.label(),
            };
            warnings.push(format!(
                "left out, as no student's: {}",
                some_of(sorted.strays.iter().map(label))
            ));
        }
        if self.due.is_some() && sorted.platform != Platform::Blackboard {
            warnings.push(
                "--due has no effect: only Blackboard's download says when work was handed in"
                    .into(),
            );
        }
        let assignment = sorted
            .students
            .iter()
            .find_map(|(owner, _)| owner.assignment.clone());
        let mut uploads = Vec::new();
        for (owner, files) in sorted.students {
            let mark = spool.end;
            let mut upload = upload::open(owner, files, self, &mut spool)?;
            spool.end = mark;
            upload
                .programs
                .iter_mut()
                .flatten()
                .try_for_each(&mut *keep)?;
            uploads.push(upload);
        }
        set_apart_shared_ids(&mut uploads);
        if let [only] = uploads.as_slice()
            && only.programs.iter().flatten().any(is_a_guess)
        {
            warnings.push(format!("{} was read as one student with several programs; if it is the class, give that folder to --submissions", only.id));
        }
        Ok(Download {
            platform: sorted.platform,
            assignment,
            uploads,
            warnings,
        })
    }

    /// What the folder at `path` has for the first problem, taken as one student's upload.
    pub fn read_one(&self, path: &Path) -> Result<std::result::Result<Program, Ungraded>> {
        let items = folder::list(path, &self.apart, self.encoding)?;
        let files = items.into_iter().map(Handed::new).collect();
        let mut spool = Spool::new(&self.scratch)?;
        let upload = upload::open(Owner::default(), files, self, &mut spool)?;
        let nothing = || Err(Ungraded::new(Absence::Missing, "nothing was handed in"));
        Ok(upload.programs.into_iter().next().unwrap_or_else(nothing))
    }
}

/// Nobody can tell which of two names under one id is to get the mark.
fn set_apart_shared_ids(uploads: &mut [Upload]) {
    for same in uploads
        .chunk_by_mut(|a, b| a.id == b.id)
        .filter(|same| same.len() > 1)
    {
        for upload in same {
            let reason = format!(
                "the download has work under id {} with more than one name; keep one",
                upload.id
            );
            upload
                .programs
                .fill(Err(Ungraded::new(Absence::Ambiguous, reason)));
        }
    }
}
