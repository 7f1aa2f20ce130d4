//! Each language gives every kind of mutant, and only code is mutated.

use std::collections::BTreeSet;

use salto_authoring::mutant::{Language, mutations};
use salto_model::search::MutationKind;

const C: &str = "// 1 < 2\n#define N 100\nint d[2] = {-2, 1};\nlong long a[N];\nint f(int n) {\n  for (int i = 0; i < n; i++) {\n    if (i > 3 && a[i] == 0) continue;\n    a[i] += d[i % 2];\n  }\n  puts(\"3 + 4\");\n}\nint main() { return 0; }\n";
const JAVA: &str = "class A {\n  int[] d = {-2, 1};\n  long f(int n) {\n    long[] a = new long[n + 1];\n    for (int i = 0; i < n; i++) if (i > 3 && a[i] == 0) a[i] += d[0];\n    return Math.max(a[0], 5L);\n  }\n}\n";
const PYTHON: &str = "D = [-2, 1]\ndef f(n):\n    \"1 < 2\"\n    a = [0] * n\n    for i in range(n):\n        if 3 < i and not a[i]:\n            a[i] += D[0]\n    return a\n";
const RUST: &str = "const D: [i64; 2] = [-2, 1];\nfn f(n: usize) -> i64 {\n    let mut a = [0i64; 100];\n    for i in 0..n {\n        if i > 3 && a[i] == 0 {\n            a[i] += D[0];\n        }\n    }\n    a[0]\n}\n";
const JAVASCRIPT: &str = "const d = [-2, 1];\nfunction f(n) {\n  const a = new Int32Array(n);\n  for (let i = 0; i < n; i++) if (i > 3 && a[i] === 0) a[i] += d[0];\n}\n";

/// Each mutant as its changed line.
fn lines(language: Language, source: &str) -> Vec<String> {
    let diffs = mutations(language, source)
        .into_iter()
        .map(|mutation| mutation.diff(source));
    diffs
        .map(|diff| {
            format!(
                "{}[{} => {}]{}",
                diff.before, diff.old, diff.new, diff.after
            )
        })
        .collect()
}

#[test]
fn every_language_gives_every_kind_of_mutant() {
    use Language::*;
    for (language, source) in [
        (C, self::C),
        (Cpp, self::C),
        (Java, JAVA),
        (Python, PYTHON),
        (Rust, RUST),
        (JavaScript, JAVASCRIPT),
    ] {
        let kinds: BTreeSet<_> = mutations(language, source)
            .iter()
            .map(|mutation| mutation.kind)
            .collect();
        // Python has one integer type.
        assert_eq!(
            kinds.contains(&MutationKind::Type),
            language != Python,
            "{language:?}"
        );
        assert_eq!(
            kinds
                .iter()
                .filter(|&&kind| kind != MutationKind::Type)
                .count(),
            8,
            "{language:?}: {kinds:?}"
        );
    }
}

#[test]
fn the_classic_mistakes_are_among_them() {
    let expected = [
        (Language::C, C, "#define N [100 => 99]"),
        (Language::C, C, "int d[2] = {[-2 => 2], 1};"),
        (Language::C, C, "[long long => int] a[N];"),
        (Language::C, C, "long long a[[N => N - 1]];"),
        (Language::Cpp, C, "for (int i = 0; i [< => <=] n; i++) {"),
        (
            Language::Cpp,
            C,
            "if ([i > 3 && a[i] == 0 => i > 3]) continue;",
        ),
        (
            Language::Cpp,
            C,
            "if (i > 3 && a[i] == 0) [continue; => break;]",
        ),
        (Language::Java, JAVA, "return Math.[max => min](a[0], 5L);"),
        (Language::Java, JAVA, "return Math.max(a[0], [5L => 6L]);"),
        (Language::Python, PYTHON, "for i in range([n => 1, n]):"),
        (Language::Python, PYTHON, "[a[i] += D[0] => pass]"),
        (Language::Python, PYTHON, "if 3 < i and [not a[i] => a[i]]:"),
        (Language::Rust, RUST, "for i in 0[.. => ..=]n {"),
        (Language::Rust, RUST, "const D: [i64; 2] = [[-2 => -1], 1];"),
        (
            Language::JavaScript,
            JAVASCRIPT,
            "const a = new [Int32Array => Int8Array](n);",
        ),
    ];
    for (language, source, line) in expected {
        assert!(
            lines(language, source).iter().any(|own| own == line),
            "no {line} in {:#?}",
            lines(language, source)
        );
    }
}

#[test]
fn comments_strings_and_the_signature_of_main_are_left_alone() {
    for mutation in mutations(Language::C, C) {
        let text = mutation.apply(C);
        assert!(
            text.starts_with("// 1 < 2\n") && text.ends_with("int main() { return 0; }\n"),
            "{text}"
        );
        assert!(
            text.contains("\"3 + 4\"") || mutation.kind == MutationKind::Statement,
            "{text}"
        );
    }
    assert!(
        mutations(Language::Python, PYTHON)
            .iter()
            .all(|mutation| mutation.apply(PYTHON).contains("\"1 < 2\""))
    );
}

#[test]
fn no_two_mutants_are_the_same_and_none_is_the_original() {
    let all = mutations(Language::Rust, RUST);
    let texts: BTreeSet<_> = all.iter().map(|mutation| mutation.apply(RUST)).collect();
    assert_eq!(texts.len(), all.len());
    assert!(!texts.contains(RUST));
}

#[test]
fn a_broken_source_still_gives_the_mutants_of_its_sound_parts() {
    let source = "é = 1 +\n}{ ) \"\nif a < b: pass\n";
    assert!(
        mutations(Language::Python, source)
            .iter()
            .all(|mutation| mutation.apply(source) != source)
    );
    assert!(
        lines(Language::C, "int f(int a) { return a + b; }\n@@ é {")
            .contains(&"int f(int a) { return a [+ => -] b; }".into())
    );
}
