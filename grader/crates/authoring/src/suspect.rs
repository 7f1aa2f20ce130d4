//! A program under suspicion: whether it fails on a case, and the smallest case on which it does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use salto_judge::{Built, Error};
use salto_model::{Case, CaseResult, Cause, Counterexample, Detail, Verdict};

use crate::lab::{LARGEST_INPUT, size};
use crate::{Budget, Lab, Oracle, Shrinker};

/// A timeout on an input this small is an endless loop, which a short limit shows just as well.
const ENDLESS_BELOW: usize = 4 << 10;
/// Shrinking a timeout walks towards the limit, so it stops this far above it.
const TIMEOUT_MARGIN: f64 = 1.25;
/// Leaps end once shrinking has taken a fifth of the whole time, but not before this.
const LEAST_TIME_TO_LEAP: Duration = Duration::from_secs(2);
/// These start in a millisecond, which makes many more tries affordable.
const CHEAP_LANGUAGES: [&str; 4] = ["c", "cpp", "rust", "executable"];

/// An input, and how a program fails on it.
#[derive(Clone, Debug)]
pub struct Failure {
    /// The input with the reference's answer.
    pub case: Case,
    /// What became of the program.
    pub result: CaseResult,
}

pub(crate) struct Suspect<'l> {
    lab: &'l Lab<'l>,
    built: &'l Built,
    budget: Budget<'l>,
    runs: AtomicUsize,
}

/// How hard to shrink.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'e> {
    /// The leaps for a compiled program. Others get an eighth.
    pub leaps: usize,
    /// How many candidates are tried at once.
    pub width: usize,
    /// Which inputs may be the result.
    pub allowed: &'e (dyn Fn(&[u8]) -> bool + Sync),
}

impl<'l> Suspect<'l> {
    pub fn new(lab: &'l Lab<'l>, built: &'l Built, budget: Budget<'l>) -> Self {
        Self {
            lab,
            built,
            budget,
            runs: AtomicUsize::new(0),
        }
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    pub fn limit(&self, case: &Case) -> Duration {
        self.lab
            .suite
            .time_limit(&self.built.build.language, Some(case))
    }

    /// One run under `limit`. `None` if what became of it may not be its own doing.
    fn run(&self, case: &Case, limit: Duration) -> Option<CaseResult> {
        // On a busy machine the clock can run out first. A longer limit is the way to more of it.
        let factors = if limit < self.limit(case) {
            &[1][..]
        } else {
            &[1, 4, 16]
        };
        for &factor in factors {
            self.runs.fetch_add(1, Ordering::Relaxed);
            let mut result =
                self.lab
                    .judge
                    .try_case(&self.lab.suite, self.built, case, limit * factor);
            let cause = result.detail.as_ref().and_then(|detail| detail.cause);
            let is_starved = matches!(cause, Some(Cause::Cpu(_))) && result.cpu <= limit;
            if factor > 1 && result.cpu > limit {
                result.verdict = Verdict::Tle;
                result.detail = Some(Box::new(Detail {
                    cause: Some(Cause::Cpu(limit)),
                    ..Detail::default()
                }));
            }
            if !is_starved || self.budget.is_spent() {
                return (!is_starved && !self.budget.is_interrupted()).then_some(result);
            }
        }
        None
    }

    pub fn verdict_within(&self, case: &Case, limit: Duration) -> Option<Verdict> {
        self.run(case, limit).map(|result| result.verdict)
    }

    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        self.verdict_within(case, self.limit(case))
    }

    /// One run under `limit`. A judge error is an `Err`.
    pub fn fails_within(&self, case: &Case, limit: Duration) -> Result<Option<Failure>, Error> {
        match self
            .run(case, limit)
            .filter(|result| result.verdict != Verdict::Ac)
        {
            Some(CaseResult {
                verdict: Verdict::Je,
                detail,
                ..
            }) => Err(Error::Fault(format!(
                "on {}: {}",
                case.name,
                detail.unwrap_or_default().judge_message
            ))),
            result => Ok(result.map(|result| Failure {
                case: case.clone(),
                result,
            })),
        }
    }

    /// One run under the problem's own limit.
    pub fn fails(&self, case: &Case) -> Result<Option<Failure>, Error> {
        self.fails_within(case, self.limit(case))
    }

    /// The simplest case found with the same verdict as `failure`.
    pub fn shrink(&self, failure: Failure, effort: Effort) -> Result<Failure, Error> {
        let full = self.limit(&failure.case);
        match failure.result.verdict {
            _ if size(&failure.case.input) > LARGEST_INPUT => Ok(failure),
            Verdict::Tle => {
                if size(&failure.case.input) < ENDLESS_BELOW {
                    let small = self.shrink_within(
                        failure.clone(),
                        full / 10,
                        Effort { leaps: 0, ..effort },
                    )?;
                    if let Some(sure) = self
                        .fails(&small.case)?
                        .filter(|sure| sure.result.verdict == Verdict::Tle)
                    {
                        return Ok(sure);
                    }
                }
                self.shrink_within(failure, full, Effort { leaps: 0, ..effort })
            }
            _ => {
                let limit = (failure.result.cpu * 4 + Duration::from_millis(100)).min(full);
                self.shrink_within(failure, limit, effort)
            }
        }
    }

    fn shrink_within(
        &self,
        failure: Failure,
        limit: Duration,
        effort: Effort,
    ) -> Result<Failure, Error> {
        let input = self.lab.read(&failure.case.input)?;
        let is_cheap = CHEAP_LANGUAGES.contains(&self.built.build.language.as_str());
        let shrinker = Shrinker {
            format: &self.lab.format,
            validated: self.lab.is_validated(),
            leaps: if is_cheap {
                effort.leaps
            } else {
                effort.leaps / 8
            },
            seed: self.lab.seed,
        };
        let mut oracle = SameFailure {
            suspect: self,
            effort,
            limit,
            start: Instant::now(),
            best: failure,
            error: None,
        };
        shrinker.shrink(&input, &mut oracle);
        oracle
            .error
            .filter(|_| !self.budget.is_interrupted())
            .map_or(Ok(oracle.best), Err)
    }
}

struct SameFailure<'s> {
    suspect: &'s Suspect<'s>,
    effort: Effort<'s>,
    limit: Duration,
    start: Instant,
    best: Failure,
    error: Option<Error>,
}

impl SameFailure<'_> {
    fn test(&self, input: &[u8]) -> Result<Option<Failure>, Error> {
        if !(self.effort.allowed)(input) {
            return Ok(None);
        }
        let Some(case) = self
            .suspect
            .lab
            .admit(&Arc::from(input), Some(&self.best.case))?
        else {
            return Ok(None);
        };
        let is_same = |Failure { result, .. }: &Failure| {
            let is_marginal = result.verdict == Verdict::Tle
                && (self.limit..self.limit.mul_f64(TIMEOUT_MARGIN)).contains(&result.cpu);
            result.verdict == self.best.result.verdict && !is_marginal
        };
        // A checker that trips over one odd candidate costs only that candidate.
        Ok(self
            .suspect
            .fails_within(&case, self.limit)
            .ok()
            .flatten()
            .filter(is_same))
    }
}

impl Oracle for SameFailure<'_> {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        let found = self.suspect.lab.first(inputs, |input| {
            if self.is_spent() {
                Ok(None)
            } else {
                self.test(input)
            }
        });
        let (index, failure) = found.map_err(|error| self.error = Some(error)).ok()??;
        self.best = failure;
        Some(index)
    }

    fn width(&self) -> usize {
        self.effort.width
    }

    fn may_leap(&self) -> bool {
        !self.is_spent()
            && self.start.elapsed() < (self.suspect.budget.length() / 5).max(LEAST_TIME_TO_LEAP)
    }

    fn is_spent(&self) -> bool {
        self.error.is_some() || self.suspect.budget.is_spent()
    }
}

impl Lab<'_> {
    /// `failure` as reports show it.
    pub(crate) fn present(&self, failure: &Failure) -> Result<Counterexample, Error> {
        let input = self.read(&failure.case.input)?;
        Ok(Counterexample {
            shape: self.format.describe(&input),
            input: String::from_utf8_lossy(&input).into_owned(),
            answer: String::from_utf8_lossy(&self.read(&failure.case.answer)?).into_owned(),
            result: failure.result.clone(),
        })
    }
}
