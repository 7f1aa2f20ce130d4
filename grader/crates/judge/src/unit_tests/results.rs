//! What became of each test of a batch.

use std::collections::HashMap;

use salto_model::{ByteSize, Cause, ListedTest, TestFailure, Unmet, Verdict, Visibility};
use serde::{Deserialize, Serialize};

use super::protocol::{Event, Kind};

/// Which tests a batch is of.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    Only(&'a [String]),
    /// All that there are. The program is trusted.
    All,
    /// The same, but that they are only collected.
    List,
}

/// What became of one test.
#[derive(Clone, Serialize, Deserialize)]
pub struct TestResult {
    /// The test, with its CPU time.
    pub test: ListedTest,
    /// Its verdict.
    pub verdict: Verdict,
    /// Why it failed.
    pub cause: Option<Cause>,
    /// The share of its points that a test with partial credit gave.
    pub(super) share: f64,
    /// Of the process that it ran in.
    pub(super) memory: ByteSize,
    /// Whether it passed on the fast path.
    pub(super) is_warm: bool,
    /// Only for a test that ended its process, since the others' output is mixed.
    pub stderr: String,
}

impl TestResult {
    pub(super) fn new(id: &str, failure: Option<(Verdict, Cause)>) -> Self {
        let is_switched_off = failure
            .as_ref()
            .is_some_and(|(_, cause)| *cause == Cause::Unmet(Unmet::Test(TestFailure::Skipped)));
        Self {
            test: ListedTest {
                id: id.to_owned(),
                is_switched_off,
                ..ListedTest::default()
            },
            verdict: failure
                .as_ref()
                .map_or(Verdict::Ac, |(verdict, _)| *verdict),
            cause: failure.map(|(_, cause)| cause),
            share: 1.0,
            memory: ByteSize(0),
            is_warm: false,
            stderr: String::new(),
        }
    }

    /// Whether it stands for a file or a class that could not be loaded, and not for one test.
    pub fn is_scope(&self) -> bool {
        self.test.id.is_empty() || self.test.id.ends_with("::")
    }
}

pub(super) fn failed(failure: TestFailure) -> Option<(Verdict, Cause)> {
    let is_wrong = matches!(
        failure,
        TestFailure::Assertion(_) | TestFailure::Skipped | TestFailure::NotReported
    );
    Some((
        if is_wrong { Verdict::Wa } else { Verdict::Rte },
        Cause::Unmet(Unmet::Test(failure)),
    ))
}

/// The results so far, in the order in which they came.
#[derive(Default)]
pub(super) struct Results {
    pub all: Vec<TestResult>,
    places: HashMap<String, usize>,
    /// Whether a busy machine may have caused a timeout among them.
    pub is_in_doubt: bool,
    /// What tests have said of their own points and visibility, by id.
    described: HashMap<String, ListedTest>,
}

impl Results {
    /// Several tests may share an id. They pass only together.
    pub fn add(&mut self, result: TestResult) {
        match self.places.get(&result.test.id) {
            Some(&place) if self.all[place].verdict == Verdict::Ac => self.all[place] = result,
            Some(_) => {}
            None => {
                self.places.insert(result.test.id.clone(), self.all.len());
                self.all.push(result);
            }
        }
    }

    /// Takes the results for `ids` from another run.
    pub fn merge(&mut self, ids: &[String], other: &Self) {
        self.is_in_doubt |= other.is_in_doubt;
        for id in ids {
            let not_reported = || TestResult::new(id, failed(TestFailure::NotReported));
            self.add(other.get(id).cloned().unwrap_or_else(not_reported));
        }
    }

    pub fn get(&self, id: &str) -> Option<&TestResult> {
        self.all.get(*self.places.get(id)?)
    }

    /// Gives `result` to each wanted test that has none and whose id starts with its own. Where
    /// the tests are not known, it stands for them all. Returns whether that changed anything.
    pub fn add_to_scope(&mut self, selection: Selection, result: &TestResult) -> bool {
        let before = self.all.len();
        match selection {
            Selection::Only(ids) => {
                for id in ids.iter().filter(|id| id.starts_with(&result.test.id)) {
                    if self.get(id).is_none() {
                        let test = ListedTest {
                            id: id.clone(),
                            ..result.test.clone()
                        };
                        self.add(TestResult {
                            test,
                            ..result.clone()
                        });
                    }
                }
            }
            Selection::All | Selection::List => self.add(result.clone()),
        }
        self.all.len() > before
    }

    /// Notes what a test says of its own points and visibility.
    pub fn describe(&mut self, event: &Event) {
        if !matches!(
            event.kind,
            Kind::Weight | Kind::Visibility | Kind::HideErrors
        ) {
            return;
        }
        let test = self.described.entry(event.id.clone()).or_default();
        match event.kind {
            Kind::Weight => {
                test.weight = event
                    .text
                    .parse()
                    .ok()
                    .filter(|weight| (0.0..=1e9).contains(weight))
            }
            Kind::Visibility if event.text == "visible" => {
                test.visibility = Some(Visibility::Visible)
            }
            Kind::Visibility => test.visibility = Some(Visibility::Hidden),
            _ if test.visibility != Some(Visibility::Hidden) => {
                test.visibility = Some(Visibility::NameOnly)
            }
            _ => {}
        }
    }

    /// Gives each result the points and visibility that its test has stated.
    pub fn apply_descriptions(&mut self) {
        for result in &mut self.all {
            if let Some(own) = self.described.get(&result.test.id) {
                (result.test.weight, result.test.visibility) = (own.weight, own.visibility);
            }
        }
    }
}
