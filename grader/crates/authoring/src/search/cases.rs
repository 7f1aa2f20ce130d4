//! Turns a new input into a case: the validators must accept it, and the reference must solve it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_files::store;
use salto_judge::{Built, Judge, ReadySuite};
use salto_model::{Case, CaseScore, Content, Problem, Suite, Verdict};

use super::{StoredInputs, size};
use crate::tools::{Reference, Validators, calls};
use crate::{Error, Rejection};

/// An answer is remembered only if it and its input together are at most this large.
const REMEMBERED_BYTES: usize = 2 << 10;
/// A new input is put to the validators under at most this many sets of arguments.
pub(super) const MOST_TEMPLATES: usize = 6;
/// The reference gets this many times the problem's time limit.
pub(crate) const REFERENCE_TIME_FACTOR: u32 = 2;

/// Makes cases from new inputs.
pub(crate) struct CaseFactory<'a> {
    pub validators: Validators<'a>,
    judge: &'a Judge,
    problem: &'a Problem,
    suite: Arc<ReadySuite>,
    reference: Reference<'a>,
    built_reference: Built,
    /// Cases whose settings a new input may take: those of the groups with the widest limits.
    templates: Vec<Case>,
    /// By the hash of a small input and the index of a template: its answer, unless it was refused.
    answers: Mutex<HashMap<(Hash, usize), Option<Content>>>,
    created: Instant,
    /// The time spent on runs that the reference did not finish.
    wasted: Mutex<Duration>,
}

impl<'a> CaseFactory<'a> {
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        suite: Arc<ReadySuite>,
        built_reference: Built,
        stored: &StoredInputs,
    ) -> Result<Self, Error> {
        let mut factory = Self {
            validators: Validators::new(judge, problem),
            judge,
            problem,
            suite,
            reference: Reference::new(judge, problem),
            built_reference,
            templates: Vec::new(),
            answers: Mutex::default(),
            created: Instant::now(),
            wasted: Mutex::default(),
        };
        let has_only_unit_tests =
            stored.by_size.is_empty() && problem.suite.build.unit_tests.is_some();
        if !has_only_unit_tests && factory.can_answer(stored)? {
            factory.templates = templates(&factory.suite, &factory.validators, stored)?;
        }
        Ok(factory)
    }

    /// A hash of the reference and the validators.
    pub fn key(&self) -> Result<Hash, Error> {
        let validators = self
            .problem
            .validators
            .iter()
            .map(|validator| self.validators.key(validator));
        let validators = validators.collect::<Result<Vec<_>, Error>>()?;
        Ok(store::key(
            "case factory",
            &(self.built_reference.key, validators),
        ))
    }

    /// The cases whose settings a new input may take.
    pub fn templates(&self) -> &[Case] {
        &self.templates
    }

    /// False if the interactor needs a stored answer, so that only stored cases can be judged.
    pub fn takes_new_inputs(&self) -> bool {
        !self.templates.is_empty()
    }

    /// `input` as a case, if the validators accept it and the reference solves it. It is judged as
    /// `model` is, if there is one.
    pub fn make(&self, input: &Arc<[u8]>, model: Option<&Case>) -> Result<Option<Case>, Error> {
        let hash = blake3::hash(input);
        let templates = self.templates.iter().enumerate();
        let fitting = templates
            .filter(|(_, template)| model.is_none_or(|model| is_judged_alike(template, model)));
        for (index, template) in fitting.take(MOST_TEMPLATES) {
            let case = with_input(template, Content::Bytes(input.clone()));
            let remembered = lock(&self.answers).get(&(hash, index)).cloned();
            let answer = match remembered {
                Some(answer) => answer,
                None => match self.answer(&case)? {
                    Err(Rejection::ReferenceTooSlow { .. }) => return Ok(None),
                    answer => answer.ok(),
                },
            };
            if input.len() + answer.as_ref().map_or(0, size) <= REMEMBERED_BYTES {
                lock(&self.answers).insert((hash, index), answer.clone());
            }
            if let Some(answer) = answer {
                return Ok(Some(Case { answer, ..case }));
            }
        }
        Ok(None)
    }

    /// What the reference scores on `case`, if it is accepted there.
    pub fn reference_score(&self, case: &Case) -> Option<f64> {
        let result = self.judge.try_case(
            &self.suite,
            &self.built_reference,
            case,
            self.time_limit(case),
        );
        (result.verdict == Verdict::Ac).then_some(result.score)
    }

    /// Whether an input can be judged without a stored answer. A validator or a reference that
    /// refuses everything would make any submission look right, so that is an error.
    fn can_answer(&self, stored: &StoredInputs) -> Result<bool, Error> {
        let smallest = stored
            .by_size
            .iter()
            .take(5)
            .map(|&index| &self.suite.cases[index]);
        let mut first_error = None;
        for case in smallest.clone() {
            match self.answer(&with_input(case, case.input.clone()))? {
                Ok(_) => return Ok(true),
                Err(rejection) => {
                    first_error.get_or_insert(Error::OwnCaseRejected {
                        case: case.name.clone(),
                        rejection,
                    });
                }
            }
        }
        for case in smallest.filter(|_| !self.suite.has_answers()) {
            if self.answer(case)?.is_ok() {
                return Ok(false);
            }
        }
        Err(first_error.unwrap_or_else(|| Error::NoCases(self.suite.name.clone())))
    }

    fn answer(&self, case: &Case) -> Result<Result<Content, Rejection>, Error> {
        match self.validators.check(case) {
            Ok(Ok(())) => {}
            Ok(Err(rejection)) => return Ok(Err(rejection)),
            // A validator that overruns on one odd input costs only that input.
            Err(Error::ValidatorOverran {
                validator, failure, ..
            }) => {
                return Ok(Err(Rejection::Illegal {
                    validator,
                    reason: failure,
                }));
            }
            Err(error) => return Err(error),
        }
        let limit = self.time_limit(case);
        if !self.suite.has_answers() {
            // A dialogue has no answer to record: the reference only has to be accepted.
            return Ok(
                match self
                    .judge
                    .try_case(&self.suite, &self.built_reference, case, limit)
                    .verdict
                {
                    Verdict::Ac => Ok(case.answer.clone()),
                    verdict => Err(Rejection::ReferenceFailed {
                        reference: "the reference".to_owned(),
                        failure: format!("gets {verdict}"),
                    }),
                },
            );
        }
        // A brute force times out on many inputs. Once that has taken a third of the time, it is
        // stopped early, until useful work has caught up.
        let is_wasteful =
            *lock(&self.wasted) * 3 > self.created.elapsed() * self.judge.jobs() as u32;
        let limit = if is_wasteful { limit / 10 } else { limit };
        match self.reference.solve(case, limit)? {
            Ok(answer) => Ok(Ok(answer)),
            Err(rejection) => {
                if let Rejection::ReferenceTooSlow { .. } = rejection {
                    *lock(&self.wasted) += limit;
                }
                Ok(Err(rejection))
            }
        }
    }

    fn time_limit(&self, case: &Case) -> Duration {
        self.suite
            .time_limit(&self.built_reference.build.language, Some(case))
            * REFERENCE_TIME_FACTOR
    }
}

/// One case for each distinct way of judging and validating, last group first. A case is left out
/// if the validator arguments of an earlier one accept its group's smallest and largest inputs.
pub(crate) fn templates(
    suite: &Suite,
    validators: &Validators,
    stored: &StoredInputs,
) -> Result<Vec<Case>, Error> {
    let cases = &suite.cases;
    let is_alike =
        |a: &Case, b: &Case| is_judged_alike(a, b) && a.validator_args == b.validator_args;
    // New inputs are calls wherever the spec says so, or there is none and some case is a call.
    let wants_calls = validators.spec().map_or_else(
        || cases.iter().any(calls::is_call),
        |spec| spec.describes_calls,
    );
    let is_wanted = |case: &&Case| case.has_input() && calls::is_call(case) == wants_calls;
    let secret = cases.iter().rev().filter(|case| !case.sample);
    let mut distinct: Vec<&Case> = Vec::new();
    for case in secret
        .chain(cases.iter().filter(|case| case.sample))
        .filter(is_wanted)
    {
        if !distinct.iter().any(|other| is_alike(other, case)) {
            distinct.push(case);
        }
    }
    let mut templates: Vec<Case> = Vec::new();
    'candidates: for candidate in distinct {
        let by_size = stored
            .by_size
            .iter()
            .take(stored.inputs.len())
            .map(|&index| &cases[index]);
        let alike: Vec<_> = by_size.filter(|case| is_alike(case, candidate)).collect();
        let earlier = templates
            .iter()
            .filter(|template| is_judged_alike(template, candidate));
        for template in earlier.take(MOST_TEMPLATES) {
            let mut accepts_both = true;
            for case in [alike.first(), alike.last()].into_iter().flatten() {
                accepts_both = accepts_both
                    && validators
                        .check(&with_input(template, case.input.clone()))?
                        .is_ok();
            }
            if accepts_both {
                continue 'candidates;
            }
        }
        templates.push(candidate.clone());
    }
    Ok(templates)
}

/// A new secret case with the settings of `model`, and no answer yet.
pub(crate) fn with_input(model: &Case, input: Content) -> Case {
    Case {
        name: "a new input".into(),
        sample: false,
        input,
        answer: "".into(),
        score: match model.score {
            // The checker may report a score, which a case that earns nothing would refuse or hide.
            CaseScore::Unscored | CaseScore::UpTo { max: 0.0 } => CaseScore::Offered {
                accepted: 1.0,
                rejected: 0.0,
            },
            score => score,
        },
        hint: None,
        ..model.clone()
    }
}

/// Whether the two cases run a program and check its output in the same way.
pub(crate) fn is_judged_alike(a: &Case, b: &Case) -> bool {
    (
        &a.invocation,
        &a.expected,
        &a.args,
        &a.files,
        &a.checker_args,
        &a.comparison,
    ) == (
        &b.invocation,
        &b.expected,
        &b.args,
        &b.files,
        &b.checker_args,
        &b.comparison,
    )
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
