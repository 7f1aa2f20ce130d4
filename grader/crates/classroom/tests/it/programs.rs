//! Which of a student's files make the program for which problem.

use crate::fixture::*;

const TWO: &[&str] = &["knight", "robot"];

#[test]
fn files_are_matched_to_problems_by_name() {
    let download = read_for(
        TWO,
        &[
            ("a/MyKnight_v2.py", b"import grid"),
            ("a/grid.py", b"1"),
            ("a/robot/main.c", MAIN_C),
            ("b/knight/robot.py", b"1"),
            ("c_knight.py", b"1"),
            ("robot-c.py", b"1"),
            ("knight/d.py", b"1"),
            ("robot/d/main.py", b"1"),
        ],
    );
    assert_eq!(
        lines(&download),
        [
            "a: MyKnight_v2.py grid.py | main.c",
            "b: Missing | robot.py",
            "c: c_knight.py | robot-c.py",
            "d: d.py | main.py"
        ]
    );
}

#[test]
fn a_file_that_names_no_problem_or_two_is_listed_not_guessed() {
    let download = read_for(
        TWO,
        &[
            ("a/main.py", b"1"),
            ("b/knight_robot.py", b"1"),
            ("c/knight.py", b"1"),
            ("c/second.py", b"1"),
        ],
    );
    assert_eq!(
        lines(&download),
        [
            "a: Ambiguous | Ambiguous",
            "b: Ambiguous | Ambiguous",
            "c: knight.py | Ambiguous"
        ]
    );
    assert!(reason(&download, 0).contains("main.py"));
}

#[test]
fn a_problem_whose_name_starts_anothers_gets_only_its_own_files() {
    let download = read_for(
        &["sum", "sum2", "p1", "p12"],
        &[
            ("a/sum.py", b"1"),
            ("a/Sum2.py", b"2"),
            ("a/p12.py", b"3"),
            ("b/p01-2.py", b"4"),
        ],
    );
    assert_eq!(
        lines(&download),
        [
            "a: sum.py | Sum2.py | Missing | p12.py",
            "b: Missing | Missing | p01-2.py | Missing"
        ]
    );
}

#[test]
fn two_programs_for_one_problem_need_a_look() {
    let download = read(&[
        ("a/first.py", b"1"),
        ("a/second.py", b"2"),
        ("b/main.py", b"1"),
        ("b/main.c", MAIN_C),
        ("c/knight.py", b"1"),
        ("c/knight_fixed.py", b"2"),
        ("d/v1/main.py", b"1"),
        ("d/v2/main.py", b"2"),
        ("e/main.py", b"1"),
        ("e/main (1).py", b"2"),
    ]);
    assert_eq!(
        lines(&download),
        [
            "a: Ambiguous",
            "b: Ambiguous",
            "c: Ambiguous",
            "d: Ambiguous",
            "e: Ambiguous"
        ]
    );
}

#[test]
fn helpers_tests_copies_and_other_problems_are_no_rivals() {
    let copy = zip(&[("main.c", MAIN_C)]);
    let download = read(&[
        ("a/run.py", b"from board import parse\nopen('moves.txt')"),
        ("a/board.py", b"def parse(): pass"),
        ("a/test_run.py", b"import run"),
        ("a/moves.txt", b"1 2"),
        ("a/report.txt", b"words"),
        ("b/main.c", MAIN_C),
        ("b/backup.zip", &copy),
        ("c/knight.py", b"1"),
        ("c/robot.py", b"2"),
        (
            "d/src/lab/App.java",
            b"class App { public static void main(String[] a) {} }",
        ),
        ("d/src/lab/Board.java", b"class Board {}"),
        ("d/test/BoardTest.java", b"import org.junit.Test;"),
        ("d/bin/App.class", b"\xca\xfe\0"),
        ("e/main.py.txt", b"1"),
    ]);
    assert_eq!(
        lines(&download),
        [
            "a: board.py moves.txt run.py",
            "b: main.c",
            "c: knight.py",
            "d: App.java Board.java",
            "e: main.py.txt"
        ]
    );
    assert_eq!(
        download.uploads[0].programs[0]
            .as_ref()
            .unwrap()
            .entry_point
            .as_deref(),
        Some("run.py")
    );
}

#[test]
fn work_that_cannot_be_built_alone_is_never_passed_off_as_missing_or_wrong() {
    let download = read_for(
        TWO,
        &[
            ("a/knight.py", b"1"),
            ("a/robot.sh", b"#!/bin/sh"),
            ("b/knight.py", b"1"),
            ("b/robot.pdf", b"%PDF"),
            ("c/knight.c", b"int jumps(void) { return 1; }"),
            ("c/main.c", MAIN_C),
            ("c/robot.py", b"1"),
        ],
    );
    assert_eq!(
        lines(&download),
        [
            "a: knight.py | robot.sh",
            "b: knight.py | Unreadable",
            "c: Ambiguous | robot.py"
        ]
    );
    let download = read(&[
        ("a/main.go", b"func main() {}"),
        ("a/plot.py", b"2"),
        (
            "b/App.java",
            b"class App { Board b; static void main() {} }",
        ),
        ("b/Board.java", b"class Board { static void main() {} }"),
    ]);
    assert_eq!(lines(&download), ["a: main.go", "b: App.java Board.java"]);
}

#[test]
fn work_under_a_name_that_says_nothing_is_not_called_missing() {
    let function = b"class Solution { int solution(int[][] board) { return 0; } }";
    let download = read_for(
        TWO,
        &[
            ("a/knight.py", b"1"),
            ("a/Solution.java", function),
            ("b/knight.py", b"1"),
            ("b/test.py", b"print(1)"),
            ("c/knight.py", b"1"),
            ("c/q2.py.txt", b"1"),
            ("d/knight.py", b"1"),
            ("d/part2.ipynb", b"{}"),
            ("e/knight.py", b"1"),
            ("e/tests.py", b"import unittest"),
        ],
    );
    let robot: Vec<_> = lines(&download)
        .iter()
        .map(|line| line.rsplit(' ').next().unwrap().to_owned())
        .collect();
    assert_eq!(
        robot,
        [
            "Ambiguous",
            "Ambiguous",
            "Ambiguous",
            "Ambiguous",
            "Missing"
        ]
    );
}

#[test]
fn a_program_among_litter_is_found_or_named() {
    let download = read(&[
        ("a/lab/venv/knight.py", b"1"),
        ("a/lab/venv/bin/activate_this.py", b"2"),
        ("b/main.py.bak", b"1"),
        ("c/main.py", b"1"),
        ("c/main.py~", b"2"),
    ]);
    assert_eq!(
        lines(&download),
        ["a: knight.py", "b: Unreadable", "c: main.py"]
    );
    assert!(reason(&download, 1).contains("main.py.bak"));
}

#[test]
fn a_name_too_long_for_linux_is_shortened() {
    let upload = zip(&[(&("과제".repeat(43) + ".py"), b"1")]);
    let download = read(&[("a.zip", &upload), ("b.py", b"2")]);
    assert_eq!(lines(&download)[0], format!("a: {}.py", "과제".repeat(33)));
}
