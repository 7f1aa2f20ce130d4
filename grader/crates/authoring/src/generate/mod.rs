//! Works out the data that a plan makes, and how it differs from what is stored.

mod drawing;
mod from_plan;
mod from_spec;
mod record;
mod targets;
mod write;

pub use drawing::{Selection, list_families, loose_cases};
pub use write::{write_copy, write_in_place, write_loose};

use std::collections::HashSet;
use std::path::Path;

use from_spec::SpecCases;
use record::Record;
use salto_files::ReadText;
use salto_judge::{Judge, ReadySuite, launch};
use salto_model::{
    Case, Change, Content, GeneratedCase, Generation, PlannedCase, Problem, Progress, Recipe,
};

use crate::Error;
use crate::tools::{Generators, Reference, RunPurpose, Validators};

/// How `gen` treats a problem.
pub struct GenerateOptions {
    /// The groups that get cases from the spec, how many, and the seed.
    pub selection: Selection,
    /// Whether cases that were made from the spec are made anew.
    pub replace: bool,
    /// Why generators are run.
    pub purpose: RunPurpose,
    /// Whether stored results may stand in for runs.
    pub reuse: bool,
}

/// Like [`generate`], and also makes cases from the spec for the groups that have none.
pub fn generate_with_spec(
    judge: &Judge,
    problem: &Problem,
    options: &GenerateOptions,
    progress: &dyn Progress,
) -> Result<Generation, Error> {
    let added = from_spec::spec_cases(judge, problem, options, progress)?;
    generate_adding(judge, problem, options, added, progress)
}

/// Runs the plan of `problem` under `seed`, or its own, and validates every input. A stored input that
/// has no answer gets one too.
pub fn generate(
    judge: &Judge,
    problem: &Problem,
    seed: Option<u64>,
    purpose: RunPurpose,
    reuse: bool,
    progress: &dyn Progress,
) -> Result<Generation, Error> {
    let options = GenerateOptions {
        selection: Selection {
            seed,
            ..Selection::default()
        },
        replace: false,
        purpose,
        reuse,
    };
    generate_adding(judge, problem, &options, SpecCases::default(), progress)
}

fn generate_adding(
    judge: &Judge,
    problem: &Problem,
    options: &GenerateOptions,
    added: SpecCases,
    progress: &dyn Progress,
) -> Result<Generation, Error> {
    let (purpose, reuse, record) = (options.purpose, options.reuse, Record::read(&problem.root)?);
    let own_seed = problem.plan.as_ref().map_or(0, |plan| plan.seed);
    let seed = options.selection.seed.unwrap_or(own_seed);
    let is_replaced = |case: &Case| added.replaced.iter().any(|old| old.name == case.name);
    let mut planned = problem
        .plan
        .as_ref()
        .map_or_else(Vec::new, |plan| plan.cases.clone());
    planned.retain(|planned| !is_replaced(&planned.case));
    let names: HashSet<_> = planned
        .iter()
        .map(|planned| planned.case.name.clone())
        .collect();
    let folder = |case: &Case| case.input.path().and_then(Path::parent).map(Path::to_owned);

    let is_complete = problem
        .plan
        .as_ref()
        .is_some_and(|plan| plan.lists_every_case);
    let folders: HashSet<_> = planned
        .iter()
        .filter(|_| is_complete)
        .filter_map(|planned| planned.case.input.path())
        .flat_map(|input| {
            input
                .ancestors()
                .skip(1)
                .map(|above| Some(above.to_owned()))
        })
        .collect();
    let mut unplanned = Vec::new();
    for case in problem
        .suite
        .cases
        .iter()
        .filter(|case| case.has_input() && !names.contains(&case.name) && !is_replaced(case))
    {
        if folders.contains(&folder(case)) && !record.has(case) {
            let files = [&case.input, &case.answer]
                .into_iter()
                .filter_map(|content| Some((content.path()?.to_owned(), content.clone())));
            unplanned.push(GeneratedCase {
                name: case.name.clone(),
                change: Change::Unplanned,
                files: files.collect(),
            });
        } else if problem.reference.is_some() || !case.answer.exists() {
            planned.push(PlannedCase::new(
                case.clone(),
                Recipe::Given(case.input.clone()),
            ));
        }
    }
    let is_renamed = |old: &&Case| added.planned.iter().all(|new| new.case.name != old.name);
    let removed = added
        .replaced
        .iter()
        .filter(is_renamed)
        .flat_map(|old| [&old.input, &old.answer]);
    let removed = removed
        .filter_map(Content::path)
        .map(Path::to_owned)
        .collect();
    planned.extend(added.planned);
    if planned.is_empty() {
        return Err(Error::NothingToGenerate(problem.root.clone()));
    }

    progress.start(
        &format!("generating {}", problem.suite.name),
        planned.len() as u64,
    );
    let suite = ReadySuite::new(problem.suite.clone(), problem.suite.limits.tool_time);
    let generator = CaseGenerator {
        judge,
        problem,
        suite,
        generators: Generators::new(judge, problem),
        validators: Validators::new(judge, problem),
        reference: Reference::new(judge, problem),
        seed,
        purpose,
        reuse,
    };
    let cases = judge.map(&planned, |planned| {
        generator.case(planned).inspect(|_| progress.advance(1))
    });
    let mut cases = cases.into_iter().collect::<Result<Vec<_>, _>>()?;
    cases.append(&mut unplanned);
    let mut other_files = Vec::from_iter(added.record);
    for (path, content) in problem.plan.iter().flat_map(|plan| &plan.files) {
        if !same_text(&Content::File(problem.root.join(path)), content)? {
            other_files.push((path.clone(), content.clone()));
        }
    }
    Ok(Generation {
        cases,
        other_files,
        removed,
        seed,
        root: problem.root.clone(),
        seed_changed: seed != own_seed,
    })
}

/// Whether `stored` is there and holds the same text as `made`, however its lines end.
pub(crate) fn same_text(stored: &Content, made: &Content) -> Result<bool, Error> {
    let text = |content: &Content| content.open_text().map_err(Error::reading(content));
    Ok(stored.exists()
        && salto_judge::compare::first_difference(text(stored)?, text(made)?)?.is_none())
}

struct CaseGenerator<'a> {
    judge: &'a Judge,
    problem: &'a Problem,
    suite: ReadySuite,
    generators: Generators<'a>,
    validators: Validators<'a>,
    reference: Reference<'a>,
    seed: u64,
    purpose: RunPurpose,
    reuse: bool,
}

impl CaseGenerator<'_> {
    fn case(&self, planned: &PlannedCase) -> Result<GeneratedCase, Error> {
        let stored = &planned.case;
        let made = self
            .generators
            .generate_cached(planned, self.seed, self.purpose, self.reuse)?;
        let case = Case {
            input: made.input,
            ..stored.clone()
        };
        let generated = |change, files| {
            Ok(GeneratedCase {
                name: stored.name.clone(),
                change,
                files,
            })
        };
        for validator in &self.problem.validators {
            if let Err(why) = self.validators.check_cached(validator, &case, self.reuse)? {
                return generated(Change::Rejected(why.to_string()), Vec::new());
            }
        }
        let solved = made.answer.is_none() && self.problem.suite.has_answers();
        let answer = match &made.answer {
            Some(answer) => answer.clone(),
            None if !solved => Content::from(""),
            None => {
                match self.reference.solve_cached(
                    &case,
                    planned.solution.as_ref(),
                    self.suite.limits.tool_time,
                    self.reuse,
                )? {
                    Ok(answer) => answer,
                    Err(why) => return generated(Change::Rejected(why.to_string()), Vec::new()),
                }
            }
        };
        let same_input = same_text(&stored.input, &case.input)?;
        let is_stored = stored.input.exists();
        let answer_holds = || {
            Ok::<_, Error>(
                made.answer.is_none() && !solved
                    || same_text(&stored.answer, &answer)?
                    || solved && self.is_accepted(&case, &answer)?,
            )
        };
        // An answer that is stored without its input still guards against a changed reference.
        let is_baseline =
            stored.answer.exists() && (same_input || !is_stored && !self.is_reseeded(planned));
        let keeps_answer = is_baseline && answer_holds()?;
        let change = match (is_baseline, keeps_answer) {
            (true, false) => Change::AnswerChanged,
            (true, true) if is_stored => Change::Unchanged,
            _ if is_stored && !same_input => Change::InputChanged,
            _ => Change::New,
        };
        let input = (!same_input).then_some((&stored.input, case.input));
        let files = input
            .into_iter()
            .chain((!keeps_answer).then_some((&stored.answer, answer)));
        generated(
            change,
            files
                .filter_map(|(place, content)| Some((place.path()?.to_owned(), content)))
                .collect(),
        )
    }

    fn is_reseeded(&self, planned: &PlannedCase) -> bool {
        planned.recipe.is_seeded()
            && self
                .problem
                .plan
                .as_ref()
                .is_some_and(|plan| plan.seed != self.seed)
    }

    /// Whether the checker accepts `output` against the stored answer. There may be several right answers.
    fn is_accepted(&self, case: &Case, output: &Content) -> Result<bool, Error> {
        let output = launch::text_blob(&self.suite, output)?;
        // A checker may well fail when shown a better answer than the stored one.
        Ok(self
            .judge
            .accepts(&self.suite, case, &output)
            .unwrap_or(false))
    }
}
