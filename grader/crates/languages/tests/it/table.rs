//! A user's own language file.

use salto_languages::Builder;
use salto_model::Blame;

use crate::bench::{Bench, mentions, one};
use crate::needs;

#[test]
fn a_language_is_added_in_a_few_lines_however_the_file_was_saved() {
    let text =
        "\u{feff}languages:\r\n  awk:\r\n    extensions: [.awk]\r\n    run: awk -f {main}\r\n";
    let mut bench = Bench::new().with_table(
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    let program = one("a.awk", "{ print $1 + $2 }");
    bench.adds(&program);
    assert_eq!(bench.build(&program).language, "awk");
}

#[test]
fn one_key_of_a_built_in_language_is_overridden_and_options_that_fail_are_dropped() {
    needs!("c");
    let mut bench =
        Bench::new().with_table("languages: {c: {options: [[--no-such-option, -DSEVEN=7]]}}");
    bench.adds(&one(
        "a.c",
        "#include <stdio.h>\nint main() { printf(\"%d\", SEVEN); }",
    ));
}

#[test]
fn a_tool_behind_a_shim_is_asked_once_where_it_lives() {
    let bench = Bench::new();
    let real = bench.install(
        "versions/1/bin/toy",
        "#!/bin/sh\n. \"$(dirname \"$0\")/../lib/library\"",
    );
    bench.install("versions/1/lib/library", "echo 7");
    let calls = bench.folder.path().join("calls");
    let shim = bench.install(
        "shims/toy",
        &format!("#!/bin/sh\necho >> {}\necho {real}", calls.display()),
    );
    let mut bench = bench.with_table(format!("tools: {{toy: {{names: [{shim}], locate: --where}}}}\nlanguages: {{toy: {{extensions: [toy], run: 'toy {{main}}'}}}}"));
    bench.adds(&one("a.toy", ""));
    bench.adds(&one("b.toy", ""));
    assert_eq!(std::fs::read_to_string(calls).unwrap(), "\n");
}

#[test]
fn a_mistake_in_the_file_is_named() {
    for (text, words) in [
        ("ruby: {run: x}", "under `languages:`"),
        ("languages: {ruby: {rn: x}}", "languages.ruby: `rn`"),
        ("languages: {ruby: {run: 'ruby {file}'}}", "{file}"),
        ("languages: {mine: {run: x}}", "`extensions`"),
        (
            "languages: {cpp: {retries: [{options: x, when: '('}]}}",
            "languages.cpp",
        ),
        ("languages: [", "line 1"),
    ] {
        let bench = Bench::new().with_table(text);
        let error = Builder::new(bench.store.clone(), bench.options.clone())
            .err()
            .unwrap();
        assert!(error.is_users_mistake());
        mentions(error.to_string(), &["languages.yaml"]);
        mentions(error.to_string(), &[words]);
    }
}
