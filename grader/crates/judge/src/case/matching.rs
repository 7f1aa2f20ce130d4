//! Tests what a run printed or wrote against a case's matchers.

use std::io::{self, Read};

use regex::Regex;
use salto_model::{
    Case, Comparison, Content, Difference, Matcher, Mismatch, Output, Pattern, Suite, Tokens,
    Tolerance, Unmet, Verdict, VplNumber,
};
use salto_sandbox::{Blob, Outcome};

use super::conventions::CheckerResult;
use crate::compare::{self, Finding, Text};
use crate::{Error, launch};

/// The numbers in `text`. A sign belongs to a number unless it follows a letter or a digit, as in
/// `3-5`. A currency symbol may stand between them, as in `-$5`.
fn numbers_in(text: &str) -> Vec<String> {
    let number = regex!(
        r"(?:((?-u:\B)[-+]|−)\p{Sc}?)?((?:[0-9]+(?:\.[0-9]+)?|(?-u:\B)\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    );
    let found = number.captures_iter(text).map(|parts| {
        let sign = parts.get(1).map_or("", |sign| sign.as_str());
        sign.replace('−', "-") + &parts[2]
    });
    found.collect()
}

/// How one output fails one matcher.
struct Failure {
    verdict: Verdict,
    mismatch: Mismatch,
    difference: Option<Difference>,
}

impl From<Mismatch> for Failure {
    fn from(mismatch: Mismatch) -> Self {
        Self {
            verdict: Verdict::Wa,
            mismatch,
            difference: None,
        }
    }
}

/// The result for the first of the case's expected outputs that `outcome` gets wrong.
pub(super) fn first_failure(
    suite: &Suite,
    case: &Case,
    outcome: &Outcome,
) -> Result<Option<CheckerResult>, Error> {
    let default = Comparison::Tokens(Tokens::default());
    let comparison = suite.comparison(case).unwrap_or(&default);
    for (output, matcher) in &case.expected.outputs {
        let actual = match output {
            Output::Stdout | Output::Terminal => Some(&outcome.stdout),
            Output::Stderr => Some(&outcome.stderr),
            Output::File(path) => launch::collected(outcome, path),
        };
        let test = |actual: &Blob| {
            OutputUnderTest {
                suite,
                comparison,
                actual,
            }
            .test(matcher)
        };
        let mut failure = actual.map_or(Ok(Some(Mismatch::NotWritten.into())), test)?;
        if *output == Output::Terminal && failure.is_some() && !outcome.stderr.is_empty() {
            let both = outcome
                .stdout
                .reader_at(0)
                .chain(outcome.stderr.reader_at(0));
            failure = test(&Blob::from_reader(both)?)?.and(failure);
        }
        if let Some(failure) = failure {
            let mut checked = CheckerResult::unmet(
                failure.verdict,
                Unmet::Output(output.clone(), failure.mismatch),
            );
            checked.detail.difference = failure.difference;
            return Ok(Some(checked));
        }
    }
    Ok(None)
}

struct OutputUnderTest<'a> {
    suite: &'a Suite,
    comparison: &'a Comparison,
    actual: &'a Blob,
}

impl OutputUnderTest<'_> {
    fn test(&self, matcher: &Matcher) -> Result<Option<Failure>, Error> {
        let unless = |holds: bool, mismatch: Mismatch| (!holds).then(|| mismatch.into());
        Ok(match matcher {
            Matcher::Equals {
                content,
                comparison,
            } => self
                .equals(content, comparison.as_ref().unwrap_or(self.comparison))
                .map_err(Error::reading(content))?,
            Matcher::Contains(pattern) => unless(
                self.contains(pattern)?,
                Mismatch::Lacks {
                    pattern: pattern.description.clone(),
                    actual: launch::shortened(
                        &format!("{:.1000}", self.text()?.trim()).replace('\n', "\\n"),
                    ),
                },
            ),
            Matcher::NotContains(pattern) => unless(
                !self.contains(pattern)?,
                Mismatch::Holds(pattern.description.clone()),
            ),
            Matcher::Numbers { numbers, tolerance } => self.has_numbers(numbers, *tolerance)?,
            Matcher::VplNumbers { numbers, at_end } => {
                let found = VplNumber::all_in(&self.text()?);
                let skipped = if *at_end {
                    found.len().saturating_sub(numbers.len())
                } else {
                    0
                };
                wrong_numbers(numbers, &found[skipped..], |expected, actual| {
                    expected.accepts(*actual)
                })
            }
            Matcher::AllOf(all) => all
                .iter()
                .find_map(|matcher| self.test(matcher).transpose())
                .transpose()?,
            Matcher::AnyOf(alternatives) => {
                let mut first = None;
                for matcher in alternatives {
                    let Some(failure) = self.test(matcher)? else {
                        return Ok(None);
                    };
                    first.get_or_insert(failure);
                }
                first.map(|first| match alternatives.len() {
                    1 => first,
                    _ => Failure {
                        mismatch: Mismatch::NoneOf(first.mismatch.into()),
                        ..first
                    },
                })
            }
        })
    }

    fn equals(&self, content: &Content, comparison: &Comparison) -> io::Result<Option<Failure>> {
        // A file need not be text, so the very same bytes always pass.
        if compare::first_difference(content.open()?, self.actual.reader_at(0))?.is_none() {
            return Ok(None);
        }
        let expected: Text = &|| salto_files::open_test_file(self.suite, content);
        let actual: Text = &|| Ok(Box::new(self.actual.reader_at(0)));
        let (verdict, place) = match compare::compare(comparison, expected, actual)? {
            Finding::Same | Finding::SameWithLooseInteger => return Ok(None),
            Finding::Presentation(place) => (Verdict::Pe, place),
            Finding::Different(place) => (Verdict::Wa, place),
            Finding::BadAnswer(why) => return Err(io::Error::other(why)),
        };
        let difference = compare::difference(Some(comparison), expected, actual, place)?;
        let mismatch = Mismatch::Differs {
            line: difference.actual.line,
            byte: place.output + 1,
        };
        Ok(Some(Failure {
            verdict,
            mismatch,
            difference: Some(difference),
        }))
    }

    fn text(&self) -> io::Result<String> {
        Ok(salto_files::to_text(&self.actual.to_vec()?))
    }

    fn contains(&self, pattern: &Pattern) -> Result<bool, Error> {
        let regex = Regex::new(&pattern.regex)
            .map_err(|error| Error::Fault(format!("{}: {error}", pattern.description)))?;
        Ok(regex.is_match(&self.text()?))
    }

    fn has_numbers(
        &self,
        expected: &[String],
        tolerance: Option<Tolerance>,
    ) -> io::Result<Option<Failure>> {
        let tolerance = tolerance.or(self.comparison.rules().tolerance);
        // Even with no tolerance, 55 and 55.0 are one number.
        let rules = Tokens {
            tolerance: Some(tolerance.unwrap_or_default()),
            ..Tokens::default()
        };
        let found = numbers_in(&self.text()?);
        Ok(wrong_numbers(expected, &found, |expected, actual| {
            compare::is_same_token(&rules, expected, actual)
        }))
    }
}

fn wrong_numbers<E: ToString, A: ToString>(
    expected: &[E],
    actual: &[A],
    is_same: impl Fn(&E, &A) -> bool,
) -> Option<Failure> {
    fn listed(numbers: &[impl ToString]) -> String {
        launch::shortened(
            &Vec::from_iter(numbers.iter().take(100).map(ToString::to_string)).join(", "),
        )
    }
    let holds =
        expected.len() == actual.len() && expected.iter().zip(actual).all(|(a, b)| is_same(a, b));
    (!holds).then(|| {
        Mismatch::Numbers {
            actual: listed(actual),
            expected: listed(expected),
        }
        .into()
    })
}
