//! The `build` key: a teacher's files, flags, libraries and command.

use salto_model::{Blame, BuildCommand, Content, Program, SourceFile};

use crate::bench::{Bench, file, mentions, one, program};
use crate::needs;

const HEADER: (&str, &str) = ("course.h", "int add(int a, int b);\n");
const LIBRARY: (&str, &str) = (
    "course.c",
    "#include \"course.h\"\nint add(int a, int b) { return a + b; }\n",
);
const USER: &str = "#include <stdio.h>\n#include \"course.h\"\nint main(void) { int unused; printf(\"%d\\n\", add(3, 4)); return 0; }\n";
const MAKEFILE: (&str, &str) = (
    "Makefile",
    "sum: main.c src/course.c\r\n\tgcc -I. -o sum main.c src/course.c\r\n",
);

fn with_files(files: &[(&str, &str)]) -> Bench {
    let mut bench = Bench::new();
    bench.suite.build.files = files.iter().map(|(path, text)| file(path, text)).collect();
    bench
}

fn with_command(files: &[(&str, &str)], command: &str, program: &str) -> Bench {
    let mut bench = with_files(files);
    bench.suite.build.command = Some(BuildCommand {
        command: command.into(),
        program: program.split(' ').map(Into::into).collect(),
    });
    bench
}

#[track_caller]
fn teachers_mistake(mut bench: Bench, program: &Program) -> String {
    let error = bench.try_build(program).unwrap_err();
    assert!(error.is_users_mistake(), "{error}");
    error.to_string()
}

#[test]
fn the_teachers_files_replace_a_students_copies_in_any_folder() {
    needs!("c");
    let submission = program(&[
        ("src/main.c", USER),
        ("src/course.c", "int add(int a, int b) { return 0; }"),
        ("Makefile", "all:"),
    ]);
    mentions(
        with_files(&[HEADER, LIBRARY]).adds(&submission),
        &["src/course.c: replaced", "Makefile: not used"],
    );
}

#[test]
fn flags_reach_the_compiler_and_the_key() {
    needs!("c");
    let (mut bench, submission) = (with_files(&[HEADER, LIBRARY]), one("main.c", USER));
    let plain = bench.key(&submission);
    bench.suite.build.flags.insert(
        "c".into(),
        ["-std=c99", "-Wall", "-Werror", "-O0"]
            .map(Into::into)
            .into(),
    );
    assert_ne!(bench.key(&submission), plain);
    mentions(bench.refuses(&submission), &["unused"]);
    // The language table would try a newer standard for this.
    mentions(
        bench.refuses(&one(
            "main.c",
            "int main(void) { bool b = false; return b; }",
        )),
        &["bool"],
    );
    bench
        .suite
        .build
        .flags
        .insert("c".into(), vec!["-Wnonsense".into()]);
    mentions(teachers_mistake(bench, &submission), &["-Wnonsense"]);
}

#[test]
fn a_driver_compiles_under_the_strictest_flags() {
    needs!("c");
    let mut bench = Bench::new();
    bench.suite.functions = vec!["first(words: list[str]) -> str".parse().unwrap()];
    bench.suite.build.flags.insert(
        "c".into(),
        "-std=c89 -pedantic-errors -Wall -Wextra -Wconversion -Werror"
            .split(' ')
            .map(Into::into)
            .collect(),
    );
    let build = bench.build(&one(
        "a.c",
        "char *first(char **words, int n) { return n ? words[0] : 0; }\n",
    ));
    assert_eq!((build.executable.is_some(), &*build.log), (true, ""));
}

#[test]
fn a_teachers_file_that_does_not_compile_is_not_the_students_fault() {
    needs!("c");
    needs!("python3");
    let submission = one("main.c", USER);
    let library = ("course.c", "int add(int a, int b) { return a + c; }\n");
    mentions(
        teachers_mistake(with_files(&[HEADER, library]), &submission),
        &["course.c"],
    );
    mentions(
        teachers_mistake(
            with_files(&[("course.h", "intt add(int a, int b);\n"), LIBRARY]),
            &submission,
        ),
        &["course.h"],
    );
    mentions(
        teachers_mistake(
            with_files(&[("course.py", "def add(:\n")]),
            &one("a.py", "import course"),
        ),
        &["course.py"],
    );
    // These errors lie in the teacher's files too, but the student causes them.
    with_files(&[HEADER, LIBRARY]).refuses(&one("main.c", format!("void add(void);\n{USER}")));
    with_files(&[("main.c", USER)])
        .strict()
        .refuses(&one("course.c", "int add(int a, int b) { return a + b; }"));
}

#[test]
fn a_jar_is_on_the_class_path_of_the_compiler_and_the_run() {
    needs!("java");
    let mut bench = Bench::new();
    let folder = bench.folder.path();
    std::fs::write(
        folder.join("Course.java"),
        "public class Course { public static int seven() { return 7; } }",
    )
    .unwrap();
    let made = std::process::Command::new("sh")
        .args(["-c", "javac Course.java && jar cf course.jar Course.class"])
        .current_dir(folder)
        .status();
    assert!(made.unwrap().success());
    let jar = SourceFile {
        content: Content::File(folder.join("course.jar")),
        ..file("lib/course.jar", "")
    };
    bench.suite.build.libraries.push(jar);
    bench.adds(&one("Main.java", "class Main { public static void main(String[] a) { System.out.println(Course.seven()); } }"));
}

#[test]
fn a_command_builds_the_whole_tree_with_the_teachers_makefile() {
    needs!("c");
    let mut bench = with_command(&[MAKEFILE, ("main.c", USER), HEADER], "make", "./sum");
    let stale = "#!/bin/sh\necho 0\n";
    mentions(
        bench.adds(&program(&[
            ("src/course.c", LIBRARY.1),
            ("sum", stale),
            ("GNUmakefile", "all:"),
        ])),
        &["GNUmakefile: replaced"],
    );
    mentions(
        bench.refuses(&one("course.c", LIBRARY.1)),
        &["`make` failed", "src/course.c"],
    );
    let script = program(&[("app/run.py", "print(open('seven.txt').read())")]);
    with_command(&[("seven.txt", "7")], "true", "python3 app/run.py").adds(&script);
}

#[test]
fn a_broken_command_is_not_the_students_fault() {
    needs!("c");
    let submission = program(&[("src/course.c", LIBRARY.1)]);
    let mistake = |files: &[(&str, &str)], program| {
        teachers_mistake(with_command(files, "make", program), &submission)
    };
    mentions(
        mistake(&[("Makefile", "sum:\n    gcc main.c\n")], "./sum"),
        &["Makefile", "missing separator"],
    );
    mentions(
        mistake(
            &[("Makefile", "sum:\n\tno-such-compiler main.c\n")],
            "./sum",
        ),
        &["no-such-compiler"],
    );
    mentions(
        mistake(
            &[MAKEFILE, HEADER, ("main.c", "int main(void) { return 0 }")],
            "./sum",
        ),
        &["main.c"],
    );
    mentions(
        mistake(&[MAKEFILE, HEADER, ("main.c", USER)], "./add"),
        &["`add`"],
    );
}
