//! Finds the groups that a spec makes cases for.

use salto_model::{Case, Problem, SPEC_VALIDATOR, SpecText, suggest};
use salto_spec::{Spec, Specs};

use crate::Error;
use crate::tools::parse_specs;

/// A group that cases are made for.
pub(super) struct Target {
    /// What the names of its cases start with: `secret/TestA/`.
    pub prefix: String,
    pub spec: Spec,
    /// What its new cases are like, but for their names and files.
    pub template: Case,
}

impl Target {
    pub fn name(&self) -> &str {
        self.prefix.trim_end_matches('/')
    }
}

/// The declared groups. If there are none: a package's own secret groups, or else the problem as a whole.
pub(super) fn targets(
    problem: &Problem,
    text: &SpecText,
    group: Option<&str>,
) -> Result<Vec<Target>, Error> {
    let specs = parse_specs(text)?;
    let mut prefixes: Vec<_> = specs
        .innermost()
        .map(|(name, _)| text.full_name(name) + "/")
        .collect();
    if prefixes.is_empty() && !text.name_prefix.is_empty() {
        let names = problem
            .suite
            .cases
            .iter()
            .map(|case| &case.name)
            .filter(|name| name.starts_with(&text.name_prefix));
        prefixes = names
            .filter_map(|name| Some(name[..=name.rfind('/')?].to_owned()))
            .collect();
        prefixes.sort();
        prefixes.dedup();
    }
    if prefixes.is_empty() {
        prefixes.push(text.name_prefix.clone());
    }
    if let Some(group) = group {
        let names: Vec<_> = prefixes
            .iter()
            .map(|prefix| prefix[text.name_prefix.len()..].trim_end_matches('/'))
            .collect();
        let Some(at) = names
            .iter()
            .position(|&name| name == group || text.full_name(name) == group)
        else {
            let advice = if names == [""] {
                "the problem has no groups".to_owned()
            } else {
                suggest(group, &names)
            };
            return Err(Error::Unknown {
                kind: "group",
                name: group.to_owned(),
                advice,
            });
        };
        prefixes = vec![prefixes.swap_remove(at)];
    }
    Ok(prefixes
        .into_iter()
        .map(|prefix| target(problem, text, &specs, prefix))
        .collect())
}

fn target(problem: &Problem, text: &SpecText, specs: &Specs, prefix: String) -> Target {
    let is_sibling = |case: &&Case| {
        case.has_input()
            && case
                .name
                .strip_prefix(&prefix)
                .is_some_and(|rest| !rest.contains('/'))
    };
    let mut template = Case::new(format!("{prefix}a generated case"), "".into(), "".into());
    if text.describes_calls {
        template.invocation = salto_model::Invocation::Call {
            stdin: String::new(),
        };
    }
    if let Some(sibling) = problem.suite.cases.iter().rfind(is_sibling) {
        template.validator_args.clone_from(&sibling.validator_args);
        template.checker_args.clone_from(&sibling.checker_args);
        template.comparison.clone_from(&sibling.comparison);
        // Arguments that all the cases of the group have are the group's.
        if problem
            .suite
            .cases
            .iter()
            .filter(is_sibling)
            .all(|case| case.args == sibling.args)
        {
            template.args.clone_from(&sibling.args);
        }
    }
    let groups = text.groups_of(&prefix);
    let spec = specs
        .of_groups(&groups)
        .pop()
        .unwrap_or(&specs.problem)
        .clone();
    template
        .validator_args
        .insert(SPEC_VALIDATOR.into(), groups);
    Target {
        prefix,
        spec,
        template,
    }
}
