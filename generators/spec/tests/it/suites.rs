//! A suite reaches every bound, and the reference's answers choose its cases.

use std::collections::HashSet;
use std::convert::Infallible;

use salto_spec::{Chosen, Runner, Spec, SuiteOptions};

use crate::specs::{numbers, source, text};

/// Answers with a function, and may work through a batch backwards, as another schedule would.
struct Reference<F> {
    solve: F,
    backwards: bool,
}

impl<F: Fn(&str) -> Option<String> + Sync> Runner for Reference<F> {
    type Error = Infallible;

    fn answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>, Infallible> {
        Ok((self.solve)(&text(input)).map(String::into_bytes))
    }

    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        if !self.backwards {
            return items.iter().map(work).collect();
        }
        let results: Vec<_> = items.iter().rev().map(work).collect();
        results.into_iter().rev().collect()
    }
}

fn suite(
    spec: &Spec,
    backwards: bool,
    solve: impl Fn(&str) -> Option<String> + Sync,
) -> Vec<Chosen> {
    let Ok(cases) = spec.suite(
        SuiteOptions {
            cases: 40,
            draws: 480,
            seed: 0,
        },
        &Reference { solve, backwards },
    );
    cases
}

#[test]
fn every_bound_is_reached_whatever_the_order_of_running() {
    for (name, smaller) in [
        ("queries", "t <= 9; n, q <= 300; sum(n), sum(q) <= 1000"),
        ("graph", "n <= 60; m <= 200"),
        ("framed knight", ""),
    ] {
        let (input, constraints) = source(name);
        let spec = Spec::parse(input, &[constraints, smaller]).unwrap();
        let [cases, again] = [false, true].map(|backwards| {
            suite(&spec, backwards, |input| {
                Some((input.len() % 7).to_string())
            })
        });
        let inputs: HashSet<_> = cases.iter().map(|case| &case.input).collect();
        assert_eq!(
            (inputs.len(), cases[0].name.as_str()),
            (40, "smallest"),
            "{name}"
        );
        assert!(
            cases.iter().zip(&again).all(|(a, b)| a.input == b.input),
            "{name}"
        );
        let bounds = spec.bounds();
        let reached: Vec<_> = inputs
            .iter()
            .map(|input| spec.reached(&bounds, &spec.read(input).unwrap()))
            .collect();
        for (at, bound) in bounds.iter().enumerate() {
            assert!(
                reached.iter().any(|own| own[at]),
                "{name}: {}",
                bound.text()
            );
        }
    }
}

#[test]
fn three_numbers_come_in_every_order_and_with_every_rare_answer() {
    let spec = Spec::parse("a b c", &["1 <= a, b, c <= 1000"]).unwrap();
    let cases = suite(&spec, false, |input| {
        let mut sides = numbers(input).swap_remove(0);
        sides.sort_unstable();
        let (a, b, c) = (sides[0], sides[1], sides[2]);
        Some(if a + b <= c {
            "none".into()
        } else {
            format!("{:?}", (a * a + b * b).cmp(&(c * c)))
        })
    });
    let ranks = |case: &Chosen| {
        let sides = numbers(&text(&case.input)).swap_remove(0);
        sides
            .iter()
            .map(|side| sides.iter().filter(|other| *other < side).count())
            .collect::<Vec<_>>()
    };
    assert_eq!(cases.iter().map(ranks).collect::<HashSet<_>>().len(), 13);
    assert_eq!(
        cases
            .iter()
            .map(|case| &case.answer)
            .collect::<HashSet<_>>()
            .len(),
        4
    );
}

#[test]
fn refused_inputs_and_broken_promises_are_left_out_and_the_answer_is_climbed() {
    let spec = Spec::parse("a[12]", &["0 <= a <= 1; answer != 0"]).unwrap();
    let target = [1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 1];
    let cases = suite(&spec, false, |input| {
        let list = numbers(input).swap_remove(0);
        let matches = list
            .iter()
            .zip(target)
            .filter(|(own, wanted)| **own == *wanted)
            .count();
        (list[0] == 1).then(|| matches.saturating_sub(4).to_string())
    });
    assert!(
        cases
            .iter()
            .all(|case| case.input[0] == b'1' && case.answer != b"0")
    );
    assert!(cases.iter().any(|case| case.answer == b"8"));
}

#[test]
fn a_year_comes_as_a_century_that_leaps_and_as_one_that_does_not() {
    let spec = Spec::parse("year", &["1 <= year <= 9999"]).unwrap();
    let year = |input: &str| numbers(input)[0][0];
    let leaps = |year: i64| year % 4 == 0 && year % 100 != 0 || year % 400 == 0;
    let cases = suite(&spec, false, |input| Some(leaps(year(input)).to_string()));
    let centuries = cases
        .iter()
        .map(|case| year(&text(&case.input)))
        .filter(|year| year % 100 == 0);
    assert_eq!(centuries.map(leaps).collect::<HashSet<_>>().len(), 2);
}
