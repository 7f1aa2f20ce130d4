//! Adds the inputs that were found to a package: to its data, and to its plan.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use salto_formats::LoadOptions;
use salto_formats::PlannedInput;
use salto_model::search::{Addition, Hardening};
use salto_model::{Case, Problem, Verdict};

use crate::{Budget, Error, Search};

/// A longer input gets a file of its own beside the plan.
const LONGEST_LITERAL: usize = 2 << 10;
/// Where those files go.
const COPIES: &str = "hardened";

/// Why an input that was found is not added to the package.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotAdded {
    #[error("no secret group's validators accept it")]
    NoGroup,
    #[error("another case in {0} would add to its points")]
    AddsPoints(String),
    #[error("{example} gets {verdict} on it, against what the package declares")]
    BreaksClaim { example: String, verdict: Verdict },
    #[error("salto cannot name a new case in a {format}")]
    NoName { format: String },
    #[error("{} cannot take another case there without being rearranged", .0.display())]
    PlanLayout(PathBuf),
    #[error("a {format} does not take {} for a case", path.display())]
    NotLoaded { format: String, path: PathBuf },
}

/// Writes each addition of `hardening` into the package at `root`, which is this one or a copy
/// of it, and which `load` must load with its planned cases missing.
/// One that cannot be added leaves no trace but a warning.
pub fn write(
    search: &Search,
    hardening: &mut Hardening,
    root: &Path,
    load: &LoadOptions,
) -> Result<(), Error> {
    let never = AtomicBool::new(false);
    hardening.wrote = true;
    for (number, addition) in (1..).zip(&mut hardening.additions) {
        let written = match super::place::find_sibling(
            search,
            &addition.case,
            Budget::new(Duration::MAX, &never),
        )? {
            Ok(sibling) => write_one(addition, &sibling.name, root, load)?,
            Err(why) => Err(why),
        };
        match written {
            Ok(name) => addition.written = Some(name),
            Err(why) => hardening
                .warnings
                .push(format!("new input {number} was not added: {why}")),
        }
    }
    Ok(())
}

fn write_one(
    addition: &Addition,
    sibling: &str,
    root: &Path,
    load: &LoadOptions,
) -> Result<Result<String, NotAdded>, Error> {
    let reload = || salto_formats::load(root, load);
    let before = reload()?;
    let (input, answer) = (addition.case.input.read()?, addition.case.answer.read()?);
    let sibling = before.suite.cases.iter().find(|case| case.name == sibling);
    let Some(mut paths) =
        sibling.and_then(|sibling| new_paths(&before, sibling, addition.shown.shape.as_deref()))
    else {
        return Ok(Err(NotAdded::NoName {
            format: before.format,
        }));
    };
    let names: HashSet<_> = before.suite.cases.iter().map(|case| &case.name).collect();
    // The one case that the package has added_case, if it has lost none.
    let added_case = || {
        let mut cases = reload().ok()?.suite.cases;
        let count = cases.len();
        cases.retain(|case| !names.contains(&case.name));
        cases
            .pop()
            .filter(|_| cases.is_empty() && count == names.len() + 1)
    };
    let mut changes = Changes::default();
    let folder = paths[0].parent().map(Path::to_owned);
    let is_planned = |plan: &&salto_model::Plan| {
        plan.cases
            .iter()
            .any(|planned| planned.case.input.path().and_then(Path::parent) == folder.as_deref())
    };
    if let Some(plan) = before.plan.as_ref().filter(is_planned) {
        let listed = add_to_plan(&plan.path, &before.root, &paths[0], &input, &mut changes)?;
        match added_case().filter(|_| listed).as_ref().and_then(files) {
            Some(planned) => paths = planned.map(Path::to_owned),
            None => {
                return Ok(Err(NotAdded::PlanLayout(plan.path.clone())));
            }
        }
    }
    changes.write(&paths[0], &input)?;
    changes.write(&paths[1], &answer)?;
    let Some(case) = added_case() else {
        return Ok(Err(NotAdded::NotLoaded {
            format: before.format,
            path: paths[0].clone(),
        }));
    };
    changes.keep();
    Ok(Ok(case.name))
}

fn files(case: &Case) -> Option<[&Path; 2]> {
    Some([case.input.path()?, case.answer.path()?])
}

/// Puts the case that will be at `path` into the plan at `plan`, if its layout allows.
fn add_to_plan(
    plan: &Path,
    root: &Path,
    path: &Path,
    input: &[u8],
    changes: &mut Changes,
) -> Result<bool, Error> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let within = path
        .parent()
        .and_then(|folder| folder.strip_prefix(root.join("data")).ok());
    let folder: Vec<_> = within
        .into_iter()
        .flatten()
        .filter_map(|part| part.to_str())
        .collect();
    let copy = format!("{COPIES}/{}-{name}", folder.join("-"));
    let given = match str::from_utf8(input) {
        Ok(text) if text.len() <= LONGEST_LITERAL => PlannedInput::Literal(text),
        _ => {
            changes.write(&plan.with_file_name(format!("{copy}.in")), input)?;
            PlannedInput::Copy(&copy)
        }
    };
    let text = fs::read_to_string(plan)
        .ok()
        .and_then(|text| salto_formats::with_planned_case(&text, &folder, &name, &given));
    text.map_or(Ok(false), |text| {
        changes.write(plan, text.as_bytes()).map(|()| true)
    })
}

/// Free names for an input and an answer beside `sibling`, in the style of its own.
fn new_paths(problem: &Problem, sibling: &Case, shape: Option<&str>) -> Option<[PathBuf; 2]> {
    let paths = files(sibling)?;
    let name = |path: &Path| Some(path.file_name()?.to_str()?.to_owned());
    let stem = paths[0].file_stem()?.to_str()?;
    let neighbours = problem
        .suite
        .cases
        .iter()
        .filter_map(|case| case.input.path())
        .filter(|path| path.parent() == paths[0].parent());
    let is_digit = |c: char| c.is_ascii_digit();
    let number = |name: &str| {
        name.split(|c| !is_digit(c))
            .find(|digits| !digits.is_empty())
            .map(str::to_owned)
    };
    let highest = neighbours
        .filter_map(|path| number(&name(path)?)?.parse::<u32>().ok())
        .max()
        .unwrap_or(0);
    let own = number(stem).unwrap_or_default();
    let has_free_stem = paths[0].extension().is_some()
        && paths[0].with_extension("") == paths[1].with_extension("");
    let shape = shape.map_or_else(String::new, |shape| {
        format!("-{}", shape.replace(" × ", "x").replace(' ', "-"))
    });
    let candidates = (1..1000).map(|step| {
        let next = format!("{:0width$}", u64::from(highest) + step, width = own.len());
        paths.map(|path| {
            let (name, extension) = (
                name(path).unwrap_or_default(),
                path.extension().unwrap_or_default().to_string_lossy(),
            );
            path.with_file_name(match has_free_stem {
                true if stem.starts_with(is_digit) => format!("{next}-hardened{shape}.{extension}"),
                true if problem.groups_by_name_prefix && !sibling.sample => {
                    format!("{stem}-hardened-{step}.{extension}")
                }
                true => format!("hardened-{step}{shape}.{extension}"),
                false => name.replacen(&own, &next, 1),
            })
        })
    });
    candidates
        .into_iter()
        .find(|paths| paths.iter().all(|path| path.symlink_metadata().is_err()))
}

/// Files that were written, which go back to what they were unless they are kept.
#[derive(Default)]
struct Changes(Vec<(PathBuf, Option<Vec<u8>>)>);

impl Changes {
    fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let old = fs::read(path).ok();
        replace(path, bytes).map_err(|cause| Error::at(path)(cause))?;
        self.0.push((path.to_owned(), old));
        Ok(())
    }

    fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for (path, old) in self.0.iter().rev() {
            // The error that led here is the one worth reporting.
            let _ = old
                .as_ref()
                .map_or_else(|| fs::remove_file(path), |old| replace(path, old));
        }
    }
}

/// Writes in one step, so that an interruption leaves the old file whole.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mode = fs::metadata(path).map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut staged = tempfile::Builder::new()
        .permissions(mode)
        .tempfile_in(folder)?;
    staged.write_all(bytes)?;
    staged.persist(path)?;
    Ok(())
}
