//! Rosters are filled in by id, and are otherwise left byte for byte.

use std::time::Duration;

use salto_classroom::{Download, Roster, RosterError, RosterFile, RosterOptions, Work};
use salto_model::class::{Entry, Student};
use salto_model::{ByteSize, Judgement, Verdict};

use crate::fixture::*;

/// The uploads' scores out of 100, in the order of their ids. The third is a judge error.
const SCORES: [Option<f64>; 3] = [Some(100.0), Some(37.5), None];

pub fn class(names: &[&str]) -> Download {
    read(
        &names
            .iter()
            .map(|name| (*name, &b"1"[..]))
            .collect::<Vec<_>>(),
    )
}

fn moodle() -> Download {
    class(&[
        "Student A_11_assignsubmission_file/a.py",
        "Student B_12_assignsubmission_file/a.py",
        "Student C_13_assignsubmission_file/a.py",
    ])
}

fn canvas() -> Download {
    class(&["astudent_101_901_a.py", "bstudent_102_902_a.py"])
}

pub fn student(score: Option<f64>) -> Student {
    let judgement = Judgement {
        problem: "knight".into(),
        submission: "a.py".into(),
        language: None,
        verdict: score.map_or(Verdict::Je, |_| Verdict::Wa),
        score,
        max_score: Some(100.0),
        notes: Vec::new(),
        groups: Vec::new(),
        cases: Vec::new(),
        compiler_log: String::new(),
        fault: None,
        time_limit: Duration::ZERO,
        memory_limit: ByteSize(0),
        worker: None,
        counterexample: None,
        no_counterexample: None,
    };
    Student {
        entries: vec![Entry {
            program: None,
            result: Ok(judgement),
            weight: 1.0,
        }],
        ..Student::default()
    }
}

pub fn open(
    download: &Download,
    bytes: &[u8],
    options: &RosterOptions,
) -> Result<Roster, RosterError> {
    let folder = folder(&[("roster.csv", bytes)]);
    let file = RosterFile::read(&folder.path().join("roster.csv"), None)?;
    Roster::new(file, download, &["knight".into()], options)
}

fn fill(roster: &Roster) -> Vec<u8> {
    roster.fill(&mut SCORES.map(student), &[Some(100.0)]).bytes
}

/// `marked` has each mark between `<` and `>`. The roster given is that without the marks.
#[track_caller]
fn check_as(
    download: &Download,
    marked: &str,
    options: &RosterOptions,
    encode: fn(&str) -> Vec<u8>,
) {
    let blank: String = marked.split(['<', '>']).step_by(2).collect();
    let filled = fill(&open(download, &encode(&blank), options).unwrap());
    let expected = encode(&marked.replace(['<', '>'], ""));
    assert!(filled == expected, "{}", String::from_utf8_lossy(&filled));
}

#[track_caller]
pub fn check(download: &Download, marked: &str) {
    check_as(download, marked, &RosterOptions::default(), |text| {
        text.into()
    });
}

#[track_caller]
fn refusal(download: &Download, text: &str) -> String {
    open(download, text.as_bytes(), &RosterOptions::default())
        .unwrap_err()
        .to_string()
}

const WORKSHEET: &str = "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Feedback comments\"
\"Participant 12\",\"Student B\",\"Submitted for grading - 2 hours late\",<7.5>,20.00,\"one,\n\"\"two\"\"\"
\"Participant 11\",\"Stüdent A\",Submitted,\"<20>\",20.00,
\"Participant 13\",\"Student C\",Submitted,,20.00,
\"Participant 1\",\"Student D\",\"No submission\",3.00,20.00,";

#[test]
fn a_worksheet_is_scaled_and_a_fault_or_an_absence_leaves_its_cell() {
    check(&moodle(), WORKSHEET);
    let roster = open(
        &moodle(),
        WORKSHEET.replace(['<', '>'], "").as_bytes(),
        &RosterOptions::default(),
    )
    .unwrap();
    let members: Vec<_> = roster
        .members
        .iter()
        .map(|member| (member.id.as_str(), member.late, member.work))
        .collect();
    assert_eq!(
        members,
        [
            ("12", true, Work::Own(1)),
            ("11", false, Work::Own(0)),
            ("13", false, Work::Own(2)),
            ("1", false, Work::Missing)
        ]
    );
}

#[test]
fn the_encoding_separator_line_ends_and_stray_rows_are_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
    ];
    let download = moodle();
    for encode in encodings {
        for (separator, end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r")] {
            let text = format!(
                "Course 11, term 12\n\n,,\n{}\n\n",
                WORKSHEET.replace("\n\"Part", "\n\n\"Part")
            );
            check_as(
                &download,
                &text.replace(',', separator).replace('\n', end),
                &RosterOptions::default(),
                encode,
            );
        }
    }
}

#[test]
fn a_worksheet_in_any_language_is_known_by_its_shape() {
    check(
        &moodle(),
        "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in11;A, Student;<10>;10,00\nTeilnehmer/in12;B, Student;<3,75>;10,00\n",
    );
    check(
        &moodle(),
        "Tunniste,Koko nimi,Tila,Pisteet,Enintään,Muokattu\nOsallistuja 11,A,x,<10>,\"10,00\",-\nOsallistuja 12,B,x,<\"3,75\">,\"10,00\",-\n",
    );
}

#[test]
fn a_teams_mark_goes_to_its_members_and_not_to_the_participant_with_its_number() {
    let teams = class(&[
        "Team A_11_assignsubmission_file/a.py",
        "Team B_12_assignsubmission_file/a.py",
    ]);
    check(
        &teams,
        "Identifier,Group,Grade,Maximum Grade\nParticipant 11,Team B,<37.5>,100\nParticipant 12,Team C,,100\nParticipant 5,Team A,<100>,100\nParticipant 6,Team A,<100>,100\n",
    );
}

#[test]
fn canvas_is_matched_on_its_own_id_and_scaled_to_points_possible() {
    let text = "Student,ID,SIS User ID,Section,Lab 1 (5678),Current Score\n,,,,Manual Posting,\n    Points Possible,,,,8.00,(read only)\n\"Student, B\",102,101,1,<3>,\n\"Student, A\",101,102,1,<8>,\n";
    check(&canvas(), text);
    check(
        &canvas(),
        "Student,ID,Section,Lab 1 (5678)\nA,101,1,EX\nB,102,1,<37.5>\n",
    );
}

#[test]
fn a_maximum_is_read_however_it_is_written_and_never_passed_over() {
    let text = |maximum| {
        format!("Student,ID,Section,Lab 1 (5678)\nPoints Possible,,,{maximum}\nA,101,1,<12.5>\n")
    };
    for maximum in ["12.5", " 12.50000", "1.250E+01", "１２．５"] {
        check(&canvas(), &text(maximum));
    }
    for maximum in ["n/a", "0", "12.500", "1e999"] {
        assert!(refusal(&canvas(), &text(maximum)).contains("--roster-max"));
    }
}

#[test]
fn of_several_assignments_one_is_filled_only_if_it_is_named() {
    let text = "Student,ID,Section,Lab 1 (5),Lab 2 (6)\nPoints Possible,,,10,4\nA,101,1,,<4>\n";
    assert!(refusal(&canvas(), &text.replace("<4>", "")).contains("--roster-column"));
    check_as(
        &canvas(),
        text,
        &RosterOptions {
            columns: vec!["lab 2".into()],
            ..RosterOptions::default()
        },
        |text| text.into(),
    );
    check(&canvas(), &text.replace("Lab 2", "The Knight"));
}

#[test]
fn blackboards_column_is_found_by_the_downloads_title() {
    let download = class(&[
        "Lab 2_sa_attempt_2026-01-31-09-00-00_a.py",
        "Lab 2_sb_attempt_2026-01-31-09-00-00_a.py",
    ]);
    let header = "Last Name\tUsername\tTotal [Total Pts: up to 70 Score] |1\tLab 1 [Total Pts: 30 Score] |2\tLab 2 [Total Pts: 40 Score] |3";
    check(
        &download,
        &format!("{header}\nA\tSA\t\t9\t<40>\nB\tsb\t\t\t<15>\n"),
    );
}

#[test]
fn a_teachers_own_list_is_matched_on_the_column_that_holds_the_ids() {
    let download = class(&["sa.py", "sb.py"]);
    check(
        &download,
        "#,Email,Mark /20\n1,sb@example.com,<7.5>\n2,SA@example.com,<20>\n",
    );
    check(&download, "login,name<,total>\nsa,A<,100>\nsc,C<,>\n");
    check(
        &class(&["001.py", "002.py"]),
        "No.,Student ID,Grade\n1,2,<37.5>\n2,1,<100>\n",
    );
}

#[test]
fn a_word_among_the_marks_does_not_hide_their_column() {
    let download = class(&["aex.py", "bex.py"]);
    check(&download, "id,Grade /20\naex,<20>\nbex,<7.5>\ncex,absent\n");
    let message = refusal(&download, "id,Grade\naex,12\nbex,absent\n");
    assert!(message.contains("It may be: \"Grade\""), "{message}");
}

#[test]
fn an_id_that_two_people_share_gets_no_mark() {
    check(
        &class(&["sa.py", "sb.py"]),
        "email,grade\nsa@one.example,\nsa@two.example,\nsb@one.example,<37.5>\n",
    );
}

#[test]
fn a_roster_that_cannot_be_filled_safely_is_refused_with_the_cause() {
    for (text, cause) in [
        (
            "Identifier,Grade,Maximum Grade\nParticipant 77,,10\n",
            "worksheet of this one",
        ),
        (
            "Identifier,Grade,Maximum Grade\nParticipant 11,,ten\n",
            "--roster-max",
        ),
        (
            "Identifier,Grade,Scale\nParticipant 11,,\"Fail\nPass\"\n",
            "scale",
        ),
        (
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,A, Student,,10\n",
            "line 2",
        ),
        (
            "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,\"A,,10\nParticipant 12,B,,10\n",
            "line 2",
        ),
        ("PK\x03\x04", "workbook"),
        ("", "no students"),
    ] {
        let message = refusal(&moodle(), text);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn clones_are_matched_without_the_start_that_they_share() {
    let clones = class(&["lab-1-sa/main.py", "lab-1-s-b/main.py"]);
    check(
        &clones,
        "identifier,github_username,github_id,name<,total>\n7,sa,55,A<,37.5>\n8,s-b,56,B<,100>\n",
    );
}

#[test]
fn the_column_after_the_last_is_a_new_one() {
    let (download, text) = (
        class(&["sa.py", "sb.py"]),
        "login,year<,total>\nsa,2<,100>\n",
    );
    assert!(refusal(&download, "login,year\nsa,2\n").contains("3 for a new column"));
    check_as(
        &download,
        text,
        &RosterOptions {
            columns: vec!["3".into()],
            ..RosterOptions::default()
        },
        |text| text.into(),
    );
}

#[test]
fn teams_are_found_in_any_language_and_a_strangers_id_gets_no_mark() {
    let teams = class(&[
        "Lag A_12_assignsubmission_file/a.py",
        "Lag B_13_assignsubmission_file/a.py",
    ]);
    check(
        &teams,
        "ID,Namn,Grupp,Betyg,Max\nDeltagare 12,X,Lag B,<3.75>,10\nDeltagare 13,Y,Lag A,<10>,10\n",
    );
    check(
        &moodle(),
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Somebody Else,,10\n",
    );
}

#[test]
fn another_assignments_marks_are_not_overwritten() {
    let text = "Student,ID,Section,Lab 3 (11),A Knight's Tale (12)\nA,101,1,,19\n";
    assert!(refusal(&canvas(), text).contains("--roster-column"));
    let download = class(&["Lab 2_sa_attempt_2026-01-31-09-00-00_a.py"]);
    assert!(
        refusal(
            &download,
            "Username,Lab 1 [Total Pts: 50 Score] |3\nsa,48\n"
        )
        .contains("\"Lab 2\"")
    );
}

#[test]
fn a_name_that_holds_a_login_a_number_or_the_full_name_is_matched() {
    check(
        &class(&["sa_sums.py", "sb_sums.py"]),
        "login,grade\nsb,<37.5>\nsa,<100>\n",
    );
    check(
        &class(&["20260001_A.py", "20260002.py"]),
        "Student ID,grade\n20260002,<37.5>\n20260001,<100>\n",
    );
    check(
        &class(&["A Example.py", "Sample B.py"]),
        "First name,Last name,grade\nB,Sample,<37.5>\nA,Example,<100>\n",
    );
}

#[test]
fn the_exports_of_brightspace_sakai_and_gradescope_are_filled_in() {
    let brightspace = class(&[
        "11-7 - Student A - Sep 24, 2024 926 PM/a.py",
        "12-7 - Student B - Sep 24, 2024 926 PM/a.py",
    ]);
    let text = "OrgDefinedId,Username,Last Name,First Name,Lab 1 Points Grade <Numeric MaxPoints:8>,End-of-Line Indicator\n#900002,#sb,B,Student,,#\n#900001,#sa,A,Student,,#\n";
    let filled = fill(&open(&brightspace, text.as_bytes(), &RosterOptions::default()).unwrap());
    assert_eq!(
        filled,
        text.replace("B,Student,", "B,Student,3")
            .replace("A,Student,", "A,Student,8")
            .as_bytes()
    );
    check(
        &class(&["Lab 1/A, Student(sa)/Submission attachment(s)/a.py"]),
        "Lab 1,SCORE_GRADE_TYPE\n\nDisplay ID,ID,Last Name,First Name,grade,Submission date\nsb,sb,B,Student,,\nx,sa,A,Student,<100>,\n",
    );
    check(
        &class(&["sa@example.com_1_a.py"]),
        "Name,SID,Email,Grade\nStudent A,1,sa@example.com,<100>\nStudent C,2,sc@example.com,\n",
    );
}
