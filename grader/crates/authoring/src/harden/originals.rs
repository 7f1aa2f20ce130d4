//! The accepted solutions, and the order in which their mutants are tried.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::seq::SliceRandom;
use salto_files::ReadText;
use salto_judge::{Built, StopRule};
use salto_languages::Role;
use salto_model::search::{Mutant, MutantStatus};
use salto_model::{Program, Progress, Source, Verdict};

use super::Options;
use crate::mutant::{Language, Mutation, mutations};
use crate::{Budget, Error, Search};

/// More solutions in one language than this add to the cost and little to the measure.
const MOST_PER_LANGUAGE: usize = 3;
const LARGEST_SOURCE: usize = 64 << 10;

/// An accepted solution that passes the suite.
pub(super) struct Original {
    pub program: Program,
    pub built: Built,
    /// Its time on each case.
    pub times: Vec<Duration>,
    language: Language,
    /// The text of each source file, with its place among the program's files.
    texts: BTreeMap<usize, String>,
}

/// A mutant that has not been built yet.
pub(super) struct PlannedMutant<'o> {
    pub original: &'o Original,
    file: usize,
    mutation: Mutation,
}

/// The accepted solutions to mutate: at most a few in each language, and only those that pass the suite.
pub(super) fn choose(
    search: &Search,
    options: &Options,
    warnings: &mut Vec<String>,
    budget: Budget,
    progress: &dyn Progress,
) -> Result<Vec<Original>, Error> {
    let accepted = search
        .problem
        .examples
        .iter()
        .filter(|example| example.accepted)
        .map(|example| &example.program);
    let registry = search.judge.builder().registry();
    let mut chosen: Vec<(&Program, Language)> = Vec::new();
    for program in accepted.chain(&search.problem.reference) {
        let request = salto_languages::Request {
            program,
            role: Role::Submission,
            suite: &search.suite,
            repair: false,
        };
        if let Some(language) = search
            .judge
            .builder()
            .language(&request)
            .ok()
            .and_then(|code| Language::of(registry.by_code(&code)?.syntax))
            && chosen
                .iter()
                .all(|(other, _)| other.source != program.source)
            && chosen
                .iter()
                .filter(|(_, other)| *other == language)
                .count()
                < MOST_PER_LANGUAGE
        {
            chosen.push((program, language));
        }
    }
    let programs: Vec<_> = chosen.iter().map(|&(program, _)| program).collect();
    let judged = super::judge_all(
        search,
        "timing the accepted solutions",
        &programs,
        (StopRule::AtFirstFailure, options.reuse),
        budget,
        progress,
    );
    let mut originals = Vec::new();
    for ((program, language), judged) in chosen.into_iter().zip(judged) {
        let judgement = match judged {
            Ok(judgement) if judgement.verdict == Verdict::Je => {
                return Err(Error::JudgeError(judgement.fault.unwrap_or_default()));
            }
            Ok(judgement)
                if judgement.verdict == Verdict::Ac && judgement.failures().next().is_none() =>
            {
                judgement
            }
            other => {
                let why = other.map_or_else(
                    |error| error.to_string(),
                    |judgement| format!("it gets {} as it is", judgement.verdict),
                );
                warnings.push(format!("{} is not mutated: {why}", program.name));
                continue;
            }
        };
        let mut times = vec![judgement.time_limit; search.suite.cases.len()];
        judgement
            .cases
            .iter()
            .for_each(|case| times[case.index] = case.cpu);
        let known = judgement
            .language
            .as_deref()
            .and_then(|code| registry.by_code(code));
        let is_source = |file: &salto_model::SourceFile| {
            known.is_some_and(|known| known.owns(&file.path.to_string_lossy()))
        };
        let mut texts = BTreeMap::new();
        let Source::Files(files) = &program.source else {
            continue;
        };
        for (index, file) in files
            .iter()
            .enumerate()
            .filter(|(_, file)| files.len() == 1 || is_source(file))
        {
            let text = file.content.read_text()?;
            if text.len() <= LARGEST_SOURCE {
                texts.insert(index, String::from_utf8_lossy(&text).into_owned());
            }
        }
        let built = search
            .judge
            .build(&search.suite, program, Role::Submission)?;
        originals.push(Original {
            program: program.clone(),
            built,
            times,
            language,
            texts,
        });
    }
    Ok(originals)
}

/// All mutants, so ordered that any number from the front is a fair sample: each solution's share
/// follows its language's, and within a solution the kinds take turns.
pub(super) fn schedule(originals: &[Original], seed: u64) -> Vec<PlannedMutant<'_>> {
    let mut all = Vec::new();
    for original in originals {
        let random = &mut crate::random(seed, original.program.name.as_bytes());
        let mut own = Vec::new();
        for (&file, text) in &original.texts {
            own.extend(
                mutations(original.language, text)
                    .into_iter()
                    .map(|mutation| PlannedMutant {
                        original,
                        file,
                        mutation,
                    }),
            );
        }
        own.shuffle(random);
        let mut turns = BTreeMap::new();
        let mut turn = |planned: &PlannedMutant| {
            *turns
                .entry(planned.mutation.kind)
                .and_modify(|turn| *turn += 1)
                .or_insert(0)
        };
        let mut own: Vec<_> = own
            .into_iter()
            .map(|planned| (turn(&planned), planned))
            .collect();
        own.sort_by_key(|&(turn, _)| turn);
        let same_language = originals
            .iter()
            .filter(|other| other.language == original.language)
            .count();
        let pace = same_language as f64 / original.language.share();
        all.extend(
            own.into_iter()
                .enumerate()
                .map(|(place, (_, planned))| (place as f64 * pace, planned)),
        );
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, planned)| planned).collect()
}

impl PlannedMutant<'_> {
    pub fn program(&self) -> Program {
        let mut program = self.original.program.clone();
        if let Source::Files(files) = &mut program.source {
            files[self.file].content = self
                .mutation
                .apply(&self.original.texts[&self.file])
                .as_str()
                .into();
        }
        program
    }

    /// As a survivor, until a case kills it.
    pub fn mutant(&self) -> Mutant {
        let Original {
            program,
            built,
            texts,
            ..
        } = self.original;
        let source = match &program.source {
            Source::Files(files) if files.len() > 1 => {
                format!("{}/{}", program.name, files[self.file].path.display())
            }
            Source::Files(_) | Source::Builtin(_) => program.name.clone(),
        };
        Mutant {
            source,
            language: built.build.language.clone(),
            kind: self.mutation.kind,
            diff: self.mutation.diff(&texts[&self.file]),
            status: MutantStatus::UNSEARCHED,
        }
    }
}
