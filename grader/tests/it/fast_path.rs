//! A runtime that stays started gives the verdicts of a fresh process, and keeps nothing between cases.

use serde_json::Value;

use crate::workspace::{Workspace, have};

const CASES: usize = 8;

/// The problem `double`, whose time limit is far from anything that these programs need.
fn doubling() -> Workspace {
    let workspace = Workspace::sharing_builds();
    workspace.write("double/salto.yaml", "time_limit: 20\n");
    for number in 0..CASES {
        workspace.write(format!("double/{number}.in"), format!("{number}\n"));
        workspace.write(format!("double/{number}.ans"), format!("{}\n", 2 * number));
    }
    workspace
}

fn cases(result: &Value) -> &[Value] {
    result["cases"].as_array().unwrap()
}

fn warm(result: &Value) -> usize {
    cases(result)
        .iter()
        .filter(|case| case["warm"] == true)
        .count()
}

/// Whether passes are to come from the fast path.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Path {
    Fast,
    Fresh,
}
use Path::{Fast, Fresh};

/// Judges each program with and without the fast path. Every case must get the stated verdict.
#[track_caller]
fn check(tier: &str, extension: &str, programs: &[(&str, &str, Path, String)]) {
    let workspace = doubling();
    let names: Vec<_> = programs
        .iter()
        .map(|(name, ..)| format!("{name}/Main.{extension}"))
        .collect();
    let mut args = vec!["double", "--all", "--jobs", "1", "--sandbox", tier];
    for (name, (.., source)) in names.iter().zip(programs) {
        workspace.write(name, source);
        args.push(name);
    }
    for (result, (name, verdict, path, _)) in workspace.judge_both_ways(&args).iter().zip(programs)
    {
        assert_eq!(cases(result).len(), CASES, "{name}: {result:#}");
        assert!(
            cases(result).iter().all(|case| case["verdict"] == *verdict),
            "{name}: {result:#}"
        );
        let expected = if *path == Fast { CASES } else { 0 };
        assert_eq!(warm(result), expected, "{name} on {tier}: {result:#}");
    }
}

#[test]
fn a_python_case_finds_nothing_of_an_earlier_one() {
    if !have("python3") {
        return;
    }
    let right_unless = |found: &str, leave: &str| {
        format!(
            "import os, sys, time\nprint('found' if {found} else 2 * int(input()), flush=True)\n{leave}\n"
        )
    };
    let linger = "if os.fork() == 0:\n  for _ in range(300):\n    open('mark', 'w').close()\n    time.sleep(0.01)";
    let writes = "def writes():\n  try: return open('/proc/%d/mem' % os.getppid(), 'r+b')\n  except OSError: pass\n";
    let programs = [
        (
            "memory",
            "AC",
            Fast,
            right_unless(
                "hasattr(os, 'mark') or 'MARK' in os.environ",
                "os.mark = os.environ['MARK'] = '1'",
            ),
        ),
        (
            "file",
            "AC",
            Fast,
            right_unless("os.listdir('.')", "open('mark', 'w').close()"),
        ),
        (
            "parent",
            "AC",
            Fast,
            writes.to_owned() + &right_unless("writes()", ""),
        ),
        (
            "temporary",
            "AC",
            Fresh,
            right_unless(
                "os.path.exists('/tmp/mark')",
                "open('/tmp/mark', 'w').close()",
            ),
        ),
        (
            "stream",
            "AC",
            Fresh,
            right_unless("not os.get_blocking(1)", "os.set_blocking(1, False)"),
        ),
        (
            "process",
            "AC",
            Fresh,
            right_unless("time.sleep(0.02) or os.path.exists('mark')", linger),
        ),
    ];
    for tier in ["namespaces", "landlock"] {
        check(tier, "py", &programs);
    }
}

#[test]
fn a_python_case_ends_as_in_a_fresh_process() {
    if !have("python3") {
        return;
    }
    let then = |rest: &str| format!("print(2 * int(input()))\n{rest}\n");
    let programs = [
        ("plain", "AC", Fast, "import sys, collections\nlen = map = print\nprint(2 * int(sys.stdin.buffer.read()))\nexit()".into()),
        ("unflushed", "AC", Fresh, "out = open(1, 'w')\nout.write(str(2 * int(open(0).read())))".into()),
        ("reopened", "AC", Fast, "import sys\nsys.stdin = open(0)\nprint(2 * int(input()))".into()),
("callback", "WA", Fresh, then("import weakref\nclass A: pass\na = A()\nweakref.finalize(a, print, 'gone')")),
("finalizer", "WA", Fresh, then("class A:\n  def __del__(self): print('gone')\na = A()")),
        ("generator", "WA", Fresh, then("def g():\n  try: yield\n  finally: print('gone')\na = g()\nnext(a)")),
        ("atexit", "WA", Fresh, then("import atexit\natexit.register(print, 'gone')")),
        ("status", "RTE", Fresh, then("raise SystemExit(3)")),
        ("unimported", "RTE", Fresh, "import collections\ncollections.abc\nimport typing\n".to_owned() + &then("")),
        ("addresses", "AC", Fresh, then("class A: pass\n{A(), A()}")),
        ("none_in_set", "AC", Fresh, then("{(1, None), (2, None)}")),
        ("types_in_set", "AC", Fresh, then("set(type(x) for x in (1, ''))")),
        ("hash", "AC", Fresh, then("hash(len)")),
        ("none_compared", "AC", Fast, then("def f() -> None: {1, 2} is None")),
        ("large", "AC", Fresh, then("b'x' * (140 << 20)")),
    ];
    check("namespaces", "py", &programs);
}

#[test]
fn a_java_case_shares_nothing_and_ends_as_in_a_fresh_process() {
    if !have("javac") {
        return;
    }
    let main = |body: &str| {
        format!(
            "import java.util.*;\npublic class Main {{ static int runs; enum Side {{ LEFT }}\n\
             public static void main(String[] a) throws Exception {{\n\
             Scanner in = new Scanner(System.in); int n = 2 * in.nextInt(); in.close(); {body} }} }}\n"
        )
    };
    let state = "System.out.print(n + runs++); if (Locale.getDefault() == Locale.GERMANY) System.out.print('!'); \
        Locale.setDefault(Locale.GERMANY); System.out.close();";
    let exit = "Map<Integer, Integer> m = new HashMap<>(); \
        try { System.out.println(m.computeIfAbsent(1, k -> n)); System.exit(0); } finally { System.out.println(\"on\"); }";
    let programs = [
        ("state", "AC", Fast, main(state)),
        ("exit", "AC", Fast, main(exit)),
        (
            "property",
            "AC",
            Fresh,
            main("System.out.println(System.setProperty(\"mark\", \"1\") == null ? n : -1);"),
        ),
        (
            "unflushed",
            "WA",
            Fresh,
            main("for (char c : (\"\" + n).toCharArray()) System.out.write(c);"),
        ),
        (
            "addresses",
            "AC",
            Fresh,
            main("new HashSet<>().add(Side.LEFT); System.out.println(n);"),
        ),
        (
            "shuffled",
            "AC",
            Fresh,
            main("Map.of(1, 2, 3, 4); System.out.println(n);"),
        ),
        (
            "class_key",
            "AC",
            Fresh,
            main("new HashSet<>().add(in.getClass()); System.out.println(n);"),
        ),
        (
            "class_compared",
            "AC",
            Fast,
            main("new HashSet<>().add(a.getClass() != a.getClass()); System.out.println(n);"),
        ),
    ];
    check("namespaces", "java", &programs);
    check("landlock", "java", &programs[..1]);
}

#[test]
fn arguments_files_and_calls_take_the_fast_path() {
    if !have("python3") || !have("javac") {
        return;
    }
    let workspace = Workspace::sharing_builds();
    let listed = |line: fn(usize) -> String| (0..CASES).map(line).collect::<String>();
    let calls = listed(|n| format!("- {{call: 'twice({n})', returns: {}}}\n", 2 * n));
    let copies = listed(|n| {
        format!("- {{args: [a{n}, '', out], files: {{a{n}: x{n}}}, output_files: {{out: x{n}}}}}\n")
    });
    workspace
        .write(
            "calls/salto.yaml",
            format!("time_limit: 20\nfunction: 'twice(n: int) -> int'\ncases:\n{calls}"),
        )
        .write(
            "copies/salto.yaml",
            format!("time_limit: 20\ncases:\n{copies}"),
        )
        .write("twice.py", "def twice(n): return 2 * n\n")
        .write(
            "Twice.java",
            "class Twice { static int runs; int twice(int n) { return 2 * n + runs++; } }\n",
        )
        .write(
            "duplicate.py",
            "import sys\nprint(sys.stdin.read())\nwith open(sys.argv[3], 'w') as out: out.write(open(sys.argv[1]).read())\n",
        );
    for args in [
        ["calls", "twice.py"],
        ["calls", "Twice.java"],
        ["copies", "duplicate.py"],
    ] {
        let result = workspace.judge(&args);
        assert_eq!(
            (&result["verdict"], warm(&result)),
            (&"AC".into(), CASES),
            "{result:#}"
        );
    }
}

#[test]
fn strict_judging_and_a_tighter_limit_use_no_pass_of_the_fast_path() {
    if !have("python3") {
        return;
    }
    let workspace = doubling();
    workspace.write("a.py", "print(2 * int(input()))\n");
    assert_eq!(warm(&workspace.judge(&["double", "a.py"])), CASES);
    assert_eq!(warm(&workspace.judge(&["double", "a.py", "--strict"])), 0);
    let hurried = workspace.judge(&["double", "a.py", "--time-limit", "0.001", "--no-cache"]);
    assert_eq!(hurried["verdict"], "TLE");

    workspace.write(
        "own.yaml",
        "languages: {python3: {run: 'python3 -S -O {build}/.salto/start.py {main}'}}",
    );
    assert_eq!(
        warm(&workspace.judge(&["double", "a.py", "--languages", "own.yaml"])),
        0
    );
}

/// Every Python and Java example, on every eighth case; with `SALTO_TEST_ALL_CASES` set, on all.
#[test]
fn the_bundled_examples_get_the_same_verdicts_both_ways() {
    if !have("python3") || !have("javac") {
        return;
    }
    let step = if std::env::var_os("SALTO_TEST_ALL_CASES").is_some() {
        1
    } else {
        8
    };
    for problem in ["knight", "whirlpool", "robot", "monocycle"] {
        let workspace = Workspace::sharing_builds();
        let mut files: Vec<_> = salto_testdata::files(problem)
            .unwrap()
            .into_iter()
            .collect();
        files.sort();
        let inputs = files.iter().map(|(path, _)| std::path::Path::new(path));
        let inputs: Vec<_> = inputs
            .filter(|path| path.extension() == Some("in".as_ref()))
            .collect();
        let chosen: Vec<_> = inputs
            .iter()
            .step_by(step.min(inputs.len() / CASES))
            .collect();
        let mut args = vec!["thinned".to_owned(), "--all".into()];
        for (path, bytes) in &files {
            let path = std::path::Path::new(path);
            let name = path.to_str().unwrap();
            if chosen.contains(&&&*path.with_extension("in")) {
                workspace.write(
                    format!("thinned/data/secret/{}", name.replace('/', "-")),
                    bytes,
                );
            } else if path.starts_with("include") {
                workspace.write(format!("thinned/{name}"), bytes);
            } else if path.starts_with("submissions")
                && (name.ends_with(".py") || name.ends_with(".java"))
            {
                workspace.write(path, bytes);
                args.push(name.to_owned());
            }
        }
        workspace.write(
            "thinned/problem.yaml",
            "problem_format_version: 2025-09\nname: Thinned\nlimits: {time_limit: 20}\n",
        );
        for result in
            workspace.judge_both_ways(&args.iter().map(String::as_str).collect::<Vec<_>>())
        {
            assert!(
                result["verdict"] != "AC" || problem == "robot" || warm(&result) > 0,
                "{result:#}"
            );
        }
    }
}
