//! Nobody gets another's mark, and every doubt is raised by name.

use salto_classroom::{Roster, RosterOptions};
use salto_model::class::{Concern, MatchBasis};

use crate::rosters::{check, class, open, student};

fn roster(uploads: &[&str], text: &str) -> Roster {
    open(&class(uploads), text.as_bytes(), &RosterOptions::default()).unwrap()
}

/// For each row, the upload whose mark it gets, or `-`.
fn owners(uploads: &[&str], text: &str) -> String {
    let download = class(uploads);
    let roster = roster(uploads, text);
    let owners = roster.members.iter().map(|member| {
        member
            .work
            .upload()
            .map_or("-", |index| &download.uploads[index].id)
    });
    owners.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_login_that_is_part_of_another_gets_no_mark() {
    let clones = ["lab-1-sb/a.py", "lab-1-sa-other/a.py", "lab-1-sc/a.py"];
    let text = "identifier,github_username,name\ns1,sa,\ns2,,\ns3,sb,\ns4,sc,\n";
    assert_eq!(owners(&clones, text), "- lab-1-sb lab-1-sc");
    assert_eq!(roster(&clones, text).concerns[0], [Concern::NotOnRoster]);
    for other in [
        "sa-2.py",
        "sa_other.py",
        "other sa.py",
        "sa2.py",
        "sa.other.py",
        "sa-other-lab1.py",
    ] {
        assert_eq!(
            owners(&[other, "sb.py"], "login,grade\nsa,\nsb,\n"),
            "- sb",
            "{other}"
        );
    }
    assert_eq!(
        owners(&["sa_lab1.py", "sb.py"], "login,grade\nsa,\nsb,\n"),
        "sa_lab1 sb"
    );
}

#[test]
fn an_equal_id_comes_before_a_similar_one() {
    assert_eq!(owners(&["sa.py"], "login,grade\nSA,\nsa,\n"), "- sa");
    assert_eq!(owners(&["007.py"], "id,grade\n7,\n007,\n"), "- 007");
    assert_eq!(
        owners(&["Sa.py", "sb.py"], "login,grade\nSA,\nsa,\nsb,\n"),
        "- - sb"
    );
    let twice = roster(&["SA.py", "sa.py"], "login,grade\nsa,\n");
    assert!(matches!(
        (&twice.concerns[0][..], twice.members[0].work.upload()),
        ([Concern::UnclearMatch(_)], Some(1))
    ));
}

#[test]
fn a_loose_match_needs_one_reading_and_is_listed() {
    let names = "id,name,grade\n1,Li Wei,\n2,Wei Li,\n3,Anna Li,\n4,Student É,\n5,Team 11.1,\n";
    let uploads = ["Ann Ali.py", "Li_Wei_.py", "Team 1.11.py", "e student.py"];
    assert_eq!(owners(&uploads, names), "- - - e student -");
    let bases: Vec<_> = roster(&uploads, names)
        .loose_matches
        .into_iter()
        .map(|found| Some(found?.basis))
        .collect();
    assert_eq!(bases, [None, None, None, Some(MatchBasis::Name)]);
    assert_eq!(
        owners(
            &["sa@one.example.py", "sb@one.example.py"],
            "email,grade\nsa@two.example,\nsb@one.example,\n"
        ),
        "- sb@one.example"
    );
    assert_eq!(
        owners(
            &["20260001_Student_B.py", "20260003.py"],
            "id,name\n20260001,Student A\n20260002,Student B\n20260003,Student C\n"
        ),
        "- - 20260003"
    );
}

#[test]
fn a_namesake_who_handed_in_nothing_gets_no_mark() {
    let logins = [
        "S A 1 sa2/2026-01-31-09-00-00/a.py",
        "S B 2 sb/2026-01-31-09-00-00/a.py",
    ];
    assert_eq!(owners(&logins, "username,name\nsa,S A\nsb,S B\n"), "- sb");
    let unnumbered = ["11-7 - Student A - Sep 24, 2024 926 PM/a.py"];
    assert_eq!(
        owners(
            &unnumbered,
            "Username,Name\n#sa,Student A\n#sa2,Student A\n"
        ),
        "- -"
    );
    let moodle = ["Student A_11_assignsubmission_file/a.py"];
    assert_eq!(
        owners(
            &moodle,
            "ID,Namn,Betyg,Max\nDeltagare 11,Student A,,10\nDeltagare 12,Student A,,10\n"
        ),
        "11 -"
    );
}

#[test]
fn a_team_is_known_by_its_exact_name() {
    let sheet = |first: &str, second: &str| {
        format!(
            "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Student A,{first},,10\nParticipant 7,Student B,{second},,10\n"
        )
    };
    for (name, other) in [
        ("Team 1.11", "Team 11.1"),
        ("Team 01", "Team 1"),
        ("A+", "A-"),
        ("Team é", "Team e"),
        ("team", "Team"),
    ] {
        assert_eq!(
            owners(
                &[&format!("{name}_7_assignsubmission_file/a.py")],
                &sheet(name, other)
            ),
            "7 -"
        );
    }
    assert_eq!(
        owners(&["AB_7_assignsubmission_file/a.py"], &sheet("A/B", "AB")),
        "- -"
    );
    assert_eq!(
        owners(
            &["My AB_7_assignsubmission_file/a.py"],
            &sheet("My_A/B", "C")
        ),
        "7 -"
    );
    // A team that the worksheet lacks has a participant's number.
    for name in ["Alpha", "Team B"] {
        assert_eq!(
            owners(
                &[&format!("{name}_7_assignsubmission_file/a.py")],
                &sheet("X", "Y")
            ),
            "- -"
        );
    }
    check(
        &class(&["Participant_7_assignsubmission_file/a.py"]),
        &sheet("X", "Y").replace("Y,", "Y,<10>"),
    );
}

#[test]
fn drafts_locks_lost_uploads_and_replaced_marks_are_named() {
    let uploads = [
        "A_1_assignsubmission_file/a.py",
        "B_2_assignsubmission_file/a.py",
        "C_3_assignsubmission_file/a.py",
    ];
    for [submitted, draft, nothing, no] in [
        [
            "Submitted for grading",
            "Draft (not submitted)",
            "No submission",
            "No",
        ],
        [
            "Lämnad för betygssättning",
            "Utkast (inte inlämnat)",
            "Inget försök",
            "Nej",
        ],
    ] {
        let text = format!(
            "Identifier,Full name,Status,Grade,Maximum Grade,Changeable
Participant 1,A,{draft},,10,Yes
Participant 2,B,{submitted},10.00,10,{no}
Participant 3,C,{submitted} - Graded,7.50,10,Yes
Participant 4,D,{submitted},,10,Yes
Participant 5,E,{nothing},,10,Yes"
        );
        let roster = roster(&uploads, &text);
        assert!(matches!(
            [
                &roster.concerns[0][..],
                &roster.concerns[1],
                &roster.concerns[2]
            ],
            [[Concern::Draft(_)], [Concern::Locked(_)], []]
        ));
        assert_eq!(
            [roster.members[3].submitted, roster.members[4].submitted],
            [true, false]
        );
        let mut students = [100.0, 100.0, 0.0].map(|score| student(Some(score)));
        roster.fill(&mut students, &[Some(100.0)]);
        let concerns: Vec<_> = students
            .iter()
            .flat_map(|student| &student.concerns)
            .map(ToString::to_string)
            .collect();
        assert_eq!(
            concerns,
            ["the mark of C (roster line 4) is replaced: 7.50 becomes 0"]
        );
    }
}
