//! C and C++ as students hand them in.

use salto_model::{Case, Content};

use crate::bench::{Bench, file, mentions, one, program, text};
use crate::needs;

/// A program that adds two numbers, with `top` before its `main` and `first` at the start of it.
fn adder(top: &str, first: &str) -> String {
    format!(
        "#include <stdio.h>\n{top}\nint main() {{ int a = 0, b = 0; {first}\n scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}\n"
    )
}

#[test]
fn any_file_name_will_do() {
    needs!("cpp");
    let mut bench = Bench::new().strict();
    for name in [
        "과제 1.cpp",
        "-a.c",
        "@list.cc",
        "SUM.CPP",
        "sum.cpp.txt",
        "{main}.C",
    ] {
        assert_eq!(bench.adds(&one(name, adder("", ""))), "", "{name}");
    }
}

#[test]
fn legacy_encodings_are_converted_with_a_note() {
    needs!("cpp");
    let mut bench = Bench::new();
    let source = adder(
        "// 두 수를 더해서 출력하는 프로그램입니다",
        "printf(\"합계는 \");",
    )
    .replace('\n', "\r\n");
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, note) in [
        (encoding_rs::EUC_KR.encode(&source).0.into_owned(), "CP949"),
        ([b"\xff\xfe", &utf16[..]].concat(), "UTF-16"),
        (utf16, "UTF-16"),
    ] {
        mentions(
            bench.answers(&one("a.cpp", bytes), "3 4", "합계는 7"),
            &[note],
        );
    }
    let pasted = adder("", "int\u{a0}c\u{200b} = 0; printf(\"\u{a0}\" + c);") + "\x1a";
    mentions(
        bench.answers(&one("a.cpp", pasted), "3 4", "\u{a0}7"),
        &["non-breaking", "end-of-file"],
    );
}

#[test]
fn leftover_freopen_is_repaired_unless_strict() {
    needs!("c");
    let source = one(
        "a.c",
        adder(
            "",
            r#"if (!freopen("C:\\work\\a.txt", "r", stdin)) return 1; freopen("b.txt", "w", stdout);"#,
        ),
    );
    mentions(
        Bench::new().adds(&source),
        &[
            "standard input instead of the local file a.txt",
            "standard output instead of the local file b.txt",
        ],
    );
    let mut strict = Bench::new().strict();
    let build = strict.build(&source);
    assert!(build.notes.is_empty());
    assert_eq!(text(&strict.run(&build, "3 4").stdout), "");
}

#[test]
fn files_that_stand_for_the_streams_are_repaired() {
    needs!("cpp");
    let mut bench = Bench::new();
    bench.adds(&one("a.cpp", "#include <fstream>\nint main() { std::ifstream in(\"sum.dat\"); std::ofstream out; out.open(\"sum.res\"); int a, b; in >> a >> b; out << a + b; }"));
    bench.adds(&one("a.c", r#"#include <stdio.h>
        int main() { FILE *in = fopen("p.txt", "r"), *out = fopen("q.txt", "w"); int a, b; fscanf(in, "%d %d", &a, &b); fprintf(out, "%d", a + b); fclose(out); }"#));
}

#[test]
fn files_that_are_really_used_stay_files() {
    needs!("c");
    let mut bench = Bench::new();
    for first in [
        r#"FILE *f = fopen("input.txt", "w"); fputs("1", f); fclose(f); if (fgetc(fopen("input.txt", "r")) != '1') return 1;"#,
        r#"if (fopen("primes.txt", "r")) return 1; fprintf(fopen("output.txt", "w"), "a copy");"#,
        "\n#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\n// freopen(\"in\", \"r\", stdin);",
    ] {
        assert_eq!(bench.adds(&one("a.c", adder("", first))), "");
    }
    let nothing = || Content::Bytes([].into());
    bench.suite.cases.push(Case {
        files: vec![file("input.txt", "3 4")],
        ..Case::new("1", nothing(), nothing())
    });
    assert!(
        bench
            .build(&one(
                "a.c",
                adder("", r#"freopen("input.txt", "r", stdin);"#)
            ))
            .notes
            .is_empty()
    );
}

#[test]
fn older_cpp_compiles_unless_strict() {
    needs!("cpp");
    let mut bench = Bench::new();
    let gets = one(
        "a.cpp",
        adder(
            "char line[99];",
            "gets(line); sscanf(line, \"%d %d\", &a, &b);",
        ),
    );
    let byte = one(
        "a.cpp",
        adder(
            "#include <cstddef>\nusing namespace std;\nint byte[2];",
            "byte[0] = 1;",
        ),
    );
    mentions(bench.adds(&gets), &["gets"]);
    mentions(bench.adds(&byte), &["C++14"]);
    mentions(
        bench.adds(&one(
            "a.cpp",
            adder("#include <strings.h>\nint index;", "index = 1;"),
        )),
        &["renamed `index`"],
    );
    let mut strict = bench.strict();
    mentions(strict.refuses(&gets), &["gets"]);
    mentions(strict.refuses(&byte), &["ambiguous"]);
}

#[test]
fn a_global_that_clashes_only_with_a_static_library_is_no_obstacle() {
    needs!("c");
    Bench::new()
        .strict()
        .adds(&one("a.c", adder("int _dl_pagesize = 1;", "")));
}

#[test]
fn newer_cpp_needs_no_repair() {
    needs!("cpp");
    assert_eq!(
        Bench::new().strict().adds(&one(
            "a.cpp",
            adder("consteval int zero() { return 0; }", "a = zero();")
        )),
        ""
    );
}

#[test]
fn a_program_that_calls_openmp_needs_no_repair() {
    needs!("c");
    let source = adder("#include <omp.h>", "omp_set_num_threads(2);");
    assert_eq!(Bench::new().strict().adds(&one("a.c", source)), "");
}

#[test]
fn visual_studio_habits_are_repaired() {
    needs!("cpp");
    let source = r#"#include "stdafx.h"
        #include <conio.h>
        #include <stdlib.h>
        void main() {
            char word[8], mark; __int64 big;
            scanf_s("%s %c %I64d", word, (unsigned)sizeof(word), &mark, 1, &big);
            if (big < 0) return;
            printf_s("%s%c%I64d", word, mark, big + 1);
            system("pause");
            _getch();
        }"#;
    mentions(
        Bench::new().answers(&one("a.cpp", source), "is = 9999999999", "is=10000000000"),
        &["stdafx.h", "conio.h", "void main", "pauses", "%I64"],
    );
}

#[test]
fn a_missing_return_is_added_only_where_nobody_uses_the_result() {
    needs!("cpp");
    let mut bench = Bench::new();
    let top = "int calls; int count(int n) { calls++; if (n) count(n - 1); }";
    mentions(
        bench.adds(&one(
            "a.cpp",
            adder(top, "count(3); if (calls != 4) return 1;"),
        )),
        &["missing `return`"],
    );
    assert!(
        bench
            .build(&one("a.cpp", adder(top, "a = count(3);")))
            .notes
            .is_empty()
    );
}

#[test]
fn a_mistake_stays_a_compile_error_at_its_own_line() {
    needs!("cpp");
    let source = adder(
        "",
        "freopen(\"in.txt\",\n\"r\", stdin); char s[9]; gets(s);\nundeclared++;",
    );
    mentions(
        Bench::new().refuses(&one("a.cpp", source)),
        &["a.cpp:5:", "undeclared"],
    );
}

#[test]
fn several_files_are_built_together() {
    needs!("cpp");
    let main = "#include <stdio.h>\n#include <add.h>\n#include \"zero.cpp\"\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b) + zero()); }";
    let files = [
        ("src/main.cpp", main),
        ("src/zero.cpp", "int zero() { return 0; }"),
        ("src/add.c", "int add(int a, int b) { return a + b; }"),
        ("src/old.cpp", "int main() {}"),
        ("include/add.h", "int add(int, int);"),
        ("make_tests.py", "print(1)"),
    ];
    mentions(Bench::new().adds(&program(&files)), &["old.cpp: left out"]);
}

#[test]
fn the_precompiled_header_changes_no_verdict() {
    needs!("cpp");
    // `-H` makes the compiler say which headers it reads, with a `!` before a precompiled one.
    let table = "languages: {cpp: {options: [[-std=gnu++17], [-H]]}}";
    let mut bench = Bench::new().with_table(table).strict();
    let heavy = |top: &str| one("a.cpp", adder(top, "").replace("stdio.h", "bits/stdc++.h"));
    // The header is made the third time that it is needed.
    for number in 0..2 {
        bench.refuses(&one(
            "a.cpp",
            format!("#include <bits/stdc++.h>\n#include <absent{number}>"),
        ));
    }
    let plain = heavy("std::map<int, int> seen;");
    bench.adds(&plain);
    assert!(bench.build(&plain).log.starts_with("! "));
    bench.refuses(&one("a.cpp", "std::vector<int> no_include; int main() {}"));
    bench.refuses(&heavy(
        "using namespace std; int future; int used = future;",
    ));
}

#[test]
fn a_missing_return_is_added_however_the_call_is_reached() {
    needs!("cpp");
    let mut bench = Bench::new();
    for call in [
        "all[0].add(b);",
        "rep(i, 1) add(b);",
        "switch (a) { default: add(b); }",
    ] {
        let source = format!(
            "#include <cstdio>\n#define rep(i, n) for (int i = 0; i < n; i++)\nint a, b;\nint add(int x) {{ a += x; }}\n\
            struct Sum {{ int add(int x) {{ a += x; }} }} all[1];\nint main() {{ scanf(\"%d %d\", &a, &b); {call} printf(\"%d\", a); }}"
        );
        mentions(bench.adds(&one("a.cpp", source)), &["return"]);
    }
}

#[test]
fn windows_spellings_of_headers_and_string_functions_are_taken() {
    needs!("cpp");
    let source = r#"#include <Stdio.h>
        #include <sys\types.h>
        #include <string.h>
        #define scanf scanf_s
        int main() {
            char s[9], t[9], u[9] = ""; int a, b;
            scanf("%d %d", &a, &b);
            sprintf_s(s, "%d", a + b); sprintf_s(t, sizeof t, "%s", s); strcpy_s(s, 9, t); strcat_s(u, s); puts(u);
        }"#;
    mentions(
        Bench::new().adds(&one("a.cpp", source)),
        &["<stdio.h>", "<sys/types.h>", "Visual Studio"],
    );
}
