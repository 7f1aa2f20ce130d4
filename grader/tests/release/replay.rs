//! Runs the commands that `record.py` recorded with the released binaries, and compares what they
//! do now. New JSON fields are allowed. A missing field, another type or another result is not.
//!
//! The tests of all three binaries include this file.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../grader/tests/release");

/// Panics unless `binary` still does all that the record called `name` holds.
pub fn replay(binary: &str, name: &str) {
    let text = fs::read_to_string(format!("{FOLDER}/{name}.json")).unwrap();
    let records: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert!(!records.is_empty());
    let home = tempfile::tempdir().unwrap();
    let changes: Vec<_> = records
        .iter()
        .flat_map(|record| changes(binary, record, home.path()))
        .collect();
    assert!(changes.is_empty(), "\n{}", changes.join("\n"));
}

/// Runs one command in a fresh copy of `files/`, and describes each difference from its record.
fn changes(binary: &str, record: &Value, home: &Path) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let args: Vec<String> = serde_json::from_value(record["args"].clone()).unwrap();
    if !args.iter().any(|arg| arg == "--help") {
        copy_tree(&Path::new(FOLDER).join("files"), folder.path());
    }
    fs::write(home.join("stdin"), record["stdin"].as_str().unwrap_or("")).unwrap();
    let output = Command::new(binary)
        .args(&args)
        .current_dir(&folder)
        .env("SALTO_CACHE_DIR", home.join("store"))
        .env("XDG_CONFIG_HOME", home)
        .stdin(File::open(home.join("stdin")).unwrap())
        .output()
        .unwrap();
    let text = |bytes: &[u8]| Value::from(String::from_utf8_lossy(bytes));
    let json = |bytes: &[u8]| serde_json::from_slice(bytes).unwrap_or_else(|_| text(bytes));

    let mut found = Vec::new();
    for (key, actual) in [
        ("status", output.status.code().into()),
        ("stdout", text(&output.stdout)),
        ("json", json(&output.stdout)),
    ] {
        if let Some(expected) = record.get(key) {
            found.extend(differences(expected, &actual, key));
        }
    }
    for (name, expected) in record["files"].as_object().into_iter().flatten() {
        found.extend(match fs::read(folder.path().join(name)) {
            Ok(bytes) if name.ends_with(".json") => differences(expected, &json(&bytes), name),
            Ok(bytes) => differences(expected, &text(&bytes), name),
            Err(error) => vec![format!("{name}: {error}")],
        });
    }
    if !found.is_empty() {
        found.insert(0, format!("$ {}", args.join(" ")));
        found.push(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    found
}

/// Where `actual` does not match the pattern `expected`. In a pattern, `"<TYPE>"` matches any value
/// of that type, `{"<each>": P}` a list of what matches P, and `{"<includes>": [P, …]}` a list with
/// a match for each P.
fn differences(expected: &Value, actual: &Value, path: &str) -> Vec<String> {
    let matches = match (expected, actual) {
        (Value::Object(pattern), Value::Array(items)) if pattern.contains_key("<each>") => {
            let check = |item| differences(&pattern["<each>"], item, &format!("{path}[]"));
            return items.iter().flat_map(check).collect();
        }
        (Value::Object(pattern), Value::Array(items)) if pattern.contains_key("<includes>") => {
            let wanted = pattern["<includes>"].as_array().unwrap().iter();
            return wanted
                .filter(|one| {
                    !items
                        .iter()
                        .any(|item| differences(one, item, "").is_empty())
                })
                .map(|one| format!("{path}: nothing matches {one}"))
                .collect();
        }
        (Value::Object(pattern), Value::Object(fields)) => {
            let check = |(key, inner): (&String, &Value)| match fields.get(key) {
                Some(field) => differences(inner, field, &format!("{path}.{key}")),
                None => vec![format!("{path}.{key} is missing")],
            };
            return pattern.iter().flat_map(check).collect();
        }
        (Value::Array(pattern), Value::Array(items)) if pattern.len() == items.len() => {
            let check = |at| differences(&pattern[at], &items[at], &format!("{path}[{at}]"));
            return (0..items.len()).flat_map(check).collect();
        }
        _ => match expected.as_str() {
            Some("<any>") => true,
            Some("<array>") => actual.is_array(),
            Some("<boolean>") => actual.is_boolean(),
            Some("<number>") => actual.is_number(),
            Some("<string>") => actual.is_string(),
            _ => expected == actual,
        },
    };
    if matches {
        Vec::new()
    } else {
        vec![format!("{path} was {expected}, and is {actual}")]
    }
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

#[test]
fn a_record_allows_new_fields_and_no_other_change() {
    use serde_json::json;
    let record = json!({"score": 5, "ms": "<number>", "ids": {"<includes>": ["c"]}});
    let count = |actual| differences(&record, &actual, "").len();
    assert_eq!(
        count(json!({"score": 5, "ms": 2, "ids": ["b", "c"], "new": 1})),
        0
    );
    assert_eq!(count(json!({"score": 6, "ms": "2", "ids": ["b"]})), 3);
    assert_eq!(count(json!({"ms": 2, "ids": ["c"]})), 1);
}
