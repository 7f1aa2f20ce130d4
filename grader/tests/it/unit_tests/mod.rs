//! Unit tests as scored cases, under the real frameworks.

mod fast_path;
mod folders;
mod frameworks;
mod scoring;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Whether something that a test needs is there. A test that lacks it skips, but not in CI.
fn needs(what: &str, is_there: bool) -> bool {
    assert!(
        is_there || !std::env::var("CI").is_ok_and(|ci| ci == "true"),
        "CI needs {what}"
    );
    if !is_there {
        eprintln!("skipped: {what} is not installed");
    }
    is_there
}

fn have_file(path: &str) -> bool {
    needs(path, Path::new(path).exists())
}

fn have_module(name: &str) -> bool {
    let output = Command::new("python3")
        .args(["-s", "-c", &format!("import {name}")])
        .output();
    needs(name, output.is_ok_and(|output| output.status.success()))
}

/// The path of one of the example assignments, or of a file in it.
pub fn example(path: &str) -> String {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../testdata/examples");
    folder.join(path).to_string_lossy().into_owned()
}

/// One field of every case, as text.
pub fn column(result: &Value, field: &str) -> Vec<String> {
    let cases = result["cases"]
        .as_array()
        .unwrap_or_else(|| panic!("{result}"));
    let text = |case: &Value| {
        case[field]
            .as_str()
            .map_or_else(|| case[field].to_string(), Into::into)
    };
    cases.iter().map(text).collect()
}
