//! One run of `salto grade`, in three steps: gather, judge, write.

use std::path::PathBuf;

use encoding_rs::Encoding;
use salto_files::Store;
use salto_judge::{Coverage, Executor, Job};
use salto_model::class::{Absence, Assignment, Class, Entry, Move, Ungraded};
use salto_model::{ByteSize, Content, Judgement, Program, Progress, Source, Tier, Verdict};
use salto_report::Reveal;

use crate::error::Result;
use crate::intake::is_a_guess;
use crate::output::{self, Folder};
use crate::words::some_of;
use crate::{Deadline, Intake, Roster, RosterOptions, register};

/// The sources that are held in memory. Any more go to the store.
const IN_MEMORY: ByteSize = ByteSize::mib(48);

/// What the teacher asks for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The download.
    pub submissions: PathBuf,
    /// The folder for the report.
    pub out: PathBuf,
    /// The export to fill in.
    pub roster: Option<PathBuf>,
    /// How to read that.
    pub roster_options: RosterOptions,
    /// The encoding of file names that are not UTF-8; guessed if `None`.
    pub encoding: Option<&'static Encoding>,
    /// After when an attempt is late.
    pub due: Option<Deadline>,
}

/// A class on its way from download to report.
pub struct Batch {
    /// The class. Work that has not been judged yet stands as a judge error.
    pub class: Class,
    roster: Option<Roster>,
    /// Per student, the folder in which Moodle expects their feedback.
    moodle_folders: Vec<Option<String>>,
    folder: Folder,
}

impl Batch {
    /// Reads the download and the roster, and takes the output folder. Every mistake that stops the
    /// whole class shows here, before any time is spent on judging.
    pub fn gather(
        request: &Request,
        problems: Vec<Assignment>,
        sandbox: Tier,
        store: &Store,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let names: Vec<String> = problems
            .iter()
            .map(|problem| problem.suite.name.clone())
            .collect();
        if let Some((_, name)) = names.iter().enumerate().find(|(at, name)| {
            names[..*at]
                .iter()
                .any(|other| other.eq_ignore_ascii_case(name))
        }) {
            let cause = format!(
                "two problems are called {name}; files and columns go by that name, so rename one's folder"
            );
            return Err(salto_judge::Error::Mistake(cause).into());
        }
        output::check_apart(&request.out, &request.submissions)?;
        let intake = Intake {
            problems: names.clone(),
            scratch: store.dir().to_owned(),
            apart: request
                .roster
                .iter()
                .chain([&request.out])
                .cloned()
                .collect(),
            encoding: request.encoding,
            due: request.due.clone(),
        };
        let mut room = IN_MEMORY.0;
        let mut download = intake.read(&request.submissions, &mut |program| {
            keep(program, &mut room, store)
        })?;
        let read_roster =
            |path: &PathBuf| Roster::read(path, &download, &names, &request.roster_options);
        let roster = request.roster.as_ref().map(read_roster).transpose()?;
        let folder = Folder::take(&request.out, &output::files(roster.is_some()), progress)?;
        download
            .warnings
            .extend(roster.iter().flat_map(|roster| roster.warnings.clone()));
        Ok(Self {
            moodle_folders: download
                .uploads
                .iter()
                .map(|upload| upload.moodle_folder.clone())
                .collect(),
            class: Class {
                students: register::students(download.uploads, roster.as_ref(), &problems),
                problems,
                platform: download.platform,
                sandbox,
                warnings: download.warnings,
            },
            roster,
            folder,
        })
    }

    /// Judges every program.
    pub fn judge(
        &mut self,
        executor: &dyn Executor,
        suites: &[std::sync::Arc<salto_judge::ReadySuite>],
        coverage: Coverage,
        reuse: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (mut jobs, mut results) = (Vec::new(), Vec::new());
        for student in &mut self.class.students {
            for (entry, suite) in student.entries.iter_mut().zip(suites) {
                if let Some(program) = entry.program.clone() {
                    jobs.push(Job {
                        suite: suite.clone(),
                        program,
                        coverage,
                        reuse,
                    });
                    results.push(&mut entry.result);
                }
            }
        }
        for ((result, job), judged) in results
            .into_iter()
            .zip(&jobs)
            .zip(executor.execute(&jobs, progress)?)
        {
            *result = match judged {
                Ok(judgement)
                    if is_a_guess(&job.program)
                        && judgement.score.is_some()
                        && judgement
                            .cases
                            .iter()
                            .all(|case| case.verdict != Verdict::Ac) =>
                {
                    let why = format!(
                        "{} passes no case, and another of the files handed in may be the program; keep the one that is to be graded",
                        job.program.name
                    );
                    Err(Ungraded::new(Absence::Ambiguous, why))
                }
                Ok(judgement) => Ok(judgement),
                Err(
                    error @ salto_judge::Error::Build(salto_languages::Error::UnknownLanguage {
                        ..
                    }),
                ) => Err(Ungraded::new(Absence::Unreadable, error.to_string())),
                // A missing compiler, for one, is not the student's doing.
                Err(error) => Ok(Judgement::fault(
                    &job.suite,
                    &job.program.name,
                    error.to_string(),
                )),
            };
        }
        let lost_points = |entry: &Entry| {
            entry.program.as_ref().is_some_and(is_a_guess)
                && (entry.result.as_ref()).is_ok_and(|own| own.score.is_some() && !own.is_perfect())
        };
        let students = self.class.students.iter();
        let doubtful = students.filter(|student| student.entries.iter().any(lost_points));
        let doubtful = some_of(doubtful.map(|student| &student.name));
        if !doubtful.is_empty() {
            self.class.warnings.push(format!(
                "these lost points with one of several programs, so see that it is the one they meant: {doubtful}"
            ));
        }
        Ok(())
    }

    /// The programs for the problem at `index` that have a judgement, which may be added to.
    pub fn judged(&mut self, index: usize) -> Vec<(Program, &mut Judgement)> {
        let entries = self
            .class
            .students
            .iter_mut()
            .map(|student| &mut student.entries[index]);
        entries
            .filter_map(|entry| Some((entry.program.clone()?, entry.result.as_mut().ok()?)))
            .collect()
    }

    /// Where in the roster the marks go, in words.
    pub fn roster_target(&self) -> Option<String> {
        self.roster.as_ref().map(Roster::describe)
    }

    /// Replaces the report, with feedback that shows what `reveal` allows. Returns the marks that
    /// differ from the earlier report's, if there was one.
    pub fn write(&mut self, reveal: Reveal) -> Result<Option<Vec<Move>>> {
        let maxima: Vec<_> = self
            .class
            .problems
            .iter()
            .map(|problem| problem.suite.root.max_score)
            .collect();
        let filled = self
            .roster
            .as_ref()
            .map(|roster| roster.fill(&self.class.students, &maxima));
        if let Some((_, changed @ 1..)) = filled {
            self.class.warnings.push(format!(
                "roster.csv replaces {changed} of the marks that the roster already held"
            ));
        }
        output::write(
            &mut self.folder,
            &self.class,
            reveal,
            &self.moodle_folders,
            filled.map(|(bytes, _)| bytes),
        )
    }
}

fn keep(program: &mut Program, room: &mut u64, store: &Store) -> Result<()> {
    let Source::Files(files) = &mut program.source else {
        return Ok(());
    };
    for file in files {
        if let Content::Bytes(bytes) = &file.content {
            match room.checked_sub(bytes.len() as u64) {
                Some(left) => *room = left,
                None => {
                    file.content = Content::File(
                        store
                            .put_blob(&bytes[..])
                            .map_err(salto_judge::Error::from)?
                            .1,
                    )
                }
            }
        }
    }
    Ok(())
}
