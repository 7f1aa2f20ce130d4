//! The ICPC problem package format: `legacy`, the drafts and `2025-09`.
//!
//! `problem.yaml` comes first, since its constants are filled into other files. The stored data and
//! the plan then merge into one tree, which one of two sets of scoring rules turns into groups.

mod cases;
mod constants;
mod data;
mod examples;
mod legacy_groups;
mod metadata;
pub(crate) mod plan;
mod rules;
mod scored_groups;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Format;
use crate::error::{Error, Result};
use crate::package::{FolderEntry, Package};
use crate::sources::has_extension;
use crate::testlib;
use cases::Cases;
pub(crate) use constants::Constants;
use data::{Folder, has_valid_name};
use metadata::{Metadata, Version};
use salto_model::{Checker, CheckerProgram, Problem, Program, SourceFile, Suite, Validator};

pub(crate) const FORMAT: Format = Format {
    name: "ICPC",
    kind: super::Kind::Contest,
    recognises,
    load,
    documentation: &[
        "{statement,problem_statement,solution,problem_slide,attachments}/**",
        "data/**/*.{desc,interaction,statement,download,png,jpg,jpeg,svg,pdf}",
        "data/sample/*.out",
    ],
};

/// Parts of a package that salto has no use for, with what that means.
const UNUSED: [(&str, &str); 4] = [
    ("answer_validators", "answer validators are not run"),
    ("static_validator", "static validators are not run"),
    ("input_visualizer", "visualizers are not run"),
    ("output_visualizer", "visualizers are not run"),
];

fn recognises(folder: &Path) -> bool {
    let has = |name: &&str| folder.join(name).exists();
    ["problem.yaml", "domjudge-problem.ini"].iter().any(has)
        || (has(&"data/secret")
            && ["output_validator", "output_validators", "input_validators"]
                .iter()
                .any(has))
}

fn load(package: &Package) -> Result<Problem> {
    let mut metadata = Metadata::read(package)?;
    let validators = validators(package, &metadata)?;
    let checkers = checkers(package, &metadata)?;
    let gives_scores =
        |own: &CheckerProgram| crate::sources::mentions(&own.program, &["score.txt"]);
    metadata.checker_may_score =
        metadata.version == Version::Draft && metadata.scoring && checkers.iter().any(gives_scores);
    if checkers.is_empty() && !crate::settings::overrides_checker(package) {
        metadata::refuse_special_scripts(package)?;
    }
    let mut data = Folder::read(package, &package.root.join("data"))?;
    let plan = plan::read(package, &metadata, &mut data)?;
    data.remove_invalid_names(package);

    let mut cases = Cases::new(package, &metadata, &validators, !checkers.is_empty());
    let legacy = match metadata.version {
        Version::Legacy => true,
        Version::Draft => legacy_groups::are_used(&data, &metadata)?,
        Version::Current => false,
    };
    let root = if legacy {
        legacy_groups::root(&data, &mut cases)
    } else {
        scored_groups::root(&data, &mut cases)
    }?;
    let (invalid_inputs, known_outputs) = cases.self_tests(&data)?;
    let (cases, comparison) = cases.finish()?;

    if !cases.iter().any(|case| case.name.starts_with("secret/")) {
        let secret = data.path.join("secret");
        if metadata.scoring {
            return Err(Error::invalid(
                &secret,
                "no tests here, so nothing can be scored",
            ));
        }
        package.irregular(&secret, "no tests here, so only the samples are judged");
    }

    let mut suite = Suite::new(&package.name, cases, root);
    suite.limits = metadata.limits.clone();
    suite.passes = metadata.passes;
    suite.checker_sees_sources = metadata.version == Version::Current;
    suite.languages = metadata.languages.clone();
    suite.includes = includes(package, &metadata.constants)?;
    suite.checker = match (metadata.interactive, checkers.is_empty()) {
        (true, _) => {
            suite.interactor = checkers.into_iter().next();
            None
        }
        (false, true) => Some(Checker::Compare(comparison)),
        (false, false) => Some(Checker::Programs(checkers)),
    };
    let mut problem = Problem {
        title: metadata.title.clone(),
        statement: statement(package, &metadata)?,
        validators,
        invalid_inputs,
        known_outputs,
        ..Problem::new(
            package.root.clone(),
            format!("ICPC {}", metadata.version_name),
            suite,
        )
    };
    // Tools disagree on what a draft's folders claim. The overall verdict is the weaker claim.
    let by_verdict = legacy || (metadata.version == Version::Draft && !metadata.scoring);
    examples::add(package, &mut problem, &metadata.constants, by_verdict)?;
    plan.finish(package, &mut problem)?;
    for (name, consequence) in UNUSED {
        let path = package.root.join(name);
        if !package.list(&path)?.is_empty() {
            package.unsupported(&path, consequence);
        }
    }
    Ok(problem)
}

/// A plain folder may keep example submissions as a package does.
pub(super) fn add_examples_to_plain_folder(package: &Package, problem: &mut Problem) -> Result<()> {
    let has = |name: &&str| package.root.join("submissions").join(name).exists();
    if ["accepted", "submissions.yaml"].iter().any(has) {
        examples::add(package, problem, &Constants::default(), false)?;
    }
    Ok(())
}

/// The folder that the package's version calls `legacy` or `current`, or failing that the other.
fn either_folder(
    package: &Package,
    metadata: &Metadata,
    legacy: &str,
    current: &str,
) -> Result<PathBuf> {
    let (own, other) = if metadata.version == Version::Legacy {
        (legacy, current)
    } else {
        (current, legacy)
    };
    let (own_path, other_path) = (package.root.join(own), package.root.join(other));
    if package.list(&other_path)?.is_empty() {
        return Ok(own_path);
    }
    if !package.list(&own_path)?.is_empty() {
        package.skip(&other_path, format!("there is also {own}/"));
        return Ok(own_path);
    }
    package.irregular(
        &other_path,
        format!("format {} calls this folder {own}/", metadata.version_name),
    );
    Ok(other_path)
}

fn statement(package: &Package, metadata: &Metadata) -> Result<Option<PathBuf>> {
    let mut files = package.list(&either_folder(
        package,
        metadata,
        "problem_statement",
        "statement",
    )?)?;
    files.retain(|file| file.fault.is_none() && file.name.starts_with("problem."));
    let ranked = files.into_iter().filter_map(|file| {
        let kind = ["md", "tex", "pdf"]
            .iter()
            .position(|kind| has_extension(&file.path, &[kind]))?;
        let foreign = !file.name.starts_with("problem.en.") && file.name.matches('.').count() > 1;
        Some((foreign, kind, file.path))
    });
    Ok(ranked.min().map(|(.., path)| path))
}

/// Whether `entry` could be run: a folder with files, a source, a script or an executable.
fn is_program(package: &Package, entry: &FolderEntry) -> Result<bool> {
    if entry.is_dir {
        return Ok(!package.list(&entry.path)?.is_empty());
    }
    let is_executable = || {
        let mut start = [0; 4];
        let read = File::open(&entry.path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && matches!(&start, [b'#', b'!', ..] | b"\x7fELF")
    };
    Ok(entry.fault.is_some()
        || package.language_of(&entry.path).is_some()
        || has_extension(&entry.path, &["ctd", "viva"])
        || is_executable())
}

/// The programs that lie side by side in `folder`. Other files are left to be reported as unused.
fn tools(package: &Package, metadata: &Metadata, folder: &Path) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for entry in package.list(folder)? {
        if is_program(package, &entry)? && has_valid_name(package, &entry.path) {
            programs.push(
                metadata
                    .constants
                    .fill_program(package.tool(&entry.path)?)?,
            );
        }
    }
    Ok(programs)
}

fn validators(package: &Package, metadata: &Metadata) -> Result<Vec<Validator>> {
    let old = package.root.join("input_format_validators");
    let mut programs = tools(package, metadata, &old)?;
    if !programs.is_empty() && metadata.version != Version::Legacy {
        package.irregular(
            &old,
            format!(
                "format {} calls this folder input_validators/",
                metadata.version_name
            ),
        );
    }
    programs.extend(tools(
        package,
        metadata,
        &package.root.join("input_validators"),
    )?);
    programs.retain(|program| {
        let viva = program
            .files()
            .iter()
            .find(|file| has_extension(&file.path, &["viva"]));
        if let Some(path) = viva.and_then(|file| file.content.path()) {
            package.unsupported(path, "VIVA validators are not run");
        }
        viva.is_none()
    });
    Ok(programs
        .into_iter()
        .map(|program| {
            let statuses = testlib::accepting_statuses(&program);
            crate::sources::validator_of(program, statuses)
        })
        .collect())
}

fn checkers(package: &Package, metadata: &Metadata) -> Result<Vec<CheckerProgram>> {
    let folder = either_folder(package, metadata, "output_validators", "output_validator")?;
    let entries = package.list(&folder)?;
    if metadata.custom_validation == Some(false) {
        if !entries.is_empty() {
            package.skip(&folder, "problem.yaml does not say `validation: custom`");
        }
        return Ok(Vec::new());
    }
    // The drafts put the program's folder inside `output_validator/`.
    let is_source =
        |entry: &FolderEntry| !entry.is_dir && is_program(package, entry).unwrap_or(true);
    let programs = if folder.ends_with("output_validator") && entries.iter().any(is_source) {
        vec![metadata.constants.fill_program(package.tool(&folder)?)?]
    } else {
        tools(package, metadata, &folder)?
    };
    // Falling back to the default validator would change the marks.
    let is_unknown = |entry: &&FolderEntry| {
        !entry.is_dir && !has_extension(&entry.path, &["md", "txt"]) && entry.name != "README"
    };
    if let (Some(entry), []) = (entries.iter().find(is_unknown), &programs[..]) {
        let cause = "the output validator is in no language that salto knows";
        return Err(Error::invalid(&entry.path, cause));
    }
    let needs_exactly_one = metadata.interactive || metadata.passes > 1;
    if programs.is_empty() && (needs_exactly_one || metadata.custom_validation == Some(true)) {
        return Err(Error::invalid(
            &folder,
            "problem.yaml calls for an output validator, and there is none here",
        ));
    }
    if programs.len() > 1 && needs_exactly_one {
        return Err(Error::invalid(
            &folder,
            "an interactive or multi-pass problem has exactly one output validator",
        ));
    }
    Ok(programs
        .into_iter()
        .map(|program| CheckerProgram {
            convention: testlib::convention_in_icpc_package(&program),
            program,
        })
        .collect())
}

/// The files of `include/`, by language.
pub(super) fn includes(
    package: &Package,
    constants: &Constants,
) -> Result<BTreeMap<String, Vec<SourceFile>>> {
    let mut includes = BTreeMap::new();
    for entry in package.list(&package.root.join("include"))? {
        if entry.is_dir {
            let mut files = package.files(&entry.path)?;
            constants.fill_files(&mut files)?;
            includes.insert(entry.name, files);
        } else {
            package.skip(
                &entry.path,
                "included files go in a folder named for their language",
            );
        }
    }
    Ok(includes)
}
