//! Programs that work on their author's machine, and how their builds differ from strict ones.

use salto_languages::Difference;

use crate::bench::{Bench, mentions, one, program};
use crate::needs;

const ADD: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn a_build_says_how_it_differs_from_the_strict_one() {
    needs!("python3");
    let mut bench = Bench::new();
    let redirected = format!("import sys\nsys.stdin = open('input.txt')\n{ADD}");
    for (files, difference) in [
        (&[("a.py", ADD)][..], Difference::None),
        (&[("a.py", "x = 1\r\nprint(x)\r\n")], Difference::None),
        (&[("a.py", "import lib"), ("lib.py", ADD)], Difference::None),
        (&[("a.py", "print(")], Difference::None),
        (&[("a.py", ADD), ("input.txt", "1 2")], Difference::Silent),
        (&[("a.sh", "echo 7\r\n")], Difference::Silent),
        (&[("a.py", &redirected)], Difference::Noted),
        (&[("solve", "#!/bin/sh\r\necho 7\r\n")], Difference::Noted),
    ] {
        assert_eq!(
            bench.build(&program(files)).difference,
            difference,
            "{files:?}"
        );
    }
}

#[test]
fn an_unset_variable_is_zero_where_the_compiler_can_make_it_so() {
    needs!("c");
    let source = one(
        "a.c",
        r#"#include <stdio.h>
        __attribute__((noinline)) void dirty(void) { volatile char junk[512]; for (int i = 0; i < 512; i++) junk[i] = 7; }
        __attribute__((noinline)) int sum(void) { volatile int total; int x; while (scanf("%d", &x) == 1) total += x; return total; }
        int main(void) { dirty(); printf("%d", sum()); }"#,
    );
    let mut without =
        Bench::new().with_table("languages: {c: {repair_options: [[-fno-such-flag]]}}");
    let build = without.build(&source);
    assert!(build.executable.is_some() && build.difference == Difference::None);

    let probe = [
        "-ftrivial-auto-var-init=zero",
        "-fsyntax-only",
        "-xc",
        "/dev/null",
    ];
    if !std::process::Command::new("gcc")
        .args(probe)
        .status()
        .is_ok_and(|status| status.success())
    {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "gcc is older than 12"
        );
        return eprintln!("skipped: gcc is older than 12");
    }
    let mut bench = Bench::new();
    assert_eq!(bench.adds(&source), "");
    assert_eq!(bench.build(&source).difference, Difference::Silent);
}

#[test]
fn file_names_may_differ_in_case_as_on_windows() {
    needs!("cpp");
    let mut bench = Bench::new();
    let main = r#"#include <stdio.h>
        #include "util.h"
        #include "lib\two.h"
        #include <four.h>
        int main() { printf("%d", ONE + TWO + FOUR + fgetc(fopen("Zero.txt", "r")) - '0' + (getchar() < 0)); }"#;
    let files = [
        ("main.c", main),
        ("Util.H", "#define ONE 1"),
        ("Lib/Two.h", "#define TWO 2"),
        ("Four.h", "#define FOUR 4"),
        ("zero.txt", "0"),
    ];
    mentions(
        bench.adds(&program(&files)),
        &["util.h became Util.H", "Lib/Two.h", "<Four.h>", "zero.txt"],
    );

    let old = one(
        "MAIN.C",
        "#include <stdio.h>\n#include <stdlib.h>\nint main() { int *p = malloc(4); *p = 7; printf(\"%d\", *p); }",
    );
    mentions(
        bench.adds(&old),
        &["built as C, since it cannot be built as C++"],
    );
    bench.suite.languages = Some(vec!["c".into()]);
    assert_eq!(bench.build(&old).language, "c");
}

#[test]
fn repairs_reach_into_macros() {
    needs!("c");
    let source = r#"#include <stdio.h>
        #define ll __int64
        #define NAME "sum.txt"
        #define OPEN freopen(NAME, "r", \
            stdin)
        #define READ(x) scanf_s("%I64d", &x) // one number
        #define rep(i, n) for (int i = 0; i < n; i++)
        main() { ll x, sum = 0; OPEN; rep(i, 2) { READ(x); sum += x; } rep(i, 1) printf_s("%I64d", sum); return 0; }"#;
    mentions(
        Bench::new().adds(&one("a.c", source)),
        &["local file sum.txt", "Visual Studio"],
    );
}

#[test]
fn python_may_wait_for_a_key_at_its_end_and_print_long_numbers() {
    needs!("python3");
    let mut bench = Bench::new();
    for source in [
        format!("{ADD}input()\n"),
        format!("def main():\n    {ADD}    input('Press Enter')\n    exit()\nmain()"),
        format!(
            "if __name__ == '__main__':\n    {ADD}    input('Press Enter')  # keep the window\n"
        ),
    ] {
        mentions(bench.adds(&one("a.py", source)), &["`input()`"]);
    }
    assert_eq!(
        bench.answers(&one("a.py", format!("input()\n{ADD}")), "2\n3 4\n", "7"),
        ""
    );
    bench
        .strict()
        .adds(&one("a.py", "print(len(str(10 ** 5000)) - 4994)"));
}

#[test]
fn python_that_manages_its_own_streams_and_files_is_left_alone() {
    needs!("python3");
    let mut bench = Bench::new();
    for start in [
        "import os, sys\nreal = sys.stdout\nsys.stdout = open(os.devnull, 'w')\nprint(0)\nsys.stdout = real\n",
        "import sys\ntry:\n    sys.stdin = open('input.txt')\n    print('at home')\nexcept OSError:\n    pass\n",
        "assert open('test_words.txt').read() == 'x'\n",
    ] {
        assert_eq!(
            bench.adds(&program(&[
                ("a.py", &format!("{start}{ADD}")),
                ("test_words.txt", "x")
            ])),
            ""
        );
    }
}

#[test]
fn java_may_make_several_scanners_and_wait_for_enter() {
    needs!("java");
    let source = "import java.util.*; public class Main { static int ask() { return new Scanner(System.in).nextInt(); }\n\
        public static void main(String[] a) { System.out.println(ask() + ask()); new Scanner(System.in).nextLine(); } }";
    mentions(
        Bench::new().answers(&one("Main.java", source), "3\n4\n", "7"),
        &["more than one `Scanner`", "`nextLine()`"],
    );
}

#[test]
fn a_shell_script_finds_its_siblings_in_the_working_folder() {
    let mut bench = Bench::new().strict();
    let library = "add() { echo $(($1 + $2)); }";
    let main = "source ./lib.sh\nread a b\nadd $a $b";
    bench.adds(&program(&[("main.sh", main), ("lib.sh", library)]));
    bench.adds(&program(&[
        ("solve", &format!("#!/bin/bash\n{main}")),
        ("lib.sh", library),
    ]));
    bench
        .for_tools()
        .adds(&program(&[("main.sh", main), ("lib.sh", library)]));
}
