//! A Jutge.org problem: `handler.yml` beside its `.inp` and `.cor` files.

mod languages;

use std::path::{Path, PathBuf};

use super::Format;
use crate::error::{Error, Result};
use crate::load::no_answer;
use crate::package::{FolderEntry, Package};
use crate::sources::has_extension;
use crate::yaml::Node;
use languages::{compilers, drivers, solutions};
use salto_model::Verdict::{Mle, Ole, Pe, Rte, Tle, Wa};
use salto_model::{
    Aggregation, Case, CaseScore, Checker, CheckerProgram, Comparison, Convention, Group,
    JutgeKind, Member, Plan, PlannedCase, Problem, Recipe, Suite, VerdictRule, parse_mebibytes,
    parse_seconds,
};

pub(super) const FORMAT: Format = Format {
    name: "Jutge",
    kind: super::Kind::Contest,
    recognises: |folder| tests_folder(folder).is_some(),
    load,
    documentation: &[
        "**/{problem.*,award.*,tags.yml}",
        "**/*.{png,jpg,eps,ps,pdf,svg}",
    ],
};

const HANDLER: &str = "handler.yml";
const KEYS: [&str; 21] = [
    "handler",
    "solution",
    "source_modifier",
    "func_name",
    "invisible_main",
    "compilers",
    "pylibs",
    "checker",
    "presentation_error",
    "time_factor",
    "time_constant",
    "separator",
    "separator1",
    "separator2",
    "starting",
    "ending",
    "epsilon",
    "relative",
    "external_program",
    "external_timeout",
    "continue_on_ee",
];

/// The folder with the tests: this one, or in a translated problem that of one human language.
fn tests_folder(folder: &Path) -> Option<PathBuf> {
    let translations = ["en", "ca", "es", "fr", "de"]
        .iter()
        .filter(|_| has_extension(folder, &["pbm"]));
    let mut candidates = [folder.to_owned()]
        .into_iter()
        .chain(translations.map(|name| folder.join(name)));
    candidates.find(|candidate| candidate.join(HANDLER).is_file())
}

fn load(package: &Package) -> Result<Problem> {
    let tests_folder = tests_folder(&package.root).unwrap_or_else(|| package.root.clone());
    let handler = package.yaml(&tests_folder.join(HANDLER))?;
    package.warn_of_unknown_keys(&handler, &KEYS)?;
    let kind = handler.get("handler").map_or(Ok("std"), Node::text)?;
    if kind != "std" {
        return Err(handler.unsupported(format!("Jutge's `{kind}` problems, only `std` ones")));
    }
    let entries = package.list(&tests_folder)?;
    let cases = cases(package, &tests_folder, &entries)?;
    let root = groups(&package.yaml(&tests_folder.join("scores.yml"))?, &cases)?;
    let mut suite = Suite::new(package.name.trim_end_matches(".pbm"), cases, root);
    suite.checker = Some(checker(package, &tests_folder, &handler)?);
    drivers(package, &tests_folder, &handler, &mut suite)?;
    compilers(package, &handler, &mut suite)?;
    let mut problem = Problem::new(package.root.clone(), FORMAT.name, suite);
    problem.groups_by_name_prefix = true;
    describe(package, &entries, &mut problem)?;
    solutions(package, &entries, &handler, &mut problem)?;

    let unanswered = problem
        .suite
        .cases
        .iter()
        .filter(|case| !case.answer.exists());
    if let Some(case) = unanswered
        .clone()
        .next()
        .filter(|_| problem.reference.is_none())
    {
        return Err(no_answer(
            case.input.path().unwrap_or(&tests_folder),
            &format!("{}.cor or a solution", case.name),
        ));
    }
    let planned =
        unanswered.map(|case| PlannedCase::new(case.clone(), Recipe::Given(case.input.clone())));
    let plan = Plan {
        cases: planned.collect(),
        ..Plan::new(tests_folder.join(HANDLER))
    };
    problem.plan = Some(plan).filter(|plan| !plan.cases.is_empty());
    Ok(problem)
}

fn cases(package: &Package, tests_folder: &Path, entries: &[FolderEntry]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in entries {
        if let Some(name) = entry.name.strip_suffix(".inp") {
            let answer = package.file_or_planned(entry.path.with_extension("cor"))?;
            let mut case = Case::new(name, package.content(entry)?, answer);
            case.sample = name.starts_with("sample") || name.starts_with("public");
            case.score = CaseScore::Unscored;
            apply_options(package, &entry.path.with_extension("ops"), &mut case)?;
            cases.push(case);
        } else if entry
            .name
            .strip_suffix(".ops")
            .is_some_and(|name| !tests_folder.join(format!("{name}.inp")).exists())
        {
            package.unsupported(
                &entry.path,
                "options apply to a test by its name alone, whatever the compiler",
            );
        }
    }
    if cases.is_empty() {
        return Err(Error::invalid(
            tests_folder,
            "no tests here: expected .inp and .cor files",
        ));
    }
    cases.sort_by_cached_key(|case| (!case.name.starts_with("sample"), case.name.clone()));
    Ok(cases)
}

fn apply_options(package: &Package, path: &Path, case: &mut Case) -> Result<()> {
    for option in package.text(path)?.unwrap_or_default().split_whitespace() {
        let (name, values) = option.split_once('=').unwrap_or((option, ""));
        let first = values.split(':').next().unwrap_or_default();
        let refuse = |cause| Error::invalid(path, format!("`{option}`: {cause}"));
        match name {
            "--maxtime" => case.time_limit = Some(parse_seconds(first).map_err(refuse)?),
            "--maxmem" => case.memory_limit = Some(parse_mebibytes(first).map_err(refuse)?),
            // The output limit grows with the answer anyway.
            "--maxoutput" => {}
            _ => package.unsupported(path, format!("`{name}` has no effect")),
        }
    }
    Ok(())
}

fn groups(scores: &Node, cases: &[Case]) -> Result<Group> {
    let group = |name: &str, members, aggregation, max| Group {
        verdict: VerdictRule::Worst(vec![Rte, Mle, Tle, Ole, Wa, Pe]),
        stop_at_failure: false,
        ..Group::new(name, members, aggregation, Some(max))
    };
    let mut in_a_part = vec![false; cases.len()];
    let (mut parts, mut total) = (Vec::<Group>::new(), 0.0);
    for part in scores.items() {
        part.refuse_unknown_keys(&["part", "prefix", "points"])?;
        let prefix = part.get("prefix").map_or(Ok(""), Node::text)?;
        let points = part
            .get("points")
            .ok_or_else(|| part.error("this part has no `points`"))?
            .number()?;
        let indices: Vec<_> = (0..cases.len())
            .filter(|index| cases[*index].name.starts_with(prefix))
            .collect();
        if indices.is_empty() {
            return Err(part.error(format!("no test's name starts with `{prefix}`")));
        }
        indices.iter().for_each(|index| in_a_part[*index] = true);
        let mut name = part.get("part").map_or(Ok(prefix), Node::text)?.to_owned();
        if name.is_empty() || parts.iter().any(|other| other.name == name) {
            name = format!("{name} ({})", parts.len() + 1).trim().into();
        }
        parts.push(group(
            &name,
            indices.into_iter().map(Member::Case).collect(),
            Aggregation::AllOrNothing,
            points,
        ));
        total += points;
    }
    let others: Vec<_> = (0..cases.len())
        .filter(|index| !in_a_part[*index])
        .map(Member::Case)
        .collect();
    if parts.is_empty() {
        return Ok(group("", others, Aggregation::AllOrNothing, 100.0));
    }
    if !others.is_empty() {
        // Full points are AC on Jutge, whatever became of the tests outside the parts.
        parts.insert(
            0,
            Group {
                counted: false,
                ..group("unscored", others, Aggregation::AllOrNothing, 0.0)
            },
        );
    }
    Ok(group(
        "",
        parts.into_iter().map(Member::Group).collect(),
        Aggregation::Sum,
        total,
    ))
}

fn checker(package: &Package, tests_folder: &Path, handler: &Node) -> Result<Checker> {
    let name = handler.get("checker").map_or(Ok("std"), Node::text)?;
    let needed = |key| {
        handler
            .get(key)
            .ok_or_else(|| handler.error(format!("the checker `{name}` needs `{key}`")))
    };
    let separator = |key| match needed(key)?.text()? {
        "" => Err(needed(key)?.expected("a separator")),
        text => Ok(text.to_owned()),
    };
    let edge = |key| {
        handler
            .get(key)
            .map_or(Ok(""), Node::text)
            .map(String::from)
    };
    let kind = match name {
        "std" => JutgeKind::Std,
        "loosy" => JutgeKind::Loosy,
        "elastic" | "elastic1" => JutgeKind::Elastic {
            separator: separator("separator")?,
        },
        "elastic2" => JutgeKind::Elastic2 {
            outer: separator("separator1")?,
            inner: separator("separator2")?,
            starting: edge("starting")?,
            ending: edge("ending")?,
        },
        "epsilon" => JutgeKind::Epsilon {
            epsilon: needed("epsilon")?.number()?,
            relative: handler.flag_of("relative")?.unwrap_or(false),
        },
        "external" => {
            let program = package.tool(&tests_folder.join(needed("external_program")?.text()?))?;
            return Ok(Checker::Programs(vec![CheckerProgram {
                program,
                convention: Convention::Jutge,
            }]));
        }
        _ => return Err(handler.unsupported(format!("Jutge's checker `{name}`"))),
    };
    let presentation_error = handler.flag_of("presentation_error")?.unwrap_or(true);
    Ok(Checker::Compare(Comparison::Jutge {
        kind,
        presentation_error,
    }))
}

fn describe(package: &Package, entries: &[FolderEntry], problem: &mut Problem) -> Result<()> {
    let preferred = |extension: &str| {
        let is_one = |entry: &&FolderEntry| {
            entry.name.starts_with("problem.") && entry.name.matches('.').count() == 2
        };
        let found = entries
            .iter()
            .filter(is_one)
            .filter(|entry| entry.fault.is_none() && has_extension(&entry.path, &[extension]));
        found
            .min_by_key(|entry| !entry.name.starts_with("problem.en."))
            .map(|entry| entry.path.clone())
    };
    problem.statement = preferred("tex");
    if let Some(path) = preferred("yml")
        && let Some(title) = package.yaml(&path)?.get("title")
    {
        problem.title = title.text()?.into();
    }
    Ok(())
}
