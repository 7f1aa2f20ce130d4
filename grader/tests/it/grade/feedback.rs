//! What students are shown, and that what they wrote is only text.

use super::*;

#[test]
fn feedback_and_gradescope_tell_nothing_of_a_secret_case_unless_asked() {
    let workspace = Workspace::new();
    workspace.cases(
        "sum",
        &[
            ("sample", "PLAIN-IN\n", "PLAIN-ANS\n"),
            ("x-HIDDEN-NAME", "HIDDEN-IN 173\n", "HIDDEN-ANS\n"),
            ("y", "HIDDEN-IN\n", "HIDDEN-ANS\n"),
        ],
    );
    workspace
        .write(
            "class/a.sh",
            "#!/bin/sh\nread a b\necho \"$a\"\necho \"$a\" >&2\nexit ${b:-0}\n",
        )
        .write("class/somebody_else.sh", SUM_SH);
    let both = |reveal: &[&str]| {
        grade(&workspace, reveal).exits(0);
        workspace
            .salto(
                &[
                    &["judge", "sum", "class/a.sh", "--gradescope", "results.json"],
                    reveal,
                ]
                .concat(),
            )
            .exits(1);
        [
            workspace.read("out/feedback/a.html"),
            workspace.read("results.json"),
        ]
    };
    for text in both(&[]) {
        assert!(
            text.contains("PLAIN-IN")
                && text.contains("PLAIN-ANS")
                && text.contains("secret case 1"),
            "{text}"
        );
        assert!(
            !text.contains("HIDDEN") && !text.contains("173") && !text.contains("somebody_else"),
            "{text}"
        );
    }
    assert!(workspace.read("out/students/a.html").contains("HIDDEN-ANS"));
    assert!(
        both(&["--reveal", "none"])
            .iter()
            .all(|text| !text.contains("PLAIN"))
    );
    assert!(
        both(&["--reveal", "all"])
            .iter()
            .all(|text| text.contains("HIDDEN-ANS")
                && text.contains("HIDDEN-NAME")
                && text.contains("173"))
    );
}

#[test]
fn what_a_student_wrote_is_only_ever_text() {
    let workspace = Workspace::new();
    let name = "=1+1;@x <img src=x onerror=alert(1)> \"\x1b[2J\u{202e}..";
    workspace.sum().write(
        format!("class/{name}/<u>.sh"),
        "#!/bin/sh\necho '</pre><script>alert(1)</script>'\n",
    );
    grade(&workspace, &[])
        .exits(0)
        .never_says("\x1b")
        .never_says("\u{202e}");
    assert!(workspace.read("out/grades.csv").contains("\n\"'=1+1;'@x "));
    for (path, bytes) in files(&workspace.path("out"))
        .iter()
        .filter(|(path, _)| path.ends_with(".html"))
    {
        let page = String::from_utf8_lossy(bytes);
        assert!(
            ["<img", "<u>", "<script>alert", "\x1b", "\u{202e}"]
                .iter()
                .all(|raw| !page.contains(raw)),
            "{path}"
        );
        assert!(
            path.chars()
                .all(|letter| letter.is_alphanumeric() || "/.-".contains(letter)),
            "{path}"
        );
    }
    assert_eq!(results(&workspace)[0]["student"], name);
}

#[test]
fn feedback_makes_a_difference_in_spacing_visible() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("class/a.sh", "#!/bin/sh\necho '3 '\n");
    grade(&workspace, &["--compare", "exact"]).exits(0);
    assert!(
        workspace
            .read("out/feedback/a.html")
            .contains("class=\"differs\">3·")
    );
}

#[test]
fn a_folder_per_case_does_not_give_the_cases_name_away() {
    let workspace = class();
    for (name, input, answer) in [("overflow_trap", "-1 1\n", "0"), ("plain", "1 1\n", "2")] {
        workspace
            .write(format!("named/{name}/input.txt"), input)
            .write(format!("named/{name}/output.txt"), answer);
    }
    let judge = [
        "judge",
        "named",
        "class/b.sh",
        "--gradescope",
        "results.json",
    ];
    workspace
        .salto(&judge)
        .exits(1)
        .says("secret case 1")
        .never_says("overflow_trap");
    assert!(!workspace.read("results.json").contains("overflow_trap"));
}

#[test]
fn a_page_says_why_passed_cases_earn_nothing_and_numbers_cases_as_the_teacher_does() {
    let workspace = Workspace::new();
    workspace
        .cases(
            "sum",
            &[
                ("1", "1 1\n", "2\n"),
                ("2", "-1 1\n", "0\n"),
                ("10", "2 1\n", "3\n"),
            ],
        )
        .write("sum/salto.yaml", "award: all-or-nothing\n")
        .write("class/a.sh", UNSIGNED);
    grade(&workspace, &[]).exits(0);
    let page = workspace.read("out/feedback/a.html");
    for text in [
        "2 of 3 cases passed",
        "is all or nothing",
        "<h3>secret case 2<",
        "no small input",
    ] {
        assert!(page.contains(text), "{text}");
    }
    assert!(!page.contains("--explain"));
    assert!(
        workspace
            .read("out/students/a.html")
            .contains("<h3>2 (secret case 2)<")
    );
}

#[test]
fn an_ambiguous_upload_shows_its_files_and_only_the_teacher_is_told_what_to_do() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("class/a/one.sh", "#!/bin/sh\necho FIRST\n")
        .write("class/a/two.sh", "#!/bin/sh\necho SECOND\n")
        .write("class/b.sh", SUM_SH);
    grade(&workspace, &[]).exits(0);
    for (folder, is_teachers) in [("students", true), ("feedback", false)] {
        let page = workspace.read(format!("out/{folder}/a.html"));
        assert!(page.contains("echo FIRST") && page.contains("echo SECOND"));
        assert_eq!(page.contains("keep the one"), is_teachers);
    }
}

#[test]
fn a_listed_sample_shows_its_command_files_and_expectations() {
    let workspace = Workspace::new();
    let cases = "cases:\n\
        - {name: counts, args: [a b, in.txt], files: {in.txt: OPEN-FILE}, exit: 2, stderr: {contains: usage}, sample: true, points: 3}\n\
        - {name: hides, args: [HIDDEN-ARG], files: {x: HIDDEN-FILE}, stdout: HIDDEN-OUT, points: 4}\n";
    workspace
        .write("sum/salto.yaml", cases)
        .write("class/a.sh", "#!/bin/sh\necho $1\n");
    grade(&workspace, &[]).exits(0);
    let page = workspace.read("out/feedback/a.html");
    for text in [
        "OPEN-FILE",
        "in.txt",
        "exit status 0, expected 2",
        "usage",
        "0 of 7",
        "0 / 4",
        "hides",
    ] {
        assert!(page.contains(text), "{text}");
    }
    assert!(!page.contains("HIDDEN"));
}
