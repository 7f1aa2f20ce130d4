//! The registry, and the choice of the file to start.

use salto_languages::{Outline, Registry, choose_entry};

/// The chosen file, followed by those that are tied with it.
fn chosen(files: &[(&'static str, &str)]) -> Vec<&'static str> {
    let registry = Registry::built_in();
    let outline =
        |(path, text): &(&str, &str)| Outline::new(&registry, path, text.as_bytes()).unwrap();
    let outlines: Vec<_> = files.iter().map(outline).collect();
    let entry = choose_entry(&outlines.iter().collect::<Vec<_>>(), &|name| name == "sum").unwrap();
    [entry.index]
        .iter()
        .chain(&entry.tied)
        .map(|&index| files[index].0)
        .collect()
}

#[test]
fn a_language_is_found_by_any_of_its_names() {
    let registry = Registry::built_in();
    for (code, id) in [
        ("C", "c"),
        ("c++", "cpp"),
        ("Python", "python3"),
        ("py", "python3"),
        ("node", "javascript"),
        ("C#", "csharp"),
    ] {
        assert_eq!(registry.by_code(code).unwrap().id, id);
    }
    assert_eq!(registry.closest_code("pyhton3"), Some("python3"));
    assert_eq!(registry.closest_code("brainfuck"), None);
}

#[test]
fn main_is_found_in_macro_heavy_c_and_not_in_comments_or_dropped_branches() {
    let helper =
        "// int main() {}\n#if 0\nint main() {}\n#endif\nint main();\nchar *s = \"int main() {}\";";
    for main in [
        "main(){int a;scanf(\"%d\",&a);}",
        "main(argc, argv) int argc; char **argv; { return 0; }",
        "#define rep(i,n) for(int i=0;i<n;i++)\n#define ll long long\nll f(ll x){rep(i,x) rep(j,i){x++;} return x;}\nsigned main(){rep(i,3) f(i);}",
        "#define BEGIN {\n#define END }\nint main(void) BEGIN return 0; END",
        "#ifdef A\nint f(int a) {\n#else\nint f(long a) {\n#endif\nreturn a; }\nint main() { return f(0); }",
    ] {
        assert_eq!(chosen(&[("a.c", helper), ("b.c", main)]), ["b.c"], "{main}");
        assert_eq!(
            chosen(&[("a.cpp", helper), ("b.cpp", main)]),
            ["b.cpp"],
            "{main}"
        );
    }
}

#[test]
fn an_imported_file_or_a_test_is_not_the_entry_point() {
    assert_eq!(
        chosen(&[
            ("lib/add.py", "x = 1"),
            ("run.py", "from lib import add"),
            ("test_run.py", "import run")
        ]),
        ["run.py"]
    );
    assert_eq!(
        chosen(&[("add.js", "1"), ("run.js", "require('./add')")]),
        ["run.js"]
    );
    assert_eq!(
        chosen(&[
            ("Graph.cs", "class Graph {}"),
            ("Program.cs", "class P { static void Main() {} }")
        ]),
        ["Program.cs"]
    );
    assert_eq!(
        chosen(&[
            ("graph.rb", "class G; end"),
            ("run.rb", "require_relative 'graph'")
        ]),
        ["run.rb"]
    );
    assert_eq!(
        chosen(&[("a.c", "int main() {}"), ("main.sh", "gcc a.c")]),
        ["a.c"]
    );
}

#[test]
fn a_name_decides_only_where_no_other_file_is_as_likely() {
    assert_eq!(chosen(&[("a.py", "1"), ("sum.py", "2")]), ["sum.py"]);
    assert_eq!(chosen(&[("domain.py", "1"), ("main.py", "2")]), ["main.py"]);
    assert_eq!(
        chosen(&[("main_fixed.py", "1"), ("main.py", "2")]),
        ["main.py", "main_fixed.py"]
    );
    assert_eq!(chosen(&[("a.py", "1"), ("b.py", "1")]), ["a.py"]);
}
