//! Walks a suite's tree of groups, and grades each from its members.

use std::collections::{BTreeMap, HashMap};

use salto_model::{CaseResult, Group, GroupResult, Judgement, Member, Verdict};

use super::schedule::{EarlyStop, Scheduler};
use super::score::{self, Grade};
use crate::{Error, StopRule};

/// Fills in the verdict, the score, the groups and the cases of `judgement`. The cases in `known`
/// keep the result that they have there.
pub(super) fn judge_groups(
    scheduler: Scheduler,
    stop_rule: StopRule,
    known: BTreeMap<usize, CaseResult>,
    judgement: &mut Judgement,
) -> Result<(), Error> {
    let root = &scheduler.suite.root;
    let mut walk = Walk {
        scheduler,
        stop_rule,
        cases: known,
        groups: Vec::new(),
        failed: HashMap::new(),
        fault: None,
    };
    let grade = walk.group(root, EarlyStop::new(stop_rule))?;
    walk.groups.pop();
    judgement.groups = walk.groups;
    judgement.cases = walk.cases.into_values().collect();
    (judgement.verdict, judgement.score) = (grade.verdict, grade.reported());
    judgement.fault = walk.fault.filter(|_| grade.verdict == Verdict::Je);
    Ok(())
}

/// Gives `judgement`, and every group below `root`, a compile error.
pub(super) fn fail_to_compile(root: &Group, judgement: &mut Judgement) {
    (judgement.verdict, judgement.score) = (Verdict::Ce, Some(0.0));
    root.children()
        .for_each(|child| add_unbuilt(child, &mut judgement.groups));
}

fn group_result(group: &Group, grade: Grade) -> GroupResult {
    GroupResult {
        name: group.name.clone(),
        verdict: grade.verdict,
        score: grade.reported(),
        max_score: group.max_score,
        skipped_for: None,
        holds_cases: group
            .members
            .iter()
            .any(|member| matches!(member, Member::Case(_))),
        cases: group.cases(),
    }
}

fn add_unbuilt(group: &Group, results: &mut Vec<GroupResult>) {
    group
        .children()
        .for_each(|child| add_unbuilt(child, results));
    results.push(group_result(
        group,
        Grade {
            verdict: Verdict::Ce,
            score: 0.0,
        },
    ));
}

struct Walk<'a> {
    scheduler: Scheduler<'a>,
    stop_rule: StopRule,
    cases: BTreeMap<usize, CaseResult>,
    groups: Vec<GroupResult>,
    /// The verdicts of the groups so far that were not accepted.
    failed: HashMap<&'a str, Verdict>,
    /// What went wrong in the first counted case with JE.
    fault: Option<String>,
}

impl<'a> Walk<'a> {
    /// Judges `group`. Within a group that is already lost, `early_stop` says what is still run.
    fn group(&mut self, group: &'a Group, mut early_stop: EarlyStop) -> Result<Grade, Error> {
        let needed = group
            .requires
            .iter()
            .find_map(|name| Some((name, *self.failed.get(name.as_str())?)));
        early_stop.lost |= needed.is_some();
        let stops =
            group.stop_at_failure || self.stop_rule == StopRule::AtFirstFailure && !group.is_extra;
        let mut grades = Vec::new();
        let mut stopped = false;
        for members in group
            .members
            .chunk_by(|a, b| matches!((a, b), (Member::Case(_), Member::Case(_))))
        {
            if early_stop.is_done() {
                break;
            }
            let mut found = Vec::new();
            if let [Member::Group(child)] = members {
                let mut grade = self.group(child, early_stop.for_child())?;
                if child.is_extra && grade.verdict != Verdict::Je {
                    grade.verdict = Verdict::Ac;
                }
                found.extend(child.counted.then_some((grade, None)));
                early_stop.lost |= stops && child.counted && grade.verdict != Verdict::Ac;
            } else {
                for result in self
                    .scheduler
                    .run_all(members, &self.cases, stops, &mut early_stop)
                {
                    found.push((
                        Grade {
                            verdict: result.verdict,
                            score: result.score,
                        },
                        Some(result.index),
                    ));
                    self.cases.insert(result.index, result);
                }
            }
            for (grade, index) in found {
                if stopped {
                    break;
                }
                grades.push(grade);
                stopped = stops && grade.verdict != Verdict::Ac;
                if let Some(case) = index
                    .filter(|_| grade.verdict == Verdict::Je)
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

        let grade = match needed {
            Some((_, verdict)) => Grade {
                verdict,
                score: 0.0,
            },
            None => score::combine(self.scheduler.runner, group, &grades)?,
        };
        if grade.verdict != Verdict::Ac {
            self.failed.insert(&group.name, grade.verdict);
        } else if let Some(case) = group
            .cases()
            .iter()
            .filter_map(|index| self.cases.get(index))
            .find(|case| case.verdict != Verdict::Ac)
        {
            // A group that others need must be accepted in full, whatever its own rule says.
            self.failed.insert(&group.name, case.verdict);
        } else if grade.reported() < group.max_score.map(|max| max - 1e-6) {
            self.failed.insert(&group.name, Verdict::Wa);
        }
        self.groups.push(GroupResult {
            skipped_for: needed.map(|(name, _)| name.clone()),
            ..group_result(group, grade)
        });
        Ok(grade)
    }
}
