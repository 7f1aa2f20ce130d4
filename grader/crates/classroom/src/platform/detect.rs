//! Choosing the platform from the whole download, and sorting the download by student.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use salto_model::class::ClassWarning;

use super::{Claim, Context, PLATFORMS, Platform, plain};
use crate::intake::{Attempt, Intake, Item, Upload, UploadedFile, is_junk};
use crate::time::Moment;

/// The patterns of each of [`PLATFORMS`].
static PATTERNS: LazyLock<Vec<Vec<Regex>>> = LazyLock::new(|| {
    let compile = |pattern: &&str| Regex::new(&format!("(?s)^(?:{pattern})$"));
    let all = PLATFORMS
        .iter()
        .map(|platform| platform.patterns.iter().map(compile).collect());
    all.collect::<Result<_, _>>()
        .expect("the patterns are valid")
});

/// A download, sorted by student.
pub(crate) struct Sorted {
    pub platform: &'static Platform,
    /// The assignment's title, where the download gives it.
    pub title: Option<String>,
    /// The uploads by id, each without its programs as yet.
    pub students: Vec<(Upload, Vec<UploadedFile>)>,
    pub warnings: Vec<ClassWarning>,
}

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

/// What one platform makes of a download.
pub(super) struct Reading {
    pub platform: &'static Platform,
    pub claims: Vec<Claim>,
    pub warnings: Vec<ClassWarning>,
}

impl Reading {
    /// How many of the download's files and folders of students it explains.
    fn entries(&self) -> usize {
        super::distinct(&self.claims, |claim| (&claim.folders, &claim.entry))
    }

    /// What the claims leave is read as a plain class, so that a file added by hand is not lost.
    pub fn sort(mut self, items: &[Item], intake: &Intake) -> Sorted {
        let wrappers = self.wrappers(&intake.problems);
        let mut students = BTreeMap::new();
        let (mut claimed, mut parents) = (HashSet::new(), HashSet::new());
        for claim in &self.claims {
            let path = &items[claim.item].path;
            claimed.insert(claim.item);
            parents.extend((1..path.len()).map(|depth| &path[..depth]));
            self.add(
                &mut students,
                claim,
                &claim.folders[wrappers.len()..],
                &items[claim.item],
                true,
            );
        }
        let (mut strays, mut by_hand) = (Vec::new(), BTreeSet::new());
        for (index, item) in items.iter().enumerate() {
            let is_parent = item.is_folder() && parents.contains(item.path.as_slice());
            let is_platforms = self
                .platform
                .own_files
                .iter()
                .any(|own| item.name().ends_with(own));
            let wrapped = item
                .path
                .iter()
                .zip(&wrappers)
                .take_while(|(a, b)| a == b)
                .count();
            if claimed.contains(&index)
                || is_parent
                || item.path.get(wrapped).is_none_or(|name| is_junk(name))
            {
                continue;
            }
            let item = Item {
                path: item.path[wrapped..].to_vec(),
                body: item.body.clone(),
            };
            match plain::claim(&item, &intake.problems) {
                _ if is_platforms && item.path.len() == 1 => {}
                Some(claim) => {
                    self.add(&mut students, &claim, &claim.folders, &item, false);
                    by_hand.insert(claim.id);
                }
                None if item.is_folder() => {}
                None => strays.push(item.label_with_error()),
            }
        }
        if !self.claims.is_empty() && !by_hand.is_empty() {
            self.warnings
                .push(ClassWarning::AddedByHand(by_hand.into_iter().collect()));
        }
        if !strays.is_empty() {
            self.warnings
                .push(ClassWarning::StrayFiles(strays.into_iter().collect()));
        }
        Sorted {
            platform: self.platform,
            title: self.claims.iter().find_map(|claim| claim.title.clone()),
            students: students.into_values().collect(),
            warnings: self.warnings,
        }
    }

    /// The folders that hold all the claims, down to one that is named for a problem.
    fn wrappers(&self, problems: &[String]) -> Vec<String> {
        let first = self.claims.first().map_or(&[][..], |claim| &claim.folders);
        let is_wrapper = |(depth, name): &(usize, &String)| {
            self.claims
                .iter()
                .all(|claim| claim.folders.get(*depth) == Some(name))
                && !(problems.len() > 1 && plain::is_problem(name, problems))
        };
        first
            .iter()
            .enumerate()
            .take_while(is_wrapper)
            .map(|(_, name)| name.clone())
            .collect()
    }

    /// Two names under one id are kept apart, so that neither gets the other's mark.
    fn add(
        &self,
        students: &mut BTreeMap<(String, String), (Upload, Vec<UploadedFile>)>,
        claim: &Claim,
        folders: &[String],
        item: &Item,
        from_platform: bool,
    ) {
        let (upload, files) = students
            .entry((claim.id.clone(), claim.name.clone()))
            .or_default();
        (upload.id, upload.name) = (claim.id.clone(), claim.name.clone());
        upload.aliases.clone_from(&claim.aliases);
        upload.from_platform |= from_platform;
        upload.team = claim.team.clone().or(upload.team.take());
        let is_latest = files
            .iter()
            .rev()
            .take(1000)
            .all(|file| file.version <= claim.version);
        if let Some(path) = self
            .platform
            .feedback_path
            .filter(|_| from_platform && is_latest)
        {
            upload.feedback_path = path(claim).or(upload.feedback_path.take());
        }
        let own = |file: &String| {
            let parts = [claim.problem.as_str()].into_iter().chain(file.split('/'));
            let parts = parts
                .filter(|part| !["", ".", ".."].contains(part))
                .map(str::to_owned);
            Item {
                path: folders.iter().cloned().chain(parts).collect(),
                body: item.body.clone(),
            }
        };
        let attempt = Attempt::new(&claim.attempt);
        files.push(UploadedFile {
            item: claim.file.as_ref().map_or_else(Item::empty_folder, own),
            time: claim.time.or(attempt.time.map(Moment::Clock)),
            attempt,
            version: claim.version,
            late: claim.late,
        });
    }
}
