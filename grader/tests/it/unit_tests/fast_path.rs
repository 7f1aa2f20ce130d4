//! Submissions share a started framework, and get the verdicts of a fresh process.

use super::{column, have_module};
use crate::workspace::Workspace;

const TESTS: &str = "\
import unittest
from twice import twice
class Twice(unittest.TestCase):
    def test_small(self): self.assertEqual(twice(1), 2)
    def test_large(self): self.assertEqual(twice(4711), 9422)
";
const RIGHT: &str = "def twice(n): return 2 * n\n";

/// Judges the programs in order, after two that only make the fast path worth starting. Gives each
/// one's verdict, and whether that came from the fast path.
fn judge(tier: &str, framework: &str, tests: &str, programs: &[String]) -> Vec<(String, bool)> {
    let workspace = Workspace::sharing_builds();
    let settings = format!("time_limit: 20\nunit_tests: {{framework: {framework}}}\n");
    workspace
        .write("p/salto.yaml", settings)
        .write("p/test_twice.py", tests);
    let first = [format!("{RIGHT}# 1"), format!("{RIGHT}# 2")];
    let mut args = ["p", "--jobs", "1", "--sandbox", tier]
        .map(String::from)
        .to_vec();
    for (number, program) in first.iter().chain(programs).enumerate() {
        args.push(format!("{number}/twice.py"));
        workspace.write(format!("{number}/twice.py"), program);
    }
    let results = workspace.judge_both_ways(&args.iter().map(String::as_str).collect::<Vec<_>>());
    let summary = |result: &serde_json::Value| {
        let verdict = result["verdict"].as_str().unwrap().to_owned();
        (verdict, column(result, "warm").contains(&"true".into()))
    };
    results[first.len()..].iter().map(summary).collect()
}

#[test]
fn a_submission_finds_nothing_of_an_earlier_one_and_only_a_full_pass_counts() {
    if !have_module("pytest") {
        return;
    }
    let leave = "import os, sys\nos.mark = os.environ['MARK'] = '1'\nopen('mark', 'w').close()\n";
    let look = "import os\nassert not (hasattr(os, 'mark') or 'MARK' in os.environ or os.path.exists('mark'))\n";
    let programs = [
        format!("{leave}{RIGHT}"),
        format!("{look}{RIGHT}"),
        "def twice(n): return 2\n".into(),
        format!("{RIGHT}class A: pass\n{{A(), A()}}\n"),
        format!("{RIGHT}open('/tmp/mark', 'w').close()\n"),
        format!("{RIGHT}import os\nassert not os.path.exists('/tmp/mark')\n"),
    ];
    let expected = [
        ("AC", true),
        ("AC", true),
        ("WA", false),
        ("AC", false),
        ("AC", false),
        ("AC", true),
    ]
    .map(|(verdict, is_warm)| (verdict.to_owned(), is_warm));
    for (tier, framework) in [("namespaces", "pytest"), ("landlock", "unittest")] {
        assert_eq!(judge(tier, framework, TESTS, &programs), expected, "{tier}");
    }
}

#[test]
fn a_test_that_looks_at_the_methods_of_a_class_runs_afresh() {
    if have_module("unittest") {
        let tests = "import unittest\nimport twice\nclass Point(unittest.TestCase):\n    \
            def test_hash(self): self.assertIn('__hash__', twice.Point.__dict__)\n";
        let results = judge(
            "namespaces",
            "unittest",
            tests,
            &["class Point: pass\n".into()],
        );
        assert_eq!(results, [("WA".to_owned(), false)]);
    }
}
