//! The input spec in `salto.yaml`.

use std::path::PathBuf;

use salto_model::{Group, Plan, Problem, SPEC_VALIDATOR, SpecText, Validator};
use salto_spec::{Part, Specs, SpecsError};

use super::schema::{Settings, Texts};
use super::{FILE, error_at};
use crate::error::{Error, Result};
use crate::package::Package;

impl Settings {
    /// Whether it has an `input`, or constraints on the parameters of a `function`.
    pub(crate) fn has_spec(&self) -> bool {
        let mut groups = self
            .groups
            .iter()
            .flatten()
            .filter_map(|(_, group)| group.value.as_ref());
        let has_constraints =
            self.constraints.is_some() || groups.any(|group| group.constraints.is_some());
        self.input.is_some() || self.function.is_some() && has_constraints
    }
}

/// Checks the spec, and makes it one of the problem's validators.
pub(super) fn apply(package: &Package, problem: &mut Problem) -> Result<()> {
    let Some(spec) = text(package, problem)? else {
        return Ok(());
    };
    Specs::parse(&spec.input, &spec.constraints, &spec.groups)
        .and_then(|specs| specs.check_complete())
        .map_err(|error| Error::Invalid {
            path: package.root.join(FILE),
            line: line_in_file(package, &error),
            cause: error.to_string(),
        })?;
    let plan = problem
        .plan
        .get_or_insert_with(|| Plan::new(package.root.join(FILE)));
    let planned = plan.cases.iter_mut().map(|planned| &mut planned.case);
    for case in problem.suite.cases.iter_mut().chain(planned) {
        case.validator_args
            .insert(SPEC_VALIDATOR.into(), spec.groups_of(&case.name));
    }
    // A package's group may include the cases of another.
    let mut groups: Vec<&Group> = vec![&problem.suite.root];
    while let Some(group) = groups.pop() {
        groups.extend(group.children());
        let declared = spec
            .groups
            .iter()
            .find(|(name, _)| spec.full_name(name) == group.name);
        for (index, (name, _)) in group.cases().into_iter().zip(declared.into_iter().cycle()) {
            let names = problem.suite.cases[index]
                .validator_args
                .entry(SPEC_VALIDATOR.into())
                .or_default();
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
    }
    problem.validators.insert(0, Validator::Spec(spec.clone()));
    problem.spec = Some(spec);
    Ok(())
}

fn text(package: &Package, problem: &Problem) -> Result<Option<SpecText>> {
    let settings = &package.settings;
    let lines = |texts: Option<&Texts>| texts.map_or(String::new(), |own| own.items().join("\n"));
    let mut groups = Vec::new();
    for (name, group) in settings.groups.iter().flatten() {
        let constraints = (group.value.as_ref()).and_then(|own| own.constraints.as_ref());
        if constraints.is_some() && !settings.has_spec() {
            return Err(error_at(
                package,
                group,
                "`constraints` needs `input` or `function`",
            ));
        }
        if settings.has_spec()
            && name
                .split('/')
                .any(|part| part.is_empty() || salto_files::is_junk(part))
        {
            return Err(error_at(
                package,
                group,
                format!("`{name}` cannot be the name of a group's folder"),
            ));
        }
        groups.push((name.clone(), lines(constraints)));
    }
    let (name_prefix, folder) = match crate::formats::of(&package.root).is_package() {
        false => ("", Some(PathBuf::new())),
        true if problem.root.join("problem.yaml").exists() => ("secret/", Some("data".into())),
        true => ("", None),
    };
    let signatures = problem
        .suite
        .functions
        .iter()
        .map(|function| format!("{function}\n"));
    let input = match &settings.input {
        Some(input) => Some(input.value.clone()),
        None => settings.has_spec().then(|| signatures.collect()),
    };
    match (input, &settings.constraints) {
        (None, Some(value)) => Err(error_at(
            package,
            value,
            "`constraints` needs `input` or `function`",
        )),
        (input, constraints) => Ok(input.map(|input| SpecText {
            input,
            describes_calls: settings.input.is_none(),
            constraints: lines(constraints.as_ref().map(|own| &own.value)),
            groups,
            name_prefix: name_prefix.into(),
            folder: folder.map(|folder| problem.root.join(folder)),
        })),
    }
}

/// The line of `salto.yaml` that a mistake is on: the first with its text, from the start of its key's value on.
fn line_in_file(package: &Package, error: &SpecsError) -> Option<usize> {
    let (settings, at) = (&package.settings, &error.error.at);
    let start = match at.part {
        Part::Input => match &settings.input {
            Some(input) => input.referenced,
            None => return Some(settings.function.as_ref()?.referenced.line() as usize),
        },
        Part::Constraints(0) => settings.constraints.as_ref()?.referenced,
        Part::Constraints(_) => {
            settings
                .groups
                .as_ref()?
                .get(error.group.as_ref()?)?
                .referenced
        }
    };
    let (text, start) = (
        package.text(&package.root.join(FILE)).ok()??,
        start.line() as usize,
    );
    let mut lines = (1..)
        .zip(text.lines())
        .skip((start + at.line).saturating_sub(2));
    Some(
        lines
            .find(|(_, line)| line.contains(&at.text))
            .map_or(start, |(number, _)| number),
    )
}
