//! `--policy`: from scores to marks.

use super::*;

const CONTRACT: &str = "\
due: 2026-03-01 23:59
late: {grace: 15 min, per_day: 10%, at_most: 50%}   # or {flat: 20%}
weights: {knight: 2, robot: 1}
students:
  aex123: {due: 2026-03-04 23:59}
  bex456: {total: 75, comment: Regraded after the interview.}
  cex789: {adjust: -10, comment: No comments in the code.}
  dex012: {excused: true}
";

fn marked(workspace: &Workspace, policy: impl AsRef<[u8]>, more: &[&str]) -> Run {
    workspace.write("policy.yaml", policy);
    grade(workspace, &[&["--policy", "policy.yaml"], more].concat())
}

/// `ID=TOTAL` for each row of `grades.csv`, where `total` is the column at `column`.
fn totals_in(workspace: &Workspace, column: usize) -> String {
    let grades = workspace.read("out/grades.csv");
    let rows = grades
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect::<Vec<_>>());
    let totals: Vec<_> = rows
        .map(|row| format!("{}={}", row[0], row[column]))
        .collect();
    totals.join(" ")
}

fn totals(workspace: &Workspace) -> String {
    totals_in(workspace, 3)
}

fn with_sum() -> Workspace {
    let workspace = Workspace::new();
    workspace.sum();
    workspace
}

fn blackboard(workspace: &Workspace, user: &str, time: &str, file: &str, program: &str) {
    workspace.write(
        format!("class/Lab_{user}_attempt_2026-{time}_{file}"),
        program,
    );
}

#[test]
fn deadlines_weights_overrides_and_comments_make_the_total_and_leave_the_scores() {
    let workspace = Workspace::new();
    for problem in ["knight", "robot"] {
        workspace.cases(problem, &[("1", "1 2\n", "3\n"), ("2", "-1 1\n", "0\n")]);
    }
    for (user, time) in [
        ("aex123", "03-04-23-59-59"),
        ("bex456", "03-09-12-00-00"),
        ("cex789", "03-03-00-00-00"),
        ("dex012", "03-01-12-00-00"),
        ("e_grace", "03-02-00-14-59"),
        ("f_one", "03-02-00-15-00"),
        ("g_one", "03-02-23-59-59"),
        ("h_cap", "04-01-00-00-00"),
    ] {
        blackboard(&workspace, user, time, "knight.sh", SUM_SH);
        blackboard(&workspace, user, time, "robot.sh", UNSIGNED);
    }
    workspace.write(
        "policy.yaml",
        format!("{CONTRACT}  nobody: {{adjust: 1}}\n"),
    );
    let args = "grade knight robot --submissions class --out out --policy policy.yaml";
    let args: Vec<_> = args.split(' ').collect();
    workspace
        .salto(&args)
        .exits(0)
        .says("the policy names `nobody`, whom the class lacks")
        .says("no time zone is stated");
    assert_eq!(
        totals_in(&workspace, 4),
        "aex123=250 bex456=75 cex789=190 dex012= e_grace=250 f_one=225 g_one=225 h_cap=125"
    );
    let rows = results(&workspace);
    let scores =
        |first: usize| Vec::from_iter(rows[first..].iter().step_by(2).map(|row| &row["score"]));
    assert_eq!(
        (scores(0), scores(1)),
        (vec![&json!(100); 8], vec![&json!(50); 8])
    );
    assert_eq!(
        (&rows[4]["total"], &rows[4]["marking"]["days_late"]),
        (&json!(190), &json!(2))
    );
    assert_eq!(
        (&rows[0]["late"], &rows[4]["late"]),
        (&json!(false), &json!(true))
    );
    for folder in ["feedback", "students"] {
        let page = workspace.read(format!("out/{folder}/cex789.html"));
        for text in [
            "100 of 100, weight 2",
            "20% of 250; 2 days late",
            "−50",
            "−10",
            "190 of 300",
            "No comments in the code.",
        ] {
            assert!(page.contains(text), "{text}");
        }
        assert!(!page.contains("interview"));
    }

    // With a column per problem, the columns add up to the total.
    workspace.write(
        "r.csv",
        "username,knight,robot\ncex789,,\nbex456,,\nf_one,,\n",
    );
    workspace
        .salto(&[&args[..], &["--roster", "r.csv"]].concat())
        .exits(0)
        .says("shared among them");
    assert_eq!(
        workspace.read("out/roster.csv"),
        "username,knight,robot\ncex789,152,38\nbex456,60,15\nf_one,180,45\n"
    );
}

#[test]
fn a_changed_policy_runs_nothing_and_lists_whose_mark_moved() {
    let workspace = with_sum();
    // Its output differs on every run, and the teacher's page shows that.
    let program =
        "#!/bin/sh\nread a b\nif [ $a = 0 ]; then date +ran-%s%N; else echo $((a + b)); fi\n";
    blackboard(&workspace, "a", "03-02-12-00-00", "main.sh", program);
    blackboard(&workspace, "b", "03-01-12-00-00", "main.sh", SUM_SH);
    let output = || {
        let page = workspace.read("out/students/a.html");
        page.split("ran-").nth(1).unwrap()[..19].to_owned()
    };
    grade(&workspace, &[]).exits(0);
    let first = output();
    let policy = "due: 2026-03-01\nlate: {flat: 20%}\n";
    marked(&workspace, policy, &[]).says("report:\n  a, total: 75 -> 60\n\n");
    marked(&workspace, policy, &[]).says("No mark moved");
    marked(&workspace, policy, &["--due", "2026-03-02"]).says("a, total: 60 -> 75");
    marked(&workspace, "students: {b: {excused: true}}", &[]).says("b, total: 100 -> no mark");
    grade(&workspace, &[]).says("b, total: no mark -> 100");
    assert_eq!(output(), first);
}

#[test]
fn a_worksheet_gives_the_time_and_takes_the_scaled_mark_and_the_comment_as_text() {
    let workspace = with_sum();
    for (name, id) in [("A", 1), ("B", 2), ("C", 3)] {
        workspace.write(
            format!("class/Student {name}_{id}_assignsubmission_file/main.sh"),
            SUM_SH,
        );
    }
    let sheet = |[a, b, c, d]: [(&str, &str); 4]| {
        let row = |id, name, status, (mark, comment), time| {
            format!(
                "Participant {id},Student {name},s{id}@example.com,{status},{mark},10.00,Yes,{time},-,{comment}\n"
            )
        };
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\n".to_owned()
            + &row(1, "A", "Submitted for grading", a, "\"Sunday, 1 March 2026, 11:59 PM\"")
            + &row(2, "B", "Submitted for grading", b, "\"Monday, 2 March 2026, 12:30 AM\"")
            + &row(3, "C", "Submitted for grading - 3 days late", c, "-")
            + &row(4, "D", "No submission", d, "-")
    };
    workspace.write(
        "w.csv",
        sheet([("", "Keep me"), ("", ""), ("", ""), ("", "")]),
    );
    let policy = "due: 2026-03-01 23:59\nlate: {per_day: 25%}\nstudents:\n  \
        s2@example.com: {comment: \"=1+1, \\\"x\\\"\\n<script>a < b\"}\n  4: {total: 50, comment: On paper.}\n";
    // As Notepad saves it.
    let units = "\u{feff}".encode_utf16().chain(
        policy
            .replace('\n', "\r\n")
            .encode_utf16()
            .collect::<Vec<_>>(),
    );
    marked(
        &workspace,
        Vec::from_iter(units.flat_map(u16::to_le_bytes)),
        &["--roster", "w.csv"],
    )
    .exits(0)
    .says("Student C (3): the platform calls the work late, but its time is unknown")
    .says("no penalty by the day applies: Student C");
    let comment = "\"'=1+1, \"\"x\"\"<br>&lt;script>a < b\"";
    assert_eq!(
        workspace.read("out/roster.csv"),
        sheet([
            ("10", "Keep me"),
            ("7.5", comment),
            ("10", ""),
            ("5", "On paper.")
        ])
    );
    let page = workspace.read("out/feedback/Student-B_2.html");
    assert!(page.contains("7.5 of 10") && page.contains("=1+1") && !page.contains("<script>"));
    assert!(
        workspace
            .read("out/feedback/Student-C_3.html")
            .contains("the time of the upload is unknown")
    );
}

#[test]
fn a_time_in_the_roster_that_cannot_be_read_is_named() {
    let workspace = class();
    workspace.write("list.csv", "id,Submitted at\na,02/03/2026 10:00\n");
    marked(&workspace, "due: 2026-03-01", &["--roster", "list.csv"])
        .exits(0)
        .says("\"02/03/2026 10:00\" cannot be read");
}

#[test]
fn a_commit_is_on_the_clock_of_the_stated_zone_and_never_of_a_guessed_one() {
    if !have("git") {
        return;
    }
    let workspace = with_sum();
    for (student, time) in [
        ("a", "2026-03-01T23:30:00Z"),
        ("b", "2026-03-20T12:00:00+09:00"),
    ] {
        workspace.write(format!("class/{student}/main.sh"), SUM_SH);
        let script = "git init -q && git add . && git -c user.name=x -c user.email=x@example.com commit -qm x \
            && if [ $0 = b ]; then git gc -q; fi && git config include.path broken && echo [ > .git/broken";
        let git = std::process::Command::new("sh")
            .args(["-c", script, student])
            .current_dir(workspace.path(format!("class/{student}")))
            .envs([
                ("GIT_COMMITTER_DATE", time),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ])
            .output();
        Run::from(git.unwrap()).exits(0);
    }
    workspace.write("class/c/main.sh", SUM_SH);
    let late = "late: {per_day: 10%, at_most: 50%}";
    for (due, expected) in [
        (
            "due: 2026-03-01 23:59\ntimezone: Europe/Berlin",
            "a=90 b=50 c=100",
        ),
        ("due: 2026-03-01 23:59 America/New_York", "a=100 b=50 c=100"),
        ("due: 2026-03-01T23:59+01:00", "a=90 b=50 c=100"),
        ("due: 2026-03-01 UTC", "a=100 b=50 c=100"),
    ] {
        marked(&workspace, format!("{due}\n{late}"), &[])
            .exits(0)
            .says("no penalty by the day applies: c")
            .says("0 to look at");
        assert_eq!(totals(&workspace), expected, "{due}");
    }
    marked(&workspace, format!("due: 2026-03-01 23:59\n{late}"), &[])
        .says("1 to look at\n  a: how late the work is depends on the deadline's time zone");
    assert_eq!(totals(&workspace), "a=100 b=50 c=100");
}

#[test]
fn sakai_and_gradescope_say_when_work_came() {
    let policy =
        "due: 2026-03-01 23:59 -05:00\nlate: {per_day: 10%}\nstudents: {sb: {comment: Late <b>}}";
    let sakai = with_sum();
    for (id, time) in [("sa", "2026-03-02T04:59:00Z"), ("sb", "20260302050100000")] {
        sakai
            .write(
                format!("class/Lab/X, Y({id})/Submission attachment(s)/main.sh"),
                SUM_SH,
            )
            .write(format!("class/Lab/X, Y({id})/timestamp.txt"), time);
    }
    marked(&sakai, policy, &[]).exits(0);
    let totals = |workspace| {
        Vec::from_iter(
            results(workspace)
                .into_iter()
                .map(|mut row| row["total"].take()),
        )
    };
    assert_eq!(totals(&sakai), [100, 90]);
    let zip = fs::read(sakai.path("out/feedback.zip")).unwrap();
    assert!(String::from_utf8_lossy(&zip).contains("Lab/X, Y(sb)/comments.txt"));

    let gradescope = with_sum();
    gradescope.write("class/submission_1/main.sh", SUM_SH).write(
        "class/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - :email: sa@example.com\n  - :email: sb@example.com\n  :created_at: 2026-03-03 17:34:00.861687000 Z\n",
    );
    marked(&gradescope, policy, &[])
        .exits(0)
        .never_says("Identical");
    assert_eq!(totals(&gradescope), [80, 80]);
    grade(&gradescope, &["--due", "2026-03-01"]).exits(0);
    assert_eq!(results(&gradescope)[0]["late"], true);
}

#[test]
fn in_canvas_a_flat_penalty_needs_no_time_and_a_team_shares_its_mark() {
    let workspace = with_sum();
    let sheet = |marks: [&str; 4]| {
        let rows = ["A\",101", "B\",102", "C\",103", "D\",104"]
            .iter()
            .zip(marks);
        let rows = rows.map(|(who, mark)| format!("\"Student, {who},S,{mark}\n"));
        "Student,ID,Section,Lab (55)\nPoints Possible,,,20.00\n".to_owned()
            + &rows.collect::<String>()
    };
    workspace
        .write("class/owls_LATE_101_9001_main.sh", SUM_SH)
        .write("class/studentc_103_9002_main.sh", UNSIGNED)
        .write("r.csv", sheet([""; 4]));
    grade(&workspace, &["--roster", "r.csv"]).says("owls: the download names only one member");
    let policy = "late: {flat: 20%}\nteams: [[101, 102]]\nstudents: {104: {excused: true}}";
    marked(&workspace, policy, &["--roster", "r.csv"])
        .says("0 missing, 0 to look at")
        .never_says("Identical")
        .never_says("only one member");
    assert_eq!(
        workspace.read("out/roster.csv"),
        sheet(["16", "16", "15", "EX"])
    );
}

#[test]
fn what_the_policy_says_of_one_member_is_not_their_teams() {
    let workspace = with_sum();
    let sheet = |a, b| {
        format!(
            "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Student A,Owls,{a},10.00\nParticipant 2,Student B,Owls,{b},10.00\n"
        )
    };
    workspace
        .write("class/Owls_7_assignsubmission_file/main.sh", SUM_SH)
        .write("w.csv", sheet("", ""));
    let policy = "students: {Owls: {adjust: -10}, Student B: {total: 20, comment: PRIVATE}}";
    marked(&workspace, policy, &["--roster", "w.csv"])
        .exits(0)
        .never_says("Identical");
    assert_eq!(workspace.read("out/roster.csv"), sheet("9", "2"));
    assert!(
        !workspace
            .read("out/feedback/Owls_7.html")
            .contains("PRIVATE")
    );
}

#[test]
fn a_mistake_in_the_policy_is_named_and_nothing_is_written() {
    let workspace = class();
    workspace.write("r.csv", "id,name\na,Same Name\nb,Same Name\n");
    for (policy, message) in [
        (
            "dew: 2026-03-01",
            "line 1: unknown key `dew`; did you mean `due`?",
        ),
        ("\ndue: 2026-02-30", "line 2: `2026-02-30`: write it as"),
        ("due: 2026-03-01 23:59 CST", "with a time zone after it"),
        ("timezone: Europe/Nowhere", "expected a time zone"),
        ("due: 2026-03-01\nlate: {per_day: 0.1}", "with its % sign"),
        ("late: {flat: 120%}", "from 0% to 100%"),
        ("late: {grace: 15}", "such as 15 min"),
        ("late: {per_day: 10%}", "needs a deadline"),
        ("weights: {sum: -1}", "expected a weight"),
        ("weights: {sum: 0}", "nothing to earn"),
        ("students: {a: {total: .nan}}", "expected points"),
        ("students: {a: {total: 5, adjust: 1}}", "keep one"),
        ("students: {a: {total: 5}, a: {total: 6}}", "given twice"),
        (
            "students: {a: {total: 5}, A: {total: 6}}",
            "the same student",
        ),
        (
            "students: {Same Name: {total: 5}}",
            "fits more than one student",
        ),
    ] {
        marked(&workspace, policy, &["--roster", "r.csv"])
            .exits(2)
            .says("policy.yaml: ")
            .says(message);
        assert!(!workspace.path("out").exists());
    }
    grade(&workspace, &["--policy", "none.yaml"])
        .exits(2)
        .says("none.yaml");
}

#[test]
fn identical_programs_are_listed_for_the_teacher_without_the_starter_code() {
    if !have("python3") {
        return;
    }
    let workspace = with_sum();
    let starter = "def add(a, b):\n    pass\n";
    let ends = |last: &str| {
        format!("a, b = input().split()\nif a:\n    a = int(a)\n{last}print(a + int(b))\n")
    };
    workspace
        .write("sum/salto.yaml", "starter: [given.py]\n")
        .write("sum/given.py", starter)
        .write("class/original.py", ends(""))
        .write("class/copier.py", "'''Mine.'''\n# Really.\na,b=input( ).split()\n\nif a:\n\ta=int(a) # x\nprint(a+int(b))")
        .write("class/indents.py", ends("    "))
        .write("class/idle1.py", starter)
        .write("class/idle2.py", format!("# To do.\n{starter}"));
    grade(&workspace, &[])
        .exits(0)
        .says("spacing aside:\n  sum: copier, original\n\n");
    assert_eq!(results(&workspace)[0]["identical_to"], json!(["original"]));
    assert!(
        workspace
            .read("out/students/copier.html")
            .contains("the same program as original")
    );
    assert!(
        !workspace
            .read("out/feedback/copier.html")
            .contains("original")
    );
}
