//! New inputs made from old ones are many, mostly legal, and never a cause of panic.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use salto_authoring::{Format, Shrinker, Variation};

use crate::shapes::SHAPES;

#[test]
fn what_the_format_admits_is_legal_and_varied_enough_to_show_the_fault() {
    for shape in &SHAPES {
        let inputs = shape.inputs();
        let format = Format::learn(&inputs);
        assert!(
            inputs.iter().all(|input| format.admits(input.as_bytes())),
            "{}",
            shape.name
        );
        let vary = |seed: usize| {
            format.vary(
                inputs[seed % 6].as_bytes(),
                Variation {
                    bytes: 20 + seed,
                    bold: false,
                },
                seed as u64,
            )
        };
        let admitted: HashSet<_> = (0..150)
            .filter_map(vary)
            .filter(|input| format.admits(input))
            .collect();
        assert!(
            admitted.len() >= 70,
            "{}: only {}",
            shape.name,
            admitted.len()
        );
        let verdict = |input: &Vec<u8>| {
            shape
                .fails(input)
                .unwrap_or_else(|| panic!("{}:\n{}", shape.name, String::from_utf8_lossy(input)))
        };
        assert_eq!(
            admitted.iter().map(verdict).collect::<HashSet<_>>().len(),
            2,
            "{}",
            shape.name
        );
    }
}

#[test]
fn only_a_bold_variation_goes_past_the_sizes_and_values_seen() {
    let format = Format::learn(&["3\n1 50 9\n", "2\n7 3\n", "4\n2 20 8 6\n"]);
    let extremes = |bold| {
        let all = (0..300)
            .filter_map(|seed| format.vary(b"3\n1 50 9\n", Variation { bytes: 400, bold }, seed));
        let lists: Vec<Vec<i64>> = all
            .map(|input| {
                String::from_utf8(input)
                    .unwrap()
                    .split_whitespace()
                    .skip(1)
                    .flat_map(str::parse)
                    .collect()
            })
            .collect();
        (
            lists.iter().map(Vec::len).max().unwrap(),
            *lists.iter().flatten().min().unwrap(),
            *lists.iter().flatten().max().unwrap(),
        )
    };
    assert_eq!(extremes(false), (4, 1, 50));
    let (longest, least, most) = extremes(true);
    assert!(
        longest >= 100 && least < 0 && most >= 1_000_000_000,
        "{longest} {least} {most}"
    );
}

#[test]
fn cases_are_packed_into_files_with_a_true_count_or_one_terminator() {
    let counted = [
        "3\n1\n5\n2\n6 7\n3\n1 2 3\n",
        "2\n4\n1 1 1 1\n1\n9\n",
        "1\n2\n8 8\n",
    ];
    let packs = Format::learn(&counted).pack(&[
        counted[2].as_bytes(),
        counted[1].as_bytes(),
        counted[2].as_bytes(),
    ]);
    assert_eq!(
        packs,
        [&b"3\n2\n8 8\n4\n1 1 1 1\n1\n9\n"[..], b"1\n2\n8 8\n"]
    );
    let ended = [
        "1\n5\n2\n6 7\n3\n1 2 3\n0\n",
        "4\n1 1 1 1\n1\n9\n0\n",
        "2\n8 8\n0\n",
    ];
    assert_eq!(
        Format::learn(&ended).pack(&[ended[2].as_bytes(); 2]),
        [b"2\n8 8\n2\n8 8\n0\n"]
    );
    assert!(
        Format::learn(&["2\n1 2\n", "3\n4 5 6\n"])
            .pack(&[b"2\n1 2\n"])
            .is_empty()
    );
}

#[test]
fn a_grid_is_described_by_its_size() {
    let format = Format::learn(&["2 3\n..#\n#..\n", "3 2\n.#\n..\n##\n"]);
    assert_eq!(
        format.describe(b"1 4\n....\n").as_deref(),
        Some("1 × 4 grid")
    );
    assert_eq!(
        Format::learn(&["2\n1 2\n", "3\n4 5 6\n"]).describe(b"2\n1 2\n"),
        None
    );
}

#[test]
fn any_text_can_be_learnt_varied_and_shrunk() {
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
    for seed in 0..300 {
        let mut text = || {
            (0..random.random_range(0..24))
                .flat_map(|_| pieces.choose(random).unwrap().iter().copied())
                .collect()
        };
        let inputs: Vec<Vec<u8>> = (0..1 + seed % 2).map(|_| text()).collect();
        let format = Format::learn(&inputs);
        for bold in [false, true] {
            let varied = format
                .vary(&inputs[0], Variation { bytes: 60, bold }, seed)
                .unwrap_or_default();
            format.pack(&[&varied, &inputs[0]]);
            format.describe(&varied);
            let mut oracle = |input: &[u8]| blake3::hash(input).as_bytes()[0] < 40;
            let small = Shrinker {
                format: &format,
                validated: bold,
                leaps: 3,
                seed,
            }
            .shrink(&inputs[0], &mut oracle);
            assert!(small == inputs[0] || small.len() <= inputs[0].len() && oracle(&small));
        }
    }
}
