//! Why a rejected output is nearly right.

use std::io::{self, Read};

use salto_model::{Comparison, Hint, Tokens, Tolerance};

use super::cursor::is_space;
use super::{LabelledAnswers, Text, compare, prompts};

/// Some hints hold the texts in memory, so they are looked for only in texts up to this size.
const LARGEST_IN_MEMORY: u64 = 1 << 20;
/// The relative error that single precision leaves.
const SINGLE_PRECISION: f64 = 1e-6;

/// The hint for the first more lenient comparison that would accept `output`.
pub(crate) fn near_miss(
    comparison: &Comparison,
    input: Text,
    answer: Text,
    output: Text,
    output_len: u64,
) -> io::Result<Option<Hint>> {
    if output_len == 0 {
        return Ok(Some(Hint::NoOutput));
    }
    let rules = Tokens {
        same_spacing: false,
        ..comparison.rules()
    };
    let accepts =
        |rules| io::Result::Ok(compare(&Comparison::Tokens(rules), answer, output)?.is_same());
    let within = |relative| Tokens {
        tolerance: Some(Tolerance {
            relative: Some(relative),
            exact_integers: true,
            ..Tolerance::default()
        }),
        ..rules
    };
    if accepts(Tokens {
        ignore_case: true,
        ..rules
    })? {
        return Ok(Some(if accepts(rules)? {
            Hint::Spacing
        } else {
            Hint::Case
        }));
    }
    if accepts(within(SINGLE_PRECISION))? {
        return Ok(Some(if accepts(within(0.0))? {
            Hint::EqualNumbers
        } else {
            Hint::CloseNumbers
        }));
    }
    if output_len > LARGEST_IN_MEMORY {
        return Ok(None);
    }
    let (expected, actual) = (start_of(answer)?, start_of(output)?);
    let printed = without_spaces(&actual);
    let has_prompts =
        || prompts::compare(&rules, &expected, &actual, &LabelledAnswers::default()).is_same();
    Ok(if without_spaces(&expected) == printed {
        Some(Hint::Spacing)
    } else if !matches!(comparison, Comparison::Prompts(_)) && has_prompts() {
        Some(Hint::Prompt)
    } else {
        is_transcript(&expected, &start_of(input)?, &printed).then_some(Hint::AnswerHoldsInput)
    })
}

fn start_of(text: Text) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text()?
        .take(2 * LARGEST_IN_MEMORY)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn without_spaces(text: &[u8]) -> Vec<u8> {
    text.iter()
        .copied()
        .filter(|&byte| !is_space(byte))
        .collect()
}

/// Whether `answer` is the `printed` text with every line of `input` put in, in order, each at the
/// end of a line. White space is left out of the comparison.
fn is_transcript(answer: &[u8], input: &[u8], mut printed: &[u8]) -> bool {
    let lines = |text: &[u8]| -> Vec<Vec<u8>> {
        let lines = text.split(|&byte| byte == b'\n').map(without_spaces);
        lines.filter(|line| !line.is_empty()).collect()
    };
    let mut typed = lines(input).into_iter().peekable();
    for line in lines(answer) {
        let prompt = typed.peek().and_then(|typed| line.strip_suffix(&typed[..]));
        match (
            prompt.and_then(|prompt| printed.strip_prefix(prompt)),
            printed.strip_prefix(&line[..]),
        ) {
            (Some(rest), _) => (printed, _) = (rest, typed.next()),
            (None, Some(rest)) => printed = rest,
            (None, None) => return false,
        }
    }
    printed.is_empty() && typed.next().is_none()
}
