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
