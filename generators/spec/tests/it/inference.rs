//! A drafted spec reads its examples, makes only legal inputs, and finds a validator's real bounds.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use salto_spec::{Draft, Spec};

use crate::layouts::SHAPES;
use crate::shrinking::{inferred, shrinker};

fn small_inputs(spec: &Spec) -> HashSet<Vec<u8>> {
    let families = spec.families().iter().cycle().zip(0..120);
    families
        .filter_map(|(family, seed)| spec.generate(family, Some(2 + seed as usize % 20), seed))
        .map(|input| spec.write(&input))
        .collect()
}

#[test]
fn inputs_made_from_a_draft_are_legal_and_varied_enough_to_show_the_fault() {
    for shape in &SHAPES {
        let inputs = shape.inputs();
        let draft = Draft::infer(&inputs);
        let (spec, about) = (
            draft.spec().unwrap(),
            format!("{}:\n{}{}", shape.name, draft.input, draft.constraints),
        );
        assert!(
            inputs
                .iter()
                .all(|input| spec.read(input.as_bytes()).is_ok()),
            "{about}"
        );
        let made = small_inputs(&spec);
        assert!(made.len() >= 70, "only {} for {about}", made.len());
        let verdict = |input: &Vec<u8>| {
            shape
                .fails(input)
                .unwrap_or_else(|| panic!("{about}{}", String::from_utf8_lossy(input)))
        };
        assert_eq!(
            made.iter().map(verdict).collect::<HashSet<_>>().len(),
            2,
            "{about}"
        );
    }
}

#[test]
fn with_no_validator_a_draft_keeps_to_the_sizes_and_values_seen() {
    let draft = Draft::infer(&["3\n1 50 9\n", "2\n7 3\n", "4\n2 20 8 6\n"]);
    assert_eq!(
        (&draft.input[..], &draft.constraints[..]),
        ("n\na[n]\n", "1 <= n <= 4\n1 <= a <= 50\n")
    );
}

#[test]
fn a_validator_shows_the_real_bounds_and_which_rules_were_chance() {
    for (input, constraints, examples, expected) in [
        (
            "n\na[n]",
            "0 <= n <= 777; -1e9 <= a <= 998244352",
            &["3\n1 2 3\n", "2\n1 2\n"][..],
            "0 <= n <= 777\n-1e9 <= a <= 998244352\n",
        ),
        (
            "n\nrepeat n - 1:\n  u v",
            "1 <= n <= 3000; tree(n, u, v)",
            &["5\n1 2\n1 3\n3 4\n3 5\n", "3\n1 2\n2 3\n"],
            "1 <= n <= 3000\n1 <= x <= n\n1 <= y <= n\ntree(n, x, y)\n",
        ),
        (
            "n q\na[n]\nrepeat q:\n  either:\n    0 p x\n    1 l r",
            "1 <= n, q <= 500; 0 <= a, x <= 1e18; 0 <= p < n; 0 <= l < r <= n",
            &["6 5\n1 2 3 4 5 9\n1 0 5\n1 2 4\n0 3 10\n1 4 5\n0 0 3\n"],
            "1 <= n <= 500\n1 <= m <= 500\n0 <= a <= 1e18\n0 <= x < n\n0 <= y <= 1e18\n0 <= z < w\n0 <= w <= n\n",
        ),
        (
            "n m s t\nrepeat m:\n  u v",
            "2 <= n, m <= 600; 0 <= s, t, u, v < n; s != t; digraph(n, u, v)",
            &[
                "5 6 2 3\n0 3\n0 4\n2 4\n4 3\n4 0\n2 1\n",
                "3 2 0 1\n1 0\n2 0\n",
            ],
            "2 <= n <= 600\n2 <= m <= 600\n",
        ),
        (
            "n q\na[n]\nrepeat q:\n  either:\n    0 p x\n    1 l r",
            "1 <= n, q <= 500; 0 <= a, x <= 1e9; 0 <= p < n; 0 <= l < r <= n",
            &["7 4\n1 5 5 2 4 3 2\n1 1 4\n1 3 7\n0 5 2\n1 3 7\n"],
            "1 <= n <= 500\n1 <= m <= 500\n",
        ),
        (
            "m g\nx",
            "30 <= m <= 200; 1 <= g <= m; decimals(x) <= 1; 0 < x <= 1",
            &["50 1\n1\n", "50 2\n0.5\n", "100 4\n0.3\n"],
            "30 <= x <= 200\n",
        ),
        (
            "n q\nrepeat q:\n  l r",
            "1 <= n, q <= 500; -1000 <= l < r <= 1000",
            &["40 3\n-4 2\n-9 -7\n0 1\n"],
            "-1000 <= x < y\n-1000 <= y <= 1000\n",
        ),
        (
            "n q\na[n]\nrepeat q:\n  l r k",
            "1 <= n, q <= 500; 0 <= a <= 99; 0 <= l < r <= n; 0 <= k < r - l",
            &["5 3\n1 4 0 1 3\n0 5 2\n1 3 1\n3 4 0\n"],
            "0 <= x < y\n0 <= y <= n\n0 <= z < y\nz < y - x\n",
        ),
        (
            "t\nrepeat t:\n  n\n  s[n]",
            "1 <= t <= 100; 1 <= n <= 1000; sum(n) <= 2000; s in \"a-z\"",
            &["2\n3\nabb\n2\nba\n", "3\n1\nb\n4\nabca\n2\nab\n"],
            "s in \"a-z\"\nsum(n) <= 2000\n",
        ),
    ] {
        let truth = Spec::parse(input, &[constraints]).unwrap();
        let mut questions = 0;
        let draft = Draft::infer_with_validator(examples, usize::MAX, &mut |text| {
            questions += 1;
            Some(truth.read(text).is_ok())
        });
        assert!(draft.constraints.contains(expected), "{draft:?}");
        assert!(!draft.constraints.contains("n != m"), "{draft:?}");
        assert!(!draft.allows_illegal_inputs, "{draft:?}");
        assert!(questions < 300, "{questions} questions for {draft:?}");
        for text in small_inputs(&draft.spec().unwrap()) {
            assert!(
                truth.read(&text).is_ok(),
                "{draft:?}\n{}",
                String::from_utf8_lossy(&text)
            );
        }
    }
}

#[test]
fn a_draft_says_that_it_rests_on_one_case_and_lacks_a_rule() {
    let truth = Spec::parse("n\na[n]", &["1 <= n <= 50; 1 <= a <= 99; sum(a) % 7 == 0"]).unwrap();
    let mut validator = |text: &[u8]| Some(truth.read(text).is_ok());
    let draft = Draft::infer_with_validator(&["4\n1 5 6 9\n"], usize::MAX, &mut validator);
    assert!(
        draft.is_doubtful && draft.allows_illegal_inputs,
        "{draft:?}"
    );
}

#[test]
fn a_grid_is_described_by_its_size() {
    let (grids, _) = inferred(&["2 3\n..#\n#..\n", "3 2\n.#\n..\n##\n"]);
    assert_eq!(
        grids.describe(b"1 4\n....\n").as_deref(),
        Some("1 × 4 grid")
    );
    assert_eq!(
        inferred(&["2\n1 2\n", "3\n4 5 6\n"])
            .0
            .describe(b"2\n1 2\n"),
        None
    );
}

#[test]
fn any_text_gets_a_draft_and_can_be_shrunk() {
    let pieces: [&[u8]; 22] = [
        b"0",
        b"1",
        b"2",
        b"3",
        b"2\n",
        b"3\n",
        b"-1",
        b" ",
        b" ",
        b" ",
        b"\n",
        b"\n",
        b"\n",
        b"ab",
        b"#.S",
        b"1.5",
        b"\xff\xc3",
        b"\t",
        b"9223372036854775807",
        b"-9223372036854775808",
        b"1000000000",
        b"1 2\n",
    ];
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for seed in 0..100 {
        let mut text = || {
            (0..random.random_range(0..24))
                .flat_map(|_| pieces.choose(random).unwrap().iter().copied())
                .collect()
        };
        let inputs: Vec<Vec<u8>> = (0..1 + seed % 2).map(|_| text()).collect();
        let mut oracle = |input: &[u8]| blake3::hash(input).as_bytes()[0] < 40;
        let draft = inferred(&inputs);
        draft.0.describe(&inputs[0]);
        if seed % 10 == 0 {
            let is_legal =
                |input: &[u8]| Some(input.len() < 60 && blake3::hash(input).as_bytes()[0] < 100);
            Draft::infer_with_validator(&inputs, 100, &mut { is_legal })
                .spec()
                .unwrap();
        }
        for validated in [false, true] {
            let small = salto_spec::Shrinker {
                random_restarts: 3,
                ..shrinker(&draft, validated)
            }
            .shrink(&inputs[0], &mut oracle);
            assert!(small == inputs[0] || small.len() <= inputs[0].len() && oracle(&small));
        }
    }
}
