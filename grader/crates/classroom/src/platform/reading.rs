//! Sorting a download by student, once its platform is chosen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use salto_model::class::ClassWarning;

use super::{Claim, Platform, plain};
use crate::intake::{Attempt, Intake, Item, Upload, UploadedFile, is_junk};
use crate::time::Moment;

/// A download, sorted by student.
pub(crate) struct Sorted {
    pub platform: &'static Platform,
    /// The assignment's title, where the download gives it.
    pub title: Option<String>,
    /// The uploads by id, each without its programs as yet.
    pub students: Vec<(Upload, Vec<UploadedFile>)>,
    pub warnings: Vec<ClassWarning>,
}

/// What one platform makes of a download.
pub(super) struct Reading {
    pub platform: &'static Platform,
    pub claims: Vec<Claim>,
    pub warnings: Vec<ClassWarning>,
}

impl Reading {
    /// How many of the download's files and folders of students it explains.
    pub fn entries(&self) -> usize {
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
