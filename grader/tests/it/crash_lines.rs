//! `--explain` names the line at which a program goes wrong.

use crate::workspace::{Run, Workspace, have};

/// Explains `source` on the sums, which have no reference.
fn explained(file: &str, source: &str, reveal: &str) -> Run {
    let workspace = Workspace::sharing_builds();
    workspace.sum().write(file, source);
    workspace
        .salto(&["judge", "sum", file, "--explain", "--reveal", reveal])
        .exits(1)
}

fn c_program(statement: &str) -> String {
    format!(
        "#include <stdio.h>\nint dist[250];\nint main(void) {{ int a, b, unset; scanf(\"%d %d\", &a, &b);\n{statement}\n}}\n"
    )
}

#[test]
fn an_index_an_overflow_and_an_unset_variable_each_get_their_line() {
    if have("gcc") {
        explained("a.c", &c_program("dist[a * 250] = 1;"), "samples")
            .says("line 4: index 250 is outside `int dist[250]`");
        explained(
            "a.c",
            &c_program("printf(\"%d\", b * 2000000000);"),
            "samples",
        )
        .says("line 4: overflow: 2 * 2000000000 does not fit in `int`");
        explained("a.c", &c_program("printf(\"%d\", unset + a);"), "samples")
            .says("line 4: `unset` is read before it is set");
    }
}

#[test]
fn a_secret_case_gives_no_line_away_and_a_small_input_has_its_own() {
    if have("gcc") {
        let source = c_program("if (a < 0) dist[(a - 1) * 100000] = 1; printf(\"%d\", a + b);");
        explained("a.c", &source, "samples")
            .never_says("line 4")
            .says("75/100");
        let workspace = Workspace::sharing_builds();
        workspace
            .sum()
            .write("a.c", source)
            .write("sum.sh", crate::workspace::SUM_SH);
        let run = workspace.salto(&[
            "judge",
            "sum",
            "a.c",
            "--explain",
            "--reveal",
            "samples",
            "--reference",
            "sum.sh",
        ]);
        run.says("is outside `int dist[250]`")
            .never_says("4712")
            .says("75/100");
    }
}

#[test]
fn a_trace_is_cut_down_to_the_programs_own_lines() {
    if have("python3") {
        let run = explained(
            "a.py",
            "import json\ndef read():\n    return json.loads(input())\nread()\n",
            "samples",
        );
        run.says("line 3: json.decoder.JSONDecodeError")
            .says("at a.py, line 4: read()")
            .never_says("decoder.py");
    }
    if have("javac") {
        let source = "public class A { public static void main(String[] words) {\n  Integer.parseInt(\"x\");\n} }\n";
        explained("A.java", source, "samples")
            .says("line 2: NumberFormatException")
            .never_says("Integer.java");
    }
    if have("node") {
        explained("a.js", "const f = (x) =>\n  x.y.z;\nf({});\n", "samples")
            .says("line 2: TypeError")
            .never_says("node:internal");
    }
}
