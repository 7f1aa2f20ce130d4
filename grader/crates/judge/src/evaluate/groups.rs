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
        .for_each(|child| add_compile_error(child, &mut judgement.groups));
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

fn add_compile_error(group: &Group, results: &mut Vec<GroupResult>) {
    group
        .children()
        .for_each(|child| add_compile_error(child, results));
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
        let failed_requirement =
            (group.requires.iter()).find_map(|name| Some((name, *self.failed.get(name.as_str())?)));
        early_stop.lost |= failed_requirement.is_some();
        let grades = self.members(group, early_stop)?;
        let grade = match failed_requirement {
            Some((_, verdict)) => Grade {
                verdict,
                score: 0.0,
            },
            None => score::combine(self.scheduler.runner, group, &grades)?,
        };
        if let Some(verdict) = self.failure_as_requirement(group, grade) {
            self.failed.insert(&group.name, verdict);
        }
        self.groups.push(GroupResult {
            skipped_for: failed_requirement.map(|(name, _)| name.clone()),
            ..group_result(group, grade)
        });
        Ok(grade)
    }

    /// Judges the members of `group`, and returns the grades that count towards its own.
    fn members(
        &mut self,
        group: &'a Group,
        mut early_stop: EarlyStop,
    ) -> Result<Vec<Grade>, Error> {
        let stops =
            group.stop_at_failure || self.stop_rule == StopRule::AtFirstFailure && !group.is_extra;
        let mut grades: Vec<Grade> = Vec::new();
        // Where a group stops at a failure, later members may still run, but do not count.
        let counts = |grades: &[Grade]| {
            !stops || grades.last().is_none_or(|last| last.verdict == Verdict::Ac)
        };
        let are_cases =
            |a: &Member, b: &Member| matches!((a, b), (Member::Case(_), Member::Case(_)));
        for members in group.members.chunk_by(are_cases) {
            if early_stop.is_done() {
                break;
            }
            if let [Member::Group(child)] = members {
                let mut grade = self.group(child, early_stop.for_child())?;
                if child.is_extra && grade.verdict != Verdict::Je {
                    grade.verdict = Verdict::Ac;
                }
                early_stop.lost |= stops && child.counted && grade.verdict != Verdict::Ac;
                if child.counted && counts(&grades) {
                    grades.push(grade);
                }
                continue;
            }
            for result in self
                .scheduler
                .run_all(members, &self.cases, stops, &mut early_stop)
            {
                if counts(&grades) {
                    grades.push(Grade {
                        verdict: result.verdict,
                        score: result.score,
                    });
                    self.note_fault(&result);
                }
                self.cases.insert(result.index, result);
            }
        }
        Ok(grades)
    }

    fn note_fault(&mut self, result: &CaseResult) {
        if result.verdict == Verdict::Je && self.fault.is_none() {
            let why = result
                .detail
                .as_ref()
                .map_or("", |detail| &detail.judge_message);
            self.fault = Some(format!("on {}, {why}", result.name));
        }
    }

    /// The verdict that `group` passes on to the groups that require it. For them it must have every
    /// case accepted and full marks, whatever its own rule says.
    fn failure_as_requirement(&self, group: &Group, grade: Grade) -> Option<Verdict> {
        let cases = group.cases();
        let of_cases = cases
            .iter()
            .filter_map(|index| Some(self.cases.get(index)?.verdict));
        let lacks_points = grade.reported() < group.max_score.map(|max| max - 1e-6);
        ([grade.verdict].into_iter().chain(of_cases))
            .find(|&verdict| verdict != Verdict::Ac)
            .or(lacks_points.then_some(Verdict::Wa))
    }
}
