//! The one result model, from which every report is made.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{ByteSize, Case, End, Hint, Suite, Verdict};

/// What became of one submission on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    /// The problem's short name.
    pub problem: String,
    /// The submission's name.
    pub submission: String,
    /// Its language, if it got as far as that.
    pub language: Option<String>,
    /// The verdict on the whole.
    pub verdict: Verdict,
    /// `None` under JE.
    pub score: Option<f64>,
    /// `None` if scores have no bound.
    pub max_score: Option<f64>,
    /// Repairs and remarks. They reveal nothing of a case.
    pub notes: Vec<crate::Note>,
    /// Every group that was reached, each after the groups within it.
    pub groups: Vec<GroupResult>,
    /// The cases that ran, in order.
    pub cases: Vec<CaseResult>,
    /// What the compiler said.
    pub compiler_log: String,
    /// Under JE, what went wrong. It may quote a checker, so it is not for students.
    pub fault: Option<String>,
    /// The time limit for its language.
    pub time_limit: Duration,
    /// The memory limit.
    pub memory_limit: ByteSize,
    /// The machine that judged it, if not this one.
    pub worker: Option<String>,
    /// A small input that it fails on, if one was sought and found. Students may see all of it.
    #[serde(default)]
    pub counterexample: Option<Counterexample>,
    /// Why there is none, if one was sought.
    #[serde(default)]
    pub no_counterexample: Option<NoCounterexample>,
}

/// Why a failing program has no small input that shows the failure. Students may see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum NoCounterexample {
    #[display(
        "the program runs out of time or memory on large inputs, and a small one would not show that"
    )]
    OnlyLargeInputs,
    #[display("the cases that fail have secret files or arguments")]
    SecretSetting,
    #[display("the only ones found would give a secret case away")]
    WouldReveal,
    #[display("none was found in the time allowed")]
    NotFound,
}

/// An input that is none of the suite's secret cases, and how a program fails on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    /// The input.
    pub input: String,
    /// The reference's output.
    pub answer: String,
    /// What the input is, in words, if that is plain to see: `3 × 4 grid`.
    pub shape: Option<String>,
    /// The program's run on it. The index and name mean nothing.
    pub result: CaseResult,
}

impl Judgement {
    /// A judge error, with no score.
    pub fn fault(suite: &Suite, submission: &str, fault: impl Into<String>) -> Self {
        Self {
            fault: Some(fault.into()),
            ..Self::blank(suite, submission)
        }
    }

    /// A judgement with nothing in it yet.
    pub fn blank(suite: &Suite, submission: &str) -> Self {
        Self {
            problem: suite.name.clone(),
            submission: submission.to_owned(),
            language: None,
            verdict: Verdict::Je,
            score: None,
            max_score: suite.root.max_score,
            notes: Vec::new(),
            groups: Vec::new(),
            cases: Vec::new(),
            compiler_log: String::new(),
            fault: None,
            time_limit: Duration::ZERO,
            memory_limit: suite.limits.memory,
            worker: None,
            counterexample: None,
            no_counterexample: None,
        }
    }

    /// The verdict's long form, which says so if an accepted program lacks some of the points.
    pub fn verdict_in_words(&self) -> &'static str {
        match (self.verdict, self.score.zip(self.max_score)) {
            (Verdict::Ac, Some((score, max))) if score < max - 1e-6 => "partially accepted",
            (verdict, _) => verdict.words(),
        }
    }

    /// The cases that were not accepted, in order.
    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict != Verdict::Ac)
    }

    /// The results of those of the suite's cases at `indices` that ran.
    pub fn cases_among<'a>(&'a self, indices: &[usize]) -> impl Iterator<Item = &'a CaseResult> {
        let place = |index| {
            self.cases
                .binary_search_by_key(index, |case| case.index)
                .ok()
        };
        indices
            .iter()
            .filter_map(place)
            .map(|place| &self.cases[place])
    }

    /// The groups that reports list: those that hold cases themselves.
    pub fn listed_groups(&self) -> impl Iterator<Item = &GroupResult> {
        self.groups.iter().filter(|group| group.holds_cases)
    }

    /// The errors in the compiler's log, each without the place where it was found.
    pub fn compiler_errors(&self) -> impl Iterator<Item = &str> {
        const SIGNS: [&str; 4] = ["undefined reference", "error: ", "Error: ", "error["];
        const SUMMARIES: [&str; 3] = ["ld returned", "linker command failed", "aborting due to"];
        self.compiler_log.lines().filter_map(|line| {
            let at = SIGNS.iter().find_map(|sign| line.find(sign))?;
            let start = line[..at].trim_end_matches(char::is_alphabetic).len();
            (!SUMMARIES.iter().any(|summary| line.contains(summary))).then_some(&line[start..])
        })
    }

    /// Whether it is accepted with all the points that there are.
    pub fn is_perfect(&self) -> bool {
        self.verdict == Verdict::Ac && self.max_score.is_none_or(|max| self.score >= Some(max))
    }
}

/// What became of one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    /// The group's name.
    pub name: String,
    /// For a skipped group, that of the group it needs.
    pub verdict: Verdict,
    /// `None` under JE.
    pub score: Option<f64>,
    /// `None` if its score has no bound.
    pub max_score: Option<f64>,
    /// The group that it needs and that was not accepted.
    pub skipped_for: Option<String>,
    /// Whether it holds cases itself, rather than only other groups.
    pub holds_cases: bool,
    /// The indices of the suite's cases in or below it, whether or not they ran.
    pub cases: Vec<usize>,
}

/// What became of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// Its place among the suite's cases.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// Whether students may see it.
    pub sample: bool,
    /// Its verdict.
    pub verdict: Verdict,
    /// What it earned.
    pub score: f64,
    /// User and system time.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// The peak of resident memory.
    pub memory: ByteSize,
    /// It was near the limit or short of a core, so it was run again alone. This is the second run.
    pub rerun: bool,
    /// It passed in a runtime that was started already, so its times and memory are estimates.
    #[serde(default)]
    pub warm: bool,
    /// It was taken from the store rather than run.
    #[serde(skip)]
    pub cached: bool,
    /// What else is known; `None` for most accepted cases.
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// A result with a verdict and no measurements.
    pub fn blank(case: &Case, verdict: Verdict) -> Self {
        Self {
            index: 0,
            name: case.name.clone(),
            sample: case.sample,
            verdict,
            score: 0.0,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: ByteSize(0),
            rerun: false,
            warm: false,
            cached: false,
            detail: None,
        }
    }

    /// A judge error on `case`.
    pub fn fault(case: &Case, error: &dyn std::error::Error) -> Self {
        let detail = Detail {
            judge_message: error.to_string(),
            ..Detail::default()
        };
        Self {
            detail: Some(Box::new(detail)),
            ..Self::blank(case, Verdict::Je)
        }
    }
}

/// Why a case got its verdict. Only `cause` and `hint` may be shown for a case that is not revealed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The limit passed or the crash.
    pub cause: Option<Cause>,
    /// A common reason for this kind of failure.
    pub hint: Option<Hint>,
    /// Where the output first differs. Under a checker program, the starts of output and answer.
    pub difference: Option<Difference>,
    /// The end of standard error.
    pub stderr: String,
    /// What the checker says to the teacher; under JE, what went wrong.
    pub judge_message: String,
    /// What the checker says to the student.
    pub team_message: String,
    /// The line at which the program goes wrong, if that was sought and found.
    #[serde(default)]
    pub diagnosis: Option<crate::Diagnosis>,
}

impl Detail {
    /// The last line of standard error that names an exception, or else its last line of text.
    pub fn crash_message(&self) -> Option<&str> {
        let mut lines = self.stderr.lines().rev();
        let is_exception = |line: &&str| {
            !line.starts_with(char::is_whitespace)
                && (line.contains("Error") || line.contains("Exception"))
        };
        lines.clone().find(is_exception).or_else(|| {
            let line = lines.find(|line| !line.trim().is_empty())?;
            // A shell puts the script's name and line first.
            let place = line.rmatch_indices(": ").nth(1);
            Some(place.map_or(line, |(at, _)| &line[at + 2..]))
        })
    }
}

/// Why a run failed, other than by a wrong answer on standard output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// It needed more CPU time than this.
    Cpu(Duration),
    /// It was asleep or blocked when this much time had gone by.
    Idle(Duration),
    /// It needed more memory than this.
    Memory(ByteSize),
    /// It printed more than this.
    Output(ByteSize),
    /// It wrote more than this to files.
    Disk(ByteSize),
    /// It was killed by a signal or exited with a status other than 0.
    Crash(End),
    /// It ended by itself, but did not do what the case expects.
    Unmet(crate::Unmet),
}

/// The surroundings of the first difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// How the two were compared, in words: `token by token`. `None` under a checker program.
    pub mode: Option<String>,
    /// Of the answer.
    pub expected: Excerpt,
    /// Of the output.
    pub actual: Excerpt,
}

/// A few lines around one place in a text. Bytes that are not UTF-8 stand as `\xFF`; control
/// characters are still there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the first of `lines`, from 1.
    pub first_line: u64,
    /// Each with its line end, if it has one. `…` marks where a long line is cut.
    pub lines: Vec<String>,
    /// The line of the place, from 1. It is past `lines` if the text ends there.
    pub line: u64,
    /// The byte of the place in its line, from 1.
    pub column: u64,
    /// Whether the text goes on after `lines`.
    pub more: bool,
}

impl Excerpt {
    /// The whole text, if nothing of it was left out.
    pub fn whole(&self) -> Option<String> {
        let text = self.lines.concat();
        (self.first_line <= 1 && !self.more && !text.contains('…')).then_some(text)
    }
}
