//! What `stress`, `--explain` and `harden` share: a problem for which new cases can be made.

mod budget;
mod cases;
mod large;
mod model;
mod subject;
mod supply;
mod timing;

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use blake3::Hash;
use model::InputModel;
use salto_files::store;
use salto_judge::{Built, Job, Judge, ReadySuite, StopRule};
use salto_model::{
    Case, Content, Counterexample, Problem, Program, Progress, Suite, Until, Verdict,
};

use crate::Error;
use crate::tools::reference_program;

pub use budget::Budget;
pub(crate) use cases::{CaseFactory, REFERENCE_TIME_FACTOR, is_judged_alike, with_input};
pub use model::draft_spec;
pub(crate) use subject::{Failure, ShrinkOptions, Subject};
pub(crate) use supply::{InputSupply, NewCase};
pub(crate) use timing::Timings;

/// A larger input is tried as it is, but neither learnt from nor changed.
pub(crate) const LARGEST_INPUT: usize = 32 << 20;
/// Stored inputs are kept in memory, smallest first, up to this many bytes.
const KEPT_BYTES: usize = 64 << 20;
/// How long the reference is checked against the stored answers. Its results are stored, so the
/// next command gets further.
const TIME_TO_CHECK_REFERENCE: Duration = Duration::from_secs(5);

/// A problem that is ready to be searched for failing inputs.
pub struct Search<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) problem: &'a Problem,
    pub(crate) suite: Arc<ReadySuite>,
    pub(crate) stored: StoredInputs,
    pub(crate) factory: CaseFactory<'a>,
    pub(crate) model: InputModel,
    pub(crate) seed: u64,
    /// A hash of all that a search's result depends on, apart from the program under test.
    pub(crate) key: Hash,
}

/// The suite's cases in order of size.
pub(crate) struct StoredInputs {
    /// The indices of all cases, smallest input first.
    pub by_size: Vec<usize>,
    /// The inputs of as many of those as are kept in memory.
    pub inputs: Vec<Arc<[u8]>>,
}

impl<'a> Search<'a> {
    /// Builds and checks the reference and the validators, and learns the format of the inputs.
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        suite: Arc<ReadySuite>,
        seed: u64,
    ) -> Result<Self, Error> {
        let program = reference_program(judge, problem)
            .ok_or_else(|| Error::NoReference(problem.root.clone()))?;
        let reference = compile(
            judge,
            &suite,
            program,
            &format!("the reference {}", program.name),
        )?;
        check_reference(judge, &suite, program)?;
        let stored = StoredInputs::read(&suite)?;
        let factory = CaseFactory::new(judge, problem, suite.clone(), reference, &stored)?;
        let cases = suite.cases.iter().enumerate().map(|(index, case)| {
            Ok((
                judge.case_key(&suite, index)?,
                case.sample,
                case.time_limit,
                &case.validator_args,
            ))
        });
        let cases = cases.collect::<Result<Vec<_>, Error>>()?;
        let key = store::key("search", &(factory.key()?, cases, &suite.limits, seed));
        let model = InputModel::new(problem, &stored)?;
        Ok(Self {
            judge,
            problem,
            suite,
            stored,
            factory,
            model,
            seed,
            key,
        })
    }

    /// A search for `--explain`, unless there is no reference or no input to shrink.
    pub fn for_explaining(
        judge: &'a Judge,
        problem: &'a Problem,
        suite: Arc<ReadySuite>,
        progress: &dyn Progress,
    ) -> Result<Option<Self>, Error> {
        if !suite.cases.iter().any(Case::has_input) {
            return Ok(None);
        }
        if problem.reference.is_none() {
            progress.warn(&format!(
                "no small failing input is sought: {}",
                Error::NoReference(problem.root.clone())
            ));
            return Ok(None);
        }
        Self::new(judge, problem, suite, 0).map(Some)
    }

    /// Whether a validator or a declared spec says which inputs are legal.
    pub(crate) fn is_validated(&self) -> bool {
        !self.problem.validators.is_empty()
    }

    /// A warning, if only the stored cases can be tried.
    pub(crate) fn limitation(&self) -> Option<String> {
        (!self.factory.takes_new_inputs() && !self.stored.by_size.is_empty()).then(|| format!(
            "the interactor of {} needs answers that the reference cannot make, so only the stored cases are tried",
            self.suite.name
        ))
    }

    /// `input` as a case, if it is legal and the reference solves it. It is judged as `model` is, if
    /// there is one.
    pub(crate) fn new_case(
        &self,
        input: &Arc<[u8]>,
        model: Option<&Case>,
    ) -> Result<Option<Case>, Error> {
        if !self.model.has_usual_encoding(input) {
            return Ok(None);
        }
        let Some(case) = self.factory.make(input, model)? else {
            return Ok(None);
        };
        let is_declared = self.problem.spec.is_some();
        Ok((!is_declared || self.model.spec.keeps_promises(&case.answer.read()?)).then_some(case))
    }

    /// The bytes of an input or answer as a run gets them.
    pub(crate) fn read(&self, content: &Content) -> Result<Arc<[u8]>, Error> {
        read(&self.suite, content)
    }

    /// `failure` as reports show it.
    pub(crate) fn counterexample(&self, failure: &Failure) -> Result<Counterexample, Error> {
        let input = self.read(&failure.case.input)?;
        Ok(Counterexample {
            shape: self.model.spec.describe(&input),
            input: String::from_utf8_lossy(&input).into_owned(),
            answer: String::from_utf8_lossy(&self.read(&failure.case.answer)?).into_owned(),
            result: failure.result.clone(),
        })
    }

    /// Runs `test` on `items` in parallel, and returns the earliest result with its index. It does
    /// not depend on the number of workers.
    pub(crate) fn find_first<T: Sync, R: Send>(
        &self,
        items: &[T],
        test: impl Fn(&T) -> Result<Option<R>, Error> + Sync,
    ) -> Result<Option<(usize, R)>, Error> {
        let earliest = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = items.iter().enumerate().collect();
        let results = self.judge.map(&numbered, |&(index, item)| {
            let result =
                (index < earliest.load(Ordering::Relaxed)).then(|| test(item).transpose())??;
            earliest.fetch_min(index, Ordering::Relaxed);
            Some(result.map(|found| (index, found)))
        });
        results.into_iter().flatten().next().transpose()
    }
}

impl StoredInputs {
    pub fn read(suite: &Suite) -> Result<Self, Error> {
        let mut by_size: Vec<_> = (0..suite.cases.len())
            .filter(|&index| suite.cases[index].has_input())
            .collect();
        by_size.sort_by_cached_key(|&index| size(&suite.cases[index].input));
        let (mut total, mut inputs) = (0, Vec::new());
        for input in by_size.iter().map(|&index| &suite.cases[index].input) {
            total += size(input);
            if size(input) > LARGEST_INPUT || total > KEPT_BYTES {
                break;
            }
            inputs.push(read(suite, input)?);
        }
        Ok(Self { by_size, inputs })
    }
}

/// Builds `program`. A compile error is an `Err` that calls it `name`.
pub(crate) fn compile(
    judge: &Judge,
    suite: &Arc<ReadySuite>,
    program: &Program,
    name: &str,
) -> Result<Built, Error> {
    let built = judge.counted_build(suite, program)?;
    match built.build.executable {
        Some(_) => Ok(built),
        None => Err(Error::DoesNotCompile {
            program: name.to_owned(),
            log: built.build.log,
        }),
    }
}

/// Fails if the reference gives a wrong answer on a stored case, since it would then make correct
/// programs look wrong. It may be too slow for some cases.
fn check_reference(
    judge: &Judge,
    suite: &Arc<ReadySuite>,
    reference: &Program,
) -> Result<(), Error> {
    let job = Job {
        suite: suite.clone(),
        program: reference.clone(),
        stop_rule: StopRule::AtFirstFailure,
        reuse: true,
    };
    let start = Instant::now();
    let judgement = judge.judge(&job, &Until(|| start.elapsed() > TIME_TO_CHECK_REFERENCE))?;
    match judgement
        .failures()
        .find(|case| case.verdict == Verdict::Wa && suite.cases[case.index].has_input())
    {
        Some(case) => Err(Error::WrongReference {
            reference: reference.name.clone(),
            case: case.name.clone(),
        }),
        None => Ok(()),
    }
}

pub(crate) fn size(content: &Content) -> usize {
    content.size() as usize
}

fn read(suite: &Suite, content: &Content) -> Result<Arc<[u8]>, Error> {
    let mut bytes = Vec::new();
    salto_files::open_test_file(suite, content)?.read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
