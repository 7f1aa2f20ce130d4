//! The built-in comparisons.

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use salto_judge::compare::{Finding, LabelledAnswers, Place, compare, compare_in_suite};
use salto_model::{Comparison, JutgeKind};

/// Yields its bytes a few at a time, as a pipe might.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

fn find(comparison: &Comparison, answer: &[u8], output: &[u8]) -> Finding {
    compare(comparison, &|| Ok(Box::new(Trickle(answer, 1531))), &|| {
        Ok(Box::new(Trickle(output, 977)))
    })
    .unwrap()
}

fn verdict(comparison: &Comparison, answer: &[u8], output: &[u8]) -> &'static str {
    match find(comparison, answer, output) {
        Finding::Same | Finding::SameWithLooseInteger => "AC",
        Finding::Presentation(_) => "PE",
        Finding::Different(_) => "WA",
        Finding::BadAnswer(_) => "JE",
    }
}

#[track_caller]
fn rows(comparison: &Comparison, rows: &[(&str, &str, &str)]) {
    for (answer, output, wanted) in rows {
        assert_eq!(
            verdict(comparison, answer.as_bytes(), output.as_bytes()),
            *wanted,
            "answer {answer:?}, output {output:?}"
        );
    }
}

fn mode(text: &str) -> Comparison {
    text.parse().unwrap()
}

#[test]
fn tokens_ignore_spacing_and_nothing_else() {
    rows(
        &mode("tokens"),
        &[
            ("3\n", "3", "AC"),
            ("3\n", "3 \r\n", "AC"),
            ("1 2\n", "\n1\x0b2\n", "AC"),
            ("", " \n", "AC"),
            ("1 2\n", "12\n", "WA"),
            ("1\n", "1 1\n", "WA"),
            ("1\n", "", "WA"),
            ("Yes\n", "yes\n", "WA"),
            ("1\n", "1.0\n", "WA"),
            ("1\n", "1\0\n", "WA"),
        ],
    );
}

#[test]
fn lines_care_where_the_line_breaks_are() {
    rows(
        &mode("lines"),
        &[
            ("1 2\n", " 1  2 \n\n\n", "AC"),
            ("1 2\n", "\n1 2\n", "WA"),
            ("1 2\n", "1\n2\n", "WA"),
            ("1\n\n2\n", "1\n2\n", "WA"),
        ],
    );
}

#[test]
fn exact_tells_presentation_from_content() {
    rows(
        &mode("exact"),
        &[
            ("3\n", "3\n", "AC"),
            ("3\n", "3", "PE"),
            ("3\n", "3 \n", "PE"),
            ("3\n", "4\n", "WA"),
        ],
    );
}

#[test]
fn a_tolerance_lets_neither_nan_nor_infinity_through() {
    rows(
        &mode("float=1e-6"),
        &[
            ("1.5", "1.5000001", "AC"),
            ("1.5", "15e-1", "AC"),
            ("0", "-0.0000001", "AC"),
            ("inf", "inf", "AC"),
            ("1e30", "1.0000001e30", "AC"),
            ("1.5", "1.50001", "WA"),
            ("1.5", "nan", "WA"),
            ("inf", "0", "WA"),
            ("inf", "-inf", "WA"),
            ("1e308", "1e999", "WA"),
            ("1.5", "1.5x", "WA"),
        ],
    );
}

#[test]
fn integers_get_the_tolerance_unless_they_are_to_be_exact() {
    assert_eq!(
        find(&mode("float=1e-6"), b"1000000000", b"1000000001"),
        Finding::SameWithLooseInteger
    );
    rows(
        &mode("float=1e-6 exact-integers"),
        &[
            ("1000000000", "1000000001", "WA"),
            ("9007199254740993", "9007199254740992", "WA"),
            ("2 0.5", "2.0 0.5000001", "AC"),
            ("2", "2.0000001", "WA"),
        ],
    );
}

#[test]
fn lines_in_any_order_are_a_multiset() {
    rows(
        &mode("any-order"),
        &[
            ("a b\nc\n", "c\na  b", "AC"),
            ("a b\nc\n", "c\nb a\n", "WA"),
            ("a\na\nb\n", "a\nb\nb\n", "WA"),
            ("a\n", "a\na\n", "WA"),
        ],
    );
    rows(
        &mode("any-order float=0.01"),
        &[
            ("1.000 9\n1.001 2\n", "1.000 2\n1.002 9\n", "AC"),
            ("1.0\n2.0\n", "2.0\n1.5\n", "WA"),
        ],
    );
}

#[test]
fn a_number_in_a_prompt_is_never_the_answer() {
    rows(
        &mode("prompts"),
        &[
            ("7\n", "Enter 2 numbers: 7\n", "AC"),
            ("7\n", "a? b? Sum=7", "AC"),
            ("7\n", "Enter 2 numbers\n7\n", "AC"),
            ("Case 1: 7\n", "Number of cases: Case 1: 7\n", "AC"),
            ("1\n2\n", "n> 1\nn> 2\nn> ", "AC"),
            ("2\n", "Enter 2 numbers: 7\n", "WA"),
            ("2\n", "Enter 2 numbers: ", "WA"),
            ("7\n", "Enter: 6 7\n", "WA"),
            ("7\n", "not 7\n", "WA"),
            ("7\n", "x: 7\ny: 8\n", "WA"),
            ("30\n", "12:30\n", "WA"),
            ("Case 1: 7\n", "Case 2: 7\n", "WA"),
        ],
    );
}

#[test]
fn jutge_checkers_follow_their_rules() {
    let jutge = |kind| Comparison::Jutge {
        kind,
        presentation_error: true,
    };
    rows(
        &jutge(JutgeKind::Std),
        &[
            ("a b\n", "a b\r\n", "AC"),
            ("a b\n", "A  b", "PE"),
            ("a b\n", "a c\n", "WA"),
            ("a\n", "a\u{a0}\n", "WA"),
        ],
    );
    rows(
        &Comparison::Jutge {
            kind: JutgeKind::Std,
            presentation_error: false,
        },
        &[("a\n", "a", "WA")],
    );
    rows(
        &jutge(JutgeKind::Loosy),
        &[("a b\n", "A  b", "AC"), ("a b\n", "ab\n", "WA")],
    );
    rows(
        &jutge(JutgeKind::Elastic {
            separator: "\n".into(),
        }),
        &[
            ("a\nb\n", "b\na\n", "AC"),
            ("a\nb\n", "B \na\n", "PE"),
            ("a\nb\n", "b\n", "WA"),
        ],
    );
    let sets = JutgeKind::Elastic2 {
        outer: "\n".into(),
        inner: ",".into(),
        starting: "{".into(),
        ending: "}".into(),
    };
    rows(
        &jutge(sets),
        &[
            ("{a,b}\n{}\n", "{}\n{b,a}\n", "AC"),
            ("{a,b}\n", "{b,a} \n", "PE"),
            ("{a,b}\n", "b,a\n", "WA"),
            ("a,b\n", "{a,b}\n", "JE"),
        ],
    );
    rows(
        &jutge(JutgeKind::Epsilon {
            epsilon: 0.01,
            relative: false,
        }),
        &[
            ("1.0\n", "1.005\n", "AC"),
            ("1.0\n", "1.02\n", "WA"),
            ("1.0\n", "nan\n", "WA"),
        ],
    );
}

#[test]
fn a_token_longer_than_any_buffer_is_compared_to_its_last_byte() {
    let answer = vec![b'7'; 300_000];
    let mut output = [b" ", &answer[..]].concat();
    assert_eq!(find(&mode("tokens"), &answer, &output), Finding::Same);
    output[300_000] = b'8';
    assert_eq!(
        find(&mode("tokens"), &answer, &output),
        Finding::Different(Place {
            answer: 299_999,
            output: 300_000
        })
    );
}

#[test]
fn a_blank_at_the_end_of_every_line_hides_no_difference() {
    let text = |end: &str, odd: usize| -> Vec<u8> {
        let line = |at: usize| format!("{}{end}", at.pow(3) + usize::from(at == odd));
        (1..60).map(line).collect::<String>().into()
    };
    for (name, odd) in ["tokens", "lines"]
        .into_iter()
        .flat_map(|name| (0..60).map(move |odd| (name, odd)))
    {
        let right = if odd == 0 { "AC" } else { "WA" };
        assert_eq!(
            verdict(&mode(name), &text(" \n", 0), &text("\n", odd)),
            right
        );
        assert_eq!(
            verdict(&mode(name), &text("\n", 0), &text(" \n", odd)),
            right
        );
    }
}

/// Words, each followed by a gap that differs between the two texts now and then.
fn near_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let gap = || prop::sample::select(&["", " ", "  ", "\n", " \n", "\n\n", "\r\n"][..]);
    let word = (
        prop::sample::select(&["a", "A", "ab"][..]),
        prop::sample::select(&[1, 1, 1, 2, 4095, 4096, 4097][..]),
    );
    prop::collection::vec(
        (
            word.clone(),
            gap(),
            prop::option::weighted(0.05, word),
            prop::option::weighted(0.3, gap()),
        ),
        0..9,
    )
    .prop_map(|parts| {
        let (mut answer, mut output) = (String::new(), String::new());
        for (word, gap, other_word, other_gap) in parts {
            let other = other_word.unwrap_or(word);
            answer += &(word.0.repeat(word.1) + gap);
            output += &(other.0.repeat(other.1) + other_gap.unwrap_or(gap));
        }
        (answer.into(), output.into())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn streaming_agrees_with_splitting_the_whole_text((answer, output) in near_texts()) {
        let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
        let lines = |text: &str| text.trim_end().split('\n').map(words).collect::<Vec<_>>();
        let (a, b) = (str::from_utf8(&answer).unwrap(), str::from_utf8(&output).unwrap());
        let accepts = |name| verdict(&mode(name), &answer, &output) == "AC";
        prop_assert_eq!(accepts("tokens"), words(a) == words(b));
        prop_assert_eq!(accepts("tokens ignore-case"), words(&a.to_lowercase()) == words(&b.to_lowercase()));
        prop_assert_eq!(accepts("tokens ignore-case same-spacing"), a.eq_ignore_ascii_case(b));
        prop_assert_eq!(accepts("lines"), lines(a) == lines(b));
        prop_assert_eq!(accepts("exact"), a == b);
    }
}

#[test]
fn a_wrong_word_after_a_prompt_is_not_part_of_it() {
    rows(
        &mode("prompts"),
        &[
            ("ODD\n", "Enter n: EVEN\nODD\n", "WA"),
            ("ODD\n", "Enter n: ODD\n", "AC"),
        ],
    );
}

#[test]
fn noise_within_the_tolerance_does_not_unsort_many_lines() {
    let answer: String = (0..6000).map(|k| format!("1.0 {k}\n")).collect();
    let output: String = (0..6000)
        .rev()
        .map(|k| format!("{} {k}\n", ["1.00000001", "0.99999999"][k % 2]))
        .collect();
    assert_eq!(
        verdict(
            &mode("any-order float=1e-6"),
            answer.as_bytes(),
            output.as_bytes()
        ),
        "AC"
    );
}

#[test]
fn a_number_exactly_at_the_tolerance_is_accepted() {
    rows(
        &mode("absolute=0.01"),
        &[
            ("1.00", "1.01", "AC"),
            ("12.35", "12.34", "AC"),
            ("1.00", "1.0100000000001", "WA"),
            ("1e15", "1000000000000000.25", "WA"),
        ],
    );
    rows(
        &mode("relative=0.1"),
        &[("0.3", "0.33", "AC"), ("0.3", "0.3300000000001", "WA")],
    );
    let mut as_icpc = mode("absolute=0.01");
    if let Comparison::Tokens(rules) = &mut as_icpc {
        rules.tolerance.as_mut().unwrap().binary_arithmetic = true;
    }
    rows(&as_icpc, &[("1.00", "1.01", "WA")]);
}

#[test]
fn a_prompt_with_no_mark_ends_in_one_place_whatever_the_answer() {
    rows(
        &mode("prompts"),
        &[
            ("7\n", "Enter 2 numbers 7\n", "AC"),
            ("not prime\n", "Enter a number. not prime\n", "AC"),
            ("prime\n", "Enter a number. not prime\n", "WA"),
            ("prime\n", "Enter a number not prime\n", "WA"),
            ("YES\n", "Enter YES\nEnter NO\n", "WA"),
            ("NO\n", "Enter YES\nEnter NO\n", "WA"),
            ("Input is odd\n", "Enter a number\nInput is odd\n", "AC"),
        ],
    );
}

/// The `answers` of one suite for which `prompts` accepts `output`.
fn accepted_among<'a>(answers: &[&'a str], output: &str) -> Vec<&'a str> {
    let mut labelled = LabelledAnswers::default();
    answers
        .iter()
        .for_each(|answer| labelled.add(answer.as_bytes().to_vec()));
    let is_accepted = |answer: &&str| {
        let (answer, output) = (answer.as_bytes(), output.as_bytes());
        let found = compare_in_suite(
            &mode("prompts"),
            &|| Ok(Box::new(answer)),
            &|| Ok(Box::new(output)),
            &labelled,
        );
        found.unwrap() == Finding::Same
    };
    answers.iter().copied().filter(is_accepted).collect()
}

#[test]
fn a_part_of_another_answer_is_not_a_prompt() {
    let answers = [
        "not found",
        "Error: not found",
        "Input is odd",
        "Input is even",
        "5",
    ];
    assert_eq!(
        accepted_among(&answers, "Key: Error: not found"),
        ["Error: not found"]
    );
    assert_eq!(accepted_among(&answers, "Key: not found"), ["not found"]);
    assert_eq!(
        accepted_among(&answers, "Input is odd\nInput is even"),
        [""; 0]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn prompts_never_accept_one_output_for_two_answers(
        words in prop::collection::vec(prop::sample::select(&["Enter", "a", "b.", "c:", "d=", "1", "2", "\n"][..]), 0..7),
    ) {
        // Every choice of the output's words is an answer of the suite.
        let visible: Vec<_> = words.iter().filter(|word| **word != "\n").collect();
        let choice = |bits: usize| {
            let chosen = visible.iter().enumerate().filter(|(at, _)| bits >> at & 1 == 1);
            chosen.map(|(_, word)| format!("{word} ")).collect::<String>()
        };
        let answers: std::collections::BTreeSet<_> = (0..1 << visible.len()).step_by(3).map(choice).collect();
        let answers: Vec<_> = answers.iter().map(String::as_str).collect();
        let accepted = accepted_among(&answers, &words.join(" "));
        prop_assert!(accepted.len() <= 1, "{accepted:?}");
    }
}
