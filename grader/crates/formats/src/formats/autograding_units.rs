//! The tests of `autograding.json` that call a framework. Each becomes a group of the unit tests
//! that its command runs, and earns its points only if they all pass, as on GitHub.

use salto_model::{Aggregation, Framework, Invocation, Member, Suite};

use crate::error::Result;
use crate::groups::ScoredCase;
use crate::package::Package;
use crate::unit_tests::commands::TestCommand;
use crate::unit_tests::{self, FoundTests};
use crate::yaml::Node;

/// One such test.
pub(super) struct FrameworkCall<'a> {
    pub node: &'a Node,
    pub name: String,
    pub command: TestCommand,
    pub points: Option<f64>,
}

/// The command that `npm test` runs.
pub(super) fn npm_test(package: &Package) -> Option<String> {
    let manifest = package.yaml(&package.root.join("package.json")).ok()?;
    Some(manifest.get("scripts")?.text_of("test").ok()??.to_owned())
}

/// The unit tests of the folder, and the cases that `calls` make of them.
pub(super) fn entries(
    package: &Package,
    calls: &[FrameworkCall],
) -> Result<Option<(FoundTests, Vec<ScoredCase>)>> {
    let Some(first) = calls.first() else {
        return Ok(None);
    };
    let uses_pytest = calls
        .iter()
        .any(|call| call.command.framework == Framework::Pytest);
    let framework = if uses_pytest {
        Framework::Pytest
    } else {
        first.command.framework.clone()
    };
    if let Some(other) = calls
        .iter()
        .find(|call| call.command.framework.language() != framework.language())
    {
        return Err(other.node.unsupported("unit tests in two languages"));
    }
    let mut found = unit_tests::for_framework(package, framework)?.ok_or_else(|| {
        first.node.error(format!(
            "the test `{}` runs unit tests, but there are none in this folder; add the \
             assignment's test files",
            first.name
        ))
    })?;
    found.run_as_on_classroom();
    if package.options.unit_tests.is_none() {
        let entries = found.entries(package)?;
        return Ok(Some((found, entries)));
    }
    let (all, mut entries) = (found.entries(package)?, Vec::new());
    for call in calls {
        let is_run = |entry: &&ScoredCase| match &entry.case.invocation {
            Invocation::UnitTest(id) => call.command.runs(id),
            _ => false,
        };
        let own: Vec<_> = all.iter().filter(is_run).collect();
        if own.is_empty() {
            return Err(call.node.error(format!(
                "the command of `{}` runs none of the tests in this folder",
                call.name
            )));
        }
        let share = call.points.unwrap_or(1.0) / own.len() as f64;
        entries.extend(own.into_iter().map(|entry| ScoredCase {
            case: entry.case.clone(),
            group: call.name.clone(),
            points: Some(share),
            is_extra: false,
        }));
    }
    Ok(Some((found, entries)))
}

/// Makes each call's group all or nothing, with every test in it still reported.
pub(super) fn score(suite: &mut Suite, calls: &[FrameworkCall]) {
    let rounded = |points: Option<f64>| points.map(|points| (points * 1e9).round() / 1e9);
    suite.root.max_score = rounded(suite.root.max_score);
    for member in &mut suite.root.members {
        if let Member::Group(group) = member
            && calls.iter().any(|call| call.name == group.name)
        {
            (group.aggregation, group.max_score) =
                (Aggregation::AllOrNothing, rounded(group.max_score));
        }
    }
}
