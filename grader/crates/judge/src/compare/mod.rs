//! The built-in comparisons. Each takes time linear in the output. Those that keep the order of
//! the text stream it; the others hold it in memory.

mod any_order;
mod cursor;
mod excerpt;
mod hints;
mod jutge;
mod number;
mod prompts;
mod tokens;
mod value;

use std::io::{self, Read};

pub(crate) use self::excerpt::{excerpt, lossless};
use salto_model::{Comparison, Tokens};

pub use self::cursor::first_difference;
pub(crate) use self::hints::near_miss;
pub use self::prompts::LabelledAnswers;
use self::tokens::Gaps;
pub use self::value::is_same_result;

/// A text that can be read from its start as often as needed.
pub type Text<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

/// Byte offsets of a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// In the answer.
    pub answer: u64,
    /// In the output.
    pub output: u64,
}

/// What a comparison finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The output is right.
    Same,
    /// It is right, but only because an integer got a tolerance.
    SameWithLooseInteger,
    /// It is right but for its presentation.
    Presentation(Place),
    /// It is wrong.
    Different(Place),
    /// The answer is not of the form that the comparison needs.
    BadAnswer(&'static str),
}

impl Finding {
    pub(crate) fn is_same(self) -> bool {
        matches!(self, Self::Same | Self::SameWithLooseInteger)
    }
}

/// Compares `output` with `answer`.
pub fn compare(comparison: &Comparison, answer: Text, output: Text) -> io::Result<Finding> {
    compare_in_suite(comparison, answer, output, &LabelledAnswers::default())
}

/// Like [`compare`], but `prompts` never takes a part of the suite's `other_answers` for a prompt.
pub fn compare_in_suite(
    comparison: &Comparison,
    answer: Text,
    output: Text,
    other_answers: &LabelledAnswers,
) -> io::Result<Finding> {
    match comparison {
        Comparison::Tokens(rules) => tokens::compare(rules, Gaps::Free, answer()?, output()?),
        Comparison::Lines(rules) => tokens::compare(rules, Gaps::SameLines, answer()?, output()?),
        Comparison::Exact => Ok(match cursor::first_difference(answer()?, output()?)? {
            None => Finding::Same,
            Some(place) => {
                match tokens::compare(&Tokens::default(), Gaps::Free, answer()?, output()?)? {
                    Finding::Same => Finding::Presentation(place),
                    other => other,
                }
            }
        }),
        Comparison::AnyOrder(rules) => {
            Ok(any_order::compare(rules, &whole(answer)?, &whole(output)?))
        }
        Comparison::Prompts(rules) => {
            match tokens::compare(rules, Gaps::Free, answer()?, output()?)? {
                Finding::Different(_) => Ok(prompts::compare(
                    rules,
                    &whole(answer)?,
                    &whole(output)?,
                    other_answers,
                )),
                same => Ok(same),
            }
        }
        Comparison::Jutge {
            kind,
            presentation_error,
        } => {
            let Some(place) = cursor::first_difference(answer()?, output()?)? else {
                return Ok(Finding::Same);
            };
            Ok(
                match jutge::compare(kind, &whole(answer)?, &whole(output)?, place) {
                    Finding::Presentation(place) if !presentation_error => {
                        Finding::Different(place)
                    }
                    other => other,
                },
            )
        }
    }
}

/// The lines around `place` in both texts, which `comparison` or else a checker program told apart.
pub(crate) fn difference(
    comparison: Option<&Comparison>,
    answer: Text,
    output: Text,
    place: Place,
) -> io::Result<salto_model::Difference> {
    Ok(salto_model::Difference {
        mode: comparison.map(Comparison::in_words),
        expected: excerpt(answer, place.answer)?,
        actual: excerpt(output, place.output)?,
    })
}

pub(crate) fn is_same_token(rules: &Tokens, answer: &str, output: &str) -> bool {
    number::matches(rules, answer.as_bytes(), output.as_bytes()) != number::Match::No
}

fn whole(text: Text) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text()?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
