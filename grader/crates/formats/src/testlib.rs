//! Recognises programs written with testlib by the function that they must call first.

use std::path::Path;

use salto_model::{Checker, CheckerProgram, Convention, Problem, Program, Source, SourceFile};

use crate::error::{Error, Result};
use crate::package::Package;
use crate::sources::{has_extension, included_headers, mentions, start_of, validator_of};

const HEADER: &str = "testlib.h";
const VALIDATOR: &str = "registerValidation";
const CHECKER: &str = "registerTestlibCmd";
const INTERACTOR: &str = "registerInteraction";

pub(crate) fn includes_header(program: &Program) -> bool {
    let mut headers = program.files().iter().flat_map(included_headers).flatten();
    headers.any(|header| header == HEADER)
}

/// Gives a program at `path` that includes `testlib.h` and lacks it the nearest one in the package.
pub(crate) fn add_header(package: &Package, program: &mut Program, path: &Path) {
    let has_header = program
        .files()
        .iter()
        .any(|file| file.path.ends_with(HEADER));
    if has_header || !includes_header(program) {
        return;
    }
    let above = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(&package.root));
    let others =
        ["files", "include", "input_validators", "generators"].map(|name| package.root.join(name));
    let mut places = above
        .map(Path::to_owned)
        .chain(others)
        .map(|folder| folder.join(HEADER));
    let found = places.find_map(|place| place.is_file().then(|| package.file(&place).ok())?);
    if let (Some(content), Source::Files(files)) = (found, &mut program.source) {
        files.push(SourceFile {
            path: HEADER.into(),
            content,
            executable: false,
        });
    }
}

/// The exit statuses with which an input validator of an ICPC package accepts.
pub(crate) fn accepting_statuses(validator: &Program) -> &'static [i32] {
    match includes_header(validator) && mentions(validator, &[VALIDATOR]) {
        true => &[42, 0],
        false => &[42],
    }
}

/// How an output validator of an ICPC package is called. Some judges hand out a `testlib.h` that is
/// patched to follow the ICPC convention, and so writes `judgemessage.txt` or exits with 42.
pub(crate) fn convention_in_icpc_package(program: &Program) -> Convention {
    let is_patched = |text: Vec<u8>| {
        let text = String::from_utf8_lossy(&text);
        let defines_42 = |line: &str| {
            line.contains("OK_EXIT_CODE") && line.split_whitespace().any(|word| word == "42")
        };
        text.contains("judgemessage") || text.lines().any(defines_42)
    };
    let is_stock = !program.files().iter().flat_map(start_of).any(is_patched);
    match includes_header(program) && mentions(program, &[CHECKER, INTERACTOR]) && is_stock {
        true => Convention::Testlib,
        false => Convention::Icpc,
    }
}

/// Uses the testlib validators and the testlib checker at the top of a plain folder, unless the
/// settings or the flags name validators or a way of checking.
pub(crate) fn use_tools_in_folder(package: &Package, problem: &mut Problem) -> Result<()> {
    let settings = &package.settings;
    let needs_checker = !crate::settings::overrides_checker(package);
    let mut checker: Option<Program> = None;
    for entry in package.list(&package.root)? {
        if entry.is_dir || !has_extension(&entry.path, &["cpp", "cc", "cxx"]) {
            continue;
        }
        // It is read apart from the package first, so that a file that is not adopted counts as unused.
        let Ok(peeked) = package
            .check(&entry.path)
            .and_then(|()| crate::sources::read_program(&entry.path))
        else {
            continue;
        };
        let calls = |function| includes_header(&peeked) && mentions(&peeked, &[function]);
        if settings.validators.is_none() && calls(VALIDATOR) {
            problem
                .validators
                .push(validator_of(package.tool(&entry.path)?, &[0, 42]));
        } else if needs_checker
            && calls(CHECKER)
            && let Some(other) = checker.replace(package.tool(&entry.path)?)
        {
            let cause = format!(
                "this and {} are both testlib checkers; name one as `checker` in salto.yaml",
                other.name
            );
            return Err(Error::invalid(&entry.path, cause));
        }
    }
    if let Some(program) = checker {
        problem.suite.checker = Some(Checker::Programs(vec![CheckerProgram {
            program,
            convention: Convention::Testlib,
        }]));
    }
    Ok(())
}
