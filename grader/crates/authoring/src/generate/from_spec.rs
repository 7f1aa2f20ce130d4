//! Decides which groups get cases from the spec, and which stored ones make way for them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use salto_judge::Judge;
use salto_model::{Case, Content, PlannedCase, Problem, Progress, Recipe, SpecText};
use salto_spec::Chosen;

use super::GenerateOptions;
use super::drawing::{Drawer, USUAL_COUNT, numbered};
use super::record::{Record, input_hash};
use super::targets::{Target, targets};
use crate::Error;
use crate::tools::RunPurpose;

/// What the spec adds to a generation.
#[derive(Default)]
pub(super) struct SpecCases {
    /// The new cases, with their answers.
    pub planned: Vec<PlannedCase>,
    /// The stored cases that they replace.
    pub replaced: Vec<Case>,
    /// The list of generated cases, if it changes.
    pub record: Option<(PathBuf, Content)>,
}

/// A group that has cases from the spec keeps them, unless the user asks for others.
pub(super) fn spec_cases(
    judge: &Judge,
    problem: &Problem,
    options: &GenerateOptions,
    progress: &dyn Progress,
) -> Result<SpecCases, Error> {
    let (selection, mut found) = (&options.selection, SpecCases::default());
    let Some(text) = &problem.spec else {
        let is_asked = options.replace || selection.group.is_some() || selection.count.is_some();
        return if is_asked {
            Err(Error::NoSpec(problem.suite.name.clone()))
        } else {
            Ok(found)
        };
    };
    let old = Record::read(&problem.root)?;
    let mut record = old.clone();
    let generated: Vec<_> = problem
        .suite
        .cases
        .iter()
        .filter(|case| old.has(case))
        .collect();
    let own_seed = problem.plan.as_ref().map_or(0, |plan| plan.seed);
    let seed = selection.seed.unwrap_or(own_seed);
    let replace = options.replace || seed != own_seed;
    for target in targets(problem, text, selection.group.as_deref())? {
        let is_in_group = |case: &&Case| {
            case.name
                .strip_prefix(&target.prefix)
                .is_some_and(|rest| !rest.contains('/'))
        };
        let stored: Vec<_> = generated.iter().copied().filter(is_in_group).collect();
        if !stored.is_empty() && !replace {
            let place = if target.prefix.is_empty() {
                String::new()
            } else {
                format!(" of {}", target.name())
            };
            if stored.iter().any(|case| old.is_outdated(case, text)) {
                progress.warn(&format!("the stored cases{place} were made from an earlier spec, and are kept; --replace makes them anew"));
            } else if selection.count.is_some() && matches!(options.purpose, RunPurpose::Generate) {
                progress.warn(&format!(
                    "the stored cases{place} are kept; --replace makes them anew"
                ));
            }
            continue;
        }
        let Some(folder) = &text.folder else {
            return Err(Error::NoPlaceForCases(problem.format.clone()));
        };
        let mut staying = Vec::new();
        for case in problem
            .suite
            .cases
            .iter()
            .filter(|case| case.has_input())
            .filter(is_in_group)
        {
            match old.is_unedited(case)? {
                true => found.replaced.push(case.clone()),
                false => staying.push(case),
            }
            record.remove(case);
        }
        let chosen = Drawer::new(judge, problem, &target, progress)?
            .suite(selection.count.unwrap_or(USUAL_COUNT), seed)?;
        let new = Placer {
            target: &target,
            folder,
            staying,
            replaced: &found.replaced,
        };
        found.planned.extend(new.place(chosen, text, &mut record)?);
    }
    found.record = (record != old).then(|| record.file());
    Ok(found)
}

/// Gives new cases their names and paths.
struct Placer<'a> {
    target: &'a Target,
    folder: &'a Path,
    /// The user's cases in the group.
    staying: Vec<&'a Case>,
    replaced: &'a [Case],
}

impl Placer<'_> {
    /// Leaves out what repeats a case that stays, and takes no name that a file has.
    fn place(
        &self,
        chosen: Vec<Chosen>,
        text: &SpecText,
        record: &mut Record,
    ) -> Result<Vec<PlannedCase>, Error> {
        let existing = self.staying.iter().filter(|case| case.input.exists());
        let known: HashSet<_> = existing
            .map(|case| input_hash(&case.input))
            .collect::<Result<_, _>>()?;
        let (count, mut number, mut planned) = (chosen.len(), 0, Vec::new());
        for Chosen {
            name,
            input,
            answer,
        } in chosen
        {
            let input = Content::from(input);
            if known.contains(&input_hash(&input)?) {
                continue;
            }
            let case = loop {
                number += 1;
                let name = format!("{}{}", self.target.prefix, numbered(number, count, &name));
                let [input, answer] = ["in", "ans"].map(|extension| {
                    Content::File(self.folder.join(format!("{name}.{extension}")))
                });
                let is_free = !input.exists()
                    && !answer.exists()
                    && self.staying.iter().all(|case| case.name != name);
                if is_free || self.replaced.iter().any(|case| case.name == name) {
                    break Case {
                        name,
                        input,
                        answer,
                        ..self.target.template.clone()
                    };
                }
            };
            record.insert(&case, &input, text)?;
            planned.push(PlannedCase {
                answer: Some(answer.into()),
                ..PlannedCase::new(case, Recipe::Given(input))
            });
        }
        Ok(planned)
    }
}
