//! Java as students hand it in.

use crate::bench::{Bench, mentions, one, program};
use crate::needs;

const ADD: &str = "java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt());";

#[test]
fn package_class_name_encoding_and_order_do_not_matter() {
    needs!("java");
    let source = format!(
        "// 수영대회 결승전 문제를 너비 우선 탐색으로 푼다\npackage hw.week1;\nimport javafx.util.Pair;\nimport org.junit.Test;\nclass Helper {{ @Test void adds() {{ org.junit.Assert.fail(); }} String s = \"public class Other {{\"; }}\n\
         public class 수영대회 {{ public static void main(String[] args) {{ System.out.print(\"가\".length() + \"합\"); {ADD} }} }}"
    );
    let program = one("-풀이 1.java", encoding_rs::EUC_KR.encode(&source).0);
    mentions(
        Bench::new().answers(&program, "3 4", "1합7"),
        &[
            "CP949",
            "built as 수영대회.java",
            "hw.week1.수영대회",
            "import",
            "JUnit",
        ],
    );
}

#[test]
fn strict_takes_only_what_is_packaged_right() {
    needs!("java");
    let mut bench = Bench::new().strict();
    let source =
        format!("public class Lab1 {{ public static void main(String[] args) {{ {ADD} }} }}");
    assert_eq!(bench.adds(&one("Lab1.java", &source)), "");
    mentions(bench.refuses(&one("Lab1-1.java", &source)), &["Lab1.java"]);
}

#[test]
fn leftover_redirections_are_repaired() {
    needs!("java");
    let mut bench = Bench::new();
    let set = r#"System.setIn(new FileInputStream("res/a.txt")); PrintStream log = new PrintStream(new File("b.txt")); System.setOut(log);"#;
    let source = format!(
        "\u{feff}import java.io.*; class Solution {{ public static void main(String[] args) {{ try {{ {set} }} catch (FileNotFoundException e) {{ return; }} {ADD} }} }}"
    );
    mentions(
        bench.adds(&one("Solution.java", source)),
        &["byte order mark", "local file a.txt", "local file b.txt"],
    );
}

#[test]
fn files_in_packages_are_built_together_and_may_read_a_local_file() {
    needs!("java");
    let main = r#"package app; import java.io.*; import lib.Sum;
        public class Outer { static class Start { public static void main(String... args) throws Exception {
            String name = "numbers.txt";
            String[] words = new BufferedReader(new FileReader(name)).readLine().split(" ");
            System.out.println(Sum.of(words));
        } } }"#;
    let sum = "package lib; public class Sum { public static int of(String[] w) { return Integer.parseInt(w[0]) + Integer.parseInt(w[1]); } }";
    let files = [
        ("src/app/Outer.java", main),
        ("src/lib/Sum.java", sum),
        ("src/module-info.java", "module hw {}"),
    ];
    mentions(
        Bench::new().adds(&program(&files)),
        &["app.Outer$Start", "numbers.txt"],
    );
}

#[test]
fn a_missing_main_is_said_plainly() {
    needs!("java");
    mentions(
        Bench::new().refuses(&one(
            "A.java",
            "class A { public static void Main(String[] args) {} }",
        )),
        &["no entry point", "public static void main"],
    );
}

#[test]
fn a_package_name_that_java_forbids_is_dropped() {
    needs!("java");
    let mut bench = Bench::new();
    for package in ["java.week1", "lab.03"] {
        let source = format!(
            "package {package};\nclass Main {{ public static void main(String[] a) {{ System.out.println(7); }} }}"
        );
        mentions(bench.adds(&one("Main.java", source)), &["package"]);
    }
}
