//! Groups of cases, and the rules that give them a verdict and a score.

use serde::{Deserialize, Serialize};

use crate::{Program, Verdict};

/// Cases and groups that are scored together. A case may be in several groups.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// Unique in its problem: `secret/TestA`. The root's is empty.
    pub name: String,
    /// In the order of running.
    pub members: Vec<Member>,
    /// How the members' scores add up.
    pub aggregation: Aggregation,
    /// How the members' verdicts add up.
    pub verdict: VerdictRule,
    /// The most that it can score; `None` if there is no bound.
    pub max_score: Option<f64>,
    /// Members after the first that is not accepted do not count, and need not run.
    pub stop_at_failure: bool,
    /// Earlier groups that must be accepted. Otherwise this one is skipped and scores 0.
    pub requires: Vec<String>,
    /// Whether its parent's verdict and score take it into account.
    pub counted: bool,
    /// Whether it scores 0 unless its own verdict is AC.
    pub zero_unless_accepted: bool,
    /// Whether it is extra credit: its parent takes its score, but not its failures or its maximum.
    pub is_extra: bool,
}

/// A part of a group.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "members are small beside the cases that they stand for"
)]
pub enum Member {
    /// An index into [`Suite::cases`](super::Suite::cases).
    Case(usize),
    /// A group within it.
    Group(Group),
}

/// How a group's score follows from those of its members.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Aggregation {
    /// The group's maximum if every member is accepted, else 0.
    AllOrNothing,
    /// Their sum.
    Sum,
    /// The least.
    Min,
    /// The greatest.
    Max,
    /// Their mean.
    Average,
    /// The group's maximum less what its members lost, and at least 0.
    Deductions {
        /// What the members are worth together.
        total: f64,
    },
    /// A legacy ICPC grader, which decides the verdict too.
    Grader {
        /// Reads a `VERDICT score` line per member and prints one.
        program: Program,
        /// Its arguments.
        args: Vec<String>,
    },
}

/// How a group's verdict follows from those of its members. A judge error always wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum VerdictRule {
    /// That of the first member that is not accepted.
    FirstFailure,
    /// The first of these that some member has; AC if there is none.
    Worst(Vec<Verdict>),
    /// AC if any member is accepted, else by the inner rule.
    AnyAccepted(Box<VerdictRule>),
    /// AC.
    AlwaysAccept,
}

impl Group {
    /// A counted group that needs no other, takes the verdict of its first failure, and stops
    /// there if it is all or nothing.
    pub fn new(
        name: impl Into<String>,
        members: Vec<Member>,
        aggregation: Aggregation,
        max_score: Option<f64>,
    ) -> Self {
        Self {
            name: name.into(),
            members,
            stop_at_failure: matches!(aggregation, Aggregation::AllOrNothing),
            aggregation,
            verdict: VerdictRule::FirstFailure,
            max_score,
            requires: Vec::new(),
            counted: true,
            zero_unless_accepted: false,
            is_extra: false,
        }
    }

    /// The indices of all cases in or below it, in order.
    pub fn cases(&self) -> Vec<usize> {
        let of_member = |member: &Member| match member {
            Member::Case(index) => vec![*index],
            Member::Group(group) => group.cases(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// The indices of the cases directly within it.
    pub fn own_cases(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(index) => Some(*index),
            Member::Group(_) => None,
        })
    }

    /// The groups directly within it.
    pub fn children(&self) -> impl Iterator<Item = &Group> {
        self.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        })
    }
}
