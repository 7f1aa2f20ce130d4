//! Signatures, calls and Python literals.

use salto_model::{Call, Signature, Value};

#[test]
fn a_literal_is_printed_as_python_prints_it() {
    for (written, printed) in [
        ("[ 1,+02 , -0, ]", "[1, 2, 0]"),
        ("(1)", "1"),
        ("(1,)", "(1,)"),
        (
            "((), {}, set(), {1}, {'a': null})",
            "((), {}, set(), {1}, {'a': None})",
        ),
        (r#""it's \x41\101\u00e9\n\d""#, r"'it\'s AAé\n\\d'"),
        (
            "[1e3, -inf, nan, .5, 1_000]",
            "[1000.0, -inf, nan, 0.5, 1000]",
        ),
        (
            "123456789012345678901234567890",
            "123456789012345678901234567890",
        ),
    ] {
        assert_eq!(written.parse::<Value>().unwrap().to_string(), printed);
        assert_eq!(printed.parse::<Value>().unwrap().to_string(), printed);
    }
}

#[test]
fn what_is_not_a_literal_is_refused_however_deep() {
    let deep = "[".repeat(1_000_000);
    for text in [
        "",
        "[1 2]",
        "'open",
        "{1: 2, 3}",
        "{1, 2: 3}",
        "word",
        "1 + 2",
        r"'\xé'",
        &deep,
    ] {
        assert!(text.parse::<Value>().is_err(), "{text:.20}");
    }
}

#[test]
fn a_call_must_fit_its_signature() {
    let signature = "top(scores: map[str, list[int]], limit: float) -> tuple[str, long]";
    let functions: [Signature; 1] = [signature.parse().unwrap()];
    assert_eq!(functions[0].to_string(), signature);
    let read = |text| {
        Call::parse(text, &functions)
            .map_or_else(|error| error.to_string(), |call| call.to_string())
    };
    assert_eq!(
        read("top(limit=2, scores={'a': [1]})"),
        "top({'a': [1]}, 2)"
    );
    assert!(
        read("top({'a': [2147483648]}, 2)").contains("does not fit `scores: map[str, list[int]]`")
    );
    assert!(read("top({})").contains("takes 2 arguments"));
    assert!(read("top({}, 1, 2)").contains("takes 2 arguments"));
    assert!(read("tpo({}, 1)").contains("did you mean `top`?"));
    assert!(
        "f(x: int)"
            .parse::<Signature>()
            .unwrap_err()
            .to_string()
            .contains("`->`")
    );
}
