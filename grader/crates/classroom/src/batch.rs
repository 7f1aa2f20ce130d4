//! One run of `salto grade`, in three steps: read the class, judge it, fill in the roster.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use salto_files::{Encoding, Store};
use salto_judge::{Executor, Job, ReadySuite, StopRule};
use salto_languages::Registry;
use salto_model::class::{Assignment, Class, ClassWarning, Concern, Student, Ungraded};
use salto_model::{
    ByteSize, Content, Judgement, Note, Program, Progress, Source, SourceFile, Tier, UploadNote,
};

use crate::error::{Error, Result};
use crate::intake::has_other_candidates;
use crate::students::{self, Person};
use crate::{
    Deadline, Intake, Layout, Policy, Roster, RosterFile, RosterOptions, identical, policy, setup,
};

/// The sources that are held in memory. Any more go to the store.
const IN_MEMORY: ByteSize = ByteSize::mib(48);

/// What the teacher asks for.
#[derive(Clone)]
pub struct Request {
    /// The problems.
    pub problems: Vec<GradedProblem>,
    /// The download.
    pub submissions: PathBuf,
    /// The form of the download's names, if it is no known platform's.
    pub layout: Option<Layout>,
    /// The folder for the report, which may lie within the download.
    pub out: PathBuf,
    /// The export to fill in.
    pub roster: Option<PathBuf>,
    /// How to read that.
    pub roster_options: RosterOptions,
    /// The encoding of file names and of a roster that are not Unicode; guessed if `None`.
    pub encoding: Option<&'static Encoding>,
    /// After when an attempt is late. It replaces the policy's deadline for the class.
    pub due: Option<Deadline>,
    /// The marking policy, and its file.
    pub policy: Option<(PathBuf, Policy)>,
}

/// A problem that the class was set.
#[derive(Clone)]
pub struct GradedProblem {
    /// Its name for people.
    pub title: String,
    /// Its cases.
    pub suite: Arc<ReadySuite>,
    /// Its reference solution, which is judged with the class as a check of the set-up.
    pub reference: Option<Program>,
    /// The files that students were given.
    pub starter: Vec<SourceFile>,
}

/// A class on its way from download to report.
pub struct Batch {
    /// The class. Work that has not been judged yet stands as a judge error.
    pub class: Class,
    problems: Vec<GradedProblem>,
    roster: Option<Roster>,
}

impl Batch {
    /// Reads the download and the roster. Every mistake in them that stops the whole class shows
    /// here, before any time is spent on judging.
    pub fn read(
        request: Request,
        registry: &Registry,
        sandbox: Tier,
        store: &Store,
    ) -> Result<Self> {
        let mut names: Vec<String> = Vec::new();
        for name in request.problems.iter().map(|problem| &problem.suite.name) {
            if names.iter().any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::SameName(name.clone()));
            }
            names.push(name.clone());
        }
        let (policy_path, policy) = request.policy.unzip();
        let mut policy = policy.unwrap_or_default();
        request.due.into_iter().for_each(|due| policy.set_due(due));
        let in_policy = |cause| Error::Policy {
            path: policy_path.clone().unwrap_or_default(),
            cause,
        };
        policy.check().map_err(in_policy)?;
        let roster_path = request.roster.as_deref();
        let in_roster = |cause| Error::Roster {
            path: roster_path.map(Path::to_owned).unwrap_or_default(),
            cause,
        };
        let file = roster_path
            .map(|path| RosterFile::read(path, request.encoding))
            .transpose()
            .map_err(in_roster)?;
        let intake = Intake {
            excluded: request
                .roster
                .iter()
                .chain([&request.out])
                .chain(&policy_path)
                .cloned()
                .collect(),
            builds: request
                .problems
                .iter()
                .map(|problem| problem.suite.build.clone())
                .collect(),
            encoding: request.encoding,
            reads_commits: policy.has_deadline(),
            layout: request.layout,
            roster_ids: file.as_ref().map(RosterFile::ids).unwrap_or_default(),
            ..Intake::new(names, registry, store.dir().to_owned())
        };
        let mut room = IN_MEMORY.0;
        let download = intake.read(&request.submissions, &mut |program| {
            spill(program, &mut room, store)
        })?;
        let roster = file
            .map(|file| Roster::new(file, &download, &intake.problems, &request.roster_options));
        let mut roster = roster.transpose().map_err(in_roster)?;

        let assignment = |problem: &GradedProblem| Assignment {
            title: problem.title.clone(),
            suite: problem.suite.shared(),
            weight: policy.weight(&problem.suite.name),
        };
        let problems: Vec<Assignment> = request.problems.iter().map(assignment).collect();
        let (platform, mut warnings) = (download.platform, download.warnings.clone());
        warnings.extend(roster.iter().flat_map(|roster| &roster.warnings).cloned());
        let mut people = students::list(download, roster.as_mut(), &problems);
        let applied = policy.apply(
            &mut people,
            roster.as_mut(),
            &platform.gradebook,
            &intake.problems,
        );
        warnings.extend(applied.map_err(in_policy)?);
        let students: Vec<Student> = people.into_iter().map(Person::into_student).collect();
        let identical = request
            .problems
            .iter()
            .enumerate()
            .flat_map(|(index, own)| {
                identical::find(&students, index, (&own.suite, &own.starter), registry)
            });
        let class = Class {
            platform: platform.description,
            upload_steps: platform.upload_steps,
            warnings,
            policy: policy_path
                .is_some()
                .then(|| policy.in_words(&intake.problems)),
            identical: identical.collect(),
            students,
            problems,
            roster: None,
            sandbox,
            setup_warnings: Vec::new(),
        };
        Ok(Self {
            class,
            problems: request.problems,
            roster,
        })
    }

    /// Judges every program, and each problem's reference.
    pub fn judge(
        &mut self,
        executor: &dyn Executor,
        stop_rule: StopRule,
        reuse: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let job = |problem: &GradedProblem, program: &Option<Program>, stop_rule| {
            Some(Job {
                suite: problem.suite.clone(),
                program: program.clone()?,
                stop_rule,
                reuse,
            })
        };
        let mut jobs = Vec::new();
        for student in &self.class.students {
            let entries = self.problems.iter().zip(&student.entries);
            jobs.extend(
                entries.filter_map(|(problem, entry)| job(problem, &entry.program, stop_rule)),
            );
        }
        jobs.extend(
            self.problems
                .iter()
                .filter_map(|problem| job(problem, &problem.reference, StopRule::WhenGroupFails)),
        );
        let mut results = jobs.iter().zip(executor.execute(&jobs, progress)?);
        for student in &mut self.class.students {
            let entries = student
                .entries
                .iter_mut()
                .filter(|entry| entry.program.is_some());
            for (entry, (job, result)) in entries.zip(&mut results) {
                entry.result = accept(job, result);
            }
            note_doubtful_programs(student);
        }
        for (index, problem) in self.problems.iter().enumerate() {
            let mut is_solvable = false;
            match problem.reference.as_ref().and_then(|_| results.next()) {
                Some((_, Ok(reference))) => {
                    is_solvable = reference.is_perfect();
                    self.class
                        .setup_warnings
                        .extend(setup::check_reference(&reference));
                }
                Some((job, Err(cause))) => {
                    let (name, cause) = (job.program.name.clone(), cause.to_string());
                    self.class
                        .warnings
                        .push(ClassWarning::ReferenceUnchecked { name, cause });
                }
                None => {}
            }
            let judged = self
                .class
                .students
                .iter()
                .filter_map(|student| student.entries[index].result.as_ref().ok());
            self.class
                .setup_warnings
                .extend(setup::check_class(&judged.collect::<Vec<_>>(), is_solvable));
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

    /// The graded class, with its roster filled in.
    pub fn finish(self) -> Class {
        let mut class = self.class;
        policy::check_totals(&mut class);
        let maxima: Vec<_> = class
            .problems
            .iter()
            .map(|problem| problem.suite.root.max_score)
            .collect();
        class.roster = self
            .roster
            .map(|roster| roster.fill(&mut class.students, &maxima));
        class
    }
}

/// What the result of a student's job counts as.
fn accept(
    job: &Job,
    result: std::result::Result<Judgement, salto_judge::Error>,
) -> std::result::Result<Judgement, Ungraded> {
    let passes_none = |judgement: &Judgement| {
        judgement.score.is_some() && judgement.failures().count() == judgement.cases.len()
    };
    match result {
        Ok(judgement) if has_other_candidates(&job.program) && passes_none(&judgement) => {
            Err(Ungraded::ChosenProgramFails(job.program.name.clone()))
        }
        Ok(judgement) => Ok(judgement),
        Err(salto_judge::Error::Build(error @ salto_languages::Error::UnknownLanguage { .. })) => {
            Err(Ungraded::UnknownLanguage(error.to_string()))
        }
        // A missing compiler, for one, is not the student's doing.
        Err(error) => Ok(Judgement::fault(
            &job.suite,
            &job.program.name,
            error.to_string(),
        )),
    }
}

/// Adds a concern for each program that lost points, and that may not be all that the student meant.
fn note_doubtful_programs(student: &mut Student) {
    for entry in &student.entries {
        let lost_points = entry
            .result
            .as_ref()
            .is_ok_and(|own| own.score.is_some() && !own.is_perfect());
        let Some(program) = entry.program.as_ref().filter(|_| lost_points) else {
            continue;
        };
        student
            .concerns
            .extend(program.notes.iter().filter_map(|note| match note {
                Note::Upload(UploadNote::OtherCandidates) => {
                    Some(Concern::SeveralPrograms(program.name.clone()))
                }
                Note::Upload(UploadNote::EarlierFiles(files)) => {
                    Some(Concern::EarlierFiles(files.clone()))
                }
                _ => None,
            }));
    }
}

/// Moves the files for which there is no more `room` in memory to the store.
fn spill(program: &mut Program, room: &mut u64, store: &Store) -> Result<()> {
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
