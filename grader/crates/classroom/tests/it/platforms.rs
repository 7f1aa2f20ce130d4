//! Whose each file is.

use proptest::prelude::*;

use crate::fixture::*;

#[test]
fn every_form_of_moodles_names_is_read() {
    let download = read(&[
        ("Student A_1_assignsubmission_file/main.py", b"1"),
        ("Student B_2_assignsubmission_file_/src/main.py", b"1"),
        ("Student C_3_assignsubmission_file_my_main.py", b"1"),
        (
            "Student C_3_assignsubmission_onlinetext_onlinetext.html",
            b"<p>",
        ),
        ("Teilnehmer-in_4_assignsubmission_file/main.py", b"1"),
        (". Student_5_assignsubmission_file/main.py", b"1"),
        (
            "Student F_6_assignsubmission_onlinetext/onlinetext.html",
            b"<p>",
        ),
        ("Default group__assignsubmission_file/main.py", b"1"),
        ("added_by_hand.py", b"1"),
    ]);
    assert_eq!(download.platform(), "a Moodle download");
    assert_eq!(
        lines(&download),
        [
            "1: main.py",
            "2: main.py",
            "3: my_main.py",
            "4: main.py",
            "5: main.py",
            "6: Unreadable",
            "Default group: main.py",
            "added_by_hand: added_by_hand.py"
        ]
    );
    assert_eq!(
        download.uploads[1].feedback_path.as_deref(),
        Some("Student B_2_assignsubmission_file_/feedback.html")
    );
}

#[test]
fn canvas_marks_late_work_and_restores_renamed_files() {
    let download = read(&[
        (
            "studenta_101_9001_main.c",
            b"#include \"util.h\"\nint main() {}",
        ),
        ("studenta_101_9002_util-1.h", b""),
        ("studentb_LATE_102_9003_Main-2.java", b"class Main {}"),
        ("student_c_103_9004_lab-1.py", b"1"),
        ("team_1_104_9005_2_main.py", b"1"),
        ("studente_105_text.html", b"<p>"),
        ("LATE_anon_x7Ab2_9006_main.py", b"1"),
    ]);
    assert_eq!(download.platform(), "a Canvas download");
    assert_eq!(
        lines(&download),
        [
            "101: main.c util.h",
            "102 late: Main.java",
            "103: lab-1.py",
            "104: 2_main.py",
            "105: Unreadable",
            "anon_x7Ab2 late: main.py"
        ]
    );
}

#[test]
fn of_two_versions_in_canvas_the_later_upload_counts() {
    let download = read(&[
        ("a_101_999_main.py", b"old"),
        ("a_LATE_101_1000_main-1.py", b"new"),
    ]);
    assert_eq!(lines(&download), ["101 late: main.py"]);
    assert_eq!(source(&download, 0), b"new");
    let (old, new) = (zip(&[("main.py", b"old")]), zip(&[("main.py", b"new")]));
    assert_eq!(
        source(
            &read(&[("a_101_999_lab.zip", &old), ("a_101_1000_lab-1.zip", &new)]),
            0
        ),
        b"new"
    );
}

#[test]
fn a_number_that_names_a_problem_is_not_taken_for_a_resubmission() {
    let download = read_for(
        &["lab1", "lab2"],
        &[("a_101_901_lab-1.py", b"1"), ("a_101_902_lab-2-1.py", b"2")],
    );
    assert_eq!(lines(&download), ["101: lab-1.py | lab-2.py"]);
}

#[test]
fn dated_names_are_not_taken_for_canvas() {
    let download = read(&[("a_2026_01_lab.py", b"1"), ("b_2026_01_lab.py", b"2")]);
    assert_eq!(download.platform(), "a file or folder per student");
    assert_eq!(download.uploads.len(), 2);
}

#[test]
fn two_names_under_one_id_are_both_set_apart() {
    let download = read(&[
        ("A_1_assignsubmission_file/a.py", b"1"),
        ("B_1_assignsubmission_file/b.py", b"2"),
    ]);
    assert_eq!(lines(&download), ["1: Ambiguous", "1: Ambiguous"]);
}

#[test]
fn in_blackboard_the_latest_attempt_counts_and_the_receipt_gives_the_names() {
    let receipt = b"Name: Student A (s_a)\r\nAssignment: Lab_1\r\n\r\nFiles:\r\n\tOriginal filename: my main.py\r\n\tFilename: Lab_1_s_a_attempt_2026-02-01-09-00-00_my20main.py\r\n";
    let files: Files = &[
        ("Lab_1_s_a_attempt_2026-01-31-09-00-00_main.py", b"old"),
        ("Lab_1_s_a_attempt_2026-02-01-09-00-00.txt", receipt),
        ("Lab_1_s_a_attempt_2026-02-01-09-00-00_my20main.py", b"new"),
        ("Lab_1_s_b_attempt_2026-01-31-09-00-00_main.py", b"old"),
        (
            "Lab_1_s_b_attempt_2026-01-31-10-00-00_lab.zip",
            b"PK\x03\x04 cut",
        ),
        ("Lab_1_s_c_attempt_2026-01-31-09-00-00.txt", b""),
        ("Lab_1_s_d_attempt_2026-01-31-09-00-00_main.py", b"1"),
        (
            "Lab_1_s_d_attempt_2026-02-02-09-00-00.txt",
            b"only a comment",
        ),
    ];
    let download = read(files);
    assert_eq!(
        lines(&download),
        [
            "s_a: my main.py",
            "s_b: Unreadable",
            "s_c: Missing",
            "s_d: main.py"
        ]
    );
    assert_eq!(
        (download.uploads[0].name.as_str(), download.title.as_deref()),
        ("Student A", Some("Lab_1"))
    );
    assert_eq!(source(&download, 0), b"new");

    let (time, _) = download.uploads[0].time.unwrap();
    assert!(matches!(time, salto_classroom::Moment::Clock(clock) if clock.month() == 2));
}

#[test]
fn a_plain_class_may_mix_files_folders_archives_and_clones() {
    let archive = zip(&[
        ("lab/Main.java", b"class Main {}"),
        ("__MACOSX/lab/._Main.java", b"\0"),
        ("lab/.DS_Store", b""),
    ]);
    let download = read(&[
        ("a.py", b"1"),
        ("b/.git/hooks/update.py", b"1"),
        ("b/README.md", b""),
        ("b/src/main.c", MAIN_C),
        ("b/src/main.c~", b""),
        ("b/cmake-build-debug/id.c", MAIN_C),
        ("c.zip", &archive),
        ("d.pdf", b"%PDF"),
        ("e/.DS_Store", b""),
        ("과제 1.cpp", MAIN_C),
        ("README.md", b""),
    ]);
    assert_eq!(
        lines(&download),
        [
            "a: a.py",
            "b: main.c",
            "c: Main.java",
            "d: Unreadable",
            "e: Missing",
            "과제 1: 과제 1.cpp"
        ]
    );
    assert_eq!(
        warnings(&download),
        ["left out, as no student's: README.md"]
    );
}

#[test]
fn wrapping_folders_go_but_a_lone_students_folder_stays() {
    assert_eq!(
        lines(&read(&[("lab/a/main.py", b"1"), ("lab/b/main.py", b"1")])),
        ["a: main.py", "b: main.py"]
    );
    assert_eq!(
        lines(&read(&[("a/main.c", MAIN_C), ("a/util.h", b"")])),
        ["a: main.c util.h"]
    );
    let wrapped = zip(&[("term/lab/a.py", b"1"), ("term/lab/b.py", b"1")]);
    assert_eq!(
        lines(&read_archive(&wrapped, &intake(&["knight"])).unwrap()),
        ["a: a.py", "b: b.py"]
    );
    assert_eq!(lines(&read(&[("submissions/a.py", b"1")])), ["a: a.py"]);
    let moodle = zip(&[
        ("A_1_assignsubmission_file/a.py", b"1"),
        ("B_2_assignsubmission_file/b.py", b"1"),
    ]);
    assert_eq!(
        lines(&read(&[("course.zip", &moodle)])),
        ["1: a.py", "2: b.py"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_name_gives_a_path_that_leaves_its_program(names in prop::collection::btree_set(
        r"(a|é|_|_1|_234|_LATE|/|\\|\.\.|\.|-1| \(1\)|_assignsubmission_file|_attempt_2026-01-31-09-00-00|knight){1,9}(\.py|\.h|\.zip|\.txt)", 1..6,
    )) {
        let files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b"1"[..])).collect();
        for problems in [&["knight"][..], &["knight", "a"]] {
            let uploads = read_archive(&zip(&files), &intake(problems)).map(|download| download.uploads).unwrap_or_default();
            for file in uploads.iter().flat_map(|upload| upload.programs.iter().flatten()).flat_map(|program| program.files()) {
                prop_assert!(file.path.file_name().is_some());
                prop_assert!(file.path.components().all(|part| matches!(part, std::path::Component::Normal(_))));
            }
        }
    }
}

#[test]
fn several_students_are_never_folded_into_one() {
    for names in [
        ["hw_1_1001_main.py", "hw_1_1002_main.py"],
        ["2026_01_15_a.py", "2026_01_15_b.py"],
    ] {
        assert_eq!(read(&names.map(|name| (name, &b"1"[..]))).uploads.len(), 2);
    }
    let class =
        zip(&["lab/a.py", "lab/b.py", "lab/c.py", "lab/solution.py"].map(|name| (name, &b"1"[..])));
    assert_eq!(
        read_archive(&class, &intake(&["knight"]))
            .unwrap()
            .uploads
            .len(),
        4
    );
    let download = read(&[
        ("x/a/main.py", b"1"),
        ("x/b/lab.py", b"2"),
        ("y.py", b"1"),
        ("y (1).py", b"2"),
    ]);
    assert_eq!(lines(&download), ["x: Ambiguous", "y: Ambiguous"]);
}

#[test]
fn numbers_in_a_students_own_file_names_do_not_mislead() {
    let download = read(&[
        ("a_101_9001_part-1.c", MAIN_C),
        ("a_101_9002_part-2.c", b"int add(void) { return 1; }"),
        ("b_42_9003_2024_lab.py", b"1"),
        ("c_103_9004_question_1_2_a.py", b"1"),
    ]);
    assert_eq!(
        lines(&download),
        [
            "101: part-1.c part-2.c",
            "103: question_1_2_a.py",
            "42: 2024_lab.py"
        ]
    );
}

#[test]
fn sections_are_not_taken_for_students() {
    let folders: Files = &[
        ("A/s1/main.py", b"1"),
        ("A/s2/knight.py", b"2"),
        ("B/s3/main.py", b"3"),
        ("B/s4/main.py", b"4"),
    ];
    let download = read(folders);
    assert_eq!(
        lines(&download),
        ["s1: main.py", "s2: knight.py", "s3: main.py", "s4: main.py"]
    );
    assert_eq!(warnings(&download), ["read as sections of the class: A, B"]);
    let files: Files = &[("Section 1/s1.py", b"1"), ("Section 2/s2.py", b"2")];
    assert_eq!(lines(&read(files)), ["s1: s1.py", "s2: s2.py"]);
    let canvas: Files = &[
        ("A/a_101_901_a.py", b"1"),
        ("A/b_102_902_a.py", b"1"),
        ("B/c_103_903_a.py", b"1"),
        ("B/d_104_904_a.py", b"1"),
    ];
    assert_eq!(read(canvas).uploads.len(), 4);
    let [first, second] = ["A_11", "B_12"]
        .map(|own| zip(&[(&format!("Student {own}_assignsubmission_file/a.py"), b"1")]));
    assert_eq!(
        lines(&read(&[("A.zip", &first), ("B.zip", &second)])),
        ["11: a.py", "12: a.py"]
    );
    let versions: Files = &[
        ("a/v1/x.py", b"1"),
        ("a/v2/x.py", b"2"),
        ("b/v1/x.py", b"3"),
        ("b/new/x.py", b"4"),
    ];
    assert_eq!(lines(&read(versions)), ["a: Ambiguous", "b: Ambiguous"]);
}

#[test]
fn a_course_number_is_not_taken_for_one_canvas_student() {
    let download = read(&[("cs_101_20001_sum.py", b"1"), ("cs_101_20002_sum.py", b"2")]);
    assert_eq!(download.uploads.len(), 2);
}
