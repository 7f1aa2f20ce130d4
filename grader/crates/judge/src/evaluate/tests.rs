//! Scoring, early stops and reruns, with fixed results in place of runs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Duration;

use salto_files::{Store, store};
use salto_model::Verdict::{Ac, Je, Rte, Tle, Wa};
use salto_model::{
    Aggregation, ByteSize, Case, CaseResult, Group, Judgement, Member, Program, Silent, Suite,
    Tier, Verdict, VerdictRule,
};
use salto_sandbox::Config;

use super::groups::judge_groups;
use super::record::Record;
use super::runner::Runner;
use super::schedule::Scheduler;
use super::score::Grade;
use crate::case::{RetryReason, RunResult, WallLimit};
use crate::pool::{Pool, RunPermit};
use crate::{Error, StopRule};

/// What a run gives: its verdict, its CPU time in ms, and why it should be run again.
type Run = (Verdict, u64, Option<RetryReason>);

const PASS: Run = (Ac, 10, None);
const WRONG: Run = (Wa, 10, None);
const CRASH: Run = (Rte, 10, None);
const FAULT: Run = (Je, 0, None);
const ENDLESS: Run = (Tle, 1500, None);
const NARROW_MISS: Run = (Tle, 1050, Some(RetryReason::NearLimit));
const STARVED: Run = (Tle, 100, Some(RetryReason::Starved));

/// Gives each case its runs in turn, and the last of them from then on.
struct FakeRunner {
    suite: Suite,
    runs: Vec<Vec<Run>>,
    started: Mutex<Vec<usize>>,
    time_limit: Duration,
    store: Store,
    _folder: tempfile::TempDir,
}

impl Runner for FakeRunner {
    fn record(&self, index: usize) -> Result<Record, Error> {
        Ok(Record {
            key: store::key("fake", &index),
            time_limit: self.time_limit,
            takes_warm: true,
        })
    }

    fn run(&self, _: &RunPermit, index: usize, _: WallLimit) -> RunResult {
        let mut started = self.started.lock().unwrap();
        let earlier = started.iter().filter(|&&other| other == index).count();
        started.push(index);
        let (verdict, cpu, retry) = self.runs[index][earlier.min(self.runs[index].len() - 1)];
        let result = CaseResult {
            score: f64::from(verdict == Ac),
            cpu: Duration::from_millis(cpu),
            ..CaseResult::blank(&self.suite.cases[index], verdict)
        };
        RunResult { result, retry }
    }

    fn ask_grader(&self, _: &Program, _: &[String], _: &[Grade]) -> Result<Grade, Error> {
        unreachable!("these suites have no grader")
    }
}

impl FakeRunner {
    fn new(root: Group, runs: &[&[Run]]) -> Self {
        let case = |index: usize| Case::new(index.to_string(), "".into(), "".into());
        let folder = tempfile::tempdir().unwrap();
        Self {
            suite: Suite::new("fake", (0..runs.len()).map(case).collect(), root),
            runs: runs.iter().map(|runs| runs.to_vec()).collect(),
            started: Mutex::default(),
            time_limit: Duration::from_secs(1),
            store: Store::open(Some(folder.path()), ByteSize::mib(16)).unwrap(),
            _folder: folder,
        }
    }

    fn judge(&self, stop_rule: StopRule, jobs: usize) -> Judgement {
        let scheduler = Scheduler {
            suite: &self.suite,
            runner: self,
            pool: &Pool::new(Config::new(Tier::None), NonZeroUsize::new(jobs).unwrap()).unwrap(),
            store: &self.store,
            reuse: true,
            step: &|| (),
            progress: &Silent,
        };
        let mut judgement = Judgement::blank(&self.suite, "fake");
        judge_groups(scheduler, stop_rule, BTreeMap::new(), &mut judgement).unwrap();
        judgement
    }

    fn grade(&self) -> (Verdict, Option<f64>) {
        let judgement = self.judge(StopRule::WhenGroupFails, 1);
        (judgement.verdict, judgement.score)
    }

    fn started(&self) -> Vec<usize> {
        self.started.lock().unwrap().clone()
    }
}

fn group(name: &str, cases: std::ops::Range<usize>, aggregation: Aggregation, max: f64) -> Group {
    Group::new(
        name,
        cases.map(Member::Case).collect(),
        aggregation,
        Some(max),
    )
}

fn sum_of(groups: Vec<Group>) -> Group {
    let max = groups.iter().map(|group| group.max_score).sum();
    Group::new(
        "",
        groups.into_iter().map(Member::Group).collect(),
        Aggregation::Sum,
        max,
    )
}

#[test]
fn each_aggregation_scores_by_its_rule() {
    for (aggregation, score) in [
        (Aggregation::AllOrNothing, 0.0),
        (Aggregation::Sum, 3.0),
        (Aggregation::Min, 0.0),
        (Aggregation::Max, 1.0),
        (Aggregation::Average, 0.75),
    ] {
        let runner = FakeRunner::new(
            group("", 0..4, aggregation, 4.0),
            &[&[PASS], &[WRONG], &[PASS], &[PASS]],
        );
        assert_eq!(runner.grade(), (Wa, Some(score)));
    }
}

#[test]
fn each_verdict_rule_picks_its_verdict() {
    for (rule, verdict) in [
        (VerdictRule::FirstFailure, Wa),
        (VerdictRule::Worst(vec![Tle, Rte, Wa]), Rte),
        (
            VerdictRule::AnyAccepted(Box::new(VerdictRule::FirstFailure)),
            Ac,
        ),
        (VerdictRule::AlwaysAccept, Ac),
    ] {
        let root = Group {
            verdict: rule,
            ..group("", 0..3, Aggregation::Sum, 3.0)
        };
        assert_eq!(
            FakeRunner::new(root, &[&[WRONG], &[PASS], &[CRASH]])
                .grade()
                .0,
            verdict
        );
    }
}

#[test]
fn a_group_whose_requirement_failed_scores_nothing_and_is_not_run() {
    let second = Group {
        requires: vec!["a".into()],
        ..group("b", 1..2, Aggregation::AllOrNothing, 30.0)
    };
    let root = sum_of(vec![
        group("a", 0..1, Aggregation::AllOrNothing, 20.0),
        second,
        group("c", 2..3, Aggregation::AllOrNothing, 50.0),
    ]);
    let runner = FakeRunner::new(root, &[&[WRONG], &[PASS], &[PASS]]);
    assert_eq!(runner.grade(), (Wa, Some(50.0)));
    assert_eq!(runner.started(), [0, 2]);
}

#[test]
fn coverage_and_the_number_of_jobs_change_which_cases_run_but_not_the_result() {
    let runs: [&[Run]; 6] = [&[PASS], &[WRONG], &[ENDLESS], &[ENDLESS], &[PASS], &[PASS]];
    for (stop_rule, reported) in [
        (StopRule::WhenGroupFails, 2),
        (StopRule::AfterTimeouts, 4),
        (StopRule::Never, 6),
    ] {
        for jobs in [1, 4] {
            let runner = FakeRunner::new(group("", 0..6, Aggregation::AllOrNothing, 100.0), &runs);
            let judgement = runner.judge(stop_rule, jobs);
            assert_eq!(
                (judgement.verdict, judgement.score, judgement.cases.len()),
                (Wa, Some(0.0), reported)
            );
        }
    }
}

#[test]
fn a_judge_error_leaves_no_score_and_is_not_stored() {
    let runner = FakeRunner::new(
        group("", 0..2, Aggregation::Sum, 2.0),
        &[&[PASS], &[FAULT, PASS]],
    );
    assert_eq!(runner.grade(), (Je, None));
    assert_eq!(runner.grade(), (Ac, Some(2.0)));
    assert_eq!(runner.started(), [0, 1, 1]);
}

#[test]
fn a_narrow_miss_gets_the_result_of_its_second_run_and_a_clear_timeout_gets_none() {
    let runner = FakeRunner::new(
        group("", 0..3, Aggregation::Sum, 3.0),
        &[&[NARROW_MISS], &[NARROW_MISS, PASS], &[ENDLESS, PASS]],
    );
    let cases = runner.judge(StopRule::Never, 1).cases;
    let results: Vec<_> = cases
        .iter()
        .map(|case| (case.verdict, case.rerun))
        .collect();
    assert_eq!(results, [(Tle, true), (Ac, true), (Tle, false)]);
}

#[test]
fn a_run_that_is_twice_short_of_a_core_is_a_judge_error() {
    let runner = FakeRunner::new(group("", 0..1, Aggregation::Sum, 1.0), &[&[STARVED]]);
    assert_eq!(runner.grade(), (Je, None));
}

#[test]
fn a_stored_result_holds_only_under_limits_that_it_fits() {
    let mut runner = FakeRunner::new(
        group("", 0..2, Aggregation::Sum, 2.0),
        &[&[PASS], &[ENDLESS, PASS]],
    );
    assert_eq!([runner.grade(), runner.grade()], [(Tle, Some(1.0)); 2]);
    runner.time_limit *= 5;
    assert_eq!(runner.grade(), (Ac, Some(2.0)));
    assert_eq!(runner.started(), [0, 1, 1]);
    runner.time_limit = Duration::from_millis(5);
    runner.grade();
    assert_eq!(runner.started(), [0, 1, 1, 0, 1]);
}
