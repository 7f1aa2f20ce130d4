//! Which exceptions of different languages mean the same.

/// What a driver reports where the language has no classes to choose from.
const ANY: &str = "*";

/// Python's name, then the conventional ones of Java, C++ and JavaScript.
const EQUIVALENTS: &[&[&str]] = &[
    &[
        "ValueError",
        "IllegalArgumentException",
        "NumberFormatException",
        "invalid_argument",
        "domain_error",
        "RangeError",
    ],
    &[
        "IndexError",
        "IndexOutOfBoundsException",
        "ArrayIndexOutOfBoundsException",
        "StringIndexOutOfBoundsException",
        "out_of_range",
        "RangeError",
    ],
    &["KeyError", "NoSuchElementException", "out_of_range"],
    &["ZeroDivisionError", "ArithmeticException", "domain_error"],
    &[
        "OverflowError",
        "ArithmeticException",
        "overflow_error",
        "range_error",
    ],
    &["TypeError", "ClassCastException"],
    &["RuntimeError", "IllegalStateException", "runtime_error"],
    &["NotImplementedError", "UnsupportedOperationException"],
    &["RecursionError", "StackOverflowError"],
    &[
        "FileNotFoundError",
        "FileNotFoundException",
        "NoSuchFileException",
    ],
    &["OSError", "IOException"],
];

/// Python's classes that stand for several of those.
const FAMILIES: &[(&str, &[&str])] = &[
    ("LookupError", &["IndexError", "KeyError"]),
    ("ArithmeticError", &["ZeroDivisionError", "OverflowError"]),
];

/// Whether an exception that answers to the `actual` names is the `expected` one. Both are the
/// `names` of a [`CallResult::Raises`](super::CallResult).
pub fn is_same_exception(expected: &str, actual: &str) -> bool {
    let has = |wanted: &str| actual.split(' ').any(|name| name == wanted);
    let is_a = |class: &str| {
        has(class)
            || EQUIVALENTS
                .iter()
                .any(|row| row.contains(&class) && row.iter().any(|name| has(name)))
    };
    let class = expected.split(' ').next().unwrap_or_default();
    let class = class.rsplit([':', '.']).next().unwrap_or(class);
    // A reference that could name no class has refused its arguments.
    let class = if expected.split(' ').any(|name| name == ANY) {
        "ValueError"
    } else {
        class
    };
    let is_member = || {
        FAMILIES
            .iter()
            .any(|(family, members)| *family == class && members.iter().any(|member| is_a(member)))
    };
    has(ANY) || class == "Exception" || is_a(class) || is_member()
}

#[cfg(test)]
mod tests {
    use super::is_same_exception;

    #[test]
    fn an_exception_passes_by_convention_and_never_by_accident() {
        for actual in [
            "UnicodeError ValueError Exception",
            "IllegalArgumentException RuntimeException",
            "invalid_argument",
            "panic *",
        ] {
            for expected in [
                "ValueError",
                "IllegalArgumentException RuntimeException",
                "std::invalid_argument",
                "abort *",
            ] {
                assert!(
                    is_same_exception(expected, actual),
                    "{actual} for {expected}"
                );
            }
        }
        for actual in [
            "IndexError LookupError",
            "NullPointerException RuntimeException",
            "panic IndexError",
            "TypeError Error",
        ] {
            assert!(!is_same_exception("ValueError", actual), "{actual}");
        }
    }
}
