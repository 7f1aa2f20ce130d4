//! A mistake in a spec gets its line and its cause.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use salto_spec::{Spec, Specs};

use crate::specs::SPECS;

fn mistake(input: &str, constraints: &str) -> String {
    let checked = Spec::parse(input, &[constraints]).and_then(|spec| spec.check_complete());
    checked.expect_err(constraints).to_string()
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let list = "size\na[size]";
    for (input, constraints, place, cause) in [
        (
            list,
            "1 <= a <= 5\n1 <= szie <= 5",
            "line 2 of `constraints`",
            "did you mean `size`?",
        ),
        (
            list,
            "sorteed(a)",
            "line 1 of `constraints`",
            "did you mean `sorted`?",
        ),
        ("n\na[m]", "", "line 2 of `input`", "no value named `m`"),
        (
            "n\nrepaet n:\n  x",
            "",
            "line 2 of `input`",
            "expected `repeat` or `either`",
        ),
        ("n\nrepeat n\n  x", "", "line 2 of `input`", "expected `:`"),
        (
            "n\nrepeat n:\n    x\n  y",
            "",
            "line 4 of `input`",
            "indentation",
        ),
        ("n\nn", "", "line 2 of `input`", "already read on line 1"),
        (
            "either:\n  1 x\n  1 y",
            "",
            "line 3 of `input`",
            "starts the same way",
        ),
        (
            list,
            "size <= 5; 1 <= a",
            "line 2 of `input`",
            "`a` has no upper bound",
        ),
        (
            "s",
            "s in \"a-z\"",
            "line 1 of `input`",
            "`len(s)` has no upper bound",
        ),
        (
            list,
            "1 <= size <= 5, 1 <= a <= 9",
            "line 1",
            "separate constraints with `;`",
        ),
        (list, "size <= 100,000", "line 1", "without commas"),
        (
            "g[2][2]",
            "g in \".#\"\ncount(g, \"S\") <= 1",
            "line 2",
            "never holds the character 'S'",
        ),
        ("x", "x <= 1e40", "line 1", "at most 36 digits"),
        ("x", "x <= 10^10^10", "line 1", "at most 36 digits"),
        ("x", "x / 0 <= 1", "line 1", "divides by zero"),
        (
            "x",
            &format!("{}x{} <= 1", "(".repeat(99), ")".repeat(99)),
            "line 1",
            "at most 32 levels",
        ),
        (
            list,
            "1 <= a <= 3\n5 <= size <= 9\ndistinct(a)\nsorted(a)",
            "line 3",
            "no input can meet this",
        ),
        (
            "a b",
            "0 <= a, b <= 1e18\na < b\nb < a",
            "line 3",
            "no input",
        ),
        (
            "n",
            "1 <= n <= 1e9\nn % 2 == 0\nn % 4 == 1",
            "line 3",
            "no input",
        ),
        (
            "n m\nrepeat m:\n  u v",
            "n <= 4\n7 <= m <= 9\ngraph(n, u, v)",
            "line 3",
            "no input can meet this",
        ),
    ] {
        let message = mistake(input, constraints);
        assert!(
            message.starts_with(place) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_group_may_supply_a_bound_and_is_named_when_it_is_impossible() {
    let parse = |own: &str| {
        Specs::parse("n", "n >= 5", &[("small".into(), own.into())])
            .and_then(|specs| specs.check_complete())
    };
    assert!(parse("n <= 9").is_ok());
    let message = parse("n <= 4").unwrap_err().to_string();
    assert!(
        message.contains("`small`") && message.contains("(n <= 4): no input"),
        "{message}"
    );
}

#[test]
fn typeset_symbols_mean_what_plain_ones_do() {
    let spec = Spec::parse("n x", &["1 ≤ n ≤ 2·10^{5}; −5 ≤ x ≠ 0 # a comment"]).unwrap();
    let verdicts = ["200000 -5\n", "200001 1\n", "1 0\n", "1 -6\n"]
        .map(|text| spec.read(text.as_bytes()).is_ok());
    assert_eq!(verdicts, [true, false, false, false]);
}

#[test]
fn a_damaged_spec_is_refused_or_gives_only_legal_inputs() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let split = |text: &'static str| {
        text.split_inclusive([' ', '\n', '(', '[', ';'])
            .collect::<Vec<_>>()
    };
    let mut pieces: Vec<_> = SPECS
        .iter()
        .flat_map(|(_, input, constraints)| [split(input), split(constraints)].concat())
        .collect();
    pieces.extend(["1e35 ", "-1e35 ", "0 ", "^ ", "* ", "/ ", "% ", "- "].repeat(20));
    for seed in 0..700 {
        let (_, input, constraints) = SPECS[seed % SPECS.len()];
        let mut texts = [split(input), split(constraints)];
        let words = &mut texts[usize::from(random.random_bool(0.8))];
        let (at, own) = (
            random.random_range(0..words.len()),
            *words.choose(random).unwrap(),
        );
        words[at] = *["", own, pieces.choose(random).unwrap()]
            .choose(random)
            .unwrap();
        let [input, constraints] = texts.map(|words| words.concat());
        let Ok(spec) = Spec::parse(&input, &[&constraints]) else {
            continue;
        };
        spec.bounds();
        if let Some(made) = spec
            .families()
            .choose(random)
            .and_then(|family| spec.generate(family, Some(6), 0))
        {
            assert!(spec.is_legal(&made), "{input}\n{constraints}");
            assert!(
                spec.mutate(&made, 0)
                    .is_none_or(|changed| spec.is_legal(&changed)),
                "{input}\n{constraints}"
            );
        }
    }
}
