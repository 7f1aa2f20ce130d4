//! A problem made ready for searching: it turns any text into a case with an answer, or refuses it.

use std::collections::HashMap;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_files::store;
use salto_judge::{Built, Coverage, Error, Job, Judge, ReadySuite};
use salto_languages::Role;
use salto_model::{Case, CaseScore, Content, Problem, Program, Until, Verdict};

use crate::{Format, Toolkit};

/// A larger input is tried as it is, but neither learnt from nor changed.
pub(crate) const LARGEST_INPUT: usize = 16 << 20;
/// Inputs are kept in memory, smallest first, up to this many bytes.
const KEPT_BYTES: usize = 64 << 20;
/// Only inputs up to this size have their answers remembered.
const REMEMBERED_INPUT: usize = 2 << 10;
/// A new input is put to the validators under at most this many sets of arguments.
const MOST_TEMPLATES: usize = 6;
/// How long the reference is held to the stored answers. Its results are stored, so the next command gets further.
const TIME_TO_AGREE: Duration = Duration::from_secs(5);

/// What `stress`, `--explain` and `harden` work in.
pub struct Lab<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) problem: &'a Problem,
    pub(crate) suite: Arc<ReadySuite>,
    pub(crate) toolkit: Toolkit<'a>,
    pub(crate) format: Format,
    pub(crate) seed: u64,
    /// A hash of the reference and the validators, on which every finding depends.
    pub(crate) key: Hash,
    /// The indices of the suite's cases, smallest input first.
    pub(crate) by_size: Vec<usize>,
    /// The inputs of the first of those.
    pub(crate) inputs: Vec<Arc<[u8]>>,
    reference: Built,
    /// Cases whose settings a new input may take: those of the groups with the widest limits.
    templates: Vec<Case>,
    known: Mutex<HashMap<(Hash, usize), Option<Content>>>,
}

impl<'a> Lab<'a> {
    /// Builds the reference and the validators, and learns the format of the inputs.
    pub fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        suite: Arc<ReadySuite>,
        seed: u64,
    ) -> Result<Self, Error> {
        let Some(program) = &problem.reference else {
            return Err(Error::Mistake(format!(
                "{} has no reference solution to answer new inputs; name one with --reference FILE, or as `reference` in salto.yaml",
                problem.root.display()
            )));
        };
        let reference = judge.build(&suite, program, Role::Submission)?;
        if reference.build.executable.is_none() {
            let log = reference.build.log.trim_end();
            return Err(Error::Mistake(format!(
                "the reference {} does not compile:\n{log}",
                program.name
            )));
        }
        let mut by_size: Vec<_> = (0..suite.cases.len()).collect();
        by_size.sort_by_cached_key(|&index| size(&suite.cases[index].input));
        let mut total = 0;
        let mut inputs = Vec::new();
        for input in by_size.iter().map(|&index| &suite.cases[index].input) {
            total += size(input);
            if size(input) > LARGEST_INPUT || total > KEPT_BYTES {
                break;
            }
            inputs.push(read(&suite, input)?);
        }
        let toolkit = Toolkit::new(judge, problem);
        let validators = problem
            .validators
            .iter()
            .map(|validator| toolkit.validator_key(validator));
        let validators: Vec<_> = validators.collect::<Result<_, Error>>()?;
        let mut lab = Self {
            judge,
            problem,
            toolkit,
            format: Format::learn(&inputs),
            seed,
            key: store::key("lab", &(&suite.name, reference.key, validators, seed)),
            suite,
            by_size,
            inputs,
            reference,
            templates: Vec::new(),
            known: Mutex::default(),
        };
        lab.expect_agreement(program)?;
        if lab.takes_new_inputs()? {
            lab.templates = lab.widest()?;
        }
        Ok(lab)
    }

    /// Whether a validator says which inputs are legal.
    pub fn is_validated(&self) -> bool {
        !self.problem.validators.is_empty()
    }

    /// Why only the stored cases can be tried, if that is so.
    pub fn handicap(&self) -> Option<String> {
        self.templates.is_empty().then(|| format!(
            "the interactor of {} needs answers that the reference cannot make, so only the stored cases are tried",
            self.suite.name
        ))
    }

    /// Of each kind of case, one whose validator arguments no later kind's make needless.
    fn widest(&self) -> Result<Vec<Case>, Error> {
        let cases = &self.suite.cases;
        let is_alike =
            |a: &Case, b: &Case| is_judged_alike(a, b) && a.validator_args == b.validator_args;
        let mut kinds: Vec<&Case> = Vec::new();
        for case in cases
            .iter()
            .rev()
            .filter(|case| !case.sample)
            .chain(cases.iter().filter(|case| case.sample))
        {
            if !kinds.iter().any(|kind| is_alike(kind, case)) {
                kinds.push(case);
            }
        }
        let mut widest: Vec<Case> = Vec::new();
        for kind in kinds {
            let sized = self
                .by_size
                .iter()
                .take(self.inputs.len())
                .map(|&index| &cases[index]);
            let own: Vec<_> = sized.filter(|case| is_alike(case, kind)).collect();
            let mut covered = false;
            for wider in widest
                .iter()
                .filter(|wider| is_judged_alike(wider, kind))
                .take(MOST_TEMPLATES)
            {
                covered = true;
                for case in [own.first(), own.last()].into_iter().flatten() {
                    covered = covered
                        && self
                            .toolkit
                            .validate(&like(wider, case.input.clone()))?
                            .is_ok();
                }
                if covered {
                    break;
                }
            }
            if !covered {
                widest.push(kind.clone());
            }
        }
        Ok(widest)
    }

    /// A wrong reference would have right programs accused. A slow one is welcome.
    fn expect_agreement(&self, reference: &Program) -> Result<(), Error> {
        let job = Job {
            suite: self.suite.clone(),
            program: reference.clone(),
            coverage: Coverage::FirstFailure,
            reuse: true,
        };
        let start = Instant::now();
        let judgement = self
            .judge
            .judge(&job, &Until(|| start.elapsed() > TIME_TO_AGREE))?;
        match judgement
            .failures()
            .find(|case| case.verdict == Verdict::Wa)
        {
            Some(case) => Err(Error::Mistake(format!(
                "the reference {} gives a wrong answer on {}, so nothing can be judged by it; `salto verify` shows how",
                reference.name, case.name
            ))),
            None => Ok(()),
        }
    }

    /// Whether an input can be judged without a stored answer. A validator or reference that refuses
    /// everything would make any submission look right, so that is an error.
    fn takes_new_inputs(&self) -> Result<bool, Error> {
        let mut complaint = None;
        let smallest = self
            .by_size
            .iter()
            .take(5)
            .map(|&index| &self.suite.cases[index]);
        for case in smallest.clone() {
            match self.examine(like(case, case.input.clone()))? {
                Ok(_) => return Ok(true),
                Err(why) => complaint = complaint.or(Some(format!(
                    "nothing can be searched, since even the problem's own case {} fails: {why}",
                    case.name
                ))),
            }
        }
        for case in smallest.filter(|_| !self.suite.has_answers()) {
            if self.examine(case.clone())?.is_ok() {
                return Ok(false);
            }
        }
        Err(Error::Mistake(complaint.unwrap_or_else(|| {
            format!("{} has no cases to start from", self.suite.name)
        })))
    }

    /// The answer to `case`, or why it has none that counts.
    fn examine(&self, case: Case) -> Result<Result<Content, String>, Error> {
        match self.toolkit.validate(&case) {
            Ok(Ok(())) => {}
            // A validator that overruns on one odd input costs only that input.
            Ok(Err(why)) | Err(Error::Fault(why)) => return Ok(Err(why)),
            Err(error) => return Err(error),
        }
        let limit = self
            .suite
            .time_limit(&self.reference.build.language, Some(&case))
            * 2;
        if self.suite.has_answers() {
            return match self.toolkit.solve(&case, limit)? {
                Ok(answer) => Ok(Ok(answer.to_vec()?.into())),
                Err(why) => Ok(Err(why)),
            };
        }
        // A dialogue has no answer to record: the reference just has to get through it.
        let result = self
            .judge
            .try_case(&self.suite, &self.reference, &case, limit);
        Ok(if result.verdict == Verdict::Ac {
            Ok(case.answer)
        } else {
            Err(format!("the reference gets {}", result.verdict))
        })
    }

    /// `input` as a case, if the validators accept it and the reference solves it. It is judged as
    /// `model` is, if there is one.
    pub(crate) fn admit(
        &self,
        input: &Arc<[u8]>,
        model: Option<&Case>,
    ) -> Result<Option<Case>, Error> {
        let hash = blake3::hash(input);
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = self
            .templates
            .iter()
            .enumerate()
            .filter(|(_, t)| model.is_none_or(|model| is_judged_alike(t, model)));
        for (index, template) in fitting.take(MOST_TEMPLATES) {
            let case = like(template, Content::Bytes(input.clone()));
            let remembered = known().get(&(hash, index)).cloned();
            let answer = match remembered {
                Some(answer) => answer,
                None => self.examine(case.clone())?.ok(),
            };
            if input.len() + answer.as_ref().map_or(0, size) <= REMEMBERED_INPUT {
                known().insert((hash, index), answer.clone());
            }
            if let Some(answer) = answer {
                return Ok(Some(Case { answer, ..case }));
            }
        }
        Ok(None)
    }

    /// The bytes of an input or answer as a run gets them.
    pub(crate) fn read(&self, content: &Content) -> Result<Arc<[u8]>, Error> {
        read(&self.suite, content)
    }

    /// The first of `items` for which `test` gives something, whatever the number of workers.
    pub(crate) fn first<T: Sync, R: Send>(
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

/// A new case with the settings of `model` and no answer yet.
pub(crate) fn like(model: &Case, input: Content) -> Case {
    Case {
        name: "a new input".into(),
        sample: false,
        input,
        answer: "".into(),
        score: CaseScore::Unscored,
        hint: None,
        ..model.clone()
    }
}

pub(crate) fn is_judged_alike(a: &Case, b: &Case) -> bool {
    (&a.args, &a.files, &a.checker_args, &a.comparison)
        == (&b.args, &b.files, &b.checker_args, &b.comparison)
}

pub(crate) fn size(content: &Content) -> usize {
    content.size() as usize
}

fn read(suite: &ReadySuite, content: &Content) -> Result<Arc<[u8]>, Error> {
    let mut bytes = Vec::new();
    salto_files::open_test_file(suite, content)?.read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
