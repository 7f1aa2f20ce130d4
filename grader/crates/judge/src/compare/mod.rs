//! The built-in comparisons. Each takes time linear in the output. Those that keep the order of
//! the text stream it; the others hold it in memory.

mod any_order;
mod cursor;
mod excerpt;
mod jutge;
mod number;
mod prompts;
mod tokens;

use std::io::{self, Read};

pub(crate) use self::excerpt::{excerpt, lossless};
use salto_model::{Comparison, Hint, Tokens};

pub use self::cursor::first_difference;
use self::tokens::Gaps;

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
                Finding::Different(_) => {
                    Ok(prompts::compare(rules, &whole(answer)?, &whole(output)?))
                }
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

fn whole(text: Text) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text()?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Why a rejected output is nearly right, if a laxer comparison would take it.
pub(crate) fn near_miss(
    comparison: &Comparison,
    answer: Text,
    output: Text,
    output_len: u64,
) -> io::Result<Option<Hint>> {
    /// Looking for prompts holds both texts in memory.
    const PROMPTS_UP_TO: u64 = 1 << 20;
    if output_len == 0 {
        return Ok(Some(Hint::NoOutput));
    }
    let rules = match comparison {
        Comparison::Tokens(rules)
        | Comparison::Lines(rules)
        | Comparison::AnyOrder(rules)
        | Comparison::Prompts(rules) => Tokens {
            same_spacing: false,
            ..*rules
        },
        Comparison::Exact | Comparison::Jutge { .. } => Tokens::default(),
    };
    let any_case = Tokens {
        ignore_case: true,
        ..rules
    };
    if compare(&Comparison::Tokens(any_case), answer, output)?.is_same() {
        let spacing = compare(&Comparison::Tokens(rules), answer, output)?.is_same();
        return Ok(Some(if spacing { Hint::Spacing } else { Hint::Case }));
    }
    if output_len > PROMPTS_UP_TO {
        return Ok(None);
    }
    let (mut expected, actual) = (Vec::new(), whole(output)?);
    answer()?
        .take(2 * PROMPTS_UP_TO)
        .read_to_end(&mut expected)?;
    let ink = |text: &[u8]| {
        text.iter()
            .copied()
            .filter(|&byte| !cursor::is_space(byte))
            .collect::<Vec<_>>()
    };
    Ok(if ink(&expected) == ink(&actual) {
        Some(Hint::Spacing)
    } else {
        prompts::compare(&rules, &expected, &actual)
            .is_same()
            .then_some(Hint::Prompt)
    })
}
