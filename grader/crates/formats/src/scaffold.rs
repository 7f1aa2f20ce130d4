//! The package that a new problem starts from.

use std::path::Path;
use std::time::SystemTime;

use crate::bundle::{Bundle, uuid};
use crate::error::{At, Error, Result};
use crate::sources::has_extension;
use crate::yaml::scalar;

macro_rules! template {
    ($($path:literal,)*) => { [$(($path, include_str!(concat!("../template/", $path))),)*] };
}

const FILES: [(&str, &str); 7] = template![
    "README.md",
    "generators/generators.yaml",
    "generators/random_list.py",
    "input_validators/validate.py",
    "statement/problem.en.md",
    "submissions/accepted/running_sum.py",
    "submissions/wrong_answer/allows_empty.py",
];

/// Writes a small package into `folder`, which must not hold anything. Its data is left to its plan.
pub fn scaffold(folder: &Path) -> Result<()> {
    if has_extension(folder, &["zip", "kpp"]) {
        return Err(Error::invalid(
            folder,
            "a new package is a folder; `salto export` makes a zip of it",
        ));
    }
    let place = std::path::absolute(folder).at(folder)?;
    let name = scalar(
        &place.file_name().unwrap_or_default().to_string_lossy(),
        true,
    );
    let uuid = uuid(&format!(
        "{place:?} {:?} {}",
        SystemTime::now(),
        std::process::id()
    ));
    let mut bundle = Bundle::default();
    bundle.add_text(
        "problem.yaml",
        &format!(
            "problem_format_version: 2025-09\ntype: pass-fail\nname: {name}\nuuid: {uuid}\n\
             limits:\n  time_limit: 2  # CPU seconds per case\n  memory: 256    # MiB\n"
        ),
    );
    FILES
        .iter()
        .for_each(|(path, text)| bundle.add_text(path, text));
    bundle.write(folder)
}
