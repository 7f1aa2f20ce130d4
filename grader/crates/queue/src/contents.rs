//! Finds every file that a suite or a program refers to.
//!
//! A file that was missed here would be a path that a job can make a worker read. So every field
//! is named, and a new one does not compile until it has been thought about.

use std::path::{Path, PathBuf};

use blake3::Hash;
use salto_model::{
    Aggregation, BuildSettings, Case, Checker, Content, Group, Member, Program, Source, SourceFile,
    Suite, UnitTests,
};

/// A place that refers to bytes.
pub(crate) struct Slot<'a> {
    /// The name that they get in a program or beside a run.
    pub name: Option<&'a mut PathBuf>,
    pub content: &'a mut Content,
}

/// How a job that is sent refers to a file.
pub(crate) fn by_hash(hash: Hash) -> Content {
    Content::File(hash.to_hex().as_str().into())
}

/// The reverse of [`by_hash`].
pub(crate) fn hash_in(path: &Path) -> Option<Hash> {
    Hash::from_hex(path.to_str()?).ok()
}

/// The parts of a suite that refer to files.
#[derive(Default)]
pub(crate) struct Parts<'a> {
    /// Its checkers, interactor and graders.
    pub programs: Vec<&'a mut Program>,
    /// All other files.
    pub data: Vec<Slot<'a>>,
}

impl<'a> Parts<'a> {
    pub fn of(suite: &'a mut Suite) -> Self {
        let Suite {
            checker_scale: _,
            checker_sees_sources: _,
            cases,
            root,
            checker,
            interactor,
            includes,
            build:
                BuildSettings {
                    files,
                    libraries,
                    flags: _,
                    command: _,
                    unit_tests,
                    instrumentation: _,
                },
            functions: _,
            name: _,
            limits: _,
            passes: _,
            wrappers: _,
            languages: _,
            raw: _,
            encoding: _,
        } = suite;
        let mut parts = Self::default();
        cases.iter_mut().for_each(|case| parts.case(case));
        parts.data.extend(includes.values_mut().flatten().map(file));
        parts
            .data
            .extend(files.iter_mut().chain(libraries).map(file));
        if let Some(UnitTests {
            files,
            starters,
            framework: _,
            solution_paths: _,
            reference_may_be_stub: _,
            separates_groups: _,
            unlisted: _,
        }) = unit_tests
        {
            parts
                .data
                .extend(files.iter_mut().chain(starters).map(file));
        }
        let checkers = match checker {
            Some(Checker::Programs(checkers)) => &mut checkers[..],
            Some(Checker::Compare(_)) | None => &mut [],
        };
        let checkers = checkers.iter_mut().chain(interactor);
        parts.programs.extend(checkers.map(|it| &mut it.program));
        parts.group(root);
        parts
    }

    /// Every file, the programs' among them.
    pub fn slots(mut self) -> Vec<Slot<'a>> {
        let of_programs = self.programs.into_iter().flat_map(of_program);
        self.data.extend(of_programs);
        self.data
    }

    fn case(&mut self, case: &'a mut Case) {
        let Case {
            expected,
            invocation: _,
            has_public_name: _,
            input,
            answer,
            files,
            name: _,
            sample: _,
            args: _,
            checker_args: _,
            comparison: _,
            validator_args: _,
            score: _,
            time_limit: _,
            memory_limit: _,
            hint: _,
        } = case;
        let unnamed = |content| Slot {
            name: None,
            content,
        };
        self.data.extend([input, answer].map(unnamed));
        self.data
            .extend(expected.contents_mut().into_iter().map(unnamed));
        self.data.extend(files.iter_mut().map(file));
    }

    fn group(&mut self, group: &'a mut Group) {
        let Group {
            members,
            aggregation,
            name: _,
            verdict: _,
            max_score: _,
            stop_at_failure: _,
            requires: _,
            counted: _,
            zero_unless_accepted: _,
            is_extra: _,
        } = group;
        match aggregation {
            Aggregation::Grader { program, args: _ } => self.programs.push(program),
            Aggregation::AllOrNothing
            | Aggregation::Sum
            | Aggregation::Min
            | Aggregation::Max
            | Aggregation::Average
            | Aggregation::Deductions { .. } => {}
        }
        for member in members {
            match member {
                Member::Group(child) => self.group(child),
                Member::Case(_) => {}
            }
        }
    }
}

/// The files of `program`.
pub(crate) fn of_program(program: &mut Program) -> Vec<Slot<'_>> {
    let Program {
        source,
        name: _,
        language: _,
        entry_point: _,
        notes: _,
    } = program;
    match source {
        Source::Files(files) => files.iter_mut().map(file).collect(),
        Source::Builtin(_) => Vec::new(),
    }
}

fn file(file: &mut SourceFile) -> Slot<'_> {
    let SourceFile {
        path,
        content,
        executable: _,
    } = file;
    Slot {
        name: Some(path),
        content,
    }
}
