//! `salto grade`, and `salto judge --gradescope`.

mod browser;
mod feedback;
mod gradescope;
mod marks;
mod own_language;
mod policy;
mod regrading;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::workspace::{Run, SUM_SH, Workspace, have};

/// Right but for negative numbers.
const UNSIGNED: &str = "#!/bin/sh\nread a b\necho $((${a#-} + b))\n";
const GRADE: [&str; 6] = ["grade", "sum", "--submissions", "class", "--out", "out"];

fn class() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .sum()
        .write("class/a.sh", SUM_SH)
        .write("class/b.sh", UNSIGNED);
    workspace
}

fn grade(workspace: &Workspace, more: &[&str]) -> Run {
    workspace.salto(&[&GRADE, more].concat())
}

fn results(workspace: &Workspace) -> Vec<Value> {
    let mut document: Value = serde_json::from_str(&workspace.read("out/results.json")).unwrap();
    assert_eq!(document["format"], 1);
    serde_json::from_value(document["results"].take()).unwrap()
}

/// Every file below `folder`, but for salto's own records.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if path.is_file() {
            all.insert(name, fs::read(&path).unwrap());
        } else if !name.starts_with(".salto") {
            all.extend(
                files(&path)
                    .into_iter()
                    .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        }
    }
    all
}
