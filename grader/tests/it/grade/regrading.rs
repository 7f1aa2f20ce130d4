//! Grading again, after a change or a crash.

use salto_files::WORK_FOLDER;

use super::*;

#[test]
fn a_regrade_lists_whose_mark_moved_and_drops_what_is_stale() {
    let workspace = class();
    grade(&workspace, &[]).exits(0).never_says("moved");
    let first = files(&workspace.path("out"));
    grade(&workspace, &[]).exits(0).says("No mark moved");
    assert!(
        first == files(&workspace.path("out")),
        "stored results were not reused"
    );

    workspace
        .write("sum/t2.in", "4711 5\n")
        .write("sum/t2.ans", "4716\n")
        .write("class/c.sh", SUM_SH);
    fs::remove_file(workspace.path("class/a.sh")).unwrap();
    grade(&workspace, &[])
        .exits(0)
        .says("a, sum: 100 -> no mark")
        .says("b, sum: 75 -> 100")
        .says("c, sum: no mark -> 100");
    assert!(!workspace.path("out/feedback/a.html").exists());
}

#[test]
fn files_that_salto_did_not_write_are_never_overwritten() {
    let workspace = class();
    workspace.write("out/grades.csv", "mine");
    grade(&workspace, &[])
        .exits(2)
        .says("grades.csv: salto did not write it");
    assert_eq!(fs::read_dir(workspace.path("out")).unwrap().count(), 1);
    fs::rename(
        workspace.path("out/grades.csv"),
        workspace.path("out/notes.txt"),
    )
    .unwrap();
    workspace.write("out/feedback/letter.txt", "mine");
    grade(&workspace, &[]).exits(0);
    grade(&workspace, &[]).exits(0);
    assert_eq!(
        [
            workspace.read("out/notes.txt"),
            workspace.read("out/feedback/letter.txt")
        ],
        ["mine", "mine"]
    );

    workspace
        .write("out/feedback/b.html", "with my remarks")
        .write("class/a.sh", UNSIGNED);
    let before = files(&workspace.path("out"));
    grade(&workspace, &[])
        .exits(2)
        .says("b.html: it was changed after salto wrote it");
    assert!(before == files(&workspace.path("out")));
}

#[test]
fn a_kill_during_the_write_leaves_one_whole_report_and_the_same_command_finishes() {
    let workspace = class();
    // Their pages make the write long enough to be hit.
    let absent: String = (0..300).map(|student| format!("s{student},\n")).collect();
    workspace.write("list.csv", format!("id,grade\na,\nb,\n{absent}"));
    let start = || {
        let mut command = workspace.command(&[&GRADE[..], &["--roster", "list.csv"]].concat());
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let report = |program| {
        workspace.write("class/b.sh", program);
        Run::from(start().wait_with_output().unwrap()).exits(0);
        files(&workspace.path("out"))
    };
    let (new, old) = (report(SUM_SH), report(UNSIGNED));
    // The first appears while the new files are written, the second while they are put in place.
    for sign in [
        format!("out/{WORK_FOLDER}/new/students"),
        format!("{WORK_FOLDER}-out"),
    ]
    .map(|path| workspace.path(path))
    {
        let is_hit = (0..20).any(|_| {
            assert!(report(UNSIGNED) == old);
            workspace.write("class/b.sh", SUM_SH);
            let mut salto = start();
            while !sign.exists() && salto.try_wait().unwrap().is_none() {
                std::thread::sleep(Duration::from_micros(200));
            }
            salto.kill().unwrap();
            salto.wait().unwrap();
            sign.exists()
        });
        assert!(
            is_hit,
            "salto was never killed while {} was there",
            sign.display()
        );
        let left = files(&workspace.path("out"));
        assert!(left == old || left == new, "the report is a mixture");
    }
    // Two at once, on one store and one folder.
    for salto in [start(), start()] {
        Run::from(salto.wait_with_output().unwrap()).exits(0);
    }
    assert!(files(&workspace.path("out")) == new);
}
