//! Specs whose inputs are calls of functions.

use std::collections::BTreeSet;

use salto_model::{Call, Signature};
use salto_spec::Spec;

fn signatures(text: &str) -> Vec<Signature> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn generated_calls_fit_their_signatures_and_read_back() {
    let problems = [
        (
            "median(values: list[int]) -> float",
            "0 <= len(values) <= 1e5; -1e9 <= values <= 1e9",
            "median([3, -1])",
        ),
        (
            "dot(a: list[float], b: list[float], abs: bool) -> float",
            "1 <= len(a) <= 9; len(a) == len(b); -9 <= a, b <= 9",
            "dot([0.5], [2.0], True)",
        ),
        (
            "join(words: list[str], gap: str) -> str",
            "len(words) <= 5; len(words[i]) <= 4; len(gap) <= 2; words in \"a-c;#\" # note",
            "join(['a#', ''], '\\'')",
        ),
        (
            "walk(grid: list[str]) -> int",
            "1 <= len(grid), len(grid[0]) <= 6; grid in \".#\"",
            "walk(['.#', '..'])",
        ),
        (
            "flat(rows: list[list[long]]) -> int",
            "len(rows), len(rows[i]) <= 4; 0 <= rows <= 1e18",
            "flat([[], [1, 2]])",
        ),
        (
            "far(n: int, edges: list[tuple[int, int]]) -> int",
            "2 <= n <= 9; len(edges) <= 9; graph(n, edges)",
            "far(3, [(1, 3)])",
        ),
        (
            "top(ages: map[str, int]) -> str",
            "len(ages) <= 4; 1 <= len(keys(ages)[i]) <= 3; 0 <= values(ages) <= 99",
            "top({'a': 1, 'b': 1})",
        ),
        (
            "low(a: list[int]) -> int\nnth(a: list[int], k: int) -> int\nzero() -> int",
            "1 <= len(a) <= 9; 0 <= a <= 9; 0 <= k < len(a)",
            "nth([5, 6], 1)",
        ),
    ];
    for (input, constraints, example) in problems {
        let (spec, functions) = (
            Spec::parse(input, &[constraints]).unwrap_or_else(|error| panic!("{input}: {error}")),
            signatures(input),
        );
        spec.check_complete()
            .unwrap_or_else(|error| panic!("{input}: {error}"));
        assert_eq!(
            spec.write(&spec.read(example.as_bytes()).unwrap()),
            format!("{example}\n").as_bytes()
        );
        let mut called = BTreeSet::new();
        for generated in (spec.families().iter().cycle().zip(0..60))
            .filter_map(|(family, seed)| spec.generate(family, Some(6), seed))
        {
            let text = String::from_utf8(spec.write(&generated)).unwrap();
            called.insert(&Call::parse(&text, &functions).unwrap().signature.name);
            assert!(spec.read(text.as_bytes()).is_ok(), "{text}");
        }
        assert_eq!(called.len(), functions.len(), "{input}");
    }
}

#[test]
fn messages_name_values_as_the_teacher_does() {
    let spec = Spec::parse("f(a: list[int]) -> int", &["1 <= len(a); 0 <= a <= 9"]).unwrap();
    let messages = [
        spec.check_complete().unwrap_err().to_string(),
        spec.read(b"f([])").unwrap_err().to_string(),
    ];
    assert!(
        messages
            .iter()
            .all(|message| message.contains("len(a)") && !message.contains("len_a")),
        "{messages:?}"
    );
}

#[test]
fn inferred_constraints_keep_what_the_listed_calls_share() {
    let functions = signatures("find(a: list[int], k: int, s: str) -> int");
    let listed = [
        "find([2, 5, 9], 2, 'a b')",
        "find([3, 3], 0, '\"')",
        "find([4, 6, 7, 8], 1, 'b')",
    ]
    .map(str::as_bytes);
    let spec = Spec::of_listed_calls(&functions, listed).unwrap();
    assert!(listed.iter().all(|call| spec.read(call).is_ok()));
    assert!(spec.read(b"find([1], 0, 'a')").is_ok());
    for illegal in [
        "find([2, 1], 0, 'a')",
        "find([1], 1, 'a')",
        "find([], 0, 'a')",
        "find([1], 0, 'z')",
    ] {
        assert!(spec.read(illegal.as_bytes()).is_err(), "{illegal}");
    }
}
