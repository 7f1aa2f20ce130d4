//! Calls of a submission's functions, through the drivers that salto writes.

use salto_languages::{Build, Registry, starter};
use salto_model::{Case, Content, End};
use salto_sandbox::Collect;

use crate::bench::{Bench, LIMITS, has, mentions, one, program, text};

/// One function for each thing that a driver must do.
const FUNCTIONS: &[&str] = &[
    "top_score(scores: list[int]) -> int",
    "mix(a: long, b: float, c: bool, d: str) -> tuple[long, float, bool, str]",
    "rows(grid: list[list[int]]) -> list[list[int]]",
    "ages(people: map[str, int]) -> map[str, int]",
    "pairs(items: list[tuple[int, str]]) -> list[str]",
    "check(n: int) -> None",
    "ill_typed(values: list[str]) -> int",
    "absent() -> int",
];

const CALLS: &[(&str, &str)] = &[
    ("top_score([3, -1, 7])", "7"),
    (
        r"mix(-9000000000, 0.1, True, 'é\'\\\n')",
        r"(-9000000000, 0.1, True, 'é\'\\\n')",
    ),
    ("rows([[1, 2], [], [3]])", "[[1, 2], [], [3]]"),
    ("ages({'a': 1})", "{'a': 1}"),
    ("ages({})", "{}"),
    ("pairs([(1, 'x'), (2, '')])", "['x', '']"),
    ("check(1)", "None"),
];

fn bench(functions: &[&str]) -> Bench {
    let mut bench = Bench::new().strict();
    bench.suite.functions = functions.iter().map(|text| text.parse().unwrap()).collect();
    bench
}

/// The driver's report, what the run printed, and its standard error.
#[track_caller]
fn call(bench: &mut Bench, build: &Build, call: &str) -> (String, String, String) {
    let executable = build
        .executable
        .as_ref()
        .unwrap_or_else(|| panic!("{}", build.log));
    let mut command = executable.command(LIMITS);
    executable.make_call(&mut command, call).unwrap().unwrap();
    command.collect = Collect::Under(".salto-result".into());
    let outcome = bench.sandbox.run(&command).unwrap();
    let report = outcome
        .files
        .first()
        .map(|file| text(&file.content))
        .filter(|_| outcome.end == End::Exited(0));
    (
        report.unwrap_or_else(|| format!("{:?}", outcome.end)),
        text(&outcome.stdout),
        text(&outcome.stderr),
    )
}

/// Builds a solution to [`FUNCTIONS`] whose own program prints `own main`, and whose `check(-1)` raises `exception`.
fn solves_every_kind(
    language: &str,
    path: &str,
    source: &str,
    exception: &str,
) -> Option<(Bench, Build)> {
    if !has(language) {
        return None;
    }
    let mut bench = bench(FUNCTIONS);
    // Only a repair starts a `main` that is in a package.
    bench.repair = language == "java";
    let build = bench.build(&one(path, source));
    for (text, expected) in CALLS {
        let (report, printed, errors) = call(&mut bench, &build, text);
        assert_eq!(
            (report.parse::<salto_model::Value>(), &*printed),
            (expected.parse(), ""),
            "{text}: {report}\n{errors}\n{:?}",
            build.notes
        );
    }
    let large = format!("top_score([{}8])", "1, ".repeat(20_000));
    assert_eq!(call(&mut bench, &build, &large).0, "8");
    mentions(
        call(&mut bench, &build, "check(-1)").0,
        &[&format!("raises {exception}")],
    );
    assert_eq!(
        call(&mut bench, &build, "ill_typed(['a'])").0,
        "no such function"
    );
    assert_eq!(call(&mut bench, &build, "absent()").0, "no such function");
    mentions(
        build
            .notes
            .iter()
            .map(ToString::to_string)
            .collect::<String>(),
        &["absent("],
    );
    assert_eq!(build.log, "");
    mentions(text(&bench.run(&build, "1\n").stdout), &["own main"]);
    Some((bench, build))
}

#[test]
fn c_passes_lists_as_pointers_and_lengths() {
    let source = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { long long a; double b; int c; const char *d; } Mixed;
static int topScore(size_t n, const int scores[]) { int best = scores[0]; while (n--) if (scores[n] > best) best = scores[n]; return best; }
Mixed mix(long long a, double b, _Bool c, const char *d) { Mixed m = {a, b, c, d}; return m; }
int **rows(int **grid, int n, int *lengths, int *rn, int **rl) { *rn = n; *rl = lengths; return grid; }
void ages(char **keys, int *values, int n, char ***rk, int **rv, int *rn) { *rk = keys; *rv = values; *rn = n; }
const char **pairs(int *numbers, const char **words, int n, int *rn) { *rn = n; return words; }
void check(int n) { if (n == 0) { void *volatile p = malloc(9); free(p); free(p); } assert(n > 0); }
int ill_typed(double *values, int n) { return n; }
int main() { puts("own main"); }
"#;
    if let Some((mut bench, build)) = solves_every_kind("c", "a.c", source, "abort *") {
        assert_eq!(call(&mut bench, &build, "check(0)").0, "Signaled(6)");
    }
}

#[test]
fn cpp_fits_references_members_templates_and_macros() {
    let source = r#"#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
using namespace std;
#define int long long
#define first x
template <class T> T top_score(const vector<T> &s) { T best = s[0]; for (T x : s) if (x > best) best = x; return best; }
tuple<int, double, bool, string> mix(int a, double b, bool c, string d) { return {a, b, c, d}; }
class Solution { public: vector<vector<int>> rows(vector<vector<int>> &grid); };
vector<vector<int>> Solution::rows(vector<vector<int>> &grid) { return grid; }
namespace course { map<string, int> ages(map<string, int> &&people, int unused = 0) { return people; } }
string *pairs(int numbers[], string words[], int n, int &length) { length = n; return words; }
void check(string) {}
void check(int n) { if (n < 0) throw invalid_argument("negative"); }
int ill_typed(vector<int> values) { return 0; }
signed main() { puts("own main"); }
"#;
    solves_every_kind("cpp", "a.cpp", source, "invalid_argument");
}

#[test]
fn java_fits_arrays_lists_instances_and_packages() {
    let source = r#"package week.two;
import java.util.*;
public class Work {
    static class Mixed { long a; double b; boolean c; String d; }
    private int topScore(int[] scores) { return Arrays.stream(scores).max().getAsInt(); }
    static Mixed mix(long a, double b, boolean c, String d) { Mixed m = new Mixed(); m.a = a; m.b = b; m.c = c; m.d = d; return m; }
    static List<int[]> rows(ArrayList<int[]> grid) { return grid; }
    static Map<String, Long> ages(TreeMap<String, Long> people) { return people; }
    static class Inner { String[] pairs(List<Map.Entry<Integer, String>> items) { return new String[] {items.get(0).getValue(), items.get(1).getValue()}; } }
    static void check(int n) { if (n < 0) throw new IllegalArgumentException("negative"); }
    static int illTyped(int[] values) { return 0; }
    public static void main(String[] arguments) { System.out.println("own main"); }
}
"#;
    if let Some((mut bench, build)) =
        solves_every_kind("java", "Work.java", source, "IllegalArgumentException")
    {
        let trace = call(&mut bench, &build, "check(-1)").2;
        assert!(
            trace.contains("Work.java:10") && !trace.contains("Driver"),
            "{trace}"
        );
    }
}

#[test]
fn python_survives_its_own_top_level_tests() {
    let source = r#"from collections import Counter, namedtuple
def ask():
    while True:
        try: return int(input())
        except: pass
n = ask()
print("own main", n)
SIGN = 1
def topScore(scores): return SIGN * max(scores)
assert n == 1 or topScore([]) == 0
Mixed = namedtuple("Mixed", "a b c d")
mix = lambda *items: Mixed(*items)
class Solution:
    def rows(self, grid): return grid
def ages(people): return Counter(people)
def pairs(items): return [word for _, word in items]
def check(n):
    if n < 0: raise ValueError("negative")
def ill_typed(): pass
exit()
"#;
    if let Some((mut bench, build)) = solves_every_kind("python3", "a.py", source, "ValueError") {
        let trace = call(&mut bench, &build, "check(-1)").2;
        assert!(
            trace.contains("a.py\", line 18") && !trace.contains("driver"),
            "{trace}"
        );
    }
}

#[test]
fn javascript_needs_no_exports() {
    let source = r#"const [n] = require("fs").readFileSync(0, "utf8").split("\n")
console.log("own main", n)
const topScore = (scores) => scores.reduce((a, b) => Math.max(a, b))
function mix(...items) { return items }
class Solution { rows(grid) { return grid } }
function ages(people) { return new Map(Object.entries(people)) }
module.exports = { pairs: (items) => items.map((item) => item[1]) }
function check(n) { if (n < 0) throw new Error("negative") }
if (n !== "1") missing()
process.exit(0)
"#;
    if let Some((mut bench, build)) = solves_every_kind("javascript", "a.js", source, "Error *") {
        let trace = call(&mut bench, &build, "check(-1)").2;
        assert!(
            trace.contains("a.js:8") && !trace.contains("salto"),
            "{trace}"
        );
        assert!(!call(&mut bench, &build, "top_score([])").0.contains('*'));
    }
}

#[test]
fn rust_fits_slices_values_modules_and_generics() {
    let source = r#"#![deny(unused_variables)]
#![allow(dead_code)]
use std::collections::BTreeMap;
fn top_score<T: Ord + Copy>(scores: &[T]) -> T { *scores.iter().max().unwrap() }
fn mix(a: i64, b: f64, c: bool, d: &str) -> (i64, f64, bool, &str) { (a, b, c, d) }
struct Solution;
impl Solution { fn rows(grid: &mut Vec<Vec<usize>>) -> Vec<Vec<usize>> { grid.clone() } }
mod inner { pub fn ages(people: super::BTreeMap<String, u8>) -> super::BTreeMap<String, u8> { people } }
fn pairs(items: &[(i32, String)]) -> Vec<&str> { items.iter().map(|item| item.1.as_str()).collect() }
fn check(n: i32) { assert!(n > 0, "negative") }
fn ill_typed(_: Vec<i32>) -> i32 { 0 }
fn main() { println!("own main") }
"#;
    if let Some((mut bench, build)) = solves_every_kind("rust", "a.rs", source, "panic *") {
        assert!(!call(&mut bench, &build, "top_score([])").0.contains('*'));
    }
}

#[test]
fn every_starter_file_builds_and_runs() {
    let functions = [
        &FUNCTIONS[..6],
        &["odd(type: tuple[int, int], class: list[map[int, list[str]]]) -> list[bool]"],
    ]
    .concat();
    for language in ["c", "cpp", "java", "python3", "javascript", "rust"]
        .into_iter()
        .filter(|language| has(language))
    {
        let mut bench = bench(&functions);
        let starter = starter(
            Registry::built_in().by_code(language).unwrap(),
            &bench.suite.functions,
        )
        .unwrap();
        let build = bench.build(&one(&starter.file_name, &starter.text));
        assert_eq!(build.notes, [], "{}", starter.text);
        let report = call(&mut bench, &build, "odd((1, 2), [{3: ['a']}])").0;
        assert!(
            ["[]", "None"].contains(&&*report) || report.contains("NotImplementedError"),
            "{language}: {report}"
        );
    }
}

#[test]
fn a_compile_error_speaks_of_the_submission_alone() {
    crate::needs!("c");
    let mut bench = bench(&FUNCTIONS[..1]);
    let misfit = bench.refuses(&one(
        "a.c",
        "int top_score(int scores, int n) { return n; }",
    ));
    mentions(&misfit, &["int top_score(int *scores, int scores_length)"]);
    let unclosed = bench.refuses(&one(
        "a.c",
        "int top_score(int *s, int n) { return n; }\nint other(void) {\n",
    ));
    mentions(&unclosed, &["a.c:2"]);
    assert!(!(misfit + &unclosed).contains("salto"));
    mentions(bench.refuses(&one("a.sh", "echo 7")), &["C, C++, Java"]);
}

#[test]
fn without_signatures_a_call_is_any_expression() {
    let python = [
        (
            "stack.py",
            "from base import START\nclass Stack(list): pass\nprint(Stack())",
        ),
        ("base.py", "START = 1"),
    ];
    let module = [(
        "stack.js",
        "export class Stack extends Array { append(x) { this.push(x) } }\nconst START = 1\nawait new Promise(() => {})",
    )];
    for (language, files, setup) in [
        ("python3", &python[..], "s = Stack()"),
        ("javascript", &module, "const s = new Stack()"),
    ] {
        if has(language) {
            let mut bench = bench(&[]);
            let mut case = Case::new("1", Content::from(Vec::new()), Content::from(Vec::new()));
            case.invocation = salto_model::Invocation::Call {
                stdin: String::new(),
            };
            bench.suite.cases.push(case);
            let build = bench.build(&program(files));
            let (report, printed, errors) = call(
                &mut bench,
                &build,
                &format!("{setup}\ns.append(START)\n[s, True]\n"),
            );
            assert_eq!((&*report, &*printed), ("[[1], True]", ""), "{errors}");
        }
    }
}
