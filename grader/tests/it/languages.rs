//! The languages beyond the usual six, the versions of Python, and limits on recursion.

use std::path::Path;

use crate::workspace::{Workspace, have};

/// Judges the program of `tests/languages` with this extension on both tiers: a plain answer,
/// recursion to `depth`, too much memory, and a copy that does not compile.
#[track_caller]
fn works(extension: &str, depth: u32) {
    let name = format!("main.{extension}");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages");
    let source = std::fs::read_to_string(folder.join(&name)).unwrap();
    let broken = format!("broken.{extension}");
    let workspace = Workspace::sharing_builds();
    workspace
        .cases(
            "p",
            &[("1", "deep 3\n", "3\n"), ("3", "fill 600\n", "600\n")],
        )
        .cases(
            "p",
            &[("2", &format!("deep {depth}\n"), &format!("{depth}\n"))],
        )
        .write("p/salto.yaml", "time_limit: 20\n")
        .write(&name, &source)
        .write(&broken, source.replacen('(', "((", 1));
    for tier in ["namespaces", "landlock"] {
        let run = workspace.salto(&[
            "judge",
            "p",
            &name,
            &broken,
            "--all",
            "--json",
            "--sandbox",
            tier,
        ]);
        let results = run.json()["results"].take();
        let cases = results[0]["cases"].as_array().unwrap();
        let verdicts: Vec<_> = cases
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(verdicts, ["AC", "AC", "MLE"], "{tier}: {results:#}");
        assert_eq!(results[1]["verdict"], "CE", "{tier}: {results:#}");
    }
}

macro_rules! languages {
    ($($(#[$attribute:meta])* $test:ident: $tool:literal, $extension:literal, $depth:literal;)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $test() {
            if have($tool) {
                works($extension, $depth);
            }
        }
    )*};
}

languages! {
    lua_works: "lua5.4", "lua", 100_000;
    pascal_works: "fpc", "pas", 1_000_000;
    perl_works: "perl", "pl", 100_000;
    php_works: "php", "php", 100_000;
    ruby_works: "ruby", "rb", 100_000;
    #[ignore = "needs Mono"] csharp_works: "mcs", "cs", 1_000_000;
    #[ignore = "needs Go"] go_works: "go", "go", 1_000_000;
    #[ignore = "needs GHC"] haskell_works: "ghc", "hs", 1_000_000;
    #[ignore = "needs Kotlin"] kotlin_works: "kotlinc", "kt", 100_000;
    #[ignore = "needs OCaml"] ocaml_works: "ocamlopt", "ml", 1_000_000;
    #[ignore = "needs PyPy"] pypy_works: "pypy3", "pypy", 100_000;
    #[ignore = "needs R"] r_works: "Rscript", "R", 5_000;
    #[ignore = "needs TypeScript"] typescript_works: "tsc", "ts", 100_000;
}

#[test]
fn a_bash_file_is_known_by_its_extension() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("a.bash", "read -r a b\n[[ $a ]] && echo $((a + b))\n");
    let result = workspace.judge(&["sum", "a.bash"]);
    assert_eq!([&result["language"], &result["verdict"]], ["bash", "AC"]);
}

#[test]
fn a_users_commands_for_a_built_in_language_need_none_of_its_tools() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("own.yaml", "languages: {kotlin: {run: 'sh {main}'}}")
        .write("a.kt", "read a b\necho $((a + b))\n");
    workspace
        .salto(&["judge", "sum", "a.kt", "--languages", "own.yaml"])
        .exits(0);
}

#[test]
fn python_2_in_a_py_file_is_run_by_python_2_or_named() {
    if !have("python3") {
        return;
    }
    let workspace = Workspace::new();
    // Stands in for Python 2, which few machines have.
    let stand_in = "#!/bin/sh\ncase $* in *check.py* | --version) exit ;; esac\ngrep -q print \"$1\" || exit 0\nread a b\necho $((a + b))\n";
    let table = |name: &str| {
        format!(
            "tools: {{python2: {{names: ['{}'], locate: null}}}}",
            workspace.path(name).display()
        )
    };
    workspace
        .sum()
        .write("old/bin/python2", stand_in)
        .write("with.yaml", table("old/bin/python2"))
        .write("without.yaml", table("absent"))
        .write(
            "a.py",
            "a, b = map(int, raw_input().split())\nprint a + b\n",
        );
    let judge =
        |more: &[&str]| workspace.salto(&[&["judge", "sum", "a.py", "--languages"], more].concat());
    judge(&["with.yaml"]).exits(0).says("built as Python 2");
    judge(&["with.yaml", "--strict"])
        .exits(1)
        .says("This looks like Python 2");
    judge(&["without.yaml"])
        .exits(1)
        .says("Python 2 is not installed");
    workspace.write("sum/salto.yaml", "languages: [python3]\n");
    judge(&["with.yaml"])
        .exits(1)
        .says("does not take Python 2");
}

#[test]
fn a_problem_may_state_its_stack_and_recursion_limits() {
    if !["gcc", "javac", "node", "python3"].into_iter().all(have) {
        return;
    }
    let workspace = Workspace::sharing_builds();
    workspace
        .cases("p", &[("1", "900\n", "900\n"), ("2", "200000\n", "200000\n")])
        .write("a.py", "def f(n): return n and f(n - 1) + 1\nprint(f(int(input())))\n")
        .write("a.js", "const f = n => n && f(n - 1) + 1;\nconsole.log(f(+require('fs').readFileSync(0, 'utf8')));\n")
        .write("A.java", "class A { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }\n\
            public static void main(String[] a) { System.out.println(f(new java.util.Scanner(System.in).nextInt())); } }\n")
        .write("a.c", "#include <stdio.h>\n#include <sys/resource.h>\n\
            int f(int n) { volatile int pad[16] = {1}; return n ? f(n - 1) + pad[0] : 0; }\n\
            int main(void) { int n; setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 28, 1 << 28}); scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }\n");
    for (settings, deep) in [
        ("", "AC"),
        ("stack_limit: 1\nrecursion_limit: 1000\n", "RTE"),
    ] {
        workspace.write("p/salto.yaml", format!("time_limit: 20\n{settings}"));
        let run = workspace.salto(&[
            "judge", "p", "a.py", "a.js", "A.java", "a.c", "--all", "--json",
        ]);
        for result in run.json()["results"].as_array().unwrap() {
            let verdicts = [0, 1].map(|index| &result["cases"][index]["verdict"]);
            assert_eq!(verdicts, ["AC", deep], "{result:#}");
        }
    }
    workspace
        .salto(&["show", "p"])
        .exits(0)
        .says("recursion limit: 1000");
    workspace.write("p/salto.yaml", "recursion_limit: 0\n");
    workspace
        .salto(&["show", "p"])
        .exits(2)
        .says("salto.yaml")
        .says("from 50");
}

#[test]
fn no_cache_compiles_again_after_a_compile_error() {
    let workspace = Workspace::new();
    // Its log differs each time that it runs.
    let table = "languages: {toy: {extensions: [toy], compile: \"sh -c 'date +%N; test $0 != bad.toy' {main}\", \
        run: 'sh {main}', missing_dependency: never}}";
    workspace
        .sum()
        .write("own.yaml", table)
        .write("bad.toy", "");
    let log = |more: &[&str]| {
        let mut result =
            workspace.judge(&[&["sum", "bad.toy", "--languages", "own.yaml"], more].concat());
        assert_eq!(result["verdict"], "CE");
        result["compiler_log"].take()
    };
    let first = log(&[]);
    assert_eq!(log(&[]), first);
    assert_ne!(log(&["--no-cache"]), first);
}

#[test]
fn a_submission_may_not_name_an_unknown_interpreter_outside_the_systems_folders() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("own/bin/toy", "#!/bin/sh\nread a b\necho $((a + b))\n")
        .write("solve", "#!/usr/bin/env toy\n")
        .write("allow.yaml", "tools: {toy: {}}");
    let judge = |more: &[&str]| {
        let mut command = workspace.command(&[&["judge", "sum", "solve"], more].concat());
        command.env(
            "PATH",
            format!("{}:/usr/bin:/bin", workspace.path("own/bin").display()),
        );
        crate::workspace::Run::from(command.output().unwrap())
    };
    judge(&[])
        .exits(2)
        .says("to allow `toy`, list it under `tools:`");
    judge(&["--languages", "allow.yaml"]).exits(0);
}
