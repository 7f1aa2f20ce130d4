//! One run of `salto grade`, in three steps: read the class, judge it, fill in the roster.

use std::path::PathBuf;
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
    Deadline, Download, Intake, Layout, Policy, PolicyError, Roster, RosterError, RosterFile,
    RosterOptions, identical, policy, setup,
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

impl Request {
    /// The problems' names, which must differ in more than case.
    fn problem_names(&self) -> Result<Vec<String>> {
        let mut names: Vec<String> = Vec::new();
        for name in self.problems.iter().map(|problem| &problem.suite.name) {
            if names.iter().any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::SameName(name.clone()));
            }
            names.push(name.clone());
        }
        Ok(names)
    }

    /// The policy that applies: that of the file, if there is one, with the deadline of `--due`.
    fn effective_policy(&self) -> Result<Policy> {
        let policy = self.policy.as_ref().map(|(_, policy)| policy.clone());
        let mut policy = policy.unwrap_or_default();
        if let Some(due) = &self.due {
            policy.set_due(due.clone());
        }
        policy.check().map_err(|cause| self.in_policy(cause))?;
        Ok(policy)
    }

    fn policy_path(&self) -> Option<&PathBuf> {
        self.policy.as_ref().map(|(path, _)| path)
    }

    fn in_policy(&self, cause: PolicyError) -> Error {
        let path = self.policy_path().cloned().unwrap_or_default();
        Error::Policy { path, cause }
    }

    fn in_roster(&self, cause: RosterError) -> Error {
        let path = self.roster.clone().unwrap_or_default();
        Error::Roster { path, cause }
    }

    /// Reads the download, and matches the roster to it.
    fn read_class(&self, intake: Intake, store: &Store) -> Result<(Download, Option<Roster>)> {
        let read = |path: &PathBuf| RosterFile::read(path, self.encoding);
        let file = self.roster.as_ref().map(read).transpose();
        let file = file.map_err(|cause| self.in_roster(cause))?;
        let teachers = [self.roster.as_ref(), self.policy_path(), Some(&self.out)];
        let intake = Intake {
            excluded: teachers.into_iter().flatten().cloned().collect(),
            builds: (self.problems.iter().map(|own| own.suite.build.clone())).collect(),
            encoding: self.encoding,
            layout: self.layout.clone(),
            roster_ids: file.as_ref().map(RosterFile::ids).unwrap_or_default(),
            ..intake
        };
        let mut room = IN_MEMORY.0;
        let mut keep = |program: &mut Program| spill(program, &mut room, store);
        let download = intake.read(&self.submissions, &mut keep)?;
        let matched = |file| Roster::new(file, &download, &intake.problems, &self.roster_options);
        let roster = file.map(matched).transpose();
        Ok((download, roster.map_err(|cause| self.in_roster(cause))?))
    }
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
        let (names, policy) = (request.problem_names()?, request.effective_policy()?);
        let intake = Intake {
            reads_commits: policy.has_deadline(),
            ..Intake::new(names.clone(), registry, store.dir().to_owned())
        };
        let (download, mut roster) = request.read_class(intake, store)?;
        let assignment = |problem: &GradedProblem| Assignment {
            title: problem.title.clone(),
            suite: problem.suite.shared(),
            weight: policy.weight(&problem.suite.name),
        };
        let problems: Vec<Assignment> = request.problems.iter().map(assignment).collect();
        let (platform, mut warnings) = (download.platform, download.warnings.clone());
        warnings.extend(roster.iter().flat_map(|roster| &roster.warnings).cloned());
        let mut people = students::list(download, roster.as_mut(), &problems);
        let applied = policy.apply(&mut people, roster.as_mut(), &platform.gradebook, &names);
        warnings.extend(applied.map_err(|cause| request.in_policy(cause))?);
        let students: Vec<Student> = people.into_iter().map(Person::into_student).collect();
        let mut identical = Vec::new();
        for (index, problem) in request.problems.iter().enumerate() {
            identical.extend(identical::find(&students, index, problem, registry));
        }
        let class = Class {
            platform: platform.description,
            upload_steps: platform.upload_steps,
            warnings,
            policy: request.policy_path().map(|_| policy.in_words(&names)),
            identical,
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
        let (class, mut jobs) = (&mut self.class, Vec::new());
        for student in &class.students {
            for (problem, entry) in self.problems.iter().zip(&student.entries) {
                jobs.extend(job(problem, &entry.program, stop_rule));
            }
        }
        for problem in &self.problems {
            jobs.extend(job(problem, &problem.reference, StopRule::WhenGroupFails));
        }
        let mut results = jobs.iter().zip(executor.execute(&jobs, progress)?);
        for student in &mut class.students {
            let entries = student.entries.iter_mut();
            let entries = entries.filter(|entry| entry.program.is_some());
            for (entry, (job, result)) in entries.zip(&mut results) {
                entry.result = accept(job, result);
            }
            note_doubtful_programs(student);
        }
        for (index, problem) in self.problems.iter().enumerate() {
            let reference = match problem.reference.as_ref().and_then(|_| results.next()) {
                Some((_, Ok(reference))) => Some(reference),
                Some((job, Err(cause))) => {
                    let (name, cause) = (job.program.name.clone(), cause.to_string());
                    (class.warnings).push(ClassWarning::ReferenceUnchecked { name, cause });
                    None
                }
                None => None,
            };
            let students = class.students.iter();
            let judged: Vec<_> = students
                .flat_map(|own| &own.entries[index].result)
                .collect();
            (class.setup_warnings).extend(setup::check(reference.as_ref(), &judged));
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
fn accept(job: &Job, result: Result<Judgement, salto_judge::Error>) -> Result<Judgement, Ungraded> {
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
    let lost_points = |own: &Judgement| own.score.is_some() && !own.is_perfect();
    let entries = student.entries.iter();
    let entries = entries.filter(|entry| entry.result.as_ref().is_ok_and(lost_points));
    for program in entries.flat_map(|entry| &entry.program) {
        for note in &program.notes {
            student.concerns.push(match note {
                Note::Upload(UploadNote::OtherCandidates) => {
                    Concern::SeveralPrograms(program.name.clone())
                }
                Note::Upload(UploadNote::EarlierFiles(files)) => {
                    Concern::EarlierFiles(files.clone())
                }
                _ => continue,
            });
        }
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
                    let stored = store.put_blob(&bytes[..]);
                    let (_, path) = stored.map_err(salto_judge::Error::from)?;
                    file.content = Content::File(path);
                }
            }
        }
    }
    Ok(())
}
