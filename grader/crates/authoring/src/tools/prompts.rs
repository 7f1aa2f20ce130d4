//! Takes the reference's own prompts out of the answers that it makes under `compare: prompts`.
//!
//! An answer that kept them would fail every program that words its prompts differently. Only text
//! that the reference prints on every sampled input is removed, so a label that carries the
//! result (`Odd: 3`, `Even: 4`) stays.

use std::collections::BTreeSet;

use salto_judge::compare::{Finding, compare};
use salto_model::{Comparison, Tokens};

/// The prompts of one reference, each without its digits, so that `Number 1:` stands for `Number 2:`.
pub(super) struct Prompts(BTreeSet<Vec<u8>>);

impl Prompts {
    /// The prompts that all of the reference's `outputs` share.
    pub fn shared_by(outputs: &[Vec<u8>]) -> Self {
        let of_output = |output: &Vec<u8>| -> BTreeSet<Vec<u8>> {
            let lines = output.split(|&byte| byte == b'\n');
            lines
                .flat_map(leading_prompts)
                .map(|prompt| prompt.trim_ascii().to_vec())
                .collect()
        };
        let shared = outputs
            .iter()
            .map(of_output)
            .reduce(|all, next| &all & &next);
        // A number may be part of the result, unless it stays the same while the output changes.
        let outputs_differ = outputs.windows(2).any(|pair| pair[0] != pair[1]);
        let is_constant =
            |prompt: &Vec<u8>| outputs_differ || !prompt.iter().any(u8::is_ascii_digit);
        Self(
            shared
                .into_iter()
                .flatten()
                .filter(is_constant)
                .map(|prompt| without_digits(&prompt))
                .collect(),
        )
    }

    /// `output` without the prompts that start its lines.
    pub fn strip(&self, output: &[u8]) -> Vec<u8> {
        let mut stripped = Vec::new();
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            let known =
                leading_prompts(line).take_while(|prompt| self.0.contains(&without_digits(prompt)));
            match known.map(<[u8]>::len).sum() {
                0 => stripped.extend(line),
                length => stripped.extend(line[length..].trim_ascii_start()),
            }
        }
        stripped
    }
}

/// The pieces at the start of `line` that the comparison would skip as prompts.
fn leading_prompts(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = line.split_inclusive(|byte| b":?>=".contains(byte));
    let before_numbers = |piece: &[u8]| {
        piece
            .iter()
            .rposition(|byte| !b"0123456789-+ \t\r\n".contains(byte) && *byte != b'.')
    };
    pieces
        .map_while(move |piece| {
            let end = before_numbers(piece)? + 1;
            let ends_sentence = piece.get(end) == Some(&b'.');
            Some(&piece[..end + usize::from(ends_sentence)])
        })
        .take_while(|piece| is_prompt(piece))
}

fn is_prompt(text: &[u8]) -> bool {
    let starts_with_number = text
        .trim_ascii_start()
        .first()
        .is_some_and(|byte| byte.is_ascii_digit() || *byte == b'-');
    let comparison = Comparison::Prompts(Tokens::default());
    let finding = compare(&comparison, &|| Ok(Box::new(&b""[..])), &|| {
        Ok(Box::new(text))
    });
    !starts_with_number && matches!(finding, Ok(Finding::Same))
}

fn without_digits(prompt: &[u8]) -> Vec<u8> {
    prompt
        .trim_ascii()
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_digit())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Prompts;

    fn first_stripped(outputs: &[&str]) -> String {
        let outputs: Vec<_> = outputs
            .iter()
            .map(|output| output.as_bytes().to_vec())
            .collect();
        String::from_utf8(Prompts::shared_by(&outputs).strip(&outputs[0])).unwrap()
    }

    #[test]
    fn prompts_go_and_results_stay() {
        for (outputs, answer) in [
            (&["Number: 8\n"][..], "8\n"),
            (&["Enter a number.\n8\n", "Enter a number.\n6\n"], "8\n"),
            (
                &["Value 1: Value 2: Sum = 5\n", "Value 1: Sum = 2\n"],
                "5\n",
            ),
            (&["n? Odd: 3\n", "n? Even: 4\n"], "Odd: 3\n"),
            (&["x = 3, y = 4\n"], "3, y = 4\n"),
            (&["yes\n", "yes\n"], "yes\n"),
        ] {
            assert_eq!(first_stripped(outputs), answer);
        }
    }
}
