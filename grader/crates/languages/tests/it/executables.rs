//! Binaries, scripts, built-ins, and a package's own tools.

use salto_languages::Error;
use salto_model::Blame;
use salto_model::{Program, Source};

use crate::bench::{Bench, LIMITS, mentions, one, program};
use crate::needs;

#[test]
fn a_binary_runs_as_it_is() {
    let mut bench = Bench::new();
    let binary = std::fs::read("/bin/sh").unwrap();
    let shell = one("sh", &binary);
    bench.answers(&shell, "echo 7", "7");
    assert_eq!(bench.build(&shell).language, "executable");
    mentions(bench.refuses(&one("sh", &binary[..80])), &["cut short"]);
}

#[test]
fn a_script_finds_its_interpreter_wherever_that_is_installed() {
    needs!("python3");
    let mut bench = Bench::new();
    let add = "print(sum(map(int, input().split())))";
    bench.adds(&one("solve", "#!/bin/sh\nread a b\necho $((a + b))"));
    mentions(
        bench.adds(&one(
            "solve.sh",
            "\u{feff}#!/usr/bin/env bash\r\nread a b\r\necho $((a + b))\r\n",
        )),
        &["line ends"],
    );
    bench.adds(&one(
        "solve",
        format!("#!/usr/bin/env -S python3 -u\n{add}"),
    ));
    bench.adds(&one("solve", format!("#!/bin/sh\nexec python3 -c '{add}'")));
    let script = one("solve", format!("#!/home/someone/bin/python3\n{add}"));
    bench.adds(&script);
    assert_eq!(bench.build(&script).language, "python3");
}

#[test]
fn a_first_line_neither_starts_nor_exposes_what_it_names() {
    let mut bench = Bench::new();
    let marker = bench.folder.path().join("was-started");
    let planted = bench.install(
        "bin/planted-interpreter",
        &format!("#!/bin/sh\ntouch {}", marker.display()),
    );
    let error = bench
        .try_build(&one("solve", format!("#!{planted}\n")))
        .unwrap_err();
    assert!(matches!(error, Error::MissingToolchain { .. }), "{error}");
    assert!(!marker.exists());
}

#[test]
fn a_tool_may_bring_its_own_build_script() {
    needs!("c");
    let mut bench = Bench::new().for_tools();
    let source = ("seven.c", "#include <stdio.h>\nint main() { puts(\"7\"); }");
    bench.adds(&program(&[
        (
            "build",
            "#!/bin/sh\ngcc -o seven seven.c && ln -s seven run",
        ),
        source,
    ]));
    bench.adds(&program(&[
        ("build", "#!/bin/sh\ngcc -o seven seven.c && chmod +x seven"),
        ("run", "#!/bin/sh\nexec \"$(dirname \"$0\")/seven\""),
        source,
    ]));
    mentions(
        bench.refuses(&program(&[("build", "#!/bin/sh\ntrue"), source])),
        &["no file named `run`"],
    );
    mentions(
        bench.refuses(&program(&[
            ("build", "#!/bin/sh\necho broken >&2; false"),
            source,
        ])),
        &["failed", "broken"],
    );
}

#[test]
fn a_tool_gets_neither_a_driver_nor_edits() {
    needs!("c");
    let mut bench = Bench::new()
        .for_tools()
        .including("c", &[("driver.c", "int main() {}")]);
    let check = "#include <validate.h>\nint main() { puts(fopen(\"input.txt\", \"r\") ? \"edited\" : \"7\"); }";
    assert_eq!(
        bench.adds(&program(&[
            ("check.c", check),
            ("validate.h", "#include <stdio.h>")
        ])),
        ""
    );
}

#[test]
fn a_builtin_is_salto_itself() {
    let build = Bench::new().build(&Program::new(
        "solver",
        Source::Builtin("knight-solver".into()),
    ));
    let argv = build.executable.unwrap().command(LIMITS).argv;
    assert_eq!(
        argv,
        [
            std::env::current_exe().unwrap().into_os_string(),
            "--builtin".into(),
            "knight-solver".into()
        ]
    );
}

#[test]
fn a_language_that_cannot_be_told_or_run_is_the_users_mistake() {
    let mut bench = Bench::new();
    for (program, words) in [
        (one("a.sim", "begin end"), "Simula"),
        (
            one("a.pl", ":- initialization(main).\nmain :- true.\n"),
            "Prolog",
        ),
        (
            one("solve", "#!/usr/bin/env no-such-interpreter\n"),
            "no-such-interpreter",
        ),
        (one("report.docx", "PK"), ".docx"),
        (one("a.exe", "MZ"), "Windows"),
        (
            program(&[("a.py", ""), ("b.java", "")]),
            "mixes Java and Python 3",
        ),
        (program(&[("Main.scala", ""), ("tests.py", "")]), "Scala"),
        (program(&[]), "no files"),
    ] {
        let error = bench.try_build(&program).unwrap_err();
        assert!(error.is_users_mistake(), "{error}");
        mentions(error.to_string(), &[words]);
    }
    let old = one("a.py", "#!/usr/bin/env python2\nprint 1");
    assert_eq!(
        bench.builder().language(&bench.request(&old)).unwrap(),
        "python2"
    );
}

#[test]
fn a_problem_may_limit_languages_and_code_size() {
    let mut bench = Bench::new();
    bench.suite.languages = Some(vec!["python3numpy".into()]);
    bench.suite.limits.code = Some(salto_model::ByteSize(10));
    mentions(
        bench.refuses(&one("a.cpp", "")),
        &["takes only python3numpy"],
    );
    mentions(
        bench.refuses(&one("a.py", "print(1234567)")),
        &["allows 10 bytes"],
    );
}

#[test]
fn a_submission_may_not_name_salto_as_its_interpreter() {
    let mut bench = Bench::new();
    let own = std::env::current_exe().unwrap();
    for line in [
        "/usr/bin/env -S salto --builtin knight-solver",
        "/usr/bin/nice salto-solver",
        own.to_str().unwrap(),
    ] {
        mentions(
            bench.refuses(&one("solve", format!("#!{line}\n"))),
            &["salto itself"],
        );
    }
}
