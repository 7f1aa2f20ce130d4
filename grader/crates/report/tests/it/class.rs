//! A class in the terminal, and its folder.

use std::fs;
use std::path::Path;

use salto_model::class::{Class, Concern, FilledRoster, SetupWarning, Ungraded};
use salto_model::{Silent, Verdict};
use salto_report::folder::{Error, MovedMark, ReportFolder};
use salto_report::{Reveal, html, terminal};

use crate::fixture::*;

fn four_students() -> Class {
    let mut class = class(vec![
        student("a", b"1", Ok(scoring(&suite(), Verdict::Ac, 100.0))),
        student("b", b"2", Ok(scoring(&suite(), Verdict::Wa, 100.0 / 3.0))),
        student("c", b"", Err(Ungraded::SharedId("c".into()))),
        student("d", b"", Err(Ungraded::NotInDownload)),
    ]);
    class.students[1].concerns.push(Concern::NotOnRoster);
    class.roster = Some(FilledRoster {
        bytes: b"marks".into(),
        columns: "Grade".into(),
        path_in_zip: Some("grades.csv".into()),
    });
    class
}

fn write(out: &Path, class: &Class) -> Result<Option<Vec<MovedMark>>, Error> {
    ReportFolder::open(out, class.roster.is_some(), &Silent)?.write(class, Reveal::Samples)
}

#[test]
fn the_summary_names_everyone_to_look_at_and_ends_with_the_upload_steps() {
    let text = terminal::class(&four_students(), None, Path::new("out"));
    let text = anstream::adapter::strip_str(&text).to_string();
    let summary = "2 of 4 graded from a test, mean 66.67 of 100; 1 missing, 2 to look at
  Student b (b): not on the roster, so the mark is in grades.csv only
  Student c (c): ambiguous: the download has work under id c with more than one name; keep one
";
    assert!(
        text.contains(summary) && text.ends_with("\nUpload the marks first.\n"),
        "{text}"
    );
}

#[test]
fn a_setup_warning_comes_before_all_else_on_the_page() {
    let mut class = four_students();
    assert_eq!(terminal::setup_warnings(&class), "");
    class.setup_warnings.push(SetupWarning::ReferenceFails {
        problem: "sum".into(),
        name: "<ref>".into(),
        outcome: "wrong answer".into(),
    });
    let page = html::overview(&class);
    assert!(
        page.find("does not get full marks").unwrap() < page.find("class=\"figures\"").unwrap()
    );
    assert!(!page.contains("<ref>"));
}

#[test]
fn the_folder_has_the_marks_and_a_second_report_lists_what_moved() {
    let (out, mut class) = (tempfile::tempdir().unwrap(), four_students());
    let read = |name| fs::read_to_string(out.path().join(name));
    assert_eq!(write(out.path(), &class).unwrap(), None);
    let grades = read("grades.csv").unwrap();
    let marks = Vec::from_iter(
        grades
            .lines()
            .skip(1)
            .map(|line| line.split(',').nth(3).unwrap()),
    );
    assert_eq!(marks, ["100", "33.33", "", ""]);
    assert_eq!(read("sources/sum/b/main.py").unwrap(), "2");
    let zip =
        zip::ZipArchive::new(fs::File::open(out.path().join("feedback.zip")).unwrap()).unwrap();
    assert!(
        zip.len() == 5
            && zip.index_for_name("b/feedback.html").is_some()
            && zip.index_for_name("grades.csv").is_some()
    );

    class.students.remove(0);
    class.roster = None;
    let moved = write(out.path(), &class).unwrap().unwrap();
    assert_eq!(
        Vec::from_iter(
            moved
                .iter()
                .map(|moved| (moved.student.as_str(), moved.from, moved.to))
        ),
        [("a", Some(100.0), None)]
    );
    assert!(
        read("roster.csv").is_err()
            && read("feedback/a.html").is_err()
            && !out.path().join("sources/sum/a").exists()
    );

    fs::write(out.path().join("feedback/b.html"), "my remarks").unwrap();
    assert!(matches!(write(out.path(), &class), Err(Error::Edited(_))));
}

#[test]
fn a_whole_schools_roster_gets_rows_but_no_empty_pages() {
    let (out, mut class) = (tempfile::tempdir().unwrap(), four_students());
    class
        .students
        .extend((0..1000).map(|id| student(&id.to_string(), b"", Err(Ungraded::NotInDownload))));
    write(out.path(), &class).unwrap();
    assert_eq!(
        fs::read_dir(out.path().join("feedback")).unwrap().count(),
        3
    );
    assert_eq!(
        fs::read_to_string(out.path().join("grades.csv"))
            .unwrap()
            .lines()
            .count(),
        1005
    );
}
