//! Makes cases that stand apart from a problem, with the generators of its plan.

use std::collections::HashSet;

use salto_judge::Judge;
use salto_model::{Case, Plan, PlannedCase, Problem, Progress, Recipe, suggest};

use super::drawing::{Selection, USUAL_COUNT, numbered};
use crate::tools::{Generators, Reference, Validators};
use crate::{Error, Rejection};

/// How many seeds are tried for each case that is wanted, since some give an input twice.
const SEEDS_PER_CASE: usize = 4;

/// Cases from the seeded recipes of the selected group, or of all groups, under fresh seeds. With a
/// family, they come from the plan's generator called with the family's words instead.
pub(super) fn loose_cases(
    judge: &Judge,
    problem: &Problem,
    plan: &Plan,
    selection: &Selection,
    progress: &dyn Progress,
) -> Result<Vec<Case>, Error> {
    let planned = in_group(plan, selection.group.as_deref())?;
    let recipes: Vec<_> = planned
        .iter()
        .copied()
        .filter(|planned| planned.recipe.is_seeded())
        .collect();
    let Some(&last) = recipes.last().or(planned.iter().rfind(|own| {
        !selection.family.is_empty() && matches!(own.recipe, Recipe::Generate { .. })
    })) else {
        return Err(Error::NoSpec(problem.suite.name.clone()));
    };
    let (seeds, words): (Vec<_>, Vec<_>) = selection
        .family
        .iter()
        .cloned()
        .partition(|word| word.starts_with("seed="));
    let stated = seeds.last().map(|word| {
        word["seed=".len()..]
            .parse()
            .map_err(|_| Error::BadSetting(word.clone()))
    });
    let first_seed: u64 = stated.transpose()?.or(selection.seed).unwrap_or(1);
    // The name, the recipe and the plan-wide seed of the case with this number.
    let recipe = |number: usize| match (words.first(), &last.recipe) {
        (Some(family), Recipe::Generate { generator, .. }) => {
            let args = [
                &words[..],
                &[format!("seed={}", first_seed.wrapping_add(number as u64))],
            ]
            .concat();
            let mut case = Case {
                name: family.clone(),
                ..last.case.clone()
            };
            case.validator_args.retain(|_, _| selection.group.is_some());
            (
                family.clone(),
                PlannedCase::new(
                    case,
                    Recipe::Generate {
                        generator: generator.clone(),
                        args,
                        salt: String::new(),
                    },
                ),
                0,
            )
        }
        _ => {
            let planned = recipes[number % recipes.len()];
            let name = planned
                .case
                .name
                .rsplit('/')
                .next()
                .unwrap_or_default()
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
            let seed = (first_seed << 20).wrapping_add((number / recipes.len()) as u64);
            (
                if name.is_empty() { "case" } else { name }.to_owned(),
                planned.clone(),
                seed,
            )
        }
    };
    let (generators, validators, reference) = (
        Generators::new(judge, problem),
        Validators::new(judge, problem),
        Reference::new(judge, problem),
    );
    let make = |&number: &usize| -> Result<Result<Case, Rejection>, Error> {
        let (name, planned, seed) = recipe(number);
        let case = Case {
            name,
            input: generators.generate(&planned, seed)?,
            answer: "".into(),
            ..planned.case
        };
        progress.advance(1);
        Ok(match validators.check(&case)? {
            Ok(()) if problem.suite.has_answers() => reference
                .solve(&case, problem.suite.limits.tool_time)?
                .map(|answer| Case { answer, ..case }),
            verdict => verdict.map(|()| case),
        })
    };
    let wanted = selection
        .count
        .unwrap_or(if words.is_empty() { USUAL_COUNT } else { 1 });
    progress.start(&format!("generating {}", problem.suite.name), wanted as u64);
    let (mut cases, mut seen, mut refusal) = (Vec::new(), HashSet::new(), None);
    let mut numbers = 0..if seeds.is_empty() {
        SEEDS_PER_CASE * wanted
    } else {
        wanted
    };
    while cases.len() < wanted && !numbers.is_empty() {
        let batch: Vec<_> = numbers.by_ref().take(wanted - cases.len()).collect();
        for made in judge.map(&batch, make) {
            match made? {
                Ok(case) if seen.insert(blake3::hash(&case.input.read()?)) => cases.push(case),
                Ok(_) => {}
                Err(rejection) => refusal = refusal.or(Some(rejection)),
            }
        }
        if cases.is_empty() {
            return Err(Error::NothingPasses {
                group: selection.group.clone().unwrap_or_default(),
                refusal,
            });
        }
    }
    if cases.len() < wanted {
        progress.warn(&format!(
            "only {} different legal inputs were found",
            cases.len()
        ));
    }
    let count = cases.len();
    Ok((1..)
        .zip(cases)
        .map(|(number, case)| Case {
            name: numbered(number, count, &case.name),
            ..case
        })
        .collect())
}

/// The planned cases in the folder that is called `group`, or else all.
fn in_group<'p>(plan: &'p Plan, group: Option<&str>) -> Result<Vec<&'p PlannedCase>, Error> {
    let Some(group) = group else {
        return Ok(plan.cases.iter().collect());
    };
    let folder = |planned: &'p PlannedCase| {
        planned
            .case
            .name
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder)
    };
    let cases: Vec<_> = plan
        .cases
        .iter()
        .filter(|planned| std::path::Path::new(folder(planned)).ends_with(group))
        .collect();
    if cases.is_empty() {
        let mut known: Vec<_> = plan
            .cases
            .iter()
            .map(|planned| folder(planned).trim_start_matches("secret/"))
            .collect();
        known.dedup();
        return Err(Error::Unknown {
            kind: "group",
            name: group.to_owned(),
            advice: suggest(group, &known),
        });
    }
    Ok(cases)
}
