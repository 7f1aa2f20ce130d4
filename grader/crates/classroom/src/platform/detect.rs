//! Choosing the platform from the names in a download.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::reading::{Reading, Sorted};
use super::{Claim, Context, PLATFORMS, Platform, plain};
use crate::intake::{Intake, Item, is_junk};

/// The patterns of each of [`PLATFORMS`].
static PATTERNS: LazyLock<Vec<Vec<Regex>>> = LazyLock::new(|| {
    let compile = |pattern: &&str| Regex::new(&format!("(?s)^(?:{pattern})$"));
    let all = PLATFORMS
        .iter()
        .map(|platform| platform.patterns.iter().map(compile).collect());
    all.collect::<Result<_, _>>()
        .expect("the patterns are valid")
});

/// Whether this one name, of a file or a folder, is one that a platform gives to a student's work.
pub(crate) fn is_platform_name(name: &str) -> bool {
    name.contains(['_', '-'])
        && PATTERNS
            .iter()
            .flatten()
            .any(|pattern| pattern.is_match(name))
}

/// Whether a path, from one of its folders on, has the form of some platform's.
pub(crate) fn is_platform_path(path: &str) -> bool {
    let mut tails = path
        .match_indices('/')
        .map(|(at, _)| &path[at + 1..])
        .chain([path]);
    tails.any(|tail| {
        PATTERNS
            .iter()
            .flatten()
            .any(|pattern| pattern.is_match(tail))
    })
}

/// Sorts `items` by the layout that the user stated, or else by the platform that explains most of
/// them. `None` if there is no such platform.
pub(crate) fn sort(items: &[Item], root: &str, intake: &Intake) -> Option<Sorted> {
    let paths: Vec<String> = (items.iter())
        .map(|item| item.label() + if item.is_folder() { "/" } else { "" })
        .collect();
    let read = |platform: &'static Platform, patterns: &[Regex]| {
        let claim = |index: usize| {
            let level = plain::student_depth(&items[index], &intake.problems);
            let depths = level..=level + platform.max_depth;
            claim(index, &items[index], &paths[index], patterns, depths)
        };
        let mut claims: Vec<Claim> = (0..items.len()).filter_map(claim).collect();
        let mut context = Context {
            items,
            root,
            roster_ids: &intake.roster_ids,
            warnings: Vec::new(),
        };
        if !claims.is_empty() {
            (platform.refine)(&mut claims, &mut context);
        }
        (!claims.is_empty()).then_some(Reading {
            platform,
            claims,
            warnings: context.warnings,
        })
    };
    if let Some(layout) = &intake.layout {
        return Some(
            read(&super::layout::PLATFORM, std::slice::from_ref(&layout.0))?.sort(items, intake),
        );
    }
    let readings = PLATFORMS
        .iter()
        .zip(&*PATTERNS)
        .filter_map(|(platform, patterns)| read(platform, patterns));
    let best = readings.rev().max_by_key(Reading::entries)?;
    let entries = best.entries();
    let is_nested = best.claims.iter().all(|claim| !claim.folders.is_empty());
    let sorted = best.sort(items, intake);
    let by_hand = sorted
        .students
        .iter()
        .filter(|(upload, _)| !upload.from_platform)
        .count();
    // One student's folder may hold a name that looks like a platform's.
    (entries >= by_hand + usize::from(is_nested)).then_some(sorted)
}

/// The claim of the first of `patterns` that matches `path` from one of `depths` on.
fn claim(
    index: usize,
    item: &Item,
    path: &str,
    patterns: &[Regex],
    depths: std::ops::RangeInclusive<usize>,
) -> Option<Claim> {
    let starts = [0]
        .into_iter()
        .chain(path.match_indices('/').map(|(at, _)| at + 1));
    let starts = starts
        .enumerate()
        .take(item.path.len().min(depths.end() + 1));
    // A stated layout may name the problem's folder itself, so it is tried from the top as well.
    let (depth, found) = starts
        .filter(|(depth, _)| depths.contains(depth) || *depth == 0)
        .find_map(|(depth, start)| {
            let pattern = patterns
                .iter()
                .find(|pattern| pattern.is_match(&path[start..]))?;
            Some((depth, pattern.captures(&path[start..])?))
        })?;
    let claim = Claim {
        item: index,
        folders: item.path[..depth].to_vec(),
        entry: item.path[depth].clone(),
        ..Claim::from(&found)
    };
    let is_junk = item.path[..=depth].iter().any(|name| is_junk(name));
    (!is_junk && !claim.id.is_empty()).then_some(claim)
}

impl From<&Captures<'_>> for Claim {
    fn from(found: &Captures) -> Self {
        let group = |name| Some(found.name(name)?.as_str().to_owned());
        let filled = |name| group(name).filter(|text| !text.is_empty());
        Self {
            id: filled("id").or(filled("name")).unwrap_or_default(),
            name: filled("name").or(filled("id")).unwrap_or_default(),
            aliases: filled("alias").into_iter().collect(),
            file: group("file"),
            problem: group("problem").unwrap_or_default(),
            attempt: group("attempt").unwrap_or_default(),
            version: group("version").and_then(|number| number.parse().ok()),
            late: filled("late").is_some(),
            ..Self::default()
        }
    }
}
