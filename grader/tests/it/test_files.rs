//! Tests as teachers really store them give the right marks.

use crate::workspace::Workspace;

fn script(space: &Workspace, body: &str) {
    space.write("a.sh", format!("#!/bin/sh\n{body}\n"));
}

#[test]
fn a_legacy_answer_may_be_printed_or_echoed_in_either_encoding() {
    let space = Workspace::new();
    space
        .write("p/1.in", b"un caf\xe9\r\n\x1a")
        .write("p/1.out", b"R\xe9sultat un caf\xe9\r\n\x1a");
    for (body, verdict) in [
        ("printf 'Résultat '; cat", "AC"),
        (r"printf 'R\351sultat '; cat", "AC"),
        ("echo Résultat un café", "AC"),
        (r"printf 'R\351sultat un caf\351\n'", "AC"),
        ("printf 'Rèsultat '; cat", "WA"),
    ] {
        script(&space, body);
        assert_eq!(space.judge(&["p", "a.sh"])["verdict"], verdict, "{body}");
    }
}

#[test]
fn a_stated_exit_status_is_required() {
    let space = Workspace::new();
    space
        .cases("p", &[("1", "", "usage\n")])
        .write("p/1.rc", "1\n");
    for (body, verdict) in [("echo usage; exit 1", "AC"), ("echo usage", "WA")] {
        script(&space, body);
        assert_eq!(space.judge(&["p", "a.sh"])["verdict"], verdict, "{body}");
    }
}

#[test]
fn a_legacy_package_scores_only_what_it_accepts() {
    let space = Workspace::new();
    space
        .write("p/problem.yaml", "type: scoring\n")
        .write("p/.timelimit", "5\n");
    for number in ["1", "2"] {
        for extension in ["in", "ans"] {
            space.write(
                format!("p/data/secret/{number}.{extension}"),
                format!("{number}\n"),
            );
        }
    }
    script(&space, "echo 1");
    assert_eq!(space.judge(&["p", "a.sh"])["score"], 0);
    space.write(
        "p/data/testdata.yaml",
        "grader_flags: accept_if_any_accepted\n",
    );
    assert_eq!(space.judge(&["p", "a.sh"])["score"], 1);
}
