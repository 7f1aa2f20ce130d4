//! Assigning one attempt's files to the problems, by name. What is unclear is reported, not guessed.

use salto_languages::entry_points;
use salto_model::ShortList;
use salto_model::class::Ungraded;
use salto_model::{Program, UploadNote};

use super::archive::is_archive;
use super::item::Item;
use super::sources::{Files, Source, Unreadable, is_source_as_text, labels, outlines};
use super::{Intake, program};
use crate::names::{mentions, squeezed, stem_and_extension};

/// A program per problem, or why there is none. `notes` go with every program.
pub(super) fn programs(
    items: Vec<Item>,
    intake: &Intake,
    notes: &[UploadNote],
) -> Vec<Result<Program, Ungraded>> {
    let files = match Files::read(items, intake) {
        Ok(files) => files,
        Err(ungraded) => return vec![Err(ungraded); intake.problems.len()],
    };
    let all: Vec<&Source> = files.sources.iter().collect();
    // With one problem every file is for it, and nothing need be parsed yet.
    let starts = if intake.problems.len() > 1 {
        entry_points(&outlines(&all))
    } else {
        Vec::new()
    };
    let mut assigner = Assigner {
        intake,
        files: &files,
        starts: Vec::new(),
        helpers: Vec::new(),
    };
    for (index, source) in all.into_iter().enumerate() {
        if starts.contains(&index) {
            assigner.starts.push(source);
        } else if source.problems.is_empty() {
            assigner.helpers.push(source);
        }
    }
    (0..intake.problems.len())
        .map(|index| assigner.program(index, notes.to_vec()))
        .collect()
}

struct Assigner<'a> {
    intake: &'a Intake<'a>,
    files: &'a Files,
    /// The files in which a program can start.
    starts: Vec<&'a Source>,
    /// The other sources that name no problem.
    helpers: Vec<&'a Source>,
}

impl Assigner<'_> {
    /// The program for the problem at `index`.
    fn program(&self, index: usize, mut notes: Vec<UploadNote>) -> Result<Program, Ungraded> {
        let problem = &self.intake.problems[index];
        let is_for_it = |file: &&Unreadable| is_for(&file.item.path, index, &self.intake.problems);
        let unreadable: Vec<&Unreadable> = self.files.unreadable.iter().filter(is_for_it).collect();
        let mut own: Vec<&Source> = self
            .files
            .sources
            .iter()
            .filter(|file| file.problems == [index])
            .collect();
        if unreadable
            .iter()
            .any(|file| file.is_essential || own.is_empty())
        {
            return Err(Ungraded::UnreadableFiles(
                unreadable.iter().map(|file| file.report.clone()).collect(),
            ));
        }
        let unnamed = self
            .starts
            .iter()
            .copied()
            .filter(|file| file.problems.is_empty() && !file.outline.is_test());
        let unnamed: Vec<&Source> = unnamed.collect();
        if own.is_empty() {
            return Err(self.why_no_source(index, unnamed));
        }
        // `knight.c` may be only a part of a program that starts in `main.c`.
        let goes_with_own = |other: &Source| {
            own.iter()
                .any(|file| file.outline.goes_with(&other.outline))
        };
        if !self.starts.iter().any(|start| start.problems == [index])
            && unnamed.iter().any(|start| goes_with_own(start))
        {
            return Err(Ungraded::EntryPointElsewhere {
                problem: problem.clone(),
                files: labels(unnamed),
            });
        }
        notes.extend(
            unreadable
                .iter()
                .take(5)
                .map(|file| UploadNote::Skipped(file.report.clone())),
        );
        if unreadable.iter().any(|file| is_archive(file.item.name())) {
            notes.push(UploadNote::OtherCandidates);
        }
        if !unnamed.is_empty() {
            notes.push(UploadNote::NamesNoProblem(labels(unnamed)));
        }
        let helpers: Vec<&Source> = self
            .helpers
            .iter()
            .copied()
            .filter(|helper| goes_with_own(helper) && self.may_be_used(helper, &own))
            .collect();
        own.extend(helpers);
        let build = self.intake.builds.get(index);
        if let Some(build) =
            build.filter(|build| build.command.is_some() || build.unit_tests.is_some())
        {
            return super::tree::whole_tree(&own, &self.files.others, build, notes);
        }
        // A copy of one of the teacher's files is no rival to the student's own work.
        let is_own = |source: &&Source| {
            build
                .iter()
                .flat_map(|build| &build.files)
                .all(|file| !file.path.ends_with(source.name()))
        };
        if own.iter().any(is_own) {
            own.retain(is_own);
        }
        program::from_sources(&own, &self.files.others, problem, notes)
    }

    /// Java compiles every file that it is given, so a class that nothing names is left out.
    fn may_be_used(&self, helper: &Source, own: &[&Source]) -> bool {
        let (stem, extension) = stem_and_extension(helper.name());
        let package = helper.path.iter().rev().nth(1).map_or(stem, String::as_str);
        let mut others = own
            .iter()
            .chain(&self.helpers)
            .filter(|file| file.path != helper.path);
        extension != ".java"
            || others.any(|file| file.outline.mentions(stem) || file.outline.mentions(package))
    }

    /// Why the problem at `index` has no source. `unnamed` are the programs that name no problem.
    fn why_no_source(&self, index: usize, unnamed: Vec<&Source>) -> Ungraded {
        let Files {
            sources, others, ..
        } = self.files;
        let shared = labels(sources.iter().filter(|file| file.problems.contains(&index)));
        if !shared.0.is_empty() {
            return Ungraded::NamesSeveralProblems(shared);
        } else if !unnamed.is_empty() {
            return Ungraded::NamesNoProblem(labels(unnamed));
        }
        // A lone function, a program called `test` or a notebook may be the work too.
        let may_be_work = |file: &&Source| {
            let outline = &file.outline;
            file.problems.is_empty()
                && (outline.defines_solution()
                    || (outline.is_test() && outline.can_start() && !outline.is_unit_test()))
        };
        let named = |item: &Item| problems_named(&item.path, &self.intake.problems);
        let is_misnamed_source = |item: &&Item| {
            !sources.is_empty()
                && named(item).is_empty()
                && (item.name().ends_with(".ipynb") || is_source_as_text(item.name(), self.intake))
        };
        let mut unclaimed = labels(sources.iter().filter(may_be_work));
        unclaimed
            .0
            .extend(others.iter().filter(is_misnamed_source).map(Item::label));
        let is_for_it = |item: &&Item| {
            named(item).contains(&index) || (sources.is_empty() && named(item).is_empty())
        };
        let documents = others.iter().filter(is_for_it).map(Item::label);
        match documents.collect::<ShortList>() {
            _ if !unclaimed.0.is_empty() => Ungraded::NamesNoProblem(unclaimed),
            documents if documents.0.is_empty() => Ungraded::NothingHandedIn,
            documents => Ungraded::NoSource(documents),
        }
    }
}

/// Whether `path` names the problem at `index`, or none.
pub(super) fn is_for(path: &[String], index: usize, problems: &[String]) -> bool {
    let named = problems_named(path, problems);
    named.is_empty() || named.contains(&index)
}

/// The indices of the problems named in the last part of `path` that names any.
pub(super) fn problems_named(path: &[String], problems: &[String]) -> Vec<usize> {
    if problems.len() == 1 {
        return vec![0];
    }
    let named_by = |names: &dyn Fn(&str, &str) -> bool| {
        path.iter().enumerate().rev().find_map(|(at, part)| {
            let is_file = at + 1 == path.len() || is_archive(part);
            let part = if is_file {
                stem_and_extension(part).0
            } else {
                part
            };
            let named: Vec<usize> = (0..problems.len())
                .filter(|&index| names(part, &problems[index]))
                .collect();
            // `sum2.py` names `sum` only as a part of `sum2`.
            let is_part_of = |short: usize, long: usize| {
                names(&problems[long], &problems[short])
                    && !names(&problems[short], &problems[long])
            };
            let whole = named
                .iter()
                .copied()
                .filter(|&index| !named.iter().any(|&other| is_part_of(index, other)));
            (!named.is_empty()).then(|| whole.collect())
        })
    };
    let contains = |part: &str, problem: &str| {
        problem.len() >= 5
            && problem.chars().all(char::is_alphabetic)
            && squeezed(part).contains(&squeezed(problem))
    };
    named_by(&mentions)
        .or_else(|| named_by(&contains))
        .unwrap_or_default()
}
