//! The program under test: whether it fails on a case, and the smallest case on which it does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use salto_judge::Built;
use salto_model::{Case, CaseResult, CaseScore, Cause, Detail, Verdict};
use salto_spec::{Oracle, Shrinker};

use super::{Budget, LARGEST_INPUT, Search, size};
use crate::Error;

/// A timeout on an input this small is an endless loop, which a short limit shows just as well.
pub(crate) const ENDLESS_BELOW: usize = 4 << 10;
/// Shrinking a timeout brings the time down toward the limit, so it stops this far above it.
const TIMEOUT_MARGIN: f64 = 1.25;
/// Random restarts end once shrinking has taken a fifth of the whole time, but not before this.
const LEAST_TIME_FOR_RESTARTS: Duration = Duration::from_secs(2);
/// Scores are sums of fractions, so they are compared with this tolerance.
const SCORE_TOLERANCE: f64 = 1e-6;

/// An input, and how a program fails on it.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// The input with the reference's answer.
    pub case: Case,
    pub result: CaseResult,
}

impl Failure {
    /// The failure that `result` shows on `case`, if it shows one. A judge error is an `Err`.
    pub fn of(case: &Case, result: Option<CaseResult>) -> Result<Option<Self>, Error> {
        match result.filter(|result| result.verdict != Verdict::Ac) {
            Some(CaseResult {
                verdict: Verdict::Je,
                detail,
                ..
            }) => Err(Error::JudgeError(format!(
                "on {}: {}",
                case.name,
                detail.unwrap_or_default().judge_message
            ))),
            result => Ok(result.map(|result| Self {
                case: case.clone(),
                result,
            })),
        }
    }

    /// Whether the program is too slow because the input is large, rather than stuck in a loop.
    pub fn is_timeout_by_size(&self) -> bool {
        self.result.verdict == Verdict::Tle && size(&self.case.input) >= ENDLESS_BELOW
    }
}

/// A program that a search tries to make fail.
pub(crate) struct Subject<'s> {
    search: &'s Search<'s>,
    built: &'s Built,
    budget: Budget<'s>,
    runs: AtomicUsize,
}

/// How hard to shrink.
#[derive(Clone, Copy)]
pub(crate) struct ShrinkOptions<'o> {
    /// How many smaller random inputs a compiled program is tried on. Others get an eighth.
    pub random_restarts: usize,
    /// How many candidates are tried at once.
    pub width: usize,
    /// Which inputs may be the result.
    pub allowed: &'o (dyn Fn(&[u8]) -> bool + Sync),
}

impl<'s> Subject<'s> {
    pub fn new(search: &'s Search<'s>, built: &'s Built, budget: Budget<'s>) -> Self {
        Self {
            search,
            built,
            budget,
            runs: AtomicUsize::new(0),
        }
    }

    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    /// The problem's time limit for this program on `case`.
    pub fn limit(&self, case: &Case) -> Duration {
        self.search
            .suite
            .time_limit(&self.built.build.language, Some(case))
    }

    /// One run under `limit`. `None` if the machine's load or an interruption may have decided it.
    pub fn run(&self, case: &Case, limit: Duration) -> Option<CaseResult> {
        // On a busy machine the wall limit can pass first, and it grows with the CPU limit.
        let factors = if limit < self.limit(case) {
            &[1][..]
        } else {
            &[1, 4, 16]
        };
        for &factor in factors {
            self.runs.fetch_add(1, Ordering::Relaxed);
            let mut result =
                self.search
                    .judge
                    .try_case(&self.search.suite, self.built, case, limit * factor);
            let cause = result
                .detail
                .as_ref()
                .and_then(|detail| detail.cause.clone());
            let is_starved = matches!(cause, Some(Cause::Cpu(_))) && result.cpu <= limit;
            if factor > 1 && result.cpu > limit {
                result.verdict = Verdict::Tle;
                result.detail = Some(Box::new(Detail {
                    cause: Some(Cause::Cpu(limit)),
                    ..Detail::default()
                }));
            }
            if !is_starved || self.budget.is_spent() {
                self.fail_partial_score(case, &mut result);
                return (!is_starved && !self.budget.is_interrupted()).then_some(result);
            }
        }
        None
    }

    /// An accepted output that scores less than the reference's loses marks, so it counts as WA.
    fn fail_partial_score(&self, case: &Case, result: &mut CaseResult) {
        let may_be_partial = match case.score {
            CaseScore::Fixed { .. } | CaseScore::Unscored => false,
            CaseScore::UpTo { max } | CaseScore::Percent { max } => result.score < max,
            CaseScore::FromChecker { .. } | CaseScore::Offered { .. } => {
                self.search.suite.comparison(case).is_none()
            }
        };
        if result.verdict == Verdict::Ac
            && may_be_partial
            && let Some(full) = self.search.factory.reference_score(case)
            && result.score < full - SCORE_TOLERANCE
        {
            result.verdict = Verdict::Wa;
            result.detail.get_or_insert_default().judge_message = format!(
                "it scores {}, and the reference scores {full}",
                result.score
            );
        }
    }

    pub fn verdict(&self, case: &Case) -> Option<Verdict> {
        self.run(case, self.limit(case))
            .map(|result| result.verdict)
    }

    /// One run under `limit`. A judge error is an `Err`.
    pub fn fails_within(&self, case: &Case, limit: Duration) -> Result<Option<Failure>, Error> {
        Failure::of(case, self.run(case, limit))
    }

    /// One run under the problem's own limit.
    pub fn fails(&self, case: &Case) -> Result<Option<Failure>, Error> {
        self.fails_within(case, self.limit(case))
    }

    /// Like [`Self::fails`] for a case of the suite. It counts like any other input: only if it is
    /// legal, and by the reference's answer.
    pub fn fails_on_stored(&self, case: &Case) -> Result<Option<Failure>, Error> {
        let search = self.search;
        let Some(failure) = self.fails(case)? else {
            return Ok(None);
        };
        let if_legal = |failure| {
            Ok(search
                .factory
                .validators
                .check(case)?
                .ok()
                .map(|()| failure))
        };
        if size(&case.input) > LARGEST_INPUT || !search.suite.has_answers() {
            return if_legal(failure);
        }
        match search.new_case(&search.read(&case.input)?, Some(case))? {
            Some(fresh) if search.read(&fresh.answer)? == search.read(&case.answer)? => {
                Ok(Some(Failure {
                    case: fresh,
                    ..failure
                }))
            }
            Some(fresh) => self.fails(&fresh),
            // The reference may just be too slow for it.
            None => if_legal(failure),
        }
    }

    /// The simplest case found with the same verdict as `failure`.
    pub fn shrink(&self, failure: Failure, options: ShrinkOptions) -> Result<Failure, Error> {
        let (full, bytes) = (self.limit(&failure.case), size(&failure.case.input));
        if bytes > LARGEST_INPUT {
            return Ok(failure);
        }
        if failure.result.verdict != Verdict::Tle {
            let limit = (failure.result.cpu * 4 + Duration::from_millis(100)).min(full);
            return self.shrink_within(failure, limit, options);
        }
        let options = ShrinkOptions {
            random_restarts: 0,
            ..options
        };
        if bytes < ENDLESS_BELOW {
            let small = self.shrink_within(failure.clone(), full / 10, options)?;
            let confirmed = self.fails(&small.case)?;
            if let Some(confirmed) =
                confirmed.filter(|failure| failure.result.verdict == Verdict::Tle)
            {
                return Ok(confirmed);
            }
        }
        self.shrink_within(failure, full, options)
    }

    fn shrink_within(
        &self,
        failure: Failure,
        limit: Duration,
        options: ShrinkOptions,
    ) -> Result<Failure, Error> {
        let input = self.search.read(&failure.case.input)?;
        // Machine code starts in a millisecond, which makes many more runs affordable.
        let language = self
            .search
            .judge
            .builder()
            .registry()
            .by_code(&self.built.build.language);
        let is_cheap = language.is_none_or(|language| language.is_native());
        let shrinker = Shrinker {
            spec: &self.search.model.spec,
            trust: self.search.model.trust,
            random_restarts: options.random_restarts / if is_cheap { 1 } else { 8 },
            seed: self.search.seed,
        };
        let mut oracle = SameFailure {
            subject: self,
            options,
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

/// Tells the shrinker which inputs give the verdict of `best`, and keeps the latest that does.
struct SameFailure<'s> {
    subject: &'s Subject<'s>,
    options: ShrinkOptions<'s>,
    limit: Duration,
    start: Instant,
    best: Failure,
    error: Option<Error>,
}

impl SameFailure<'_> {
    fn test(&self, input: &[u8]) -> Result<Option<Failure>, Error> {
        if self.is_spent() || !(self.options.allowed)(input) {
            return Ok(None);
        }
        let Some(case) = self
            .subject
            .search
            .new_case(&Arc::from(input), Some(&self.best.case))?
        else {
            return Ok(None);
        };
        let is_same = |Failure { result, .. }: &Failure| {
            let is_marginal = result.verdict == Verdict::Tle
                && (self.limit..self.limit.mul_f64(TIMEOUT_MARGIN)).contains(&result.cpu);
            result.verdict == self.best.result.verdict && !is_marginal
        };
        // A checker that fails on one odd candidate costs only that candidate.
        Ok(self
            .subject
            .fails_within(&case, self.limit)
            .ok()
            .flatten()
            .filter(is_same))
    }
}

impl Oracle for SameFailure<'_> {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        let found = self
            .subject
            .search
            .find_first(inputs, |input| self.test(input));
        let (index, failure) = found.map_err(|error| self.error = Some(error)).ok()??;
        self.best = failure;
        Some(index)
    }

    fn width(&self) -> usize {
        self.options.width
    }

    fn may_restart(&self) -> bool {
        let allowed = (self.subject.budget.length() / 5).max(LEAST_TIME_FOR_RESTARTS);
        !self.is_spent() && self.start.elapsed() < allowed
    }

    fn is_spent(&self) -> bool {
        self.error.is_some() || self.subject.budget.is_spent()
    }
}
