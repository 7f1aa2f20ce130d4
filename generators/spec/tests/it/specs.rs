//! Specs of many kinds, as `(name, input, constraints)`.

use salto_spec::Spec;

pub const KNIGHT: &str =
    "1 <= n, m <= 250\nboard in \".#CX\"\ncount(board, \"C\") == 1\ncount(board, \"X\") >= 1";

pub const SPECS: &[(&str, &str, &str)] = &[
    (
        "graph",
        "n m\nrepeat m:\n  u v w",
        "1 <= n <= 1e5\n0 <= m <= 3e5\n1 <= w <= 1e9\ngraph(n, u, v)",
    ),
    ("knight", "n m\nboard[n][m]", KNIGHT),
    (
        "framed knight",
        "n m\nboard[n][m]",
        "1 <= n, m <= 20; board in \".#CX\"; count(board, \"C\") == 1; count(board, \"X\") >= 1
         n * m - count(board, \"#\") <= 15; border(board, 2) == \"#\"",
    ),
    (
        "queries",
        "t\nrepeat t:\n  n q\n  a[n]\n  repeat q:\n    either:\n      1 i x\n      2 l r",
        "1 <= t <= 100\n1 <= n, q <= 1e5\nsum(n), sum(q) <= 2e5\n-1e9 <= a, x <= 1e9\n1 <= i <= n\n1 <= l <= r <= n",
    ),
    (
        "other words",
        "w\nn\nrepeat n:\n  s",
        "1 <= n <= 50; w in \"a-z\"; s in \"a-z\"; 1 <= len(w), len(s) <= 9; w != s",
    ),
    ("three numbers", "a b c", "-1000 <= a, b, c <= 1000"),
    (
        "tree",
        "n q\nrepeat n - 1:\n  u v\nrepeat q:\n  a b",
        "2 <= n <= 2e5; 1 <= q <= 2e5; tree(n, u, v); 1 <= a, b <= n; a != b",
    ),
    ("parents", "n\np[n - 1]", "2 <= n <= 1e5; 0 <= p[i] <= i"),
    (
        "routes from 0",
        "n m s t\nrepeat m:\n  a b c",
        "2 <= n <= 1e5; 1 <= m <= 1e5; 0 <= s, t, a, b < n; s != t; digraph(n, a, b); 0 <= c <= 1e9",
    ),
    (
        "dag",
        "n m\nrepeat m:\n  u v",
        "1 <= n <= 1e5; 0 <= m <= 2e5; dag(n, u, v)",
    ),
    (
        "connected multigraph",
        "n m\nrepeat m:\n  u v",
        "1 <= n <= 1e5; m <= 2e5; multigraph(n, u, v); connected(n, u, v); u != v",
    ),
    (
        "ordered edges",
        "n m\nrepeat m:\n  u v",
        "2 <= n <= 300; m <= n(n - 1) / 2; connected(n, u, v); u < v",
    ),
    (
        "forest of cases",
        "t\nrepeat t:\n  n\n  repeat n - 1:\n    u v",
        "1 <= t <= 1e4; 1 <= n; sum(n) <= 2e5; tree(n, u, v)",
    ),
    (
        "area",
        "n m\na[n][m]",
        "1 <= n, m <= 1e5; n * m <= 1e5; |a| <= 1e9",
    ),
    (
        "sum of areas",
        "t\nrepeat t:\n  n m\n  g[n][m]",
        "1 <= t <= 1000; 1 <= n, m <= 1000; sum(n * m) <= 1e5; g in \".#\"",
    ),
    (
        "parity",
        "n\na[n]",
        "2 <= n <= 99999; n % 2 == 0; 1 <= a <= 1e9; a % 7 == 3",
    ),
    (
        "permutation",
        "n\np[n]",
        "2 <= n <= 1e5; permutation(p); p[0] == 1",
    ),
    (
        "sorted set",
        "n k\na[n]",
        "1 <= k <= n <= 1e5; 1 <= a <= 2e5; sorted(a); distinct(a)",
    ),
    (
        "partition",
        "n s\na[n]",
        "1 <= n <= 1e4; 1 <= s <= 1e6; 1 <= a; sum(a) == s",
    ),
    (
        "narrow list",
        "n\na[n]",
        "1 <= n <= 1e4; 0 <= a <= 1e9; max(a) - min(a) <= 10",
    ),
    (
        "points",
        "n\nrepeat n:\n  x y",
        "1 <= n <= 1e4; -50 <= x, y <= 50; distinct(x, y)",
    ),
    (
        "line of text",
        "s",
        "s in \"a-zA-Z0-9 .,\"; 1 <= len(s) <= 80",
    ),
    (
        "words",
        "n\nrepeat n:\n  w k",
        "1 <= n <= 1e4; w in \"a-z\"; 1 <= len(w) <= 1e5; sum(len(w)) <= 1e5; distinct(w); 0 <= k <= len(w)",
    ),
    (
        "pattern",
        "s\np",
        "s, p in \"ab\"; 1 <= len(p) <= len(s) <= 1e5",
    ),
    (
        "digits",
        "n\ns[n]",
        "1 <= n <= 1e5; s in \"0-9\"; s[0] != \"0\"",
    ),
    (
        "reals",
        "x y\nv[3]",
        "decimals(x), decimals(y) == 2; decimals(v) <= 3; 0.01 <= x <= y <= 99.5; -1 < v < 1",
    ),
    (
        "terminator",
        "repeat k until \"0 0\":\n  m n\n  g[m][n]",
        "1 <= k <= 50; 1 <= m, n <= 25; g in \".#ST\"; count(g, \"S\"), count(g, \"T\") == 1",
    ),
    (
        "pairs to zero",
        "repeat until \"0 0\":\n  a b",
        "0 <= a, b <= 3",
    ),
    (
        "to the end",
        "repeat until end:\n  k b[k]\n  c[]",
        "0 <= k <= 5; b in {1, 5, 1000}; 1 <= len(c) <= 4; prime(c); c <= 1e12",
    ),
    (
        "pool",
        "t\nrepeat t:\n  n\n  g[n][n]\n  a b\n  c d",
        "1 <= t <= 50; 2 <= n <= 15; 0 <= g <= 2; g[a][b] == 0; g[c][d] == 0",
    ),
    (
        "distances",
        "n\nd[n][n]",
        "1 <= n <= 100; 0 <= d <= 1000; symmetric(d); d[i][i] == 0",
    ),
    (
        "stack",
        "q\nrepeat q:\n  either:\n    \"PUSH\" x\n    \"POP\"\n    \"ADD\" x k w[k]",
        "1 <= q <= 1e5; 0 <= x, w <= 2^64 - 1; 0 <= k <= 3",
    ),
    ("subsets", "n\na[2^n]", "0 <= n <= 16; 0 <= a < 998244353"),
    (
        "order statistics",
        "n q\na[n]\nrepeat q:\n  l r k",
        "1 <= n, q <= 1e5; 0 <= a <= 1e9; 0 <= l < r <= n; 0 <= k < r - l",
    ),
    (
        "triangle",
        "a b c",
        "1 <= a, b, c <= 1e18; a + b > c; a + c > b; b + c > a; a != b or b != c",
    ),
    (
        "free cells",
        "n q\ng[n][n]\nrepeat q:\n  r c",
        "2 <= n <= 50; 1 <= q <= 100; g in \".#\"; g[0][0] == \".\"; g[r][c] == \".\"",
    ),
];

pub fn all() -> impl Iterator<Item = (&'static str, Spec)> {
    SPECS.iter().map(|&(name, input, constraints)| {
        (
            name,
            Spec::parse(input, &[constraints]).unwrap_or_else(|error| panic!("{name}: {error}")),
        )
    })
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn source(name: &str) -> (&'static str, &'static str) {
    let (_, input, constraints) = SPECS.iter().find(|(own, ..)| *own == name).expect(name);
    (input, constraints)
}

pub fn named(name: &str) -> Spec {
    let (input, constraints) = source(name);
    Spec::parse(input, &[constraints]).unwrap()
}

/// The text of an input of the family with this name.
pub fn generate(spec: &Spec, family: &str, size: Option<usize>) -> String {
    let family = spec
        .families()
        .iter()
        .find(|own| own.name == family)
        .expect(family);
    text(&spec.write(&spec.generate(family, size, 0).expect(&family.name)))
}

/// The integers on each line.
pub fn numbers(text: &str) -> Vec<Vec<i64>> {
    let line = |line: &str| line.split(' ').flat_map(str::parse).collect();
    text.lines().map(line).collect()
}
