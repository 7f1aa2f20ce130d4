//! Function-style submissions, under the drivers of the robot package and under salto's own.

use serde_json::Value;

use crate::workspace::{Workspace, have};

/// Judges `source` on one board with the robot's drivers. The answer is the board's size plus its
/// last cell, which shows that the board arrived whole.
fn judge(name: &str, source: &str) -> Value {
    let workspace = Workspace::sharing_builds();
    for (path, bytes) in salto_testdata::files("robot").unwrap() {
        if path.starts_with("include") {
            workspace.write(std::path::Path::new("board").join(path), bytes);
        }
    }
    workspace.write(
        "board/problem.yaml",
        "problem_format_version: 2025-09\nname: Board\nlimits: {time_limit: 10}\n",
    );
    workspace.cases(
        "board/data/secret",
        &[("1", "3\n0 0 0\n0 0 0\n0 0 1\n", "4\n")],
    );
    workspace.write(name, source).judge(&["board", name])
}

#[track_caller]
fn accepted(name: &str, source: &str) {
    let result = judge(name, source);
    assert_eq!(result["verdict"], "AC", "{source}\n{result:#}");
}

#[test]
fn a_cpp_function_may_print_and_bring_its_own_main() {
    if have("g++") {
        accepted(
            "main.cpp",
            r#"#include <cstdio>
            #include <vector>
            using namespace std;
            int at_load = puts("loading"), dup, read, write;
            int solution(vector<vector<int>> &board) { printf("thinking"); return board.size() + board[2][2]; }
            int main() { puts("my own test"); }"#,
        );
    }
}

#[test]
fn a_java_method_may_be_in_any_class() {
    if have("javac") {
        let method = r#"int solution(int[][] b) { System.out.println("thinking"); return b.length + b[2][2]; }"#;
        let main = r#"static { System.out.println("loading"); } public static void main(String[] a) { System.out.println(0); }"#;
        accepted(
            "Main.java",
            &format!(
                "package 과제; class File {{}} public class Main {{ {main} private static {method} }}"
            ),
        );
        accepted(
            "a b.java",
            &format!("public class 블록이동 {{ {main} class Inner {{ public {method} }} }}"),
        );
    }
}

#[test]
fn a_python_function_is_run_without_its_authors_tests() {
    if have("python3") {
        let function = "calls = []\ndef solution(b):\n    calls.append(print('thinking'))\n    return len(b) + b[2][2] * len(calls)\n";
        for rest in [
            "print('loading', solution([[0] * 3] * 3))",
            "def main():\n    print(solution([[0] * 3] * 3))\nmain()",
            "n = int(input())\nboard = [input().split() for _ in range(n)]\nprint(solution(board))",
            "import sys\nsys.stdin = open('input.txt')\nif __name__ == '__main__':\n    print(1)\nexit()",
        ] {
            accepted("main.py", &format!("{function}{rest}"));
        }
        accepted(
            "queue.py",
            "import queue\nclass Solution:\n    def solution(self, b): return len(b) + b[2][2]",
        );
        assert_eq!(judge("a.py", &format!("{function}1 / 0"))["verdict"], "RTE");
    }
}

#[test]
fn a_javascript_function_may_be_declared_in_any_way() {
    if have("node") {
        let body = "{ console.log('thinking'); process.stdout.write('hard'); return b.length + b[2][2] * ++calls; }";
        for source in [
            format!("function solution(b) {body}\nconsole.log(solution([[], [], [0, 0, 0]]))"),
            format!(
                "const fs = require('fs'), path = 0; fs.writeSync(1, 'loading');\nconst solution = (b) => {body}"
            ),
            format!("class Robot {{\nsolution(b) {body}\n}}"),
            format!("module.exports = {{ solution(b) {body} }}; process.exit(0);"),
            format!("import fs from 'fs';\nexport default function solution(b) {body}"),
        ] {
            accepted("main.js", &format!("let calls = 0;\n{source}"));
        }
    }
}

#[test]
fn a_rust_function_may_be_private_and_in_any_file() {
    if have("rustc") {
        let function = r#"fn solution(b: Vec<Vec<i32>>) -> i32 { println!("thinking"); b.len() as i32 + b[2][2] }"#;
        accepted(
            "main.rs",
            &format!(
                "#![allow(unused)]\nuse std::io;\nstruct Robot;\nimpl Robot {{ {function} }}\nfn main() {{}}"
            ),
        );
    }
}

#[test]
fn a_missing_function_is_shown_its_signature() {
    for (tool, name, source, signature) in [
        (
            "g++",
            "a.cpp",
            "int solution(int n) { return n; }",
            "int solution(vector<vector<int>> board)",
        ),
        (
            "javac",
            "A.java",
            "class A { int solve(int[][] b) { return 4; } }",
            "public int solution(int[][] board)",
        ),
        ("python3", "a.py", "print(4)", "def solution(board)"),
        ("python3", "a.py", "solution = 4", "def solution(board)"),
        ("node", "a.js", "console.log(4)", "function solution(board)"),
        (
            "rustc",
            "a.rs",
            "fn main() {}",
            "fn solution(board: Vec<Vec<i32>>) -> i32",
        ),
    ] {
        if have(tool) {
            let result = judge(name, source);
            assert!(
                result["score"] == 0 && result.to_string().contains(signature),
                "{result:#}"
            );
        }
    }
}

#[test]
fn an_authors_tests_never_run_however_they_reach_the_function() {
    if have("node") && have("python3") {
        let function = "let calls = 0;\nfunction solution(board) { return 3 + ++calls; }\n";
        for test in [
            "const result = solution([[0]]);",
            "  console.log('r', solution([[0]]));",
        ] {
            accepted("a.js", &format!("{function}{test}"));
        }
        let function =
            "calls = []\ndef solution(board):\n    calls.append(1)\n    return 3 + len(calls)\n";
        for test in [
            "def check(): solution([])\ndef main(): check()\nmain()",
            "import sys\nI = sys.stdin.readline\nn = int(I())",
        ] {
            accepted("a.py", &format!("{function}{test}"));
        }
    }
}

#[test]
fn a_rust_function_may_open_with_a_doc_comment() {
    if have("rustc") {
        accepted(
            "a.rs",
            "//! Mine.\nfn solution(board: Vec<Vec<i32>>) -> i32 { board.len() as i32 + 1 }",
        );
    }
}

const MEDIAN: &str = "function: 'median(values: list[int]) -> float'\n";

#[test]
fn an_error_before_the_call_is_named_as_such_with_the_students_own_file_name() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        let cases = "cases: [{call: 'median([1])', raises: Exception, sample: true}]\n";
        let source = "def median(values: List[int]):\n    return 1\nresult = median([2])\n";
        workspace
            .write("p/salto.yaml", format!("{MEDIAN}{cases}"))
            .write("mine.py", source)
            .salto(&["judge", "p", "mine.py"])
            .says("`median([1])` was never called")
            .says("raised NameError (name 'List' is not defined)")
            .says("File \"mine.py\", line 1")
            .never_says("/builds/");
    }
}

#[test]
fn a_reference_that_fails_before_the_call_gives_no_answer() {
    if have("python3") {
        let workspace = Workspace::sharing_builds();
        let cases = "reference: model.py\ncases: [{call: 'median([1])'}]\n";
        workspace
            .write("p/salto.yaml", format!("{MEDIAN}{cases}"))
            .write("p/model.py", "median = undefined\n")
            .write("mine.py", "def median(values):\n    return 1\n")
            .salto(&["judge", "p", "mine.py"])
            .says("raised NameError (name 'undefined' is not defined) before the call")
            .never_says("wrong answer");
    }
}
