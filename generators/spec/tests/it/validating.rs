//! An illegal input is refused with its line, its value and the constraint that it breaks.

use salto_spec::Spec;

use crate::specs::named;

/// The name of a spec, an illegal input, and the message.
pub const ILLEGAL: &[(&str, &str, &str)] = &[
    (
        "graph",
        "3 1\n1 2 0\n",
        "line 2: w is 0, which breaks `1 <= w`",
    ),
    (
        "graph",
        "3 1\n1 4 5\n",
        "line 2: v is 4 and n is 3, which breaks `graph(n, u, v)`",
    ),
    (
        "graph",
        "3 2\n1 2 5\n2 1 5\n",
        "line 3: the edge 2 1 is repeated, which breaks `graph(n, u, v)`",
    ),
    (
        "graph",
        "3 1\n2 2 5\n",
        "line 2: the edge 2 2 is a loop, which breaks `graph(n, u, v)`",
    ),
    (
        "graph",
        "3 999999999999\n1 2 5\n",
        "line 1: m is 999999999999, which breaks `m <= 3e5`",
    ),
    (
        "graph",
        "3 2\n1 2 5\n",
        "line 3: expected an integer for u, found the end of the file",
    ),
    (
        "other words",
        "ab\n3\nabc\naa\nab\n",
        "line 5: w and s are both \"ab\", which breaks `w != s`",
    ),
    (
        "three numbers",
        "1  2 3\n",
        "line 1: expected an integer for b, found an extra space",
    ),
    (
        "three numbers",
        "1 2 3 \n",
        "line 1: expected the end of the line, found an extra space",
    ),
    (
        "three numbers",
        "1 2 3 4\n",
        "line 1: expected the end of the line, found more: `4`",
    ),
    (
        "three numbers",
        "1 2 3",
        "line 1: expected a newline, found the end of the file",
    ),
    (
        "three numbers",
        "1 2 3\n\n",
        "line 2: expected the end of the file, found an empty line",
    ),
    (
        "three numbers",
        "1 02 3\n",
        "line 1: expected an integer for b, found `02`",
    ),
    (
        "three numbers",
        "1 -0 3\n",
        "line 1: expected an integer for b, found `-0`",
    ),
    (
        "three numbers",
        "1 +2 3\n",
        "line 1: expected an integer for b, found `+2`",
    ),
    (
        "knight",
        "1 3\nCXC\n",
        "line 2: count(board, \"C\") is 2, which breaks `count(board, \"C\") == 1`",
    ),
    (
        "knight",
        "2 2\nCX\n.?\n",
        "line 3: expected one of `.#CX` in board, found `?` at position 2",
    ),
    (
        "knight",
        "2 2\nCX\n...\n",
        "line 3: expected 2 characters for board, found 3",
    ),
    (
        "queries",
        "1\n2 2\n5 6\n1 1 1\n2 2 1\n",
        "line 5: l is 2 and r is 1, which breaks `l <= r`",
    ),
    (
        "queries",
        "1\n1 1\n5\n3 1 1\n",
        "line 4: expected `1` or `2`, found `3`",
    ),
    (
        "tree",
        "4 1\n1 2\n2 3\n3 1\n1 2\n",
        "line 4: the edge 3 1 closes a cycle, which breaks `tree(n, u, v)`",
    ),
    (
        "dag",
        "3 3\n1 2\n2 3\n3 1\n",
        "line 4: the graph has a cycle, which breaks `dag(n, u, v)`",
    ),
    (
        "connected multigraph",
        "3 2\n1 2\n2 1\n",
        "line 3: the graph has 2 components, which breaks `multigraph(n, u, v); connected(n, u, v)`",
    ),
    (
        "parents",
        "3\n0 2\n",
        "line 2: p[1] is 2, which breaks `p[i] <= i`",
    ),
    (
        "permutation",
        "3\n1 2 2\n",
        "line 2: 2 is repeated, which breaks `permutation(p)`",
    ),
    (
        "sorted set",
        "2 1\n5 4\n",
        "line 2: a[0] is 5 and a[1] is 4, which breaks `sorted(a)`",
    ),
    (
        "partition",
        "2 5\n1 3\n",
        "line 2: sum(a) is 4 and s is 5, which breaks `sum(a) == s`",
    ),
    (
        "words",
        "2\nab 1\nab 2\n",
        "line 3: \"ab\" is repeated, which breaks `distinct(w)`",
    ),
    (
        "reals",
        "1.5 2.00\n0 0 0\n",
        "line 1: expected a number with 2 decimals for x, found `1.5`",
    ),
    (
        "reals",
        "1.50 99.51\n0 0 0\n",
        "line 1: y is 99.51, which breaks `y <= 99.5`",
    ),
    (
        "terminator",
        "1 2\nST\n",
        "line 3: expected the line `0 0`, found the end of the file",
    ),
    (
        "terminator",
        "0 0\n",
        "line 1: k is 0, which breaks `1 <= k`",
    ),
    (
        "pool",
        "1\n2\n0 1\n0 0\n0 1\n0 0\n",
        "line 3: g[0][1] is 1, which breaks `g[a][b] == 0`",
    ),
    (
        "pool",
        "1\n2\n0 0\n0 0\n0 2\n0 0\n",
        "line 5: b is 2 and n is 2, which breaks `g[a][b] == 0`",
    ),
    (
        "distances",
        "2\n0 1\n2 0\n",
        "line 2: d[1][0] is 2 and d[0][1] is 1, which breaks `symmetric(d)`",
    ),
];

#[test]
fn each_fault_has_its_message() {
    let said = |&(name, input, _): &(&str, &str, &str)| {
        named(name)
            .read(input.as_bytes())
            .expect_err(input)
            .to_string()
    };
    let wrong: Vec<_> = ILLEGAL
        .iter()
        .filter(|case| said(case) != case.2)
        .map(said)
        .collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_sum_of_single_values_runs_over_the_file_and_that_of_a_list_over_the_list() {
    let layout = "t\nrepeat t:\n  n\n  a[n]";
    let accepts = |constraint| {
        Spec::parse(layout, &[constraint])
            .unwrap()
            .read(b"2\n2\n1 2\n2\n3 0\n")
            .is_ok()
    };
    assert_eq!(
        ["sum(n) <= 4", "sum(n) <= 3", "sum(a) <= 3", "sum(a) <= 2"].map(accepts),
        [true, false, true, false]
    );
}

#[test]
fn a_bound_is_reached_when_some_value_meets_it_and_is_dropped_when_none_can() {
    let spec = Spec::parse("n\na[n]", &["1 <= n <= 100; 0 <= a < 10", "n <= 3"]).unwrap();
    let bounds = spec.bounds();
    let reached = spec.reached(&bounds, &spec.read(b"3\n1 9 4\n").unwrap());
    let found: Vec<_> = bounds
        .iter()
        .map(|bound| bound.text())
        .zip(reached)
        .collect();
    assert_eq!(
        found,
        [
            ("1 <= n", false),
            ("0 <= a", false),
            ("a < 10", true),
            ("n <= 3", true)
        ]
    );
}

#[test]
fn promises_hold_for_every_number_or_line_of_the_answer() {
    let spec = Spec::parse("n", &["answer != -1; answer <= 1e18; answer != \"NO WAY\""]).unwrap();
    let answers = [
        "#1 5\n#2 0\n",
        "#1 5\n#2 -1\n",
        "1000000000000000001\n",
        "NO WAY\n",
        "NO\n",
    ];
    assert_eq!(
        answers.map(|answer| spec.keeps_promises(answer.as_bytes())),
        [true, false, false, false, true]
    );
}

#[test]
fn the_length_of_a_grid_is_its_rows_and_that_of_a_row_its_cells() {
    let spec = Spec::parse("r c\ng[r][c]", &["len(g) == 1; len(g[0]) == 2"]).unwrap();
    assert!(spec.read(b"1 2\n5 6\n").is_ok() && spec.read(b"2 1\n5\n6\n").is_err());
}
