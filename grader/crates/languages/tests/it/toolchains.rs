//! What newer toolchains broke. To try one, put it first on `PATH` and run this module.

use crate::bench::{Bench, one};
use crate::needs;

#[test]
fn python_recurses_deeply_through_c_and_starts_processes() {
    needs!("python3");
    let mut bench = Bench::new();
    let memoised = "import functools\n@functools.lru_cache(None)\ndef f(n): return n and f(n - 1) + 1\nprint(f(100007) - 100000)";
    let in_thread = "import threading\nthreading.stack_size(200 << 20)\ndef f(n): return n and sum(map(f, [n - 1])) + 1\n\
        threading.Thread(target=lambda: print(f(30007) - 30000)).start()";
    let process = "import multiprocessing as m\ndef f(end): end.send(7)\nif __name__ == '__main__':\n\
        \ta, b = m.Pipe(); p = m.Process(target=f, args=(b,)); p.start(); print(a.recv()); p.join()";
    for source in [memoised, in_thread, process] {
        bench.adds(&one("a.py", source));
    }
}

#[test]
fn old_c_and_a_missing_return_compile_with_any_compiler() {
    needs!("cpp");
    let mut bench = Bench::new();
    for (name, source) in [
        (
            "a.c",
            "#include <stdio.h>\nint main() { char s[99]; gets(s); printf(\"%d\", s[0] + s[2] - 2 * '0'); }",
        ),
        (
            "a.c",
            "#include <stdio.h>\nmain() { printf(\"%d\", add(3, 4)); return 0; }\nint add(int a, int b) { return a + b; }",
        ),
        (
            "a.cpp",
            "#include <iostream>\nint r; int f(int a) { r = a; }\nint main() { f(7); std::cout << r; }",
        ),
    ] {
        bench.adds(&one(name, source));
    }
}

#[test]
fn a_java_file_without_a_class_runs_under_any_name_and_package() {
    needs!("java");
    let mut bench = Bench::new();
    let source = "package lab;\nvoid main() { IO.println(7); }";
    let build = bench.build(&one("lab-1.java", source));
    let notes: Vec<String> = build.notes.iter().map(ToString::to_string).collect();
    crate::bench::mentions(notes.join("\n"), &["`package` line", "built as Main.java"]);
    // Before JDK 25 such a file is an error whatever its name.
    if bench
        .build(&one("Plain.java", "void main() { IO.println(7); }"))
        .executable
        .is_some()
    {
        bench.adds(&one("lab-1.java", source));
    }
}

#[test]
fn node_starts_and_recurses_deeply() {
    needs!("javascript");
    Bench::new().adds(&one(
        "a.js",
        "const f = (n) => n && f(n - 1) + 1; console.log(f(100007) - 100000)",
    ));
}
