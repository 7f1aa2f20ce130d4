//! Who gets which mark, and who gets none.

use super::*;

#[test]
fn a_moodle_download_comes_back_as_marks_a_worksheet_and_feedback() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("class/Student A_11_assignsubmission_file/sum.sh", SUM_SH)
        .write("class/Student B_12_assignsubmission_file/sum.sh", UNSIGNED)
        .write("class/Student C_13_assignsubmission_file/sum.zip", "PK\x03\x04 cut short")
        .write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 14,Student D,,10\nParticipant 13,Student C,,10\nParticipant 12,Student B,,10\nParticipant 11,Student A,,10\n");
    grade(&workspace, &["--roster", "sheet.csv"])
        .exits(0)
        .says("2 of 4 graded")
        .says("sum.zip: the archive is damaged");

    let brief = |result: &Value| {
        json!([
            result["student"],
            result["name"],
            result["status"],
            result["verdict"],
            result["score"],
            result["max_score"]
        ])
    };
    assert_eq!(
        results(&workspace).iter().map(brief).collect::<Vec<_>>(),
        [
            json!(["11", "Student A", "graded", "AC", 100, 100]),
            json!(["12", "Student B", "graded", "WA", 75, 100]),
            json!(["13", "Student C", "unreadable", null, null, 100]),
            json!(["14", "Student D", "missing", null, null, 100]),
        ]
    );
    let grades = workspace.read("out/grades.csv");
    assert!(grades.starts_with("\u{feff}student,name,sum,total,notes\r\n11,Student A,100,100,\r\n12,Student B,75,75,\r\n13,Student C,,,"), "{grades}");
    assert_eq!(
        workspace.read("out/roster.csv"),
        workspace
            .read("sheet.csv")
            .replace("B,,", "B,7.5,")
            .replace("A,,", "A,10,")
    );
    let zip = String::from_utf8_lossy(&fs::read(workspace.path("out/feedback.zip")).unwrap())
        .into_owned();
    assert!(
        zip.contains("Student B_12_assignsubmission_file/feedback.html") && !zip.contains("_14")
    );
    assert_eq!(
        workspace.read("out/sources/sum/Student-B_12/sum.sh"),
        UNSIGNED
    );
    assert!(
        workspace
            .read("out/sources/sum/info.csv")
            .contains("Student-B_12/sum.sh,Student B,WA")
    );
}

#[test]
fn several_problems_get_a_column_each_and_an_unclear_upload_has_no_total() {
    let workspace = Workspace::new();
    workspace.sum().cases("echo", &[("t", "x\n", "x\n")]);
    workspace
        .write("class/a/sum.sh", UNSIGNED)
        .write("class/a/my_echo.sh", "#!/bin/sh\ncat\n");
    workspace
        .write("class/b/sum.sh", SUM_SH)
        .write("class/c/sum.sh", SUM_SH)
        .write("class/c/other.sh", SUM_SH);
    grade(&workspace, &["echo"]).exits(0);
    let grades = workspace.read("out/grades.csv");
    let starts = [
        "\u{feff}student,name,sum,echo,total,notes",
        "a,a,75,100,175,",
        "b,b,100,,100,echo: missing",
        "c,c,100,,,sum: left out other.sh",
    ];
    assert!(
        grades.lines().count() == 4
            && grades
                .lines()
                .zip(starts)
                .all(|(line, start)| line.starts_with(start)),
        "{grades}"
    );
}

#[test]
fn a_checkers_fault_leaves_the_mark_empty_and_its_words_from_the_student() {
    let workspace = class();
    workspace
        .write(
            "check.sh",
            "#!/bin/sh\ncmp -s \"$2\" \"$3\" && exit 0\necho CHECKER-SECRET >&2\nexit 9\n",
        )
        .write("list.csv", "id,grade\na,\nb,\n");
    grade(
        &workspace,
        &[
            "--checker",
            "check.sh",
            "--convention",
            "exit-status",
            "--roster",
            "list.csv",
        ],
    )
    .exits(3);
    assert_eq!(
        (
            &results(&workspace)[1]["verdict"],
            &results(&workspace)[1]["score"]
        ),
        (&json!("JE"), &Value::Null)
    );
    assert!(workspace.read("out/grades.csv").contains("\nb,b,,,"));
    assert_eq!(workspace.read("out/roster.csv"), "id,grade\na,100\nb,\n");
    assert!(
        workspace
            .read("out/students/b.html")
            .contains("CHECKER-SECRET")
    );
    assert!(
        !workspace
            .read("out/feedback/b.html")
            .contains("CHECKER-SECRET")
    );
}

#[test]
fn a_missing_interpreter_is_a_fault_and_an_unknown_language_is_unreadable() {
    let workspace = class();
    workspace
        .write("class/c.script", "#!/usr/bin/env no-such-interpreter\n")
        .write("class/d.unknown", "words\n");
    grade(&workspace, &[]).exits(3).says("no-such-interpreter");
    let brief = |result: &Value| json!([result["status"], result["verdict"], result["score"]]);
    assert_eq!(
        results(&workspace)[1..]
            .iter()
            .map(brief)
            .collect::<Vec<_>>(),
        [
            json!(["graded", "WA", 75]),
            json!(["graded", "JE", null]),
            json!(["unreadable", null, null])
        ]
    );
}

#[test]
fn a_program_chosen_among_several_never_earns_a_zero_unseen() {
    let workspace = class();
    workspace
        .write("class/c/lab.sh", SUM_SH)
        .write("class/c/main.sh", "#!/bin/sh\necho Hi\n");
    grade(&workspace, &[])
        .exits(0)
        .says("c/main.sh passes no case");
    assert_eq!(results(&workspace)[2]["status"], "ambiguous");
}

#[test]
fn a_doubt_about_the_program_is_raised_even_if_it_is_named_for_the_problem() {
    let workspace = class();
    workspace
        .write("class/c/mine.sh", SUM_SH)
        .write("class/c/sum.sh", "#!/bin/sh\necho Hi\n")
        .write("class/d/main.sh", "#!/bin/sh\necho Hi\n")
        .write("class/d/final.rar", "Rar!")
        .write("class/e/main.sh", UNSIGNED)
        .write("class/e/other.sh", SUM_SH);
    grade(&workspace, &[])
        .exits(0)
        .says("e: lost points with one of several programs; check that e/main.sh is");
    let statuses: Vec<_> = results(&workspace)
        .iter()
        .map(|row| row["status"].clone())
        .collect();
    assert_eq!(statuses[2..], ["ambiguous", "ambiguous", "graded"]);
}

#[test]
fn everyone_to_look_at_is_named_in_the_terminal_and_the_report() {
    let workspace = class();
    workspace.write("class/stranger.sh", SUM_SH).write(
        "list.csv",
        "login,status,grade\nA,Submitted,\nb,Submitted,90\nlost,Submitted,\n",
    );
    let run = grade(&workspace, &["--roster", "list.csv"]);
    let (page, json) = (
        workspace.read("out/index.html"),
        workspace.read("out/results.json"),
    );
    let mut run = run.exits(0).says("1 missing, 3 to look at");
    for text in [
        "the mark of b (roster line 3) is replaced: 90 becomes 75",
        "not on the roster, so the mark is in grades.csv only",
        "the roster says that lost (roster line 4) submitted",
        "a is taken for A (roster line 2)",
    ] {
        run = run.says(text);
        assert!(page.contains(text) && json.contains(text), "{text}");
    }
    assert!(!workspace.read("out/feedback/b.html").contains("roster"));
}

#[test]
fn a_failure_that_the_class_or_the_reference_has_is_blamed_on_the_setup() {
    const HEADLINE: &str = "The set-up is the likely cause";
    let workspace = class();
    grade(&workspace, &[]).exits(0).never_says(HEADLINE);
    for student in ["b", "c", "d"] {
        workspace.write(
            format!("class/{student}.sh"),
            format!("#!/bin/sh\n# {student}\nexec course-tool\n"),
        );
    }
    workspace
        .write("sum/salto.yaml", "reference: reference.sh\n")
        .write("sum/reference.sh", UNSIGNED);
    let mut run = grade(&workspace, &[]);
    let page = workspace.read("out/index.html");
    for text in [
        HEADLINE,
        "reference.sh does not get full marks",
        "3 of 4 programs fail in the same way",
        "course-tool: not found",
    ] {
        run = run.says(text);
        assert!(page.contains(text), "{text}");
    }
}
