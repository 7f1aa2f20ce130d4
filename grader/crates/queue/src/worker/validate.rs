//! Checks a job before anything is done for it. A worker treats a job as untrusted input.

use std::path::{Component, Path};
use std::time::Duration;

use salto_model::{ByteSize, Content, Program};

use crate::contents::{self, Parts, Slot};
use crate::message::{Problem, Rejection};

/// The most runs on one case.
const MAX_PASSES: u32 = 1000;

/// The most that a job may ask for. One that asks for more is declined, since judging it under
/// lower limits would change its verdict.
#[derive(Clone, Copy, Debug)]
pub struct Caps {
    /// CPU time per run of a submission, a compiler or a checker.
    pub time: Duration,
    /// Memory and output per run, and the size of a file.
    pub memory: ByteSize,
}

impl Default for Caps {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(600),
            memory: ByteSize::mib(8192),
        }
    }
}

/// Checks the limits, groups and file names of `problem`.
pub(super) fn problem(problem: &mut Problem, caps: Caps) -> Result<(), Rejection> {
    let Problem { suite, time_limit } = problem;
    let (limits, cases) = (&suite.limits, &suite.cases);
    let times = cases.iter().filter_map(|case| case.time_limit);
    let longest = times.fold(*time_limit, Duration::max).as_secs_f64();
    let factor = limits.time_factors.values().copied().fold(1.0, f64::max);
    let seconds = (longest * factor).max(limits.compile_time.max(limits.tool_time).as_secs_f64());
    if seconds > caps.time.as_secs_f64() {
        let asked = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        return Err(Rejection::Time {
            asked,
            cap: caps.time,
        });
    }
    let sizes = cases.iter().filter_map(|case| case.memory_limit);
    let sizes = sizes.chain([limits.output, limits.compile_memory, limits.tool_memory]);
    let largest = sizes.fold(limits.memory, ByteSize::max);
    if largest > caps.memory {
        return Err(Rejection::Size {
            asked: largest,
            cap: caps.memory,
        });
    }
    if suite.passes > MAX_PASSES {
        return Err(Rejection::Passes(MAX_PASSES));
    }
    if suite.root.cases().iter().any(|&index| index >= cases.len()) {
        return Err(Rejection::UnknownCase);
    }
    let mut parts = Parts::of(suite);
    parts.programs.iter_mut().try_for_each(|it| program(it))?;
    parts.data.iter().try_for_each(slot)
}

/// Checks the file names of `program`.
pub(super) fn program(program: &mut Program) -> Result<(), Rejection> {
    if let Some(entry) = &program.entry_point {
        name(Path::new(entry))?;
    }
    contents::of_program(program).iter().try_for_each(slot)
}

fn slot(slot: &Slot) -> Result<(), Rejection> {
    if let Content::File(path) = &*slot.content
        && contents::hash_in(path).is_none()
    {
        return Err(Rejection::HostPath);
    }
    slot.name.as_deref().map_or(Ok(()), |path| name(path))
}

fn name(path: &Path) -> Result<(), Rejection> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if path.file_name().is_some() && path.components().all(is_plain) {
        Ok(())
    } else {
        Err(Rejection::UnsafeName)
    }
}

#[cfg(test)]
mod tests {
    use salto_model::{
        Aggregation, Case, Checker, CheckerProgram, Convention, Group, Member, Source, SourceFile,
        Suite,
    };

    use super::*;

    fn verdict(change: impl FnOnce(&mut Suite)) -> Result<(), Rejection> {
        let case = Case::new("a", "1".into(), contents::by_hash(blake3::hash(b"1")));
        let root = Group::new("", vec![Member::Case(0)], Aggregation::Sum, None);
        let (mut suite, time_limit) = (Suite::new("p", vec![case], root), Duration::from_secs(2));
        change(&mut suite);
        problem(&mut Problem { suite, time_limit }, Caps::default())
    }

    /// The verdicts on `file`, in each place where a suite can hold one.
    fn verdicts(path: &str, content: Content) -> [Result<(), Rejection>; 5] {
        let files = vec![SourceFile {
            path: path.into(),
            content,
            executable: false,
        }];
        let program = Program::new("tool", Source::Files(files.clone()));
        let checker = CheckerProgram {
            program: program.clone(),
            convention: Convention::Icpc,
        };
        let args = Vec::new();
        let graded = Group::new("g", vec![], Aggregation::Grader { program, args }, None);
        [
            verdict(|suite| suite.cases[0].files = files.clone()),
            verdict(|suite| suite.includes.extend([("c".into(), files.clone())])),
            verdict(|suite| suite.interactor = Some(checker.clone())),
            verdict(|suite| suite.checker = Some(Checker::Programs(vec![checker]))),
            verdict(|suite| suite.root.members.push(Member::Group(graded))),
        ]
    }

    #[test]
    fn files_named_by_hash_are_taken() {
        let content = contents::by_hash(blake3::hash(b""));
        assert!(verdicts("./src/a.c", content).iter().all(Result::is_ok));
    }

    #[test]
    fn no_path_of_the_worker_can_be_named() {
        let near_hash = format!("../blobs/{}", blake3::hash(b""));
        for path in ["/srv/answers.txt", "records.sqlite", &near_hash, ""] {
            let content = Content::File(path.into());
            assert!(verdict(|suite| suite.cases[0].input = content.clone()).is_err());
            assert!(verdict(|suite| suite.cases[0].answer = content.clone()).is_err());
            assert!(verdicts("a.c", content).iter().all(Result::is_err));
        }
    }

    #[test]
    fn no_name_leads_out_of_its_folder() {
        for path in ["../a.c", "/tmp/a.c", "src/../../a.c", "", "."] {
            assert!(verdicts(path, "".into()).iter().all(Result::is_err));
            let mut started = Program::new("p", Source::Files(Vec::new()));
            started.entry_point = Some(path.into());
            assert!(program(&mut started).is_err());
        }
    }

    #[test]
    fn every_limit_is_capped() {
        let changes: [fn(&mut Suite); 11] = [
            |suite| suite.cases[0].time_limit = Some(Duration::MAX),
            |suite| suite.limits.time_factors.extend([("c".into(), 301.0)]),
            |suite| suite.limits.compile_time = Duration::from_secs(601),
            |suite| suite.limits.tool_time = Duration::from_secs(601),
            |suite| suite.cases[0].memory_limit = Some(ByteSize(u64::MAX)),
            |suite| suite.limits.memory = ByteSize::mib(8193),
            |suite| suite.limits.output = ByteSize::mib(8193),
            |suite| suite.limits.compile_memory = ByteSize::mib(8193),
            |suite| suite.limits.tool_memory = ByteSize::mib(8193),
            |suite| suite.passes = u32::MAX,
            |suite| suite.root.members.push(Member::Case(1)),
        ];
        assert_eq!(verdict(|_| {}), Ok(()));
        assert!(changes.into_iter().all(|change| verdict(change).is_err()));
    }
}
