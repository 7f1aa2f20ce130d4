//! The people on a roster whom an upload may belong to, when no id equals its own.

use std::collections::HashMap;

use salto_model::class::MatchBasis;

use super::Member;
use super::ids::{DownloadIds, local_part, normalised};
use super::table::Table;
use crate::names::{is_number, words};

/// Words that students add to their names, and that are nobody's name.
const FILLER: [&str; 16] = [
    "lab",
    "hw",
    "homework",
    "assignment",
    "exercise",
    "ex",
    "task",
    "problem",
    "project",
    "solution",
    "submission",
    "final",
    "main",
    "code",
    "v",
    "q",
];

/// The members of a roster, by each loose form of their ids and names.
pub(super) struct LooseIndex<'a> {
    ids: &'a DownloadIds<'a>,
    members: &'a [Member],
    by_id: HashMap<String, Vec<(usize, MatchBasis)>>,
    by_name: HashMap<String, Vec<usize>>,
    /// The words of the problems' names.
    problem_words: Vec<String>,
    /// Whether the roster lacks the platform's ids altogether. If it has them, an upload whose id
    /// it lacks is a stranger's, even under a name that it has.
    lacks_ids: bool,
}

impl<'a> LooseIndex<'a> {
    pub fn new(
        table: &Table,
        members: &'a [Member],
        ids: &'a DownloadIds<'a>,
        problems: &[String],
    ) -> Self {
        let (mut by_id, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let holds_ids = |&column: &usize| {
            column == table.id_column
                || (!ids.gradebook.numeric_ids
                    && table
                        .heading_of(column)
                        .is_some_and(|heading| heading.holds_ids()))
        };
        for column in (0..table.sheet.width).filter(holds_ids) {
            let is_main = column == table.id_column;
            for (member, cell) in table
                .cells(column)
                .enumerate()
                .filter(|(_, cell)| !cell.is_empty() && (is_main || is_distinctive(cell)))
            {
                let basis = |basis| {
                    if is_main {
                        basis
                    } else {
                        MatchBasis::OtherColumn
                    }
                };
                by_id
                    .entry(normalised(ids.id_in(cell)))
                    .or_default()
                    .push((member, basis(MatchBasis::Spelling)));
                if let Some(local) = local_part(cell).filter(|_| !ids.gradebook.numeric_ids) {
                    by_id
                        .entry(normalised(local))
                        .or_default()
                        .push((member, basis(MatchBasis::Address)));
                }
            }
        }
        for (index, member) in members
            .iter()
            .enumerate()
            .filter(|(_, member)| !member.name.is_empty())
        {
            let mut name = words(&member.name);
            by_name
                .entry(name_key(name.clone()))
                .or_default()
                .push(index);
            // `adaexample` and `exampleada`.
            for _ in 0..name.len().min(6) {
                name.rotate_left(1);
                by_name.entry(name.concat()).or_default().push(index);
            }
        }
        by_name.remove("");
        let has_ids = table.cells(table.id_column).any(|cell| {
            ids.find(cell)
                .is_some_and(|at| ids.uploads[at].from_platform)
        });
        let problem_words = problems.iter().flat_map(|problem| words(problem)).collect();
        Self {
            ids,
            members,
            by_id,
            by_name,
            problem_words,
            lacks_ids: !has_ids && !table.is_platforms,
        }
    }

    /// Every member whom the upload at `index` may belong to, with the reason.
    pub fn candidates(&self, index: usize) -> Vec<(usize, MatchBasis)> {
        let (upload, id) = (&self.ids.uploads[index], self.ids.trimmed[index]);
        let mut found: Vec<_> = upload
            .aliases
            .iter()
            .map(String::as_str)
            .chain([id, &upload.id])
            .flat_map(|id| self.with_id(id))
            .collect();
        // An address fits a bare login, but not an address at another domain.
        let logins = local_part(id)
            .into_iter()
            .flat_map(|login| self.with_id(login));
        let logins = logins.filter(|(member, basis)| {
            *basis == MatchBasis::Spelling && !found.iter().any(|other| other.0 == *member)
        });
        found.extend(
            logins
                .map(|(member, _)| (member, MatchBasis::Address))
                .collect::<Vec<_>>(),
        );
        if !upload.from_platform || self.lacks_ids {
            let name = if upload.from_platform {
                &upload.name
            } else {
                id
            };
            found.extend(
                self.with_name(name)
                    .map(|member| (member, MatchBasis::Name)),
            );
        }
        if !upload.from_platform {
            found.extend(
                self.named_in(id)
                    .into_iter()
                    .map(|member| (member, MatchBasis::Part)),
            );
        }
        found
    }

    fn with_id(&self, id: &str) -> impl Iterator<Item = (usize, MatchBasis)> + use<'_> {
        self.by_id
            .get(&normalised(id))
            .into_iter()
            .flatten()
            .copied()
    }

    fn with_name(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_name
            .get(&name_key(words(name)))
            .into_iter()
            .flatten()
            .copied()
    }

    /// The members whose id or name is a part of `text`. The rest of it must not be able to make it
    /// somebody else's: `maria_lab1` is the login `maria`, but `maria-lopez` and `maria-2` are not.
    fn named_in(&self, text: &str) -> Vec<usize> {
        let parts: Vec<&str> = text.split_inclusive(['_', '-', ' ']).take(24).collect();
        let (mut found, mut named) = (Vec::new(), Vec::new());
        for (from, to) in
            (0..parts.len()).flat_map(|from| (from + 1..=parts.len()).map(move |to| (from, to)))
        {
            let part = parts[from..to].concat();
            let part = part.trim_matches(['_', '-', ' ']);
            let rest = [parts[..from].concat(), parts[to..].concat()];
            let is_explained = |member: &usize| {
                rest.iter()
                    .all(|rest| self.adds_nothing(rest, &self.members[*member]))
            };
            let with_id = self
                .with_id(part)
                .map(|(member, _)| member)
                .filter(|_| is_distinctive(part));
            found.extend(with_id.filter(|member| is_number(part) || is_explained(member)));
            if to - from > 1 || words(part).len() > 1 {
                found.extend(self.with_name(part).filter(is_explained));
                named.extend(self.with_name(part));
            }
        }
        // One student's number beside another's name is unclear, unless they share that name.
        if !found.is_empty() && !named.iter().any(|member| found.contains(member)) {
            found.extend(named);
        }
        found
    }

    /// Whether `text` is only filler, with its numbers, and words of the member's own name.
    fn adds_nothing(&self, text: &str, member: &Member) -> bool {
        let (name, mut after_filler) = (words(&member.name), false);
        words(text).iter().all(|word| {
            let is_filler = FILLER.contains(&word.as_str())
                || (self.problem_words.contains(word) && !is_number(word));
            after_filler = is_filler || (after_filler && is_number(word));
            after_filler || name.contains(word)
        })
    }
}

/// A name in any order of its words. Its numbers keep theirs: team 1.11 is not team 11.1.
fn name_key(mut words: Vec<String>) -> String {
    words.sort_by_key(|word| (!is_number(word)).then(|| word.clone()));
    words.join(" ")
}

/// Whether an id is unlikely to turn up by chance. A small number is more likely a lab's or a row's.
fn is_distinctive(id: &str) -> bool {
    id.len() > if is_number(id) { 4 } else { 1 }
}
