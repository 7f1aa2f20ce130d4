//! `salto export --public`: students can judge on the copy, and it holds nothing secret.

use std::path::Path;

use crate::workspace::{Run, SUM_SH, Workspace, have};

fn export(workspace: &Workspace, problem: &str) -> Run {
    workspace.salto(&["export", problem, "--public", "--out", "copy"])
}

/// The name and the bytes of every file at or below `path`.
fn everything(path: &Path) -> String {
    let name = path.file_name().unwrap().to_string_lossy().into_owned() + "\n";
    match std::fs::read_dir(path) {
        Ok(entries) => {
            name + &String::from_iter(entries.map(|entry| everything(&entry.unwrap().path())))
        }
        Err(_) => name + &String::from_utf8_lossy(&std::fs::read(path).unwrap()),
    }
}

/// All that must stay out has `SECRET` in its name or its text.
#[track_caller]
fn assert_no_secret(workspace: &Workspace) {
    let copy = everything(&workspace.path("copy"));
    assert!(!copy.contains("SECRET"), "{copy}");
}

/// The verdicts of `program` on the copy's cases.
fn verdicts(workspace: &Workspace, program: &str) -> String {
    let result = workspace.judge(&["copy", program, "--all"]);
    let cases = result["cases"].as_array().unwrap().iter();
    Vec::from_iter(cases.map(|case| case["verdict"].as_str().unwrap())).join(" ")
}

#[test]
fn a_package_keeps_its_samples_and_statement_and_nothing_else() {
    let workspace = Workspace::new();
    workspace
        .cases(
            "p/data",
            &[
                ("sample/1", "1 2\n", "3\n"),
                ("secret/SECRET", "5 5\nSECRET\n", "10\n"),
            ],
        )
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 3}\n# SECRET\n",
        )
        .write("p/statement/problem.en.md", "Add them.\n")
        .write("p/statement/solution.en.md", "SECRET\n")
        .write("p/README.md", "SECRET\n")
        .write(
            "p/submissions/accepted/sum.sh",
            format!("{SUM_SH}# SECRET\n"),
        )
        .write("right.sh", SUM_SH)
        .write("wrong.sh", "#!/bin/sh\necho 4\n");
    export(&workspace, "p")
        .exits(0)
        .says("with 1 public case")
        .never_says("note:");
    assert_no_secret(&workspace);
    assert_eq!(
        workspace.read("copy/statement/problem.en.md"),
        "Add them.\n"
    );
    assert_eq!(
        [
            verdicts(&workspace, "right.sh"),
            verdicts(&workspace, "wrong.sh")
        ],
        ["AC", "WA"]
    );
    workspace
        .salto(&["judge", "copy", "right.sh"])
        .says("limits 3 s")
        .never_says("warning");
    export(&workspace, "p").exits(2).says("already exists");
}

#[test]
fn listed_samples_keep_every_expectation_and_shared_files_of_secret_cases_stay_out() {
    let workspace = Workspace::new();
    let yaml = r#"
# SECRET
reference: model.sh
files: [words.txt, other.txt, data]
cases:
  - {name: reads, args: [data/open.txt], stdout: {contains: "OPEN.", not_contains: x, ignore_case: true}, sample: true}
  - {name: from the reference, args: [words.txt], sample: true}
  - {name: refuses, exit: 2, stderr: {regex: '^usage: \w+$'}, sample: true}
  - {name: pipes, run: "{program} n.txt > out.txt", files: {n.txt: "is 5.01\n"}, sample: true,
     output_files: {out.txt: {any_of: [six, {numbers: [5], compare: absolute=0.1}]}}}
  - {name: SECRET, args: [other.txt], stdout: {file: data/want.txt}, hint: SECRET}
  - {name: two, stdin: SECRET, stdout: SECRET}
"#;
    let program = "#!/bin/sh\nif [ $# = 0 ]; then echo usage: cat >&2; exit 2; fi\ncat $1\n";
    workspace
        .write("p/salto.yaml", yaml)
        .write("p/model.sh", format!("{program}# SECRET\n"))
        .write("p/words.txt", "words\n")
        .write("p/other.txt", "SECRET other\n")
        .write("p/data/open.txt", "open.\n")
        .write("p/data/3.txt", "SECRET three\n")
        .write("p/data/want.txt", "SECRET wanted\n")
        .write("right.sh", program)
        .write("wrong.sh", "#!/bin/sh\necho open. x 7\n");
    export(&workspace, "p")
        .exits(0)
        .says("other.txt is left out")
        .never_says("does not pass");
    assert_no_secret(&workspace);
    assert_eq!(verdicts(&workspace, "right.sh"), "AC AC AC AC");
    assert_eq!(verdicts(&workspace, "wrong.sh"), "WA WA WA WA");
}

#[test]
fn calls_keep_their_values() {
    if !have("python3") {
        return;
    }
    let workspace = Workspace::new();
    let yaml = r#"
function: ["pair(s: str) -> tuple[str, float]", "same(s: str) -> str"]
cases:
  - {call: "pair('a\\n')", returns: ["a\n", 2], sample: true}
  - {call: "pair('')", raises: ValueError, sample: true}
  - {call: "same('12')", returns: "12", sample: true}
  - {call: "same('SECRET')", returns: SECRET}
"#;
    let right =
        "def same(s): return s\ndef pair(s):\n    if not s: raise ValueError\n    return s, 2.0\n";
    workspace
        .write("p/salto.yaml", yaml)
        .write("right.py", right)
        .write(
            "wrong.py",
            "def same(s): return 12\ndef pair(s): return s, 3.0\n",
        );
    export(&workspace, "p").exits(0);
    assert_no_secret(&workspace);
    assert_eq!(
        [
            verdicts(&workspace, "right.py"),
            verdicts(&workspace, "wrong.py")
        ],
        ["AC AC AC", "WA WA WA"]
    );
}

#[test]
fn build_files_are_copied_unless_they_are_a_solution_a_secret_case_or_the_checker() {
    if !have("gcc") {
        return;
    }
    let workspace = Workspace::new();
    let main = "#include <stdio.h>\n#include \"course.h\"\nint main(void) { printf(\"%d\\n\", answer() + MORE); }\n";
    let yaml = "reference: model.c\nchecker: {program: lib/check.sh, convention: exit-status}\n\
        build: {files: [course.h, course.c, lib], flags: {c: -DMORE=1}}\n";
    workspace
        .write("p/salto.yaml", yaml)
        .cases("p", &[("sample", "", "42\n"), ("1", "SECRET\n", "42\n")])
        .write("p/course.h", "int answer(void);\n")
        .write("p/course.c", "int answer(void) { return 41; }\n")
        .write("p/model.c", format!("{main}// SECRET\n"))
        .write("p/lib/model.c.txt", format!("{main}// SECRET\n"))
        .write("p/lib/copy.dat", "SECRET\n")
        .write("p/lib/check.sh", "#!/bin/sh\n# SECRET\ncmp -s $2 $3\n")
        .write("main.c", main);
    export(&workspace, "p")
        .exits(0)
        .says("students can also read: course.c, course.h\n")
        .says("the checker is left out")
        .never_says("does not pass");
    assert_no_secret(&workspace);
    assert_eq!(verdicts(&workspace, "main.c"), "AC");
}

#[test]
fn a_checker_is_public_only_under_starter_and_a_problem_without_a_sample_is_refused() {
    let workspace = Workspace::new();
    let yaml = "checker: {program: any.sh, convention: exit-status}\nstarter: [any.sh]\n";
    workspace
        .cases("p", &[("1", "SECRET\n", "1\n")])
        .write("p/salto.yaml", yaml)
        .write("p/any.sh", "#!/bin/sh\ntest -s $2\n")
        .write("other.sh", "#!/bin/sh\necho 2\n");
    export(&workspace, "p").exits(2).says("no case is public");
    assert!(!workspace.path("copy").exists());
    workspace.cases("p", &[("sample", "0\n", "1\n")]);
    export(&workspace, "p").exits(0).never_says("note:");
    assert_no_secret(&workspace);
    assert_eq!(verdicts(&workspace, "other.sh"), "AC");
}

#[test]
fn only_a_wholly_visible_file_of_unit_tests_is_public() {
    if !have("python3") {
        return;
    }
    let workspace = Workspace::new();
    let tests = |names: [&str; 2]| {
        let test = |name| format!("    def test_{name}(self): self.assertEqual(one(), 1)\n");
        "import unittest\nfrom lab import one\nclass T(unittest.TestCase):\n".to_owned()
            + &names.map(test).concat()
    };
    let yaml = |visible: &str| {
        format!(
            "reference: model/\nstarter: [given]\n\
            unit_tests: {{framework: unittest, files: [test_a.py, test_b.py], visible: ['{visible}']}}\n\
            checks: [{{name: plain, forbid: [eval]}}, {{name: style, run: 'sh given/lint.sh SECRET'}}]\n"
        )
    };
    workspace
        .write("p/salto.yaml", yaml("*open_1"))
        .write("p/model/lab.py", "def one(): return 1  # SECRET\n")
        .write("p/test_a.py", tests(["open_1", "open_2"]))
        .write("p/test_b.py", tests(["open_3", "SECRET"]))
        .write("p/given/copy_of_b.txt", tests(["open_3", "SECRET"]))
        .write("p/given/lint.sh", "# SECRET\n")
        .write("right/lab.py", "def one(): return 1\n")
        .write("wrong/lab.py", "def one(): return eval('2')\n");
    export(&workspace, "p").exits(2).says("no case is public");
    workspace.write("p/salto.yaml", yaml("*open*"));
    export(&workspace, "p")
        .exits(0)
        .says("test_b.py is left out")
        .never_says("does not pass");
    assert_no_secret(&workspace);
    assert_eq!(
        [verdicts(&workspace, "right"), verdicts(&workspace, "wrong")],
        ["AC AC AC", "WA WA WA"]
    );
}
