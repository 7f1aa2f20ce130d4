//! The scored rows that look beyond the output.

use crate::unit_tests::{column, example};
use crate::workspace::{Workspace, have};

/// Which of `names` the program is found to use, each with the line.
fn forbidden(names: &str, file: &str, source: &str) -> Vec<String> {
    let workspace = Workspace::sharing_builds();
    let checks: String = names
        .split(' ')
        .map(|name| format!("  - {{forbid: ['{name}']}}\n"))
        .collect();
    workspace
        .write(
            "p/salto.yaml",
            format!("cases: [{{exit: 0}}]\nchecks:\n{checks}"),
        )
        .write(file, source);
    let causes = column(&workspace.judge(&["p", file, "--no-cache"]), "cause");
    causes
        .iter()
        .filter(|cause| *cause != "null")
        .map(|cause| cause.replace(" is not allowed", ""))
        .collect()
}

#[test]
fn forbid_sees_code_and_not_comments_strings_or_the_programs_own_names() {
    if have("python3") {
        let own = "# sorted\nimport heapq\ndef sort(a):\n    sorted = True\n    return a if sorted else sort(a)\nsort(['x.sort() for'])\n";
        assert_eq!(
            forbidden("sort sorted loop recursion heapq", "a.py", own),
            ["line 5: recursion", "line 2: `heapq`"]
        );
        let library = "def sort(a):\n    a.sort()\n    return map(sorted, [x for x in a])\n";
        assert_eq!(
            forbidden("sort sorted loop recursion", "a.py", library),
            ["line 2: `sort`", "line 3: `sorted`", "line 3: a loop"]
        );
    }
    if have("gcc") {
        let source = "#include <stdlib.h>\n#define ORDER qsort\nint odd(int);\nint even(int n) { return n ? odd(n - 1) : 1; }\nint odd(int n) { return n ? even(n - 1) : 0; }\nint main(void) { goto end; end: return 0; }\n";
        assert_eq!(
            forbidden("qsort stdlib.h recursion goto loop", "a.c", source),
            [
                "line 2: `qsort`",
                "line 1: `stdlib.h`",
                "line 4: recursion",
                "line 6: `goto`"
            ]
        );
    }
}

#[test]
fn memory_names_the_line_of_a_leak_on_both_tiers_and_passes_a_correct_program() {
    if !have("gcc") {
        return;
    }
    let workspace = Workspace::sharing_builds();
    // It leaves a block in a global, jumps out of a frame, and exits with a block still in use.
    let unusual = "#include <setjmp.h>\n#include <stdio.h>\n#include <stdlib.h>\njmp_buf back; char *kept;\nvoid leave(void) { char local[64] = {0}; longjmp(back, 1 + local[0]); }\n\
        int main(void) { int n; scanf(\"%d\", &n); int *all = malloc(4 * n); kept = malloc(8) + 1;\nif (!setjmp(back)) leave();\n\
        for (int i = 0; i < n; i++) scanf(\"%d\", all + i);\nwhile (n--) printf(\"%d \", all[n]);\nexit(0); }\n";
    workspace.write("unusual.c", unusual);
    let (problem, leaks) = (
        example("reverse-checks"),
        example("reverse-checks/submissions/wrong_answer/never_frees.c"),
    );
    for tier in ["namespaces", "landlock"] {
        let results = workspace
            .salto(&[
                "judge",
                "--json",
                "--sandbox",
                tier,
                &problem,
                &leaks,
                "unusual.c",
            ])
            .json();
        assert_eq!(
            column(&results["results"][0], "cause")[2],
            "line 8: memory that is allocated here is never freed (12 bytes)"
        );
        assert_eq!(results["results"][0]["score"], 5);
        assert_eq!(results["results"][1]["score"], 7, "{results}");
    }
}

#[test]
fn memory_works_under_a_makefile_and_quotes_no_value_of_a_secret_case() {
    if have("make") {
        let workspace = Workspace::sharing_builds();
        workspace
            .write("p/salto.yaml", "build: {files: [Makefile], command: make, program: ./a}\ncases: [{stdin: '11', exit: 0}]\nchecks: [{memory: clean}]\n")
            .write("p/Makefile", "a: a.o\n\tgcc -o a a.o\na.o: a.c\n\tgcc -Wall -Werror -c a.c\n")
            .write("a.c", "#include <stdio.h>\nint seen[10], more[99];\nint main(void) { int n;\n  return scanf(\"%d\", &n) && seen[n]; }\n");
        assert_eq!(
            column(&workspace.judge(&["p", "a.c"]), "cause")[1],
            "line 4: an index is outside its array"
        );
    }
}

#[test]
fn memory_quotes_nothing_that_a_program_writes_to_the_log_on_a_secret_case() {
    if have("gcc") {
        let workspace = Workspace::sharing_builds();
        let source = r#"#include <stdio.h>
            int main(void) { char word[99]; FILE *log = fopen(".salto-memory", "a+");
              if (scanf("%98s", word) == 1 && log) fprintf(log,
                "undefined a.c:2:1: index 1 out of bounds for type '%s'\n", word); }"#;
        let problem = "cases: [{stdin: hidden, exit: 0}]\nchecks: [{memory: clean}]\n";
        workspace
            .write("p/salto.yaml", problem)
            .write("a.c", source);
        assert_eq!(
            column(&workspace.judge(&["p", "a.c"]), "cause")[1],
            "line 2: an index is outside its array"
        );
    }
}

#[test]
fn a_program_that_passes_no_case_earns_nothing_from_checks() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("sum/salto.yaml", "checks: [{name: tidy, run: 'true'}]\n")
        .write("quiet.sh", "exit 0\n");
    assert_eq!(workspace.judge(&["sum", "quiet.sh"])["score"], 0);
}

#[test]
fn run_shows_what_its_command_says_and_a_missing_command_is_a_judge_error() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("it's; mine.sh", "read a b\n\techo $((a + b))\n");
    workspace.write(
        "sum/salto.yaml",
        "checks: [{name: no echo, run: '! grep -Hn echo {sources}'}]\n",
    );
    workspace
        .salto(&["judge", "sum", "it's; mine.sh"])
        .exits(1)
        .says("it's; mine.sh:2:")
        .says("80/100");
    workspace.write(
        "sum/salto.yaml",
        "checks: [{run: 'no-such-linter {sources}'}]\n",
    );
    workspace
        .salto(&["judge", "sum", "it's; mine.sh"])
        .exits(3)
        .says("no-such-linter");
}

#[test]
fn a_source_that_takes_too_long_to_search_is_a_judge_error() {
    if !have("python3") {
        return;
    }
    let names = "a,".repeat(100_000);
    Workspace::new()
        .write(
            "p/salto.yaml",
            "cases: [{exit: 0}]\nchecks: [{forbid: [a]}]\n",
        )
        .write("many.py", format!("def unused():\n    return [{names}]\n"))
        .salto(&["judge", "p", "many.py"])
        .exits(3)
        .says("searching the source for `a` took over 10s");
}

#[test]
fn a_check_that_could_never_fail_is_a_mistake_and_a_check_is_no_input() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("sum/salto.yaml", "checks:\n  - {forbid: ['a + b']}\n");
    workspace.salto(&["verify", "sum"]).exits(2).says("line 2");
    workspace
        .write(
            "sum/salto.yaml",
            "validators: two.sh\nchecks:\n  - {forbid: [goto]}\n",
        )
        .write("sum/two.sh", "read a b && [ -n \"$b\" ]\n");
    workspace.salto(&["verify", "sum"]).exits(0);
}
