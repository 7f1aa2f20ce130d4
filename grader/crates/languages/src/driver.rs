//! Adds a package's included files to a submission. Where they hold the entry point they are a
//! *driver*, and the submission is only the function that the driver calls.

use salto_model::RenameReason;

use crate::file::{File, Origin};
use crate::refusal::Refusal;
use crate::syntax::is_python_library;
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Syntax, path, repair};

/// The function that a driver asks for, in a comment: `expects: int solution(int n)`.
pub(crate) struct ExpectedFunction {
    pub signature: String,
    pub name: String,
}

impl ExpectedFunction {
    pub fn stated_in(files: &[File]) -> Option<Self> {
        let mut included = files.iter().filter(|file| file.origin == Origin::Package);
        included.find_map(|file| {
            String::from_utf8_lossy(file.bytes())
                .lines()
                .find_map(Self::from_comment)
        })
    }

    fn from_comment(line: &str) -> Option<Self> {
        let comment = ["//", "#", "--"]
            .iter()
            .find_map(|mark| line.trim().strip_prefix(mark))?;
        let signature = comment.trim().strip_prefix("expects:")?.trim();
        let head = signature.split_once('(')?.0.trim_end();
        let name = head
            .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()?;
        (!name.is_empty()).then(|| Self {
            signature: signature.to_owned(),
            name: name.to_owned(),
        })
    }

    fn is_named_in(&self, copy: &WorkingCopy, index: usize) -> bool {
        let code = copy.code(index);
        code.contains(&self.name) && (!code.is_parsed() || code.has_word(&[&self.name]))
    }
}

/// Whether the submission is a script that reads the input itself, as any executable may.
pub(crate) fn is_whole_program(copy: &WorkingCopy, included: &[File]) -> bool {
    let [file] = &copy.files[..] else {
        return false;
    };
    let lacks_function = || {
        ExpectedFunction::stated_in(included).is_some_and(|expected| !expected.is_named_in(copy, 0))
    };
    file.shebang().is_some() && (!copy.is_source(file) || file.executable && lacks_function())
}

/// The files that `importer` loads, as paths within the program, other than library modules.
fn imported_by(copy: &WorkingCopy, importer: &File) -> Vec<String> {
    let syntax = copy.language.syntax;
    let mut paths = importer.code(syntax).imported_paths();
    if syntax == Syntax::Python {
        paths.retain(|path| !is_python_library(path.split(['/', '.']).next().unwrap_or_default()));
    }
    paths
}

/// Whether one of `files` answers an import of `wanted`. Compilers look beside the importing file
/// and in every folder of headers, so the name alone decides.
fn is_supplied<'a>(wanted: &str, mut files: impl Iterator<Item = &'a File>) -> bool {
    let package = format!("{}/", wanted.trim_end_matches(".py"));
    files.any(|file| file.name() == path::name(wanted) || file.path.starts_with(&package))
}

/// Whether `file`, one of `included`, is where the program starts.
fn is_driver(copy: &WorkingCopy, file: &File, included: &[File]) -> bool {
    let code = file.code(copy.language.syntax);
    match code.syntax {
        Syntax::C | Syntax::Cpp | Syntax::Java => code.main_function().is_some(),
        _ if copy.language.is_entry_name(&file.path) => true,
        // A driver loads a file that only the submission can be, and prints. A library is loaded by the submission.
        Syntax::Python | Syntax::Javascript => {
            let mut wanted = imported_by(copy, file);
            wanted.retain(|path| !is_supplied(path, included.iter()));
            let is_library = copy
                .own()
                .into_iter()
                .any(|index| imported_by(copy, &copy.files[index]).contains(&file.path));
            let loads_submission = copy.files.iter().any(|file| wanted.contains(&file.path));
            (loads_submission || !is_library && !wanted.is_empty())
                && code.has_word(&["print", "stdout", "console"])
        }
        _ => false,
    }
}

/// Adds `included`, which replace files of the same paths.
pub(crate) fn add_included(copy: &mut WorkingCopy, included: &[File]) -> Result<(), Refusal> {
    let is_replaced = |file: &File| included.iter().any(|other| other.path == file.path);
    copy.has_driver = included
        .iter()
        .any(|file| copy.is_source(file) && is_driver(copy, file, included));
    if copy.has_driver {
        match (ExpectedFunction::stated_in(included), &copy.own()[..]) {
            (Some(expected), own) => {
                let holders = own
                    .iter()
                    .copied()
                    .filter(|&index| expected.is_named_in(copy, index));
                let holder = holders.min_by_key(|&index| {
                    let file = &copy.files[index];
                    (
                        is_replaced(file),
                        !file.stem().eq_ignore_ascii_case(&expected.name),
                    )
                });
                let holder = holder.ok_or(Refusal::MissingFunction(expected.signature))?;
                name_for_driver(copy, holder, included, true);
            }
            (None, &[only]) => name_for_driver(copy, only, included, copy.repairs != Repairs::None),
            (None, _) => {}
        }
    }
    copy.files.retain(|file| !is_replaced(file));
    copy.files.extend_from_slice(included);
    Ok(())
}

/// Gives the file that holds the function the name under which the driver imports it, or at least
/// one that the driver's files do not have.
fn name_for_driver(copy: &mut WorkingCopy, holder: usize, included: &[File], may_rename: bool) {
    let file = &copy.files[holder];
    let drivers = included.iter().filter(|file| copy.is_source(file));
    let imported: Vec<String> = drivers
        .flat_map(|driver| imported_by(copy, driver))
        .collect();
    let is_replaced = included.iter().any(|other| other.path == file.path);
    let is_found = !is_replaced && imported.contains(&file.path);
    let sounds_like_submission = |path: &str| {
        ["sol", "sub", "student", "user", "answer"]
            .iter()
            .any(|part| path.to_lowercase().contains(part))
    };
    let missing = imported.into_iter().filter(|path| {
        !is_supplied(path, copy.files.iter().chain(included))
            && path::stays_inside(path.as_ref())
            && !is_c_library_header(path)
    });
    match missing.min_by_key(|path| !sounds_like_submission(path)) {
        Some(path) if !is_found && (is_replaced || may_rename) => {
            copy.rename(holder, &path, RenameReason::WantedByDriver)
        }
        _ if is_replaced => copy.rename(
            holder,
            &format!("submitted_{}", file.name()),
            RenameReason::TakenByDriver,
        ),
        _ => {}
    }
}

/// A driver may include one of these in quotes.
fn is_c_library_header(path: &str) -> bool {
    const HEADERS: &str = "assert ctype errno float inttypes limits math stdarg stdbool stddef stdint stdio stdlib string time unistd bits/stdc++";
    path.strip_suffix(".h")
        .is_some_and(|stem| HEADERS.split(' ').any(|name| name == stem))
}

/// The expected signature, if `log` says that the driver could not find or call the function.
pub(crate) fn missing_function(copy: &WorkingCopy, log: &str) -> Option<Refusal> {
    if !copy.has_driver {
        return None;
    }
    let Some(expected) = ExpectedFunction::stated_in(&copy.files) else {
        return repair::missing_signature(copy, log).map(Refusal::MissingFunction);
    };
    let blames_driver =
        |file: &File| file.origin == Origin::Package && log.contains(&format!("{}:", file.path));
    (copy.files.iter().any(blames_driver) && log.contains(&expected.name))
        .then_some(Refusal::MissingFunction(expected.signature))
}
