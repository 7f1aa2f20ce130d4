//! Included files, and drivers that know nothing of salto.

use crate::bench::{Bench, mentions, one, program};
use crate::needs;

const CPP_DRIVER: &str = "#include <stdio.h>\nint add(int a, int b);\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";

#[test]
fn a_driver_wins_over_the_submissions_main_and_file_name() {
    needs!("cpp");
    let mut bench = Bench::new()
        .strict()
        .including("cpp", &[("main.cpp", CPP_DRIVER)]);
    mentions(
        bench.adds(&one(
            "main.cpp",
            "int add(int a, int b) { return a + b; }\nmain() { return add(1, 1); }",
        )),
        &["`main` is not run"],
    );
}

#[test]
fn a_cpp_function_is_found_in_a_class_or_with_references() {
    needs!("cpp");
    let mut bench = Bench::new().including("cpp", &[("main.cpp", CPP_DRIVER)]);
    bench.adds(&one(
        "a.cpp",
        "static int add(const int &a, int &b) { return a + b; }",
    ));
    bench.adds(&one(
        "a.cpp",
        "class Solution { public: int add(int a, int b) { return b ? add(a + 1, b - 1) : a; } };",
    ));
    mentions(
        bench.refuses(&one("a.cpp", "int plus(int a, int b) { return a + b; }")),
        &["int add(int a, int b)"],
    );
}

#[test]
fn a_submission_takes_the_name_that_its_driver_includes() {
    needs!("cpp");
    let driver = CPP_DRIVER.replace("int add(int a, int b);", "#include \"add.h\"");
    let mut bench = Bench::new().including("cpp", &[("grader.cpp", &driver)]);
    for name in ["add.h", "mine.cpp"] {
        bench.adds(&one(name, "int add(int a, int b) { return a + b; }"));
    }
}

#[test]
fn a_java_method_is_found_in_any_class_static_or_not() {
    needs!("java");
    let driver = "public class Main { public static void main(String[] args) { System.out.println(Solution.add(3, 4)); } }";
    let mut bench = Bench::new().including("java", &[("Main.java", driver)]);
    let source = "package hw; public class Main { int add(int a, int b) { return a + b; } public static void main(String[] args) { new Main(); } }";
    mentions(
        bench.adds(&one("Main.java", source)),
        &["package hw", "to Solution", "not static"],
    );
}

#[test]
fn a_python_driver_imports_the_submission_under_any_name() {
    needs!("python3");
    let driver = "# expects: def add(a, b)\nimport sys\nfrom answer import add\nprint(add(*map(int, sys.stdin.read().split())))";
    let mut bench = Bench::new().including("python3", &[("__main__.py", driver)]);
    mentions(
        bench.adds(&one("내 답.py", "def add(a, b): return a + b")),
        &["built as answer.py"],
    );
    mentions(
        bench.refuses(&one("a.py", "# add\ndef plus(a, b): return a + b")),
        &["def add(a, b)"],
    );
    bench.adds(&one(
        "whole",
        "#!/usr/bin/env python3\nprint(sum(map(int, input().split())))",
    ));
}

#[test]
fn a_javascript_driver_gets_functions_that_were_never_exported() {
    needs!("javascript");
    let mut bench = Bench::new().including(
        "javascript",
        &[("main.js", "console.log(require('./solution').add(3, 4));")],
    );
    bench.adds(&one("a.js", "const add = (a, b) => a + b"));
}

#[test]
fn a_rust_driver_reaches_a_private_function() {
    needs!("rust");
    let mut bench = Bench::new().including(
        "rust",
        &[(
            "main.rs",
            r#"mod solution; fn main() { println!("{}", solution::add(3, 4)); }"#,
        )],
    );
    bench.adds(&one(
        "a.rs",
        "fn add(a: i32, b: i32) -> i32 { a + b }\nfn main() {}",
    ));
}

#[test]
fn included_files_replace_the_submissions_and_default_serves_other_languages() {
    needs!("python3");
    needs!("c");
    let mut bench = Bench::new()
        .including("python3", &[("limit.py", "LIMIT = 7")])
        .including("default", &[("input.txt", "7")]);
    bench.adds(&program(&[
        (
            "main.py",
            "import limit, os\nprint(limit.LIMIT + os.path.exists('input.txt'))",
        ),
        ("limit.py", "LIMIT = 1"),
    ]));
    assert_eq!(
        bench.answers(
            &one(
                "a.c",
                "#include <stdio.h>\nint main() { putchar(fgetc(fopen(\"input.txt\", \"r\"))); }"
            ),
            "0",
            "7"
        ),
        ""
    );
}

#[test]
fn a_wrapper_shares_the_submissions_file() {
    needs!("cpp");
    let mut bench = Bench::new();
    let wrapper = salto_model::Wrapper {
        before: "#define main own_main\n".into(),
        after: format!("#undef main\n{CPP_DRIVER}"),
    };
    let source = one(
        "a.cc",
        "int main() { return 1; }\nint add(int a, int b) { return a + b; } // no line end",
    );
    let plain = bench.key(&source);
    bench.suite.wrappers.insert("cpp".into(), wrapper);
    assert_ne!(bench.key(&source), plain);
    bench.adds(&source);
}

#[test]
fn a_script_that_imports_the_submission_is_a_driver_under_any_name() {
    needs!("python3");
    let driver = "import adder\nprint(adder.add(*map(int, input().split())))";
    let mut bench = Bench::new().including("python3", &[("grader.py", driver)]);
    for name in ["adder.py", "mine.py"] {
        bench.adds(&one(name, "def add(a, b): return a + b"));
    }
    let library = "try: import faster\nexcept ImportError: pass\ndef say(x): print(x)";
    let mut bench = Bench::new().including("python3", &[("library.py", library)]);
    bench.adds(&one(
        "a.py",
        "import library\nlibrary.say(sum(map(int, input().split())))",
    ));
}

#[test]
fn a_header_that_the_driver_has_is_not_taken_for_the_submission() {
    needs!("c");
    let included = [
        (
            "check.c",
            "#include \"kit/kit.h\"\nint add(int, int);\nint main(void) { show(add(3, 4)); }",
        ),
        (
            "kit/kit.c",
            "#include \"stdio.h\"\n#include \"kit.h\"\nvoid show(int n) { printf(\"%d\", n); }",
        ),
        ("kit/kit.h", "void show(int);"),
    ];
    let source = one("a.c", "int add(int a, int b) { return a + b; }");
    assert_eq!(Bench::new().including("c", &included).adds(&source), "");
}
