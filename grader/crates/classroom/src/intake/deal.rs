//! Dealing one attempt's files to the problems, by name. What is unclear is said, not guessed.

use std::collections::HashSet;

use salto_model::Program;
use salto_model::class::{Absence, Ungraded};

use super::archive::{LEAVES, is_archive};
use super::item::{Body, Item};
use super::pick;
use super::source::{Kind, SourceText, is_test, is_unit_test, starts};
use crate::limits;
use crate::words::{mentions, some_of, squeezed, stem_and_ending};

/// What an attempt has for one problem.
#[derive(Clone, Debug)]
pub(crate) enum Share {
    Program(Program),
    /// Something that may be meant for it, but cannot be graded.
    Trouble(Ungraded),
    Nothing(Ungraded),
}

/// An attempt's files, by what they are good for.
#[derive(Default)]
struct Files {
    sources: Vec<SourceText>,
    /// Documents and data.
    others: Vec<Item>,
    /// What could not be had.
    refused: Vec<Refusal>,
}

struct Refusal {
    path: Vec<String>,
    text: String,
    /// Whether the program may be incomplete without it.
    grave: bool,
    /// Whether it may hold another program.
    is_archive: bool,
}

/// A share per problem. `notes` go with every program.
pub(crate) fn deal(items: Vec<Item>, problems: &[String], notes: Vec<String>) -> Vec<Share> {
    let files = match Files::read(items, problems) {
        Ok(files) => files,
        Err(why) => {
            return vec![Share::Trouble(Ungraded::new(Absence::Unreadable, why)); problems.len()];
        }
    };
    let meant: Vec<Vec<usize>> = files
        .sources
        .iter()
        .map(|file| meant_for(&file.path, problems))
        .collect();
    let with = |wanted: &dyn Fn(&[usize]) -> bool| -> Vec<&SourceText> {
        let pairs = files.sources.iter().zip(&meant);
        pairs
            .filter(|(_, meant)| wanted(meant))
            .map(|(file, _)| file)
            .collect()
    };
    let all = with(&|_| true);
    let unnamed = with(&|meant| meant.is_empty());
    let is_unnamed = |file: &&SourceText| unnamed.iter().any(|other| std::ptr::eq(*other, *file));
    let starts = starts(&all);
    let mut loose: Vec<&SourceText> = starts.iter().copied().filter(is_unnamed).collect();
    let helpers: Vec<&SourceText> = unnamed
        .iter()
        .copied()
        .filter(|file| !loose.iter().any(|start| std::ptr::eq(*start, *file)))
        .collect();
    loose.retain(|file| !is_test(file));
    let labels = |files: &[&SourceText]| some_of(files.iter().map(|file| file.label()));

    let share = |(index, problem): (usize, &String)| {
        let is_for_it = |refusal: &&Refusal| {
            let meant = meant_for(&refusal.path, problems);
            meant.is_empty() || meant.contains(&index)
        };
        let refused: Vec<&Refusal> = files.refused.iter().filter(is_for_it).collect();
        let mut own = with(&|meant| meant == [index]);
        if refused.iter().any(|refusal| refusal.grave) || (own.is_empty() && !refused.is_empty()) {
            let why = some_of(refused.iter().map(|refusal| &refusal.text));
            return Share::Trouble(Ungraded::new(Absence::Unreadable, why));
        }
        // `knight.c` may be only a part of a program that starts in `main.c`.
        let has_start = starts
            .iter()
            .any(|start| own.iter().any(|file| std::ptr::eq(*file, *start)));
        if !has_start
            && own
                .iter()
                .any(|file| loose.iter().any(|start| start.kind.goes_with(file.kind)))
        {
            let why = format!(
                "the program for {problem} seems to start in {}; put it in a folder named {problem}",
                labels(&loose)
            );
            return Share::Trouble(Ungraded::new(Absence::Ambiguous, why));
        }
        if own.is_empty() {
            let shared = with(&|meant| meant.contains(&index));
            let unclear = match (shared.as_slice(), loose.as_slice()) {
                ([], []) => match files.unclaimed(&unnamed, problems).as_slice() {
                    [] => return Share::Nothing(files.why_nothing(index, problems)),
                    unclaimed => format!("no problem is named in {}", some_of(unclaimed)),
                },
                ([], loose) => format!("no problem is named in {}", labels(loose)),
                (shared, _) => format!("more than one problem is named in {}", labels(shared)),
            };
            return Share::Trouble(Ungraded::new(
                Absence::Ambiguous,
                format!("{unclear}; name each file or folder for its problem"),
            ));
        }
        let mut notes = notes.clone();
        notes.extend(
            refused
                .iter()
                .take(5)
                .map(|refusal| format!("skipped {}", refusal.text)),
        );
        if refused.iter().any(|refusal| refusal.is_archive) {
            notes.push(pick::GUESSED.to_owned());
        }
        if !loose.is_empty() {
            notes.push(format!(
                "left out {}: no problem is named in it",
                labels(&loose)
            ));
        }
        let used = helpers
            .iter()
            .filter(|helper| pick::is_used_by(helper, &own, &helpers));
        own.extend(used.collect::<Vec<_>>());
        pick::program(&own, &files.others, problem, notes)
            .map_or_else(Share::Trouble, Share::Program)
    };
    problems.iter().enumerate().map(share).collect()
}

/// The problems named in the last part of the path that names any.
fn meant_for(path: &[String], problems: &[String]) -> Vec<usize> {
    if problems.len() == 1 {
        return vec![0];
    }
    let named_in = |test: &dyn Fn(&str, &str) -> bool| {
        path.iter().enumerate().rev().find_map(|(at, part)| {
            let part = if at + 1 == path.len() || is_archive(part) {
                stem_and_ending(part).0
            } else {
                part
            };
            let named: Vec<usize> = (0..problems.len())
                .filter(|&index| test(part, &problems[index]))
                .collect();
            // `sum2.py` names `sum` only as a part of `sum2`.
            let is_part = |index: usize| {
                named.iter().any(|&other| {
                    other != index
                        && test(&problems[other], &problems[index])
                        && !test(&problems[index], &problems[other])
                })
            };
            (!named.is_empty()).then(|| {
                named
                    .iter()
                    .copied()
                    .filter(|&index| !is_part(index))
                    .collect()
            })
        })
    };
    let is_within = |part: &str, problem: &str| {
        problem.len() >= 5
            && problem.chars().all(char::is_alphabetic)
            && squeezed(part).contains(&squeezed(problem))
    };
    named_in(&mentions)
        .or_else(|| named_in(&is_within))
        .unwrap_or_default()
}

impl Files {
    fn read(items: Vec<Item>, problems: &[String]) -> Result<Self, String> {
        let is_known =
            |item: &&Item| !matches!(item.body, Body::Backup) && Kind::of(item.name()).is_some();
        let known = items.iter().filter(is_known);
        let served: HashSet<Vec<usize>> =
            known.map(|item| meant_for(&item.path, problems)).collect();
        // A script or an executable counts only for a problem that has no source.
        let is_wanted = |item: &Item| {
            let meant = meant_for(&item.path, problems);
            served.is_empty() || (!meant.is_empty() && !served.contains(&meant))
        };
        let mut files = Self::default();
        let mut left = limits::SOURCES.bytes.0;
        for item in items {
            let known = Kind::of(item.name());
            let (why, grave) = match &item.body {
                Body::Folder => continue,
                Body::Backup => {
                    files.others.push(item);
                    continue;
                }
                Body::Link => (
                    "it is a link or a special file, which salto does not follow".to_owned(),
                    false,
                ),
                Body::Refused(why) => (why.clone(), known.is_some() || why == LEAVES),
                Body::File { data, executable } => {
                    let other = || {
                        data.head(512)
                            .is_ok_and(|head| may_be_a_program(item.name(), &head))
                    };
                    let Some(kind) =
                        known.or_else(|| (is_wanted(&item) && other()).then_some(Kind::Other))
                    else {
                        files.others.push(item);
                        continue;
                    };
                    match data.head(left + 1) {
                        Ok(bytes) => {
                            let too_much = |limit: &dyn std::fmt::Display| {
                                format!(
                                    "with {}, the sources come to more than {limit}",
                                    item.label()
                                )
                            };
                            if files.sources.len() as u64 >= limits::SOURCES.files {
                                return Err(too_much(&format!("{} files", limits::SOURCES.files)));
                            }
                            left = left
                                .checked_sub(bytes.len() as u64)
                                .ok_or_else(|| too_much(&limits::SOURCES.bytes))?;
                            // Course platforms and most zips lose the execute bit.
                            let runs = kind == Kind::Other
                                && (bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF"));
                            files.sources.push(SourceText::new(
                                item.path.clone(),
                                bytes,
                                *executable || runs,
                                kind,
                            ));
                            continue;
                        }
                        Err(cause) => (cause.to_string(), true),
                    }
                }
            };
            files.refused.push(Refusal {
                text: format!("{}: {why}", item.label()),
                is_archive: is_archive(item.name()),
                path: item.path,
                grave,
            });
        }
        Ok(files)
    }

    /// What names no problem and is no helper, though no program is seen to start in it.
    fn unclaimed(&self, unnamed: &[&SourceText], problems: &[String]) -> Vec<String> {
        let is_work = |file: &&&SourceText| {
            file.defines_solution() || (is_test(file) && file.can_start() && !is_unit_test(file))
        };
        let is_saved_oddly = |item: &&Item| {
            !self.sources.is_empty()
                && meant_for(&item.path, problems).is_empty()
                && (item.name().ends_with(".ipynb") || is_source_as_text(item.name()))
        };
        let sources = unnamed.iter().filter(is_work).map(|file| file.label());
        let others = self.others.iter().filter(is_saved_oddly).map(Item::label);
        sources.chain(others).collect()
    }

    fn why_nothing(&self, index: usize, problems: &[String]) -> Ungraded {
        let is_for_it = |item: &&Item| match meant_for(&item.path, problems).as_slice() {
            [] => self.sources.is_empty(),
            meant => meant.contains(&index),
        };
        let found = some_of(self.others.iter().filter(is_for_it).map(Item::label));
        if found.is_empty() {
            Ungraded::new(Absence::Missing, "nothing was handed in")
        } else {
            Ungraded::new(
                Absence::Unreadable,
                format!("no source file was handed in, only {found}"),
            )
        }
    }
}

/// Whether a file in no usual language is a script, an executable, or text that is not a document.
fn may_be_a_program(name: &str, head: &[u8]) -> bool {
    const DOCUMENTS: &str = "txt md rst html htm xml json csv tsv rtf pdf tex log in out ans yaml yml toml ini cfg iml ipynb svg lock o";
    let ending = stem_and_ending(name)
        .1
        .trim_start_matches('.')
        .to_lowercase();
    let is_document =
        !is_source_as_text(name) && DOCUMENTS.split(' ').any(|document| document == ending);
    !is_document
        && (head.starts_with(b"#!")
            || head.starts_with(b"\x7fELF")
            || (!ending.is_empty() && !head.contains(&0)))
}

/// Notepad and mail programs add `.txt`.
fn is_source_as_text(name: &str) -> bool {
    let (stem, ending) = stem_and_ending(name);
    ending.eq_ignore_ascii_case(".txt") && Kind::of(stem).is_some()
}
