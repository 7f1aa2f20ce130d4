//! checktestdata scripts.

use salto_formats::{CtdError, check_ctd};

#[track_caller]
fn tells_apart(script: &str, legal: &[&str], illegal: &[&str]) {
    for input in legal {
        assert_eq!(
            check_ctd(script.as_bytes(), input.as_bytes()),
            Ok(()),
            "{input:?}"
        );
    }
    for input in illegal {
        let result = check_ctd(script.as_bytes(), input.as_bytes());
        assert!(matches!(result, Err(CtdError::Illegal(_))), "{input:?}");
    }
}

#[test]
fn integers_are_canonical_and_of_any_size() {
    tells_apart(
        "INT(-5, 5) NEWLINE # a comment",
        &["0\n", "-5\n"],
        &["6\n", "-0\n", "01\n", "+1\n", "1", "1 \n", "1\n\n", ""],
    );
    tells_apart(
        "INT(-2^63, 10^20)",
        &["100000000000000000000", "-9223372036854775808"],
        &["100000000000000000001", "-9223372036854775809"],
    );
}

#[test]
fn floats_are_exact() {
    tells_apart(
        "FLOAT(0, 0.1)",
        &["0.1", "1e-1", "0", "0.05"],
        &[
            "0.1000000000000000000001",
            ".1",
            "0.",
            "-0.0",
            "nan",
            "1e999999999",
        ],
    );
    tells_apart(
        "FLOATP(0, 100, 1, 2, x, FIXED) ASSERT(x * 3 != 0.3)",
        &["1.50"],
        &["1", "1.500", "1.5e0", "0.1"],
    );
    tells_apart("FLOAT(0, 100, x, SCIENTIFIC)", &["1.5E+1"], &["15"]);
}

#[test]
fn arithmetic_binds_and_rounds_as_in_checktestdata() {
    let claims = "-2^2 == -4 && 2^3^2 == 64 && -7/2 == -3 && -7%2 == -1 && 7/2.0 == 3.5 && (1+2)*3 == 9 && 10^30/10^29 == 10";
    tells_apart(
        &format!("ASSERT({claims} && !1 > 2 && \"a\" < \"b\")"),
        &[""],
        &[],
    );
    tells_apart("ASSERT(1 == 1 || 1 == 1 && 1 == 2)", &[""], &[]);
}

#[test]
fn loops_have_counters_and_separators() {
    let script = "INT(0, 9, n) NEWLINE REPI(i, n, SPACE) INT(i, 9, a[i]) END NEWLINE ASSERT(UNIQUE(a) && !INARRAY(7, a))";
    tells_apart(
        script,
        &["0\n\n", "3\n5 1 2\n"],
        &["2\n1 0\n", "2\n1 1\n", "2\n1 2 \n", "1\n7\n"],
    );
    tells_apart(
        "WHILEI(i, !ISEOF, STRING(\",\")) IF(MATCH(\"xy\")) REGEX(\".\") ELSE INT(i, i) END END",
        &["0,x,2", ""],
        &["1", "0,"],
    );
    let pairs = "REPI(i, 2) INT(1, 2, a[i]) SPACE INT(1, 2, b[i]) NEWLINE END ASSERT(UNIQUE(a, b)) UNSET(a) ASSERT(!INARRAY(1, a))";
    tells_apart(pairs, &["1 1\n1 2\n"], &["1 2\n1 2\n"]);
}

#[test]
fn patterns_are_extended_regular_expressions_at_the_cursor() {
    tells_apart(
        "REGEX(\"[a-c]{2,1000000}\", s) ASSERT(STRLEN(s) < 4)",
        &["abc"],
        &["a", "abd", "abca", " ab"],
    );
    tells_apart(
        r#"REGEX("(ab|c)+\.[^-\n]?$")"#,
        &["abc.$", "c.x$"],
        &["abx$", "c.-$"],
    );
    tells_apart(
        r#"REGEX("[]&&[:digit:]-]+") STRING("\101\t")"#,
        &["]&7-A\t"],
        &["xA\t"],
    );
}

#[test]
fn a_refusal_says_where_and_why() {
    let why = check_ctd(b"INT(1, 9) NEWLINE\nINT(1, 9) SPACE INT(1, 9)", b"1\n2 30").unwrap_err();
    assert_eq!(
        why.to_string(),
        "line 2, column 3: expected a number from 1 to 9, found `30` (line 2 of the script)"
    );
}

#[test]
fn a_faulty_script_is_an_error_and_never_a_crash_or_a_hang() {
    let (deep, long) = (
        format!("ASSERT({}", "(".repeat(100_000)),
        format!("SET(a = a{})", "+a".repeat(100_000)),
    );
    let endless = "WHILE(!ISEOF) END";
    for script in [
        "INT(1)",
        "REP(3)",
        "END",
        "FOO",
        "STRING(\"a)",
        "ASSERT(1)",
        "REGEX(\"(\")",
        &deep,
        &long,
        endless,
    ] {
        let result = check_ctd(script.as_bytes(), b"x");
        assert!(
            matches!(result, Err(CtdError::Script { .. })),
            "{script:.40}"
        );
    }
    tells_apart("SET(a = 9^9^99999999)", &[], &[""]);
    tells_apart("INT(0, 1, a) ASSERT(1 / a == 1)", &["1"], &["0"]);
}

#[test]
fn a_negative_count_repeats_nothing() {
    tells_apart(
        "INT(0, 2, n) REP(n - 1) SPACE END",
        &["0", "1", "2 "],
        &["0 "],
    );
}

#[test]
fn long_numbers_cannot_fill_the_memory() {
    let script = b"SET(b = 2 ^ 1000000) REPI(i, 4000) SET(a[i] = b + i) END";
    assert!(
        check_ctd(script, b"")
            .unwrap_err()
            .to_string()
            .contains("256 MiB")
    );
}
