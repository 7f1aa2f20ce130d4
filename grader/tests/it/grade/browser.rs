//! The pages in a real browser. `pages.mjs` holds what is checked.

use super::*;

#[test]
fn in_a_browser_the_pages_work_by_keyboard_in_both_themes_and_in_print() {
    if !have("chromium") || !have("node") {
        return;
    }
    let workspace = Workspace::new();
    let numbers: Vec<String> = (1..=150).map(|number| number.to_string()).collect();
    let long = numbers.join(" ");
    for case in 1..=11 {
        let a = if case == 10 { -1 } else { case };
        let (input, answer) = (format!("{a} 1\n"), format!("{}\n", a + 1));
        workspace.cases("sum", &[(&case.to_string(), &input, &answer)]);
    }
    workspace.cases("sum", &[("sample", "0 0\n", &long)]);
    let program = |sum: &str| {
        format!("#!/bin/sh\nread a b\nif [ $b = 0 ]; then echo {long}; else echo $(({sum})); fi\n")
    };
    let misspells = format!("#!/bin/sh\necho {}\n", long.replace(" 90 ", " ninety "));
    workspace
        .write("class/Student 1.sh", program("a + b"))
        .write(
            "class/Łukasz Placeholder.sh",
            program("a  +  b") + "# Mine.\n",
        )
        .write("class/Student 2.sh", program("${a#-} + b"))
        .write("class/Student 10.sh", program("b + ${a#-}"))
        .write("class/Student 3.sh", misspells)
        .write("class/Student 4.sh", "#!/bin/sh\necho other\n")
        .write("class/Student 11.sh", "#!/bin/sh\nexit 3\n")
        .write("class/Student 100/one.sh", SUM_SH)
        .write("class/Student 100/two.sh", UNSIGNED)
        .write(
            "policy.yaml",
            "students:\n  Student 2: {adjust: -10, comment: Hm.}\n",
        );
    grade(&workspace, &["--policy", "policy.yaml"]).exits(0);
    let browser = std::process::Command::new("node")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/grade/pages.mjs"))
        .args([workspace.path("out"), workspace.path("profile")])
        .output();
    Run::from(browser.unwrap()).exits(0);
}
