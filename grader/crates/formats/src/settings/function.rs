//! The `function` key of `salto.yaml`.

use std::io::Read;

use salto_model::{Case, Invocation, Problem, Signature};

use super::error_at;
use crate::error::Result;
use crate::load::planned_cases;
use crate::package::Package;

/// The declared signatures.
pub(crate) fn signatures(package: &Package) -> Result<Vec<Signature>> {
    let Some(texts) = &package.settings.function else {
        return Ok(Vec::new());
    };
    if (package.settings.build.as_ref()).is_some_and(|build| build.command.is_some()) {
        return Err(error_at(
            package,
            texts,
            "salto builds a function's driver itself, so `function` cannot go with a \
             build `command`",
        ));
    }
    let mut signatures: Vec<Signature> = Vec::new();
    for text in texts.value.items() {
        let signature: Signature = text
            .parse()
            .map_err(|cause| error_at(package, texts, format!("in `{}`: {cause}", text.trim())))?;
        let parameters = signature.parameters.iter().map(|parameter| &parameter.name);
        let repeated = parameters.clone().enumerate().find(|(index, name)| {
            parameters
                .clone()
                .take(*index)
                .any(|earlier| earlier == *name)
        });
        let twice = signatures
            .iter()
            .map(|other| &other.name)
            .find(|name| **name == signature.name);
        if let Some(name) = twice.or(repeated.map(|(_, name)| name)) {
            return Err(error_at(
                package,
                texts,
                format!("`{name}` is declared twice"),
            ));
        }
        if signature.name == "main" {
            return Err(error_at(
                package,
                texts,
                "`main` starts a program; give the function another name",
            ));
        }
        signatures.push(signature);
    }
    Ok(signatures)
}

/// Declares the functions, and makes a call of each case whose input file holds one.
pub(super) fn apply(package: &Package, problem: &mut Problem) -> Result<()> {
    let functions = signatures(package)?;
    if functions.is_empty() {
        return Ok(());
    }
    let planned = planned_cases(&mut problem.plan);
    for case in problem.suite.cases.iter_mut().chain(planned) {
        if case.invocation == Invocation::Program
            && case.input.path().is_some()
            && starts_with_call(case, &functions)
        {
            case.invocation = Invocation::Call {
                stdin: String::new(),
            };
        }
    }
    problem.suite.functions = functions;
    Ok(())
}

/// An input that cannot be read is reported where it is used.
fn starts_with_call(case: &Case, functions: &[Signature]) -> bool {
    let mut start = Vec::new();
    let read = case
        .input
        .open()
        .and_then(|input| input.take(256).read_to_end(&mut start));
    let start = salto_files::to_text(&start);
    let name = start.split_once('(').map(|(name, _)| name.trim());
    read.is_ok()
        && functions
            .iter()
            .any(|function| name == Some(&function.name))
}
