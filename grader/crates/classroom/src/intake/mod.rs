//! From a download to a program per student and problem, or the reason why there is none.
//!
//! The download is sorted by student (`listing`, with the crate's `platform`). Each student's latest
//! attempt is opened (`attempts`, `renamed`, `expand`), its files are read (`sources`) and assigned
//! to the problems (`assign`), and each problem's files are made one program (`program`, or `tree`).

mod archive;
mod assign;
mod attempts;
mod commit;
mod data;
mod expand;
mod folder;
mod item;
mod junk;
mod listing;
mod program;
mod renamed;
mod sources;
mod tree;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use salto_files::Encoding;
use salto_languages::Registry;
use salto_model::class::{ClassWarning, TimeSource, Ungraded};
use salto_model::{BuildSettings, Program, SourceFile, UploadNote};

use crate::error::{DownloadError, Error, Result};
use crate::platform::{Layout, Platform};
use crate::time::Moment;
pub(crate) use attempts::Attempt;
use data::Spool;
use item::Body;
pub use item::FileError;
pub(crate) use item::Item;
pub(crate) use junk::is_junk;

/// How to read a download.
#[derive(Clone, Debug)]
pub struct Intake<'a> {
    /// The problems' names.
    pub problems: Vec<String>,
    /// How each problem is built. A problem past the end of this list has no settings.
    pub builds: Vec<BuildSettings>,
    /// The known languages.
    pub registry: &'a Registry,
    /// The folder for a temporary file.
    pub scratch: PathBuf,
    /// Paths that are no student's, should they lie within the download.
    pub excluded: Vec<PathBuf>,
    /// The encoding of file names that are not UTF-8; guessed if `None`.
    pub encoding: Option<&'static Encoding>,
    /// Whether a clone's last commit is looked up for its time.
    pub reads_commits: bool,
    /// The form of the download's names, if the user states it.
    pub layout: Option<Layout>,
    /// The ids and logins on the roster. They settle a name that can be split in two ways.
    pub roster_ids: HashSet<String>,
}

/// All that a class handed in.
#[derive(Debug)]
pub struct Download {
    pub(crate) platform: &'static Platform,
    /// The assignment's title, where the download gives it.
    pub title: Option<String>,
    /// One per student, by id.
    pub uploads: Vec<Upload>,
    /// What the teacher should hear.
    pub warnings: Vec<ClassWarning>,
}

/// What one student handed in.
#[derive(Debug, Default)]
pub struct Upload {
    /// The platform's id, or the name of the file or folder.
    pub id: String,
    /// The best name that the download has.
    pub name: String,
    /// Other ids that the platform gives for the student.
    pub aliases: Vec<String>,
    /// Whether a platform gave the id. If not, it is a name that somebody typed.
    pub from_platform: bool,
    /// Whether the platform calls the attempt that counts late.
    pub late: bool,
    /// When that attempt was made, and what says so.
    pub time: Option<(Moment, TimeSource)>,
    /// Equal for the uploads of students who handed in their work together.
    pub team: Option<String>,
    /// Its source files, if it is unclear which is the program.
    pub candidates: Vec<SourceFile>,
    /// The path in the feedback zip that the platform delivers to the student.
    pub feedback_path: Option<String>,
    /// One per problem.
    pub programs: Vec<Result<Program, Ungraded>>,
}

/// One of a student's files, under the path that they gave it.
#[derive(Clone, Debug)]
pub(crate) struct UploadedFile {
    pub item: Item,
    pub attempt: Attempt,
    /// The platform's number for the file, which grows with time.
    pub version: Option<u64>,
    pub late: bool,
    pub time: Option<Moment>,
}

impl Download {
    /// Where it came from, in words.
    pub fn platform(&self) -> &'static str {
        self.platform.description
    }
}

impl<'a> Intake<'a> {
    /// With nothing stated by the user.
    pub fn new(problems: Vec<String>, registry: &'a Registry, scratch: PathBuf) -> Self {
        Self {
            problems,
            builds: Vec::new(),
            registry,
            scratch,
            excluded: Vec::new(),
            encoding: None,
            reads_commits: false,
            layout: None,
            roster_ids: HashSet::new(),
        }
    }

    /// Reads the folder or archive at `path`. `keep` gets each program as soon as it is read, and
    /// may move its bytes out of memory.
    pub fn read(
        &self,
        path: &Path,
        keep: &mut dyn FnMut(&mut Program) -> Result<()>,
    ) -> Result<Download> {
        let mut spool = Spool::new(&self.scratch)?;
        let sorted = self.sort(path, &mut spool)?;
        if sorted.students.is_empty() {
            return Err(Error::download(path, DownloadError::Empty));
        }
        let mut warnings = sorted.warnings;
        let mut uploads = Vec::new();
        // On a platform, a commit says nothing of when the work was handed in.
        let are_clones = self.reads_commits && sorted.platform.patterns.is_empty();
        let last_commit = |(_, files): &(Upload, Vec<UploadedFile>)| {
            let time = |file: &UploadedFile| match &file.item.body {
                Body::Repository(path) if are_clones => {
                    commit::last_commit_time(path, &self.scratch)
                }
                _ => None,
            };
            files.iter().filter_map(time).max()
        };
        let commits: Vec<_> = sorted.students.par_iter().map(last_commit).collect();
        for ((mut upload, files), commit) in sorted.students.into_iter().zip(commits) {
            let start = spool.end;
            attempts::read_latest(&mut upload, files, self, &mut spool)?;
            let commit = commit.map(|time| (Moment::Instant(time), TimeSource::Commit));
            upload.time = upload.time.or(commit);
            spool.end = start;
            upload
                .programs
                .iter_mut()
                .flatten()
                .try_for_each(&mut *keep)?;
            uploads.push(upload);
        }
        withhold_shared_ids(&mut uploads);
        let has_several = |program: &Result<Program, Ungraded>| match program {
            Ok(program) => has_other_candidates(program),
            Err(ungraded) => matches!(ungraded, Ungraded::SeveralPrograms(_)),
        };
        if let [only] = uploads.as_slice()
            && !only.from_platform
            && only.programs.iter().any(has_several)
        {
            warnings.push(ClassWarning::OnlyOneStudent(only.id.clone()));
        }
        Ok(Download {
            platform: sorted.platform,
            title: sorted.title,
            uploads,
            warnings,
        })
    }

    /// Reads the folder at `path` as one student's upload.
    pub fn read_one(&self, path: &Path) -> Result<Upload> {
        let items = folder::list(path, &self.excluded, self.encoding)?;
        let file = |item| UploadedFile {
            item,
            attempt: Attempt::new(""),
            version: None,
            late: false,
            time: None,
        };
        let (mut upload, mut spool) = (Upload::default(), Spool::new(&self.scratch)?);
        let files = items.into_iter().map(file).collect();
        attempts::read_latest(&mut upload, files, self, &mut spool)?;
        Ok(upload)
    }

    /// Whether a file of this name is a source or a header. Languages that salto cannot run count
    /// too, unless their files are as often part of a report or a build.
    fn is_source(&self, name: &str) -> bool {
        salto_languages::Outline::new(self.registry, name, b"").is_some()
    }
}

/// Whether another of the student's programs could have been meant.
pub(crate) fn has_other_candidates(program: &Program) -> bool {
    program.notes.contains(&UploadNote::OtherCandidates.into())
}

/// Nobody can tell which of two names under one id is to get the mark, or the feedback.
fn withhold_shared_ids(uploads: &mut [Upload]) {
    let sharing = uploads
        .chunk_by_mut(|a, b| a.id == b.id)
        .filter(|same| same.len() > 1);
    for upload in sharing.flatten() {
        let programs = upload.programs.iter().flatten();
        if upload.candidates.is_empty() {
            upload.candidates = programs.flat_map(Program::files).cloned().collect();
        }
        upload
            .programs
            .fill(Err(Ungraded::SharedId(upload.id.clone())));
        upload.feedback_path = None;
    }
}
