//! Deep recursion works within the memory limit, and passing that limit is told from a crash.

use crate::bench::{Bench, LIMITS, one, text};
use crate::needs;

/// Runs a program that recurses on `deep`, fills memory on `fill`, and crashes on anything else.
#[track_caller]
fn recurses_fills_and_crashes(name: &str, source: &str) {
    let mut bench = Bench::new();
    let build = bench.build(&one(name, source));
    let deep = bench.run(&build, "deep\n");
    assert_eq!(
        text(&deep.stdout).trim(),
        "1000000",
        "{:?} {}",
        deep.exceeded,
        text(&deep.stderr)
    );
    for (input, expected) in [
        ("deep\n", false),
        ("fill\n", true),
        ("huge\n", true),
        ("crash\n", false),
    ] {
        let outcome = if input == "deep\n" {
            deep.clone()
        } else {
            bench.run(&build, input)
        };
        assert_eq!(
            build
                .executable
                .as_ref()
                .unwrap()
                .ran_out_of_memory(&outcome, LIMITS.memory),
            expected,
            "{input}{outcome:?}"
        );
    }
}

#[test]
fn java_recurses_deeply_and_runs_out_of_memory_cleanly() {
    needs!("java");
    recurses_fills_and_crashes(
        "Main.java",
        r#"public class Main {
            static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            public static void main(String[] args) throws Exception {
                int first = System.in.read();
                if (first == 'd') System.out.println(depth(1000000));
                else if (first == 'f') { long[][] rows = new long[800][]; for (int i = 0; i < 800; i++) rows[i] = new long[1 << 17]; }
                else if (first == 'h') { Thread t = new Thread(() -> System.out.println(new long[100000000].length)); t.start(); }
                else throw new IllegalStateException();
            }
        }"#,
    );
}

#[test]
fn node_recurses_deeply_and_runs_out_of_memory_cleanly() {
    needs!("javascript");
    recurses_fills_and_crashes(
        "a.js",
        "const depth = (n) => (n === 0 ? 0 : 1 + depth(n - 1));
         const first = require('fs').readFileSync(0, 'utf8')[0], rows = [];
         if (first === 'd') console.log(depth(1000000));
         else if (first === 'f') for (let i = 0; i < 800; i++) rows.push(new Array(1 << 17).fill(0.5));
         else if (first === 'h') new Uint8Array(800 << 20).fill(1);
         else null.field;",
    );
}

#[test]
fn python_recurses_deeply_and_runs_out_of_memory_cleanly() {
    needs!("python3");
    // Before 3.11 each call takes several hundred bytes of the C stack as well.
    recurses_fills_and_crashes(
        "a.py",
        "def depth(n): return 1 + depth(n - 1) if n else 0\nword = input()\nif word == 'deep': print(5 * depth(200000))\n\
         elif word == 'fill': rows = [[0] * (1 << 17) for _ in range(800)]\nelif word == 'huge': [0] * (1 << 56)\nelse: assert False\n",
    );
}

#[test]
fn cpp_recurses_deeply_and_runs_out_of_memory_cleanly() {
    needs!("cpp");
    recurses_fills_and_crashes(
        "a.cpp",
        r#"#include <stdio.h>
        #include <stdlib.h>
        int depth(int n) { volatile char frame[64] = {1}; return n ? depth(n - 1) + frame[0] : 0; }
        int main() {
            int first = getchar();
            if (first == 'd') printf("%d", depth(1000000));
            else if (first == 'f') printf("%d", depth(10000000));
            else if (first == 'h') printf("%p", new char[1L << 60]);
            else abort();
        }"#,
    );
}

#[test]
fn cpp_recurses_deeply_under_a_hard_limit_on_stack_size_too() {
    let again = r#"ulimit -s 8192 && exec "$0" --exact memory::cpp_recurses_deeply_and_runs_out_of_memory_cleanly"#;
    let output = std::process::Command::new("/bin/sh")
        .args(["-c", again])
        .arg(std::env::current_exe().unwrap())
        .output()
        .unwrap();
    crate::bench::mentions(String::from_utf8_lossy(&output.stdout), &["1 passed"]);
}
