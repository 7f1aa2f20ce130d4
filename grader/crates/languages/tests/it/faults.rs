//! A compiler that is abused gives a compile error, and one that is broken gives none.

use std::time::Duration;

use salto_languages::Error;
use salto_model::Blame;

use crate::bench::{Bench, mentions, one};
use crate::needs;

/// A language whose compiler is the shell script `body`, with the source as `$1`.
fn with_compiler(body: &str) -> Bench {
    let bench = Bench::new();
    let compiler = bench.install(
        "bin/toyc",
        &format!("#!/bin/sh\n[ \"$1\" = --version ] && exit\n{body}"),
    );
    bench.with_table(format!("languages: {{toy: {{extensions: [toy], compile: '{compiler} {{main}}', run: 'cat {{main}}', sample: {{sample.toy: ''}}}}}}"))
}

fn stored_builds(bench: &Bench) -> usize {
    std::fs::read_dir(bench.store.dir().join("builds")).map_or(0, Iterator::count)
}

#[test]
fn a_compiler_past_its_time_is_a_compile_error() {
    let mut bench = with_compiler("i=0; while [ $i -lt 20000000 ]; do i=$((i + 1)); done");
    bench.suite.limits.compile_time = Duration::from_millis(200);
    mentions(bench.refuses(&one("a.toy", "")), &["time limit"]);
}

#[test]
fn a_flood_of_errors_is_capped() {
    let log = with_compiler("yes error | head -c 5000000 >&2; exit 1").refuses(&one("a.toy", ""));
    assert!(log.len() < 20_000, "{} bytes", log.len());
    mentions(log, &["stopped", "left out"]);
}

#[test]
fn a_compiler_that_fails_on_everything_is_a_fault_and_is_not_stored() {
    let mut bench = with_compiler("echo 'cannot execute cc1' >&2; exit 1");
    let error = bench.try_build(&one("a.toy", "fine")).unwrap_err();
    assert!(
        matches!(error, Error::BrokenCompiler { .. }) && !error.is_users_mistake(),
        "{error}"
    );
    assert_eq!(stored_builds(&bench), 0);
}

#[test]
fn a_full_disk_is_a_fault_and_a_source_that_quotes_one_is_not() {
    let mut bench =
        with_compiler("[ -s \"$1\" ] || exit 0; echo 'No space left on device' >&2; exit 1");
    let error = bench.try_build(&one("a.toy", "large")).unwrap_err();
    assert!(
        matches!(error, Error::OutOfResources { .. }) && !error.is_users_mistake(),
        "{error}"
    );
    bench.refuses(&one("a.toy", "#error No space left on device"));
    assert_eq!(stored_builds(&bench), 0);
}

#[test]
fn a_compiler_that_vanishes_is_no_compile_error() {
    let mut bench = with_compiler("true");
    let (builder, program) = (bench.builder(), one("a.toy", ""));
    builder.key(&bench.request(&program)).unwrap();
    std::fs::remove_file(bench.folder.path().join("bin/toyc")).unwrap();
    let request = salto_languages::Request {
        program: &program,
        role: bench.role,
        suite: &bench.suite,
        repair: true,
    };
    assert!(
        !builder
            .build(&mut bench.sandbox, &request)
            .unwrap_err()
            .is_users_mistake()
    );
}

#[test]
fn a_new_compiler_changes_the_key() {
    let (bench, program) = (with_compiler("true"), one("a.toy", ""));
    let before = bench.key(&program);
    assert_eq!(bench.key(&program), before);
    bench.install("bin/toyc", "#!/bin/sh\n# a later version\n");
    assert_ne!(bench.key(&program), before);
}

#[test]
fn an_include_cannot_leak_a_file_through_the_log() {
    needs!("c");
    let mut bench = Bench::new();
    let marker = bench.install("answers/marker.h", "the_secret_answer");
    let log = bench.refuses(&one("a.c", format!("#include \"{marker}\"\n")));
    assert!(!log.contains("the_secret_answer"), "{log}");
}

#[test]
fn a_compile_error_does_not_survive_installing_the_header() {
    needs!("c");
    let bench = Bench::new();
    let header = bench.install("kit/deep/seven.h", "");
    std::fs::remove_file(&header).unwrap();
    let kit = bench.folder.path().join("kit");
    let mut bench = bench.with_table(format!(
        "tools: {{gcc: {{reads: [bin, lib, libexec, include, {}]}}}}",
        kit.display()
    ));
    let source = one(
        "a.c",
        format!("#include <stdio.h>\n#include \"{header}\"\nint main() {{ printf(\"%d\", N); }}"),
    );
    bench.refuses(&source);
    assert!(!bench.builder().has(&bench.key(&source)));
    for value in ["8", "7"] {
        bench.install("kit/deep/seven.h", &format!("#define N {value}"));
        bench.answers(&source, "", value);
    }
    let mistake = one("a.c", "int main() { undeclared++; }");
    bench.refuses(&mistake);
    assert!(bench.builder().has(&bench.key(&mistake)));
}

#[test]
fn a_runtime_that_cannot_start_in_the_sandbox_is_a_fault() {
    for sample in ["", ", sample: {sample.toy: ''}"] {
        let bench = Bench::new();
        let hidden = bench.install("elsewhere/library", "");
        let runtime = bench.install("bin/toy", &format!("#!/bin/sh\ncat {hidden}"));
        let mut bench = bench.with_table(format!(
            "languages: {{toy: {{extensions: [toy], run: '{runtime} {{main}}'{sample}}}}}"
        ));
        let error = bench.try_build(&one("a.toy", "")).unwrap_err();
        assert!(
            matches!(error, Error::BrokenRuntime { .. }) && !error.is_users_mistake(),
            "{error}"
        );
        let builder = bench.builder();
        assert!(builder.check(&mut bench.sandbox, "toy").is_err());
    }
}
