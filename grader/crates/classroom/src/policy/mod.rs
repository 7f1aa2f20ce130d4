//! The marking policy: deadlines, penalties, weights, and what the teacher decides for one student.

mod apply;
mod lateness;
mod lookup;
mod teams;
mod values;

use std::collections::BTreeMap;

use jiff::fmt::friendly::{Designator, Spacing, SpanPrinter};
use salto_model::class::mark;
use serde::Deserialize;

use crate::time::{Deadline, Zone};
pub(crate) use apply::check_totals;
use values::{Adjustment, Comment, Grace, Parsed, Points, Share, Weight};

/// A policy, as its YAML file has it. The default changes no mark.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    due: Option<Parsed<Deadline>>,
    timezone: Option<Parsed<Zone>>,
    late: Option<LateRules>,
    weights: Option<BTreeMap<String, Parsed<Weight>>>,
    teams: Option<Vec<Vec<String>>>,
    students: Option<BTreeMap<String, Option<StudentRules>>>,
    /// `due` is that of `--due`, and the file has none.
    #[serde(skip)]
    is_due_from_flag: bool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LateRules {
    grace: Option<Parsed<Grace>>,
    per_day: Option<Parsed<Share>>,
    flat: Option<Parsed<Share>>,
    at_most: Option<Parsed<Share>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StudentRules {
    due: Option<Parsed<Deadline>>,
    total: Option<Parsed<Points>>,
    adjust: Option<Parsed<Adjustment>>,
    excused: Option<bool>,
    comment: Option<Parsed<Comment>>,
}

/// Why a policy cannot be applied.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PolicyError {
    #[error("`per_day` needs a deadline; add `due`")]
    NoDeadline,
    #[error("`at_most` only limits a penalty; add `per_day` or `flat`")]
    NoPenalty,
    #[error("`{0}` has more than one of `total`, `adjust` and `excused`; keep one")]
    Contradiction(String),
    #[error("every problem has the weight 0, so there is nothing to earn")]
    NoWeight,
    #[error("`{key}` fits more than one student: {students}; use an id that only one of them has")]
    SeveralStudents {
        key: String,
        students: salto_model::ShortList,
    },
    #[error("`{0}` and `{1}` are the same student; keep one")]
    SameStudent(String, String),
    #[error("`{0}` is in more than one team")]
    SeveralTeams(String),
}

impl Policy {
    /// Replaces the class's deadline, as `--due` does.
    pub(crate) fn set_due(&mut self, due: Deadline) {
        self.is_due_from_flag = self.due.replace(Parsed(due)).is_none();
    }

    /// Refuses keys that make no sense together.
    pub(crate) fn check(&self) -> Result<(), PolicyError> {
        let late = self.late.unwrap_or_default();
        if late.per_day.is_some() && self.due.is_none() {
            return Err(PolicyError::NoDeadline);
        } else if late.at_most.is_some() && !late.has_penalty() {
            return Err(PolicyError::NoPenalty);
        }
        match self.students().find(|(_, rules)| rules.decisions() > 1) {
            Some((key, _)) => Err(PolicyError::Contradiction(key.to_owned())),
            None => Ok(()),
        }
    }

    /// Whether it matters when work was handed in.
    pub(crate) fn has_deadline(&self) -> bool {
        self.due.is_some() || self.students().any(|(_, rules)| rules.due.is_some())
    }

    /// What the score of the problem with this name is multiplied by.
    pub(crate) fn weight(&self, problem: &str) -> f64 {
        let mut weights = self.weights.iter().flatten();
        let found = weights.find(|(name, _)| name.eq_ignore_ascii_case(problem));
        found.map_or(1.0, |(_, weight)| weight.0.0)
    }

    fn students(&self) -> impl Iterator<Item = (&str, &StudentRules)> {
        const NOTHING: &StudentRules = &StudentRules {
            due: None,
            total: None,
            adjust: None,
            excused: None,
            comment: None,
        };
        let students = self.students.iter().flatten();
        students.map(|(key, rules)| (key.as_str(), rules.as_ref().unwrap_or(NOTHING)))
    }

    /// The zone of the platform's clock, and of every deadline that names none.
    fn zone(&self) -> Option<&Zone> {
        let of_deadline = || self.due.as_ref()?.0.zone.as_ref();
        self.timezone
            .as_ref()
            .map(|zone| &zone.0)
            .or_else(of_deadline)
    }

    /// The rules for the whole class, a sentence each.
    pub(crate) fn in_words(&self, problems: &[String]) -> Vec<String> {
        let mut rules = Vec::new();
        if let Some(Parsed(due)) = &self.due {
            let due = self.in_zone(due);
            rules.push(match self.zone() {
                Some(zone) => format!(
                    "Due {due}. The platform's clock is taken to show the time in {}.",
                    zone.name
                ),
                None => format!("Due {due} on the platform's clock; no time zone is stated."),
            });
        }
        let late = self.late.unwrap_or_default();
        let percent = |share: Parsed<Share>| format!("{}%", mark(share.0.0 * 100.0));
        let costs = [
            late.flat.map(percent),
            (late.per_day).map(|share| percent(share) + " for each day that has begun"),
        ];
        if late.has_penalty() {
            let costs: Vec<String> = costs.into_iter().flatten().collect();
            let cap = late
                .at_most
                .map(|cap| format!(", at most {}", percent(cap)));
            let (costs, cap) = (costs.join(" and "), cap.unwrap_or_default());
            rules.push(format!("Late work loses {costs}{cap}."));
        }
        if let Some(Parsed(Grace(grace))) = late.grace {
            let printer = SpanPrinter::new()
                .designator(Designator::Verbose)
                .spacing(Spacing::BetweenUnitsAndDesignators);
            let grace = printer.duration_to_string(&grace);
            rules.push(format!("Work is not late within {grace} of the deadline."));
        }
        if problems.iter().any(|name| self.weight(name) != 1.0) {
            let weighted = |name: &String| format!("{name} × {}", self.weight(name));
            let weights: Vec<String> = problems.iter().map(weighted).collect();
            rules.push(format!("Weights: {}.", weights.join(", ")));
        }
        rules
    }
}

impl LateRules {
    fn has_penalty(self) -> bool {
        self.per_day.or(self.flat).is_some()
    }
}

impl StudentRules {
    /// How many of its keys decide the total.
    fn decisions(&self) -> usize {
        let keys = [
            self.total.is_some(),
            self.adjust.is_some(),
            self.excused == Some(true),
        ];
        keys.into_iter().filter(|is_given| *is_given).count()
    }

    /// These rules of a team's member, with the team's where they are silent.
    fn over(&self, team: &Self) -> Self {
        let decider = if self.decisions() > 0 { self } else { team };
        Self {
            due: self.due.clone().or(team.due.clone()),
            comment: self.comment.clone().or(team.comment.clone()),
            ..decider.clone()
        }
    }
}
