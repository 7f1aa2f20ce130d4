//! What stands between a student's scores and their mark.

use std::fmt;

use derive_more::Display;

use super::{Entry, Student};
use crate::count;

/// What the marking policy says of one student. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Marking {
    /// When the work came and what that costs, if there is a deadline or a penalty.
    pub timing: Option<Timing>,
    /// Points that are added after the penalty.
    pub adjust: Option<f64>,
    /// A total that replaces the sum.
    pub total: Option<f64>,
    /// They get no mark, and need none.
    pub excused: bool,
    /// The teacher's words to them.
    pub comment: Option<String>,
    /// What was written in the roster.
    pub roster_marks: Vec<RosterMark>,
}

/// When work was handed in, against when it was due.
#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// The student's deadline, with its time zone if one is stated.
    pub due: Option<String>,
    /// Whether that deadline is their own.
    pub is_extension: bool,
    /// The time of the upload, and where it was found.
    pub upload: Option<(String, TimeSource)>,
    /// What follows from the two.
    pub lateness: Lateness,
    /// The share of the earned total that is taken off, from 0 to 1.
    pub penalty: f64,
}

/// Whether work is late.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lateness {
    /// Nothing says.
    #[default]
    Unknown,
    /// The platform calls it late, but nothing says by how much.
    Flagged,
    /// It came by the deadline.
    OnTime,
    /// It came after the deadline, within the grace period.
    WithinGrace,
    /// This many days had begun since the deadline.
    Days(usize),
}

/// Where the time of an upload was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TimeSource {
    #[display("the download")]
    Download,
    #[display("the roster")]
    Roster,
    #[display("the last commit")]
    Commit,
}

/// A mark on the platform's scale.
#[derive(Clone, Debug, PartialEq)]
pub struct RosterMark {
    /// The problem that it is for; `None` for the total.
    pub problem: Option<usize>,
    /// The mark.
    pub value: f64,
    /// What it is out of, if the roster says.
    pub maximum: Option<f64>,
}

impl Marking {
    /// Whether the policy has something for this student besides a deadline.
    pub fn is_personal(&self) -> bool {
        self.adjust.is_some() || self.is_settled() || self.comment.is_some()
    }

    /// Whether the teacher has decided the mark, whatever the tests gave.
    pub fn is_settled(&self) -> bool {
        self.total.is_some() || self.excused
    }

    /// The share of the earned total that is taken off.
    pub fn penalty(&self) -> f64 {
        let timing = self.timing.as_ref().filter(|_| !self.is_settled());
        timing.map_or(0.0, |timing| timing.penalty)
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lateness {
            Lateness::Unknown => f.write_str("not counted as late"),
            Lateness::Flagged => f.write_str("the platform calls it late"),
            Lateness::OnTime => f.write_str("on time"),
            Lateness::WithinGrace => f.write_str("within the grace period"),
            Lateness::Days(days) => write!(f, "{} late", count(days, "day")),
        }?;
        match &self.upload {
            Some((time, source)) => write!(f, ": handed in {time}, according to {source}"),
            None => f.write_str(": the time of the upload is unknown"),
        }?;
        match &self.due {
            Some(due) if self.is_extension => write!(f, "; due {due}, by an extension"),
            Some(due) => write!(f, "; due {due}"),
            None => Ok(()),
        }
    }
}

impl Student {
    /// The sum of the weighted scores. A problem not handed in adds nothing. There is no sum while
    /// any score is withheld, or if nothing was handed in at all.
    pub fn earned(&self) -> Option<f64> {
        let weighted = |entry: &Entry| Some(entry.score()? * entry.weight);
        let scores = self.entries.iter().filter_map(weighted);
        let sum = scores.reduce(|sum, score| sum + score);
        sum.filter(|_| !self.entries.iter().any(Entry::is_withheld))
    }

    /// The points that lateness costs.
    pub fn penalty(&self) -> f64 {
        self.earned().unwrap_or_default().max(0.0) * self.marking.penalty()
    }

    /// The mark: what was earned, less the penalty, plus the adjustment, which stops at 0.
    pub fn total(&self) -> Option<f64> {
        if self.marking.is_settled() {
            return self.marking.total;
        }
        let kept = self.earned()? - self.penalty();
        Some((kept + self.marking.adjust.unwrap_or_default()).max(kept.min(0.0)))
    }

    /// One problem's part of the mark, before its weight. `maxima` has each problem's full score.
    /// Points that the teacher takes off are shared out by what each problem earned, and points that
    /// they add by what each lacks, so that the weighted parts add up to the total.
    pub fn part_of_total(&self, problem: usize, maxima: &[Option<f64>]) -> Option<f64> {
        let marking = &self.marking;
        if marking.adjust.is_none() && !marking.is_settled() {
            let score = self.entries[problem].score()?;
            return Some(score - score.max(0.0) * marking.penalty());
        }
        let total = self.total()?;
        let score = |at: usize| self.entries[at].score().unwrap_or_default();
        let lack = |at: usize| (maxima[at].unwrap_or(f64::from(u32::MAX)) - score(at)).max(0.0);
        let sum = |of: &dyn Fn(usize) -> f64| -> f64 {
            let entries = self.entries.iter().enumerate();
            entries.map(|(at, entry)| of(at) * entry.weight).sum()
        };
        let (earned, lacking) = (sum(&score), sum(&lack));
        Some(if total > earned && lacking > 0.0 {
            score(problem) + (total - earned) * lack(problem) / lacking
        } else if earned > 0.0 {
            score(problem) * total / earned
        } else {
            0.0
        })
    }
}
