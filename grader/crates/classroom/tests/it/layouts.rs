//! Telling the platforms apart, and the forms of their downloads.

use salto_classroom::{Intake, Layout};

use crate::fixture::*;

fn one_file_each(names: &[&'static str]) -> Vec<(&'static str, &'static [u8])> {
    names.iter().map(|name| (*name, name.as_bytes())).collect()
}

#[test]
fn one_name_never_decides_the_platform() {
    let download = read(&one_file_each(&[
        "a_101_901_a.py",
        "b_102_902_a.py",
        "c_103_903_x_101_assignsubmission_file_a.py",
    ]));
    assert_eq!(download.platform(), "a Canvas download");
    assert_eq!(
        lines(&download),
        [
            "101: a.py",
            "102: a.py",
            "103: x_101_assignsubmission_file_a.py"
        ]
    );
    for odd in [
        "x_1_assignsubmission_file_a.py",
        "x_y_attempt_2026-01-31-09-00-00_a.py",
        "submission_1/a.py",
        "2026-01-31-09-00-00/a.py",
    ] {
        let download = read(&[("a/main.py", b"1"), (&format!("b/{odd}"), b"1")]);
        let ids: Vec<_> = download.uploads.iter().map(|upload| &upload.id).collect();
        assert_eq!(ids, ["a", "b"], "{odd}");
    }
}

#[test]
fn canvas_groups_are_split_by_the_roster_or_the_rest_of_the_download() {
    let teams = one_file_each(&["team_12_4567_98765_main.py", "team_13_4568_98766_main.py"]);
    let download = read(&teams);
    assert_eq!(lines(&download), ["4567: main.py", "4568: main.py"]);
    assert_eq!(download.warnings.len(), 2);
    assert_eq!(
        feedback_paths(&download),
        [
            "team-12_4567_98765_feedback.html",
            "team-13_4568_98766_feedback.html"
        ]
    );

    let class = zip(&one_file_each(&[
        "red_12_4567_98765_main.py",
        "a_4568_98766_20260001_lab.py",
    ]));
    let intake = Intake {
        roster_ids: ["4567", "4568"].map(String::from).into(),
        ..intake(&["knight"])
    };
    let download = read_archive(&class, &intake).unwrap();
    assert_eq!(lines(&download), ["4567: main.py", "4568: 20260001_lab.py"]);
    assert!(download.warnings.is_empty());
}

#[test]
fn canvas_feedback_is_named_for_the_user_and_the_latest_attachment() {
    let download = read(&one_file_each(&[
        "a_101_1000_main-1.py",
        "a_101_999_main.py",
        "b_LATE_102_902_a.py",
        "c_103_text.html",
        "anon_xY1_904_a.py",
    ]));
    assert_eq!(
        feedback_paths(&download),
        [
            "a_101_1000_feedback.html",
            "b_102_902_feedback.html",
            "anon_xY1_904_feedback.html"
        ]
    );
}

#[test]
fn brightspace_attempts_are_ordered_by_their_time_or_not_at_all() {
    let download = read(&one_file_each(&[
        "11-7 - Student A - Sep 24, 2024 1001 PM/main.py",
        "11-7 - Student A - Sep 24, 2024 926 PM/main.py",
        "11-7 - Student A - Sep 9, 2024 1101 PM/main.py",
        "12-7 - Student B - 24 September 2024 2126 - main.py",
        "12-7 - Student B - 24 September 2024 2126 - my - notes.txt",
        "13-7 - Student C - 1 mei 2024 0900/main.py",
        "13-7 - Student C - 2 mei 2024 0900/main.py",
        "14-7 - Student D - Sep 24, 2024 926 AM - main.py",
        "14-7 - Student D - Sep 24, 2024 927 AM - grid.py",
        "index.html",
    ]));
    assert_eq!(
        lines(&download),
        ["11: main.py", "12: main.py", "13: Ambiguous", "14: grid.py"]
    );
    assert!(source(&download, 0).ends_with(b"1001 PM/main.py"));
    let notes = &download.uploads[3].programs[0].as_ref().unwrap().notes;
    assert_eq!(
        notes[1].to_string(),
        "left out main.py: only in an earlier attempt"
    );
    assert!(download.warnings.is_empty());
}

#[test]
fn sakai_has_only_the_submission_attachments_graded() {
    let download = read(&one_file_each(&[
        "Lab 1/grades.csv",
        "Lab 1/A, Student(sa)/Submission attachment(s)/lab.py",
        "Lab 1/A, Student(sa)/Feedback Attachment(s)/knight.py",
        "Lab 1/B, Student(sb)/comments.txt",
        "Lab 1/B, Student(sb)/Feedback Attachment(s)/knight.py",
        "Lab 1/C, Student(sc)_Submission attachment(s)_lab.py",
    ]));
    assert_eq!(
        lines(&download),
        ["sa: lab.py", "sb: Missing", "sc: lab.py"]
    );
    assert_eq!(
        feedback_paths(&download)[0],
        "Lab 1/A, Student(sa)/Feedback Attachment(s)/feedback.html"
    );
    assert!(download.warnings.is_empty());

    let translated = read(&one_file_each(&[
        "A, S(sa)/timestamp.txt",
        "A, S(sa)/Work/a.py",
        "A, S(sa)/Notes/b.py",
        "B, S(sb)/Work/a.py",
    ]));
    assert_eq!(lines(&translated), ["sa: a.py", "sb: a.py"]);
    assert!(warnings(&translated)[0].contains("\"Work\""));
}

#[test]
fn ilias_gives_logins_lateness_and_teams() {
    let download = read(&one_file_each(&[
        "Lab 1/Lab 1.xlsx",
        "Lab 1/Submissions/A_Student_sa_301/Late Submission - a.py",
        "Lab 1/Submissions/Team 4/B_Student_sb_302/main.py",
        "Lab 1/Submissions/Team 4/van_C_Student_sc_303/notes.txt",
    ]));
    assert_eq!(
        lines(&download),
        ["sa late: a.py", "sb: main.py", "sc: main.py"]
    );
    let plain = read(&one_file_each(&[
        "Submissions/A_Student_lab_1/a.py",
        "Submissions/B_Student_lab_1/a.py",
    ]));
    assert_eq!(
        lines(&plain),
        ["A_Student_lab_1: a.py", "B_Student_lab_1: a.py"]
    );
}

#[test]
fn in_vpl_and_autolab_the_latest_attempt_counts() {
    let vpl = read(&one_file_each(&[
        "A Student 17 sa/2026-03-04-10-14-39/a.py",
        "A Student 17 sa/2026-03-04-11-02-10/a.py",
        "A Student 17 sa/2026-03-04-11-02-10.ceg/execution.txt",
        "B Student - sb/2026-03-04-10-20-00/a.py",
    ]));
    assert_eq!(lines(&vpl), ["sa: a.py", "sb: a.py"]);
    assert!(source(&vpl, 0).ends_with(b"11-02-10/a.py"));
    let autolab = read(&one_file_each(&[
        "s_a@example.com_9_handin.py",
        "s_a@example.com_10_handin.py",
        "1_sb@example.com_my_lab.py",
    ]));
    assert_eq!(
        lines(&autolab),
        ["s_a@example.com: handin.py", "sb@example.com: my_lab.py"]
    );
    assert!(source(&autolab, 0).ends_with(b"_10_handin.py"));
}

#[test]
fn a_gradescope_submission_goes_to_each_of_its_submitters() {
    let metadata = b"---
submission_1:
  :submitters:
  - :name: Student A
    :sid: 20260001
    :email: sa@example.com
  - :name: Student B
    :sid:
    :email: sb@example.com
  :created_at: 2026-01-31 09:00:00.000000000 Z
  :results:
    output: !binary |-
      /w==
";
    let download = read(&[
        ("export/submission_metadata.yml", metadata),
        ("export/submission_1/a.py", b"1"),
        ("export/submission_2/a.py", b"2"),
    ]);
    assert_eq!(
        lines(&download),
        [
            "sa@example.com: a.py",
            "sb@example.com: a.py",
            "submission_2: a.py"
        ],
        "{:?}",
        download.warnings
    );
    assert_eq!(download.uploads[0].aliases, ["20260001"]);
}

#[test]
fn a_stated_layout_is_followed() {
    let read = |layout: &str, names| {
        let intake = Intake {
            layout: layout.parse().ok(),
            ..intake(&["knight"])
        };
        read_archive(&zip(&one_file_each(names)), &intake)
    };
    let download = read(
        "{id}_{attempt}_{file}",
        &[
            "lab/s_a_2_a.py",
            "lab/s_a_10_a.py",
            "lab/sb_1_2_b.py",
            "lab/c.py",
        ],
    )
    .unwrap();
    assert_eq!(lines(&download), ["c: c.py", "s_a: a.py", "sb: 2_b.py"]);
    assert_eq!(source(&download, 1), b"lab/s_a_10_a.py");
    assert!(warnings(&download)[0].ends_with("read as a student: c"));
    let download = read(
        "*/{name} [{id}]",
        &["x/Student A [1]/a.py", "y/Student B [2].py"],
    )
    .unwrap();
    assert_eq!(lines(&download), ["1: a.py", "2: Student B [2].py"]);
    let download = read("{id}", &["s.a.py", "s.b/main.py"]).unwrap();
    assert_eq!(lines(&download), ["s.a: s.a.py", "s.b: main.py"]);
    let error = read("{id}-{file}", &["a.py", "b.py"]).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("no name fits --layout; the download has a.py, b.py")
    );
    for bad in ["{file}", "{id}_{try}", "{id", "{id}{file}", "{id}_{id}"] {
        assert!(bad.parse::<Layout>().is_err(), "{bad}");
    }
}

#[test]
fn vpls_own_files_are_no_students_and_names_may_hold_numbers() {
    let download = read(&one_file_each(&[
        "Student 01 55 s_a/2026-03-04-10-00-00/a.py",
        "Team 1 Group 12/2026-03-04-10-00-00/a.py",
        "Report.txt",
    ]));
    assert_eq!(lines(&download), ["Team 1 Group 12: a.py", "s_a: a.py"]);
    assert_eq!(warnings(&download), [""; 0]);
}
