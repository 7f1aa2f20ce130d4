//! A language that a user adds works wherever a built-in one does.

use super::*;

#[test]
fn an_added_language_works_in_a_download_in_several_files_and_under_languages() {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write(
            "table.yaml",
            "languages: {toy: {extensions: [toy], run: 'sh {main}'}}",
        )
        .write("sum/salto.yaml", "languages: [toy]\n")
        .write("class/a.toy", "read a b\necho $((a + b))\n")
        .write("class/b/adder.toy", "add() { echo $(($1 + $2)); }\n")
        .write("class/b/start.toy", ". ./adder.toy\nread a b\nadd $a $b\n")
        .write("class/c.sh", SUM_SH);
    grade(&workspace, &["--languages", "table.yaml"]).exits(0);
    let verdicts: Vec<Value> = results(&workspace)
        .iter()
        .map(|result| result["verdict"].clone())
        .collect();
    assert_eq!(verdicts, ["AC", "AC", "CE"]);
}
