//! Blackboard: `TITLE_USERNAME_attempt_TIME_FILE`, with a receipt `TITLE_USERNAME_attempt_TIME.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::{Handed, Item, Owner};
use crate::intake::item::Body;
use salto_languages::charset::decode;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let attempt =
        "attempt|Attempt|poging|Versuch|intento|tentative|tentativa|tentativo|forsøk|försök";
    let time = "[0-9]{4}(?:-[0-9]{2}){5}";
    let pattern =
        format!(r"(?s)^(?<start>.+?_.+?)_(?:{attempt})_(?<time>{time})(?:_(?<file>.+)|\.txt)$");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn is_name(name: &str) -> bool {
    name.matches('-').count() >= 5 && NAME.is_match(name)
}

/// The parts of one name.
struct Parts<'a> {
    at: usize,
    /// The title and the username.
    start: &'a str,
    time: &'a str,
    /// `None` for a receipt.
    file: Option<&'a str>,
}

fn parts(item: &Item) -> Option<Parts<'_>> {
    let at = item.path.iter().position(|part| is_name(part))?;
    let found = NAME.captures(&item.path[at])?;
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(Parts {
        at,
        start: part("start")?,
        time: part("time")?,
        file: part("file"),
    })
}

/// What the receipts of one student say.
#[derive(Default)]
struct Receipts {
    /// The full name and the username.
    student: Option<(String, String)>,
    /// The name that the student gave a file, by the name that it has in the download.
    originals: HashMap<String, String>,
}

impl Receipts {
    /// The labels are translated, so lines are known by their place and their values.
    fn add(&mut self, text: &str, start: &str) {
        let values: Vec<&str> = text
            .lines()
            .map(|line| line.split_once(':').map_or("", |(_, value)| value.trim()))
            .collect();
        let student = values
            .first()
            .and_then(|value| value.strip_suffix(')')?.rsplit_once('('));
        if let Some((name, user)) = student.filter(|(_, user)| start.ends_with(&format!("_{user}")))
        {
            self.student = Some((name.trim().to_owned(), user.to_owned()));
        }
        for (original, stored) in values.iter().zip(values.iter().skip(1)) {
            if stored.starts_with(start)
                && original.contains('.')
                && !original.starts_with(start)
                && !original.contains(['/', '\\', '\0'])
                && original.len() <= crate::limits::NAME
            {
                self.originals
                    .insert((*stored).to_owned(), (*original).to_owned());
            }
        }
    }
}

pub(super) fn read(items: &[Item], _problems: &[String]) -> Vec<Option<(Owner, Handed)>> {
    let all: Vec<Option<Parts>> = items.iter().map(parts).collect();
    let mut receipts: HashMap<&str, Receipts> = HashMap::new();
    for (item, parts) in items.iter().zip(&all) {
        let Some(parts) = parts else { continue };
        let known = receipts.entry(parts.start).or_default();
        if let Some(Ok(bytes)) = item
            .data()
            .filter(|_| parts.file.is_none())
            .map(|data| data.head(1 << 16))
        {
            known.add(&decode(&bytes, None).0, parts.start);
        }
    }
    let titles = titles(&receipts);
    let claim = |(item, parts): (&Item, Option<Parts>)| {
        let parts = parts?;
        let known = &receipts[parts.start];
        let (name, id) = known.student.clone().unwrap_or_else(|| {
            let user = titles
                .iter()
                .find_map(|title| parts.start.strip_prefix(title.as_str()));
            let user = user
                .or(parts.start.rsplit('_').next())
                .unwrap_or(parts.start);
            (user.to_owned(), user.to_owned())
        });
        let title = parts
            .start
            .strip_suffix(&id)
            .unwrap_or_default()
            .trim_end_matches('_');
        let original = known
            .originals
            .get(&item.path[parts.at])
            .map(String::as_str);
        let mut handed =
            Handed::renamed(item, parts.at, original.or(parts.file).unwrap_or_default());
        handed.attempt = parts.time.to_owned();
        if parts.file.is_none() {
            handed.item.body = Body::Folder;
        }
        Some((
            Owner {
                id,
                name,
                moodle_folder: None,
                assignment: Some(title.to_owned()),
            },
            handed,
        ))
    };
    items.iter().zip(all).map(claim).collect()
}

/// Titles with their closing `_`, longest first. Both a title and a username may hold `_`: the
/// receipts settle it, and without any the title is what all names share.
fn titles(receipts: &HashMap<&str, Receipts>) -> Vec<String> {
    let stated = receipts
        .iter()
        .filter_map(|(start, known)| start.strip_suffix(&known.student.as_ref()?.1));
    let mut titles: Vec<String> = stated.map(str::to_owned).collect();
    if let Some(one) = receipts.keys().next().filter(|_| titles.is_empty()) {
        let mut starts = one.rmatch_indices('_').map(|(at, _)| &one[..=at]);
        titles.extend(
            starts
                .find(|title| receipts.keys().all(|start| start.starts_with(title)))
                .map(str::to_owned),
        );
    }
    titles.sort_by_key(|title| (std::cmp::Reverse(title.len()), title.clone()));
    titles.dedup();
    titles
}
