//! Python, JavaScript and Rust as students hand them in.

use salto_model::Tier;

use crate::bench::{Bench, mentions, one, program};
use crate::needs;

const ADD: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn python_reads_and_writes_the_streams_whatever_file_it_names() {
    needs!("python3");
    let mut bench = Bench::new();
    for source in [
        format!("import sys\nsys.stdin = open('a.txt', 'r', encoding='utf-16')\nsys.stdout = open(\n  'b.txt', mode='w')\n{ADD}"),
        format!("import os, sys; sys.stdin = open(os.path.join(os.path.dirname(__file__), '4193.txt'))\n{ADD}"),
        format!("import sys\nf = open('a.txt')\nsys.stdin = f\n{ADD}"),
        "with open('a.txt') as i, open('b.txt', 'w') as o:\n    print(sum(map(int, i.read().split())), file=o)\n".into(),
        "input = open('a.txt', 'rb').readline\nprint(sum(map(int, input().split())))".into(),
    ] {
        mentions(bench.adds(&one("-a.py", source)), &["standard input"]);
    }
}

#[test]
fn sound_python_is_left_alone() {
    needs!("python3");
    let mut bench = Bench::new();
    for source in [
        "print(sum(map(int, open(0).read().split())))".to_owned(),
        format!("'''\nsys.stdin = open('input.txt')\n'''\n# sys.stdin = open('input.txt')\nopen('copy.txt', 'w').write('x')\n{ADD}"),
        "f = open('copy.txt', 'w')\nx = sum(map(int, input().split()))\nf.write(str(x))\nprint('%d' % x, end='' if x == 1 else '\\n')".to_owned(),
    ] {
        assert_eq!(bench.adds(&one("a.py", source)), "");
    }
}

#[test]
fn python_survives_its_file_name_and_its_declared_encoding() {
    needs!("python3");
    let mut bench = Bench::new();
    mentions(
        bench.adds(&one(
            "heapq.py",
            format!("from heapq import heappush\n{ADD}"),
        )),
        &["hides a module"],
    );
    let source = "# -*- coding: cp949 -*-\nprint('합')";
    bench.answers(&one("a.py", encoding_rs::EUC_KR.encode(source).0), "", "합");
    bench.answers(&one("a.py", source), "", "합");
    mentions(
        bench.refuses(&one("a.py", "x = 1\nprint 'x'")),
        &["line 2", "SyntaxError"],
    );
}

#[test]
fn a_python_program_of_several_files_starts_at_the_one_nothing_imports() {
    needs!("python3");
    let files = [
        (
            "add.py",
            "def add(a, b): return a + b + int(open('zero.txt').read())",
        ),
        (
            "solve.py",
            "from add import add\nprint(add(*map(int, input().split())))",
        ),
        ("zero.txt", "0"),
    ];
    assert_eq!(
        Bench::new().adds(&program(&files)),
        "solve.py: taken as the entry point"
    );
}

#[test]
fn data_files_past_the_limit_are_named_and_cost_the_others_nothing() {
    let solve = "read a b\nread zero < zero.dat\ntest -e large.dat || echo $((a + b + ${zero:-1}))";
    let large = "x".repeat(17 << 20);
    let files = [
        ("large.dat", large.as_str()),
        ("solve.sh", solve),
        ("zero.dat", "0\n"),
    ];
    mentions(
        Bench::new().adds(&program(&files)),
        &["large.dat: not in the working folder", "16 MiB"],
    );
}

#[test]
fn javascript_runs_as_a_script_or_a_module() {
    needs!("javascript");
    let mut bench = Bench::new();
    let add = ".toString().trim().split(/[ ']/).map(Number).reduce((a, b) => a + b)";
    assert_eq!(
        bench.adds(&one(
            "a.js",
            format!("console.log(require('fs').readFileSync('/dev/stdin'){add})")
        )),
        ""
    );
    let guarded = format!(
        "const path = process.platform === 'linux' ? '/dev/stdin' : 'input.txt'; console.log(require('fs').readFileSync(path){add})"
    );
    assert_eq!(bench.adds(&one("a.js", guarded)), "");
    mentions(
        bench.adds(&one(
            "a.js",
            format!("console.log(require('fs').readFileSync(__dirname + '/input.txt'){add})"),
        )),
        &["input.txt"],
    );
    let main = "import fs from 'node:fs';\nimport { add } from './add.js';\nconsole.log(add(fs.readFileSync(0)));";
    bench.adds(&program(&[
        (
            "add.js",
            &format!("export const add = (text) => text{add};"),
        ),
        ("solve.js", main),
    ]));
    mentions(bench.refuses(&one("a.js", "let x = ;")), &["SyntaxError"]);
}

#[test]
fn rust_is_built_from_its_root_file() {
    needs!("rust");
    let main = r#"mod add; fn main() { let text = std::fs::read_to_string("input.txt").unwrap(); println!("{}", add::all(&text)); }"#;
    let add = "pub fn all<'a>(text: &'a str) -> i32 { text.split_whitespace().map(|word| word.parse::<i32>().unwrap()).sum() }";
    mentions(
        Bench::new().adds(&program(&[("add.rs", add), ("내 풀이.rs", main)])),
        &["input.txt", "entry point"],
    );
}

#[test]
fn every_language_works_under_landlock_too() {
    let Some(mut bench) = Bench::in_tier(Tier::Landlock) else {
        return eprintln!("skipped: this kernel has no Landlock");
    };
    for (language, name, source) in [
        (
            "cpp",
            "a.cpp",
            r#"extern "C" int puts(const char *); int main() { puts("7"); }"#,
        ),
        (
            "java",
            "a.java",
            "class A { public static void main(String[] a) { System.out.println(7); } }",
        ),
        ("python3", "a.py", ADD),
        ("javascript", "a.js", "console.log(7)"),
        ("rust", "a.rs", r#"fn main() { println!("7"); }"#),
    ] {
        if crate::bench::has(language) {
            bench.adds(&one(name, source));
        }
    }
}

#[test]
fn python_finds_the_packages_of_its_environment_and_shows_only_its_own_frames() {
    needs!("python3");
    let bench = Bench::new();
    let environment = bench.folder.path().join("environment");
    let make = "import os, sys, venv; os.umask(0o22); venv.create(sys.argv[1], symlinks=True)\n\
        open('%s/lib/python%d.%d/site-packages/seven.py' % (sys.argv[1], *sys.version_info[:2]), 'w').write('VALUE = 7')";
    assert!(
        std::process::Command::new("python3")
            .args(["-c", make])
            .arg(&environment)
            .status()
            .unwrap()
            .success()
    );
    let mut bench = bench.with_table(format!(
        "tools: {{python3: {{names: [{}/bin/python3]}}}}",
        environment.display()
    ));
    let installed = one("a.py", "import eight");
    let before = bench.key(&installed);
    let version = std::fs::read_dir(environment.join("lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    std::fs::write(version.path().join("site-packages/eight.py"), "").unwrap();
    assert_ne!(bench.key(&installed), before);
    bench.adds(&one("a.py", "import seven\nprint(seven.VALUE)\nexit()"));
    let build = bench.build(&one("a.py", "\n1 / 0"));
    let said = crate::bench::text(&bench.run(&build, "").stderr);
    assert!(
        said.contains("a.py\", line 2") && said.matches("File ").count() == 1,
        "{said}"
    );
}
