//! Telling whose each file is, by the names that course platforms give them.

mod blackboard;
mod canvas;
mod moodle;
mod plain;

use std::collections::BTreeMap;

use salto_model::class::Platform;

use super::item::Item;

/// What a platform's name for a file says about its owner.
#[derive(Clone, Debug, Default)]
pub(crate) struct Owner {
    pub id: String,
    pub name: String,
    /// The folder in which Moodle expects feedback.
    pub moodle_folder: Option<String>,
    /// The assignment's title.
    pub assignment: Option<String>,
}

/// An entry, under the name that the student gave it.
#[derive(Clone, Debug)]
pub(crate) struct Handed {
    pub item: Item,
    /// When it was handed in, as `YYYY-MM-DD-HH-MM-SS`; empty where the platform does not say.
    pub attempt: String,
    /// Canvas's number for the file, which grows with time.
    pub attachment: Option<u64>,
    pub late: bool,
}

impl Handed {
    pub fn new(item: Item) -> Self {
        Self {
            item,
            attempt: String::new(),
            attachment: None,
            late: false,
        }
    }

    /// `item` with the part of its path at `at` replaced by `name`, or dropped if that is empty.
    fn renamed(item: &Item, at: usize, name: &str) -> Self {
        let mut item = item.clone();
        item.path.splice(
            at..=at,
            (!["", ".", ".."].contains(&name)).then(|| name.to_owned()),
        );
        Self::new(item)
    }
}

/// Given every entry and the problems' names, says for each entry whose it is, if it knows.
type Reader = fn(&[Item], &[String]) -> Vec<Option<(Owner, Handed)>>;

/// Each gets what those before it left, so a file added to a download by hand is not lost.
const READERS: [(Platform, Reader); 4] = [
    (Platform::Moodle, moodle::read),
    (Platform::Blackboard, blackboard::read),
    (Platform::Canvas, canvas::read),
    (Platform::Plain, plain::read),
];

/// A download, sorted by student.
pub(crate) struct Sorted {
    pub platform: Platform,
    pub students: Vec<(Owner, Vec<Handed>)>,
    /// Files that are nobody's.
    pub strays: Vec<Item>,
}

pub(crate) fn sort(mut items: Vec<Item>, problems: &[String]) -> Sorted {
    let mut students: BTreeMap<_, (Owner, Vec<Handed>)> = BTreeMap::new();
    let mut first = None;
    for (platform, read) in READERS {
        let claims = read(&items, problems);
        let (mut left, mut holders) = (Vec::new(), std::collections::HashSet::new());
        for (item, claim) in items.into_iter().zip(claims) {
            let Some((owner, handed)) = claim else {
                left.push(item);
                continue;
            };
            first.get_or_insert(platform);
            holders.extend((1..item.path.len()).map(|depth| item.path[..depth].to_vec()));
            // Two names under one id are kept apart, so that neither gets the other's mark.
            let key = (owner.id.clone(), owner.name.clone());
            students
                .entry(key)
                .or_insert_with(|| (owner, Vec::new()))
                .1
                .push(handed);
        }
        left.retain(|item| !(item.is_folder() && holders.contains(&item.path)));
        items = left;
    }
    items.retain(|item| !item.is_folder());
    Sorted {
        platform: first.unwrap_or(Platform::Plain),
        students: students.into_values().collect(),
        strays: items,
    }
}

/// Whether a platform made this name.
pub(crate) fn names_a_student(name: &str) -> bool {
    name.contains('_')
        && (moodle::is_name(name) || blackboard::is_name(name) || canvas::is_name(name))
}
