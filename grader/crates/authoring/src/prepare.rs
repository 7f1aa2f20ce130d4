//! Makes a problem ready for judging: the data that it lacks, and a time limit if it states none.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use salto_judge::{Executor, Job, Judge, ReadySuite, StopRule};
use salto_model::{
    Aggregation, Content, Expectation, Group, Inference, Member, Plan, Problem, Program, Progress,
    Suite, TimeLimit, Verdict, Warning, WarningKind, count,
};

use crate::search::REFERENCE_TIME_FACTOR;
use crate::tools::{Generated, Generators, Reference, RunPurpose};
use crate::{Error, Rejection};

/// The time limit under which the examples are timed.
const LIMIT_WHILE_TIMING: Duration = Duration::from_secs(40);
/// The others are timed under this many times the limit that the accepted ones give.
const WRONG_EXAMPLES_FACTOR: u32 = 4;
/// What the reference gets for a case in a search, while the time limit is still to be inferred.
const REFERENCE_LIMIT_IF_UNKNOWN: Duration = Duration::from_secs(5);

/// The suite of `problem`, ready for jobs. Data that is missing is generated into the store, and
/// `problem` is pointed to it.
pub fn prepare(
    judge: &Judge,
    problem: &mut Problem,
    reuse: bool,
    progress: &dyn Progress,
) -> Result<Arc<ReadySuite>, Error> {
    supply_data(judge, problem, progress)?;
    let time_limit = match problem.suite.limits.time {
        TimeLimit::Fixed(limit) => limit,
        TimeLimit::Inferred => infer_time_limit(judge, problem, reuse, progress)?,
    };
    Ok(Arc::new(ReadySuite::new(problem.suite.clone(), time_limit)))
}

/// Like [`prepare`], but the reference may be a brute force: a case without a stored answer is left
/// out if the reference does not solve it in the time that a search allows.
pub fn prepare_for_search(
    judge: &Judge,
    problem: &mut Problem,
    progress: &dyn Progress,
) -> Result<Arc<ReadySuite>, Error> {
    let limit = match problem.suite.limits.time {
        TimeLimit::Fixed(limit) => limit * REFERENCE_TIME_FACTOR,
        TimeLimit::Inferred => REFERENCE_LIMIT_IF_UNKNOWN,
    };
    let too_slow = generate_missing(judge, problem, limit, progress)?;
    if let Some((first, _)) = too_slow.first() {
        let name = &problem.suite.cases[*first].name;
        progress.warn(&format!(
            "skipped {} that the reference is too slow to answer, first {name}",
            count(too_slow.len(), "case")
        ));
        remove_cases(
            problem,
            &too_slow.iter().map(|(index, _)| *index).collect::<Vec<_>>(),
        );
    }
    prepare(judge, problem, true, progress)
}

/// Generates into the store the data that `problem` lacks, and points its cases to that.
pub fn supply_data(
    judge: &Judge,
    problem: &mut Problem,
    progress: &dyn Progress,
) -> Result<(), Error> {
    let too_slow = generate_missing(judge, problem, problem.suite.limits.tool_time, progress)?;
    too_slow
        .into_iter()
        .next()
        .map_or(Ok(()), |(index, rejection)| {
            Err(Error::NoAnswer {
                case: problem.suite.cases[index].name.clone(),
                rejection,
            })
        })
}

/// Does the work of [`supply_data`], giving the reference `limit` for each case. Returns the cases
/// for which that is too little, by ascending index.
fn generate_missing(
    judge: &Judge,
    problem: &mut Problem,
    limit: Duration,
    progress: &dyn Progress,
) -> Result<Vec<(usize, Rejection)>, Error> {
    let no_plan = Plan::new(problem.root.clone());
    let plan = problem.plan.as_ref().unwrap_or(&no_plan);
    let lacking: Vec<_> = problem
        .suite
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| !case.input.exists() || !case.answer.exists())
        .collect();
    if lacking.is_empty() {
        return Ok(Vec::new());
    }
    progress.start(
        &format!("generating the missing data of {}", problem.suite.name),
        lacking.len() as u64,
    );
    let recipes: HashMap<_, _> = plan
        .cases
        .iter()
        .map(|planned| (&planned.case.name, planned))
        .collect();
    let (generators, reference) = (
        Generators::new(judge, problem),
        Reference::new(judge, problem),
    );
    let supplied = judge.map(&lacking, |&(index, case)| {
        let (mut case, planned) = (case.clone(), recipes.get(&case.name));
        let mut given = planned.and_then(|planned| planned.answer.clone());
        if let Some(planned) = planned.filter(|_| !case.input.exists()) {
            Generated {
                input: case.input,
                answer: given,
            } = generators.generate_cached(planned, plan.seed, RunPurpose::Generate, true)?;
        }
        let solution = planned.and_then(|planned| planned.solution.as_ref());
        if !case.answer.exists() {
            case.answer = match given {
                Some(answer) => answer,
                None if !problem.suite.has_answers() => Content::from(""),
                None => match reference.solve_cached(&case, solution, limit, true)? {
                    Ok(answer) => answer,
                    Err(rejection @ Rejection::ReferenceTooSlow { .. }) => {
                        return Ok((index, Err(rejection)));
                    }
                    Err(rejection) => {
                        return Err(Error::NoAnswer {
                            case: case.name,
                            rejection,
                        });
                    }
                },
            };
        }
        progress.advance(1);
        Ok((index, Ok(case)))
    });
    let mut too_slow = Vec::new();
    for (index, case) in supplied.into_iter().collect::<Result<Vec<_>, Error>>()? {
        match case {
            Ok(case) => problem.suite.cases[index] = case,
            Err(rejection) => too_slow.push((index, rejection)),
        }
    }
    Ok(too_slow)
}

/// Removes the cases at the ascending indices `removed`, and renumbers all that refers to the others.
fn remove_cases(problem: &mut Problem, removed: &[usize]) {
    fn renumber_group(group: &mut Group, renumber: &dyn Fn(&mut usize) -> bool) {
        group.members.retain_mut(|member| match member {
            Member::Case(index) => renumber(index),
            Member::Group(group) => {
                renumber_group(group, renumber);
                true
            }
        });
    }
    let renumber = |index: &mut usize| {
        removed
            .binary_search(index)
            .map_err(|earlier| *index -= earlier)
            .is_err()
    };
    for &index in removed.iter().rev() {
        problem.suite.cases.remove(index);
    }
    renumber_group(&mut problem.suite.root, &renumber);
    for example in &mut problem.examples {
        example.timed_cases.retain_mut(&renumber);
    }
    for claim in problem
        .examples
        .iter_mut()
        .flat_map(|example| &mut example.expectations)
    {
        if let Expectation::Permitted { cases, .. }
        | Expectation::Required { cases, .. }
        | Expectation::Message { cases, .. } = claim
        {
            cases.retain_mut(&renumber);
        }
    }
}

fn infer_time_limit(
    judge: &Judge,
    problem: &mut Problem,
    reuse: bool,
    progress: &dyn Progress,
) -> Result<Duration, Error> {
    let rule = problem.suite.limits.inference;
    let timed = |accepted: bool| -> Vec<_> {
        let examples = problem.examples.iter();
        let timed =
            examples.filter(|example| example.sets_time_limit && example.accepted == accepted);
        timed.map(|example| &example.program).collect()
    };
    let mut right = timed(true);
    if right.is_empty() {
        right.extend(&problem.reference);
    }
    let slowest = slowest_time(
        judge,
        &problem.suite,
        &right,
        LIMIT_WHILE_TIMING,
        reuse,
        progress,
    )?;
    // A wrong example may hang on some case, which should not cost minutes.
    let wrong_limit = (inferred(rule, slowest.unwrap_or_default()) * WRONG_EXAMPLES_FACTOR)
        .min(LIMIT_WHILE_TIMING);
    let mut slowest = slowest.max(slowest_time(
        judge,
        &problem.suite,
        &timed(false),
        wrong_limit,
        reuse,
        progress,
    )?);
    for example in problem
        .examples
        .iter()
        .filter(|example| !example.sets_time_limit && !example.timed_cases.is_empty())
    {
        let members = example
            .timed_cases
            .iter()
            .copied()
            .map(Member::Case)
            .collect();
        let part = Suite {
            root: Group::new("", members, Aggregation::Sum, None),
            ..problem.suite.clone()
        };
        slowest = slowest.max(slowest_time(
            judge,
            &part,
            &[&example.program],
            wrong_limit,
            reuse,
            progress,
        )?);
    }
    if slowest.is_none() {
        problem.warnings.push(Warning::new(
            &problem.root,
            WarningKind::TimeLimitNotInferred,
        ));
    }
    Ok(inferred(rule, slowest.unwrap_or(Duration::from_secs(1))))
}

/// The longest that any of `programs` takes on a case that it finishes within `limit`.
fn slowest_time(
    judge: &Judge,
    suite: &Suite,
    programs: &[&Program],
    limit: Duration,
    reuse: bool,
    progress: &dyn Progress,
) -> Result<Option<Duration>, Error> {
    if programs.is_empty() {
        return Ok(None);
    }
    let mut suite = suite.clone();
    suite.limits.exact_times = true;
    let suite = Arc::new(ReadySuite::new(suite, limit));
    let job = |&program: &&Program| Job {
        suite: suite.clone(),
        program: program.clone(),
        stop_rule: StopRule::WhenGroupFails,
        reuse,
    };
    let jobs: Vec<_> = programs.iter().map(job).collect();
    let mut slowest = None;
    for result in judge.execute(
        &jobs,
        &Timing {
            progress,
            name: &suite.name,
        },
    )? {
        let judgement = match result {
            Err(error) if error.is_missing_language() => continue,
            other => other?,
        };
        let factor = judgement.time_limit.div_duration_f64(limit);
        let finished = judgement.cases.iter().filter(|case| match case.verdict {
            Verdict::Tle | Verdict::Je => false,
            // What a submission does after the interactor has rejected it is no part of its run.
            Verdict::Wa => suite.interactor.is_none(),
            _ => true,
        });
        slowest = slowest.max(
            finished
                .map(|case| case.cpu.div_f64(factor.max(1e-3)))
                .max(),
        );
    }
    Ok(slowest)
}

/// The time limit that `rule` gives if the slowest accepted run takes `slowest`.
pub(crate) fn inferred(rule: Inference, slowest: Duration) -> Duration {
    let step = rule.resolution.max(Duration::from_millis(1)).as_secs_f64();
    let seconds =
        ((slowest.as_secs_f64() * rule.factor + rule.extra.as_secs_f64()) / step).ceil() * step;
    Duration::try_from_secs_f64(seconds)
        .unwrap_or(LIMIT_WHILE_TIMING)
        .max(rule.least)
}

/// Shows the timing runs as a stage of their own, whose verdicts are of no interest.
struct Timing<'a> {
    progress: &'a dyn Progress,
    name: &'a str,
}

impl Progress for Timing<'_> {
    fn start(&self, _: &str, steps: u64) {
        self.progress.start(
            &format!(
                "timing the examples of {}, which states no time limit",
                self.name
            ),
            steps,
        );
    }

    fn advance(&self, steps: u64) {
        self.progress.advance(steps);
    }

    fn judged(&self, _: &salto_model::Judgement) {}

    fn warn(&self, message: &str) {
        self.progress.warn(message);
    }
}
