//! The README and the tutorials work as shown, and the manual's links lead somewhere.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::workspace::{Workspace, have};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// The fenced blocks of `page`: the paragraph before each, its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").collect();
    let blocks = parts.chunks_exact(2).map(|pair| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        (
            pair[0].trim().rsplit("\n\n").next().unwrap(),
            language,
            text,
        )
    });
    blocks.collect()
}

/// The words of `text`, without times and sizes of memory, which differ from run to run.
fn stable_words(text: &str) -> String {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        match word {
            "ms" | "s" | "MiB" => drop(words.pop()),
            _ => words.push(word),
        }
    }
    words.join(" ")
}

/// Does what `page` tells a reader to, in an empty folder. A block that follows a path and a colon is
/// that file. A `console` block has commands after `$`, and lines that they must print. Gives
/// the folder, unless a tool is missing.
fn follow(page: &str) -> Option<Workspace> {
    if !(have("gcc") && have("python3")) {
        return None;
    }
    let workspace = Workspace::sharing_builds();
    symlink(Path::new(ROOT).join("testdata"), workspace.path("testdata")).unwrap();
    let page = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let mut checked_lines = 0;
    for (before, language, text) in blocks(&page) {
        if let Some(path) = before
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix("`:"))
        {
            workspace.write(path, text);
        } else if language == "sh" && !text.starts_with("cargo test") {
            workspace
                .shell(&text.replace("cargo run -p salto --", "salto"))
                .exits(0);
        } else if language == "console" {
            for step in format!("\n{}", text.replace("\\\n", ""))
                .split("\n$ ")
                .skip(1)
            {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let run = workspace
                    .shell(command)
                    .exits(command.ends_with("# exits 1").into());
                let printed = stable_words(&(run.stderr + &run.stdout));
                for line in shown.lines().filter(|line| line.trim() != "…") {
                    assert!(
                        printed.contains(&stable_words(line)),
                        "{command}\nno {line:?} in:\n{printed}"
                    );
                    checked_lines += 1;
                }
            }
        }
    }
    assert!(checked_lines >= 5);
    Some(workspace)
}

#[test]
fn the_readme_works_as_shown_and_the_example_class_gets_its_marks() {
    let Some(workspace) = follow("README.md") else {
        return;
    };
    let roster = workspace.read("marks/roster.csv");
    let marks: Vec<_> = roster
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(4).unwrap())
        .collect();
    assert_eq!(marks.join(" "), "10 10 2 10 5 0 2 5 10 0 2  5 10 0  10 2");
}

#[test]
fn the_tutorial_for_a_folder_of_tests_works_as_shown() {
    follow("docs/tutorial-tests.md");
}

#[test]
fn the_tutorial_for_functions_works_as_shown() {
    follow("docs/tutorial-functions.md");
}

#[test]
fn the_tutorial_for_a_problem_works_as_shown() {
    follow("docs/tutorial-problem.md");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in docs
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([Path::new(ROOT).join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            if target.is_dir() {
                continue;
            }
            let content = fs::read(&target)
                .unwrap_or_else(|error| panic!("{}: {link}: {error}", page.display()));
            let slug = |heading: &str| {
                heading
                    .trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['.', '`', ',', '?'], "")
            };
            let has_anchor = String::from_utf8_lossy(&content)
                .lines()
                .any(|line| line.starts_with('#') && slug(line) == anchor);
            assert!(
                anchor.is_empty() || has_anchor,
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let workspace = Workspace::new();
    let help = workspace.salto(&["--help"]).exits(0).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.contains(&"grade"), "{help}");
    let completions = workspace.salto(&["completions", "bash"]).exits(0).stdout;
    for command in commands {
        workspace
            .salto(&[command, "--help"])
            .exits(0)
            .says("Example")
            .says(&format!("  salto {command}"));
        workspace
            .salto(&["man", command])
            .exits(0)
            .says(&format!(".TH salto-{command}"));
        assert!(completions.contains(command));
    }
}
