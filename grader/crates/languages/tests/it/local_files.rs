//! Which of the files that a program opens stand for a standard stream.

use crate::bench::{Bench, mentions, one, program};
use crate::needs;

const CPP: &str =
    "#include <cstdio>\n#include <fstream>\n#include <iostream>\nusing namespace std;\nint a, b;\n";

fn java(body: &str) -> String {
    let add = "System.out.println(in.nextInt() + in.nextInt());";
    format!(
        "import java.io.*; import java.util.*;\nclass Main {{ public static void main(String[] x) throws Exception {{ boolean home = false; {body} {add} if (home) System.out.println(0); }} }}"
    )
}

#[test]
fn looking_for_a_local_file_does_not_switch_on_the_authors_debugging() {
    needs!("cpp");
    needs!("java");
    needs!("python3");
    let scanner = "Scanner in = new Scanner(System.in);";
    let mut bench = Bench::new();
    for (name, source) in [
        ("a.cpp", format!(r#"{CPP}int main() {{ cin >> a >> b; if (fopen("input.txt", "r")) puts("home"); cout << a + b; }}"#)),
        ("Main.java", java(&format!(r#"home = new File("input.txt").exists(); {scanner}"#))),
        ("Main.java", java(&format!(r#"try {{ System.setIn(new FileInputStream("input.txt")); home = true; }} catch (IOException e) {{}} {scanner}"#))),
        ("a.py", "import sys\ntry:\n    sys.stdin = open('input.txt')\n    home = True\nexcept OSError:\n    home = False\nprint(sum(map(int, input().split())) + home)".into()),
        ("a.py", "open('trace.txt', 'w').write('x')\nprint(max([sum(map(int, input().split()))], key=abs))".into()),
    ] {
        assert_eq!(bench.adds(&one(name, &source)), "", "{source}");
    }
}

#[test]
fn a_local_input_is_found_however_it_is_opened() {
    needs!("cpp");
    needs!("java");
    needs!("python3");
    needs!("javascript");
    let add = "print(sum(map(int, input().split())))";
    let mut bench = Bench::new();
    for (name, source) in [
        ("Main.java", java(r#"File file = new File("data/4193.txt"); Scanner in = new Scanner(file);"#)),
        ("Main.java", java(r#"Scanner in = new Scanner(Main.class.getResourceAsStream("input.txt"));"#)),
        ("a.py", format!("import sys, pathlib\nsys.stdin = pathlib.Path('a.txt').open()\n{add}")),
        ("a.py", format!("import sys\nsys.stdin = open('a.txt', 'r+')\n{add}")),
        ("a.py", "from pathlib import Path\nprint(sum(map(int, Path('input.txt').read_text().split())))".into()),
        ("a.js", "const [a, b] = String(require('fs').readFileSync(process.platform === 'win32' ? 'a.txt' : 'input.txt')).split(' ');\nconsole.log(+a + +b);".into()),
        ("a.cpp", format!(r#"{CPP}ifstream in("sum.in"); ofstream out("sum.out"); int main() {{ in >> a >> b; out << a + b; }} void debug() {{ cout << a; }}"#)),
    ] {
        mentions(bench.adds(&one(name, source)), &["standard input"]);
    }
    let own_test = [
        (
            "a.py",
            "print(sum(map(int, open('4193.txt').read().split())))",
        ),
        ("4193.txt", "70 7"),
    ];
    mentions(bench.adds(&program(&own_test)), &["standard input"]);
}
