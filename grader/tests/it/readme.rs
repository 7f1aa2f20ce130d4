//! The README's commands work as shown, and the manual's links lead somewhere.

use std::fs;
use std::path::Path;

use crate::workspace::{Workspace, have};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Each call of salto in the README's `sh` blocks, with the status that its comment promises.
fn calls(readme: &str) -> Vec<(Vec<String>, i32)> {
    let blocks = readme
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let script = blocks.collect::<String>().replace("\\\n", " ");
    let call = |line: &str| {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let args = command
            .strip_prefix("salto ")
            .or(command.strip_prefix("cargo run -p salto -- "))?;
        Some((
            args.split_whitespace().map(str::to_owned).collect(),
            i32::from(comment.contains("exits 1")),
        ))
    };
    script.lines().filter_map(call).collect()
}

#[test]
fn every_command_in_the_readme_works() {
    if !(have("gcc") && have("python3")) {
        return;
    }
    let workspace = Workspace::new();
    std::os::unix::fs::symlink(Path::new(ROOT).join("testdata"), workspace.path("testdata"))
        .unwrap();
    let calls = calls(&fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap());
    assert!(calls.len() >= 10, "{calls:?}");
    for (args, status) in calls {
        workspace
            .salto(&args.iter().map(String::as_str).collect::<Vec<_>>())
            .exits(status);
    }
    assert!(workspace.path("marks/roster.csv").exists() && workspace.path("sums.zip").exists());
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
                    .replace(['.', '`', ','], "")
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
