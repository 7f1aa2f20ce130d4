//! A suite whose data is all there and whose time limit is settled.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use blake3::Hash;
use salto_model::{Case, Suite, TimeLimit};

use crate::case::Checkers;
use crate::{Error, Judge};
use salto_files::store::{self, Store};

/// A [`Suite`] that can be judged on. It remembers what all its jobs share.
pub struct ReadySuite {
    suite: Arc<Suite>,
    case_keys: Vec<OnceLock<Hash>>,
    checkers: OnceLock<Checkers>,
    unconverted: OnceLock<Box<Self>>,
}

impl ReadySuite {
    /// `suite`, with `time_limit` before any factor for a language.
    pub fn new(mut suite: Suite, time_limit: Duration) -> Self {
        suite.limits.time = TimeLimit::Fixed(time_limit);
        Self {
            case_keys: vec![OnceLock::new(); suite.cases.len()],
            suite: Arc::new(suite),
            checkers: OnceLock::new(),
            unconverted: OnceLock::new(),
        }
    }

    /// The suite itself, for reports.
    pub fn shared(&self) -> Arc<Suite> {
        self.suite.clone()
    }

    /// The same suite with its test files in their own encoding, if `case` has one in a legacy encoding.
    pub(crate) fn unconverted(&self, case: &Case) -> Option<&Self> {
        self.encoding.as_ref()?;
        let is_legacy = |file| matches!(salto_files::legacy_sample(file, u64::MAX), Ok(Some(_)));
        let suite = || Suite {
            encoding: None,
            ..(*self.suite).clone()
        };
        let ready = || Box::new(Self::new(suite(), self.base_time_limit()));
        (is_legacy(&case.input) || is_legacy(&case.answer))
            .then(|| &**self.unconverted.get_or_init(ready))
    }

    /// A hash of everything about the case at `index` that can change its result, except the
    /// time limit and the checker programs.
    pub(crate) fn case_key(&self, store: &Store, index: usize) -> Result<Hash, Error> {
        if let Some(key) = self.case_keys[index].get() {
            return Ok(*key);
        }
        let case = &self.cases[index];
        let comparison = self.comparison(case);
        let limits = (
            case.memory_limit.unwrap_or(self.limits.memory),
            self.limits.output,
        );
        let answer = store
            .digest(&case.answer)
            .map_err(Error::reading(&case.answer))?;
        let mut expected = case.expected.clone();
        for content in expected.contents_mut() {
            *content = store
                .digest(content)
                .map_err(Error::reading(content))?
                .to_hex()
                .as_str()
                .into();
        }
        let parts = (
            input_key(store, &self.suite, case)?,
            answer,
            comparison,
            &case.checker_args,
            case.score,
            expected,
            limits,
        );
        Ok(*self.case_keys[index].get_or_init(|| store::key("case", &parts)))
    }

    pub(crate) fn checkers(&self, judge: &Judge) -> Result<&Checkers, Error> {
        if let Some(checkers) = self.checkers.get() {
            return Ok(checkers);
        }
        let built = Checkers::build(judge, &self.suite)?;
        Ok(self.checkers.get_or_init(|| built))
    }
}

impl Deref for ReadySuite {
    type Target = Suite;

    fn deref(&self) -> &Suite {
        &self.suite
    }
}

/// A hash of all that a run on `case` is given.
pub fn input_key(store: &Store, suite: &Suite, case: &Case) -> Result<Hash, Error> {
    let digest = |content| store.digest(content).map_err(Error::reading(content));
    let files: Vec<_> = case
        .files
        .iter()
        .map(|file| Ok((file.path.to_string_lossy(), digest(&file.content)?)))
        .collect::<Result<_, Error>>()?;
    Ok(store::key(
        "input",
        &(
            digest(&case.input)?,
            suite.raw,
            &suite.encoding,
            &case.args,
            &case.invocation,
            files,
        ),
    ))
}
