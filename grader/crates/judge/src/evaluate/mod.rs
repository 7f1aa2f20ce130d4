//! One submission on one suite: build it, walk the groups, and add up.

use salto_model::Blame;
mod cases;
mod record;
mod score;

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};

use salto_languages::Role;
use salto_model::{CaseResult, Group, GroupResult, Hint, Judgement, Member, Progress, Verdict};

use self::cases::{Runner, Skipping};
use self::score::Mark;
use crate::{Coverage, Error, Job, Judge};

pub(crate) fn evaluate(
    judge: &Judge,
    job: &Job,
    progress: &dyn Progress,
) -> Result<Judgement, Error> {
    let mut judgement = Judgement::blank(&job.suite, &job.program.name);
    judgement.notes.clone_from(&job.program.notes);
    let left = AtomicU64::new(job.suite.cases.len() as u64);
    let step = || {
        let counted = left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
            left.checked_sub(1)
        });
        progress.advance(u64::from(counted.is_ok()))
    };
    let outcome = fill(judge, job, (&step, progress), &mut judgement);
    progress.advance(left.into_inner());
    match outcome {
        Err(error) if error.is_users_mistake() => return Err(error),
        Err(error) => judgement.fault = Some(error.to_string()),
        Ok(()) => {}
    }
    Ok(judgement)
}

/// Fills in `judgement`, which stays JE if this fails.
fn fill(
    judge: &Judge,
    job: &Job,
    (step, progress): (&(dyn Fn() + Sync), &dyn Progress),
    judgement: &mut Judgement,
) -> Result<(), Error> {
    let suite = &*job.suite;
    let checkers = suite.checkers(judge)?;
    let built = judge.build(suite, &job.program, Role::Submission)?;
    let build = &built.build;
    judgement.language = Some(build.language.clone());
    judgement.time_limit = suite.time_limit(&build.language, None);
    judgement.compiler_log.clone_from(&build.log);
    judgement
        .notes
        .extend(build.notes.iter().cloned().map(Into::into));
    let Some(executable) = &build.executable else {
        (judgement.verdict, judgement.score) = (Verdict::Ce, Some(0.0));
        unbuilt(&suite.root, &mut judgement.groups);
        judgement.groups.pop();
        return Ok(());
    };

    let runner = Runner {
        judge,
        job,
        checkers,
        built: &built,
        executable,
        step,
        progress,
    };
    let mut walk = Walk {
        runner,
        cases: BTreeMap::new(),
        groups: Vec::new(),
        failed: HashMap::new(),
        fault: None,
    };
    let mark = walk.group(&suite.root, Skipping::new(job.coverage))?;
    walk.groups.pop();
    judgement.groups = walk.groups;
    judgement.cases = walk.cases.into_values().collect();
    (judgement.verdict, judgement.score) = (mark.verdict, mark.reported());
    judgement.fault = walk.fault.filter(|_| mark.verdict == Verdict::Je);
    if judgement.cases.iter().any(|case| {
        case.detail
            .as_ref()
            .is_some_and(|detail| detail.hint == Some(Hint::LooseInteger))
    }) {
        judgement.notes.push(Hint::LooseInteger.into());
    }
    Ok(())
}

fn group_result(group: &Group, mark: Mark) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict: mark.verdict,
        score: mark.reported(),
        max_score: group.max_score,
        skipped_for: None,
        holds_cases: group
            .members
            .iter()
            .any(|member| matches!(member, Member::Case(_))),
        cases: group.cases(),
    }
}

fn unbuilt(group: &Group, results: &mut Vec<GroupResult>) {
    group.children().for_each(|child| unbuilt(child, results));
    results.push(group_result(
        group,
        Mark {
            verdict: Verdict::Ce,
            score: 0.0,
        },
    ));
}

struct Walk<'a> {
    runner: Runner<'a>,
    cases: BTreeMap<usize, CaseResult>,
    groups: Vec<GroupResult>,
    /// The verdicts of the groups so far that were not accepted.
    failed: HashMap<&'a str, Verdict>,
    /// What went wrong in the first counted case with JE.
    fault: Option<String>,
}

impl<'a> Walk<'a> {
    /// Judges `group`. Within a group that is already lost, `skipping` says what is still run.
    fn group(&mut self, group: &'a Group, mut skipping: Skipping) -> Result<Mark, Error> {
        let needed = group
            .requires
            .iter()
            .find_map(|name| Some((name, *self.failed.get(name.as_str())?)));
        skipping.lost |= needed.is_some();
        let stops = group.stop_at_failure || self.runner.job.coverage == Coverage::FirstFailure;
        let mut marks = Vec::new();
        let mut stopped = false;
        for members in group
            .members
            .chunk_by(|a, b| matches!((a, b), (Member::Case(_), Member::Case(_))))
        {
            if skipping.is_done() {
                break;
            }
            let mut found = Vec::new();
            if let [Member::Group(child)] = members {
                let mark = self.group(child, skipping.for_child())?;
                found.extend(child.counted.then_some((mark, None)));
                skipping.lost |= stops && child.counted && mark.verdict != Verdict::Ac;
            } else {
                for result in self
                    .runner
                    .run_all(members, &self.cases, stops, &mut skipping)
                {
                    found.push((
                        Mark {
                            verdict: result.verdict,
                            score: result.score,
                        },
                        Some(result.index),
                    ));
                    self.cases.insert(result.index, result);
                }
            }
            for (mark, index) in found {
                if stopped {
                    break;
                }
                marks.push(mark);
                stopped = stops && mark.verdict != Verdict::Ac;
                if let Some(case) = index
                    .filter(|_| mark.verdict == Verdict::Je)
                    .map(|index| &self.cases[&index])
                {
                    let why = case
                        .detail
                        .as_ref()
                        .map_or("", |detail| &detail.judge_message);
                    self.fault
                        .get_or_insert_with(|| format!("on {}, {why}", case.name));
                }
            }
        }

        let mark = match needed {
            Some((_, verdict)) => Mark {
                verdict,
                score: 0.0,
            },
            None => score::combine(self.runner.judge, &self.runner.job.suite, group, &marks)?,
        };
        if mark.verdict != Verdict::Ac {
            self.failed.insert(&group.name, mark.verdict);
        } else if let Some(case) = group
            .cases()
            .iter()
            .filter_map(|index| self.cases.get(index))
            .find(|case| case.verdict != Verdict::Ac)
        {
            // A group that others need must be accepted in full, whatever its own rule says.
            self.failed.insert(&group.name, case.verdict);
        } else if mark.reported() < group.max_score.map(|max| max - 1e-6) {
            self.failed.insert(&group.name, Verdict::Wa);
        }
        self.groups.push(GroupResult {
            skipped_for: needed.map(|(name, _)| name.clone()),
            ..group_result(group, mark)
        });
        Ok(mark)
    }
}
