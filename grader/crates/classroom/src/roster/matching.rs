//! Deciding whose each upload is.
//!
//! Teams are found by name (see `teams`), and equal ids are matched next. A looser match (see `loose`) counts only
//! if the upload fits one person, who has no other upload. Anything else leaves the cell as it is,
//! and is reported.

use std::collections::{BTreeSet, HashMap, HashSet};

use salto_model::class::{Concern, LooseMatch, MatchBasis};

use super::ids::DownloadIds;
use super::loose::LooseIndex;
use super::{Member, Roster, Work};
use crate::intake::Upload;
use crate::names::{squeezed, words};

/// The members that an upload may belong to, each with the reason. `None` is for an equal id.
type Candidates = Vec<(usize, Option<MatchBasis>)>;

impl Roster {
    /// Sets each member's `work`. With `trust_ids`, an id under another name still gets the mark.
    pub(super) fn match_uploads(
        &mut self,
        ids: &DownloadIds,
        problems: &[String],
        trust_ids: bool,
    ) {
        let mut by_id: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, row) in self.table.students.iter().enumerate() {
            by_id
                .entry(ids.id_in(self.table.sheet.rows[*row].get(self.table.id_column)))
                .or_default()
                .push(index);
        }
        let with_id = |id: &str, basis| {
            by_id
                .get(id)
                .into_iter()
                .flatten()
                .map(move |&member| (member, basis))
        };
        let teams = self.teams(ids, &by_id);
        let of_teams: HashSet<usize> = teams.iter().map(|team| team.upload).collect();
        let mut index = None;
        let mut rounds: [Vec<(usize, Candidates)>; 3] = Default::default();
        for (at, upload) in ids
            .uploads
            .iter()
            .enumerate()
            .filter(|(at, _)| !of_teams.contains(at))
        {
            let exact: Candidates = upload
                .aliases
                .iter()
                .chain([&upload.id])
                .flat_map(|id| with_id(id, None))
                .collect();
            let trimmed: Candidates =
                with_id(ids.trimmed[at], Some(MatchBasis::SharedText)).collect();
            if !exact.is_empty() {
                rounds[0].push((at, exact));
            } else if !trimmed.is_empty() {
                rounds[1].push((at, trimmed));
            } else {
                let index = index.get_or_insert_with(|| {
                    LooseIndex::new(&self.table, &self.members, ids, problems)
                });
                let loose = index
                    .candidates(at)
                    .into_iter()
                    .map(|(member, basis)| (member, Some(basis)));
                rounds[2].push((at, loose.collect()));
            }
        }
        for round in rounds {
            self.settle(round, ids.uploads);
        }
        if ids.gradebook.check_names {
            self.check_names(ids.uploads, trust_ids, !teams.is_empty());
        }
        self.settle_teams(teams);
    }

    /// Gives each upload to its one candidate. An upload that fits two people, or a person whom
    /// another upload of this or an earlier round fits, goes to nobody.
    fn settle(&mut self, round: Vec<(usize, Candidates)>, uploads: &[Upload]) {
        let mut fits: HashMap<usize, HashSet<usize>> = HashMap::new();
        for (upload, candidates) in &round {
            for (member, _) in candidates {
                fits.entry(*member).or_default().insert(*upload);
            }
        }
        for (upload, candidates) in round {
            let members: BTreeSet<usize> = candidates.iter().map(|(member, _)| *member).collect();
            let Some(&first) = members.first() else {
                self.concerns[upload].push(Concern::NotOnRoster);
                continue;
            };
            // A roster may list one person twice, as for two sections.
            let person = |member: usize| {
                (
                    self.id_cell(&self.members[member]),
                    &self.members[member].name,
                )
            };
            let is_clear = members.iter().all(|&member| {
                person(member) == person(first)
                    && fits[&member].len() == 1
                    && self.members[member].work == Work::Missing
            });
            if !is_clear {
                self.withhold(upload, members);
                continue;
            }
            members
                .iter()
                .for_each(|&member| self.members[member].work = Work::Own(upload));
            self.loose_matches[upload] = candidates
                .iter()
                .map(|(_, basis)| *basis)
                .min()
                .flatten()
                .map(|basis| LooseMatch {
                    upload: uploads[upload].id.clone(),
                    row: self.members[first].roster_row(),
                    basis,
                });
        }
    }

    pub(super) fn withhold(&mut self, upload: usize, members: impl IntoIterator<Item = usize>) {
        let rows = members.into_iter().map(|member| {
            let member = &mut self.members[member];
            if member.work == Work::Missing {
                member.work = Work::Unclear;
            }
            member.roster_row()
        });
        self.concerns[upload].push(Concern::UnclearMatch(rows.collect()));
    }

    fn id_cell(&self, member: &Member) -> &str {
        self.table.sheet.rows[member.row].get(self.table.id_column)
    }

    /// Takes back each match whose names differ, since its ids may be equal by chance.
    fn check_names(&mut self, uploads: &[Upload], trust_ids: bool, has_teams: bool) {
        for index in 0..self.members.len() {
            let member = &self.members[index];
            let Work::Own(at) = member.work else { continue };
            let upload = &uploads[at];
            // Under blind marking the download's name is the roster's word for a participant.
            let is_blind = squeezed(self.id_cell(member)).trim_end_matches(char::is_numeric)
                == squeezed(&upload.name);
            let agree = if member.name.is_empty() {
                !has_teams
            } else {
                names_agree(&member.name, &upload.name)
            };
            if agree
                || is_blind
                || !upload.from_platform
                || self.loose_matches[at]
                    .as_ref()
                    .is_some_and(|found| found.basis == MatchBasis::Name)
            {
                continue;
            } else if trust_ids {
                self.concerns[at].push(Concern::OtherName(member.roster_row()));
            } else {
                self.concerns[at].push(Concern::OtherNameWithheld(member.roster_row()));
                (self.members[index].work, self.loose_matches[at]) = (Work::Unclear, None);
            }
        }
    }
}

/// Whether one name has all the words of the other. Some platforms write `ü` as `ue`.
fn names_agree(listed: &str, uploaded: &str) -> bool {
    let plain = |text: String| {
        [("ae", "a"), ("oe", "o"), ("ue", "u"), ("ß", "ss")]
            .iter()
            .fold(text, |text, (from, to)| text.replace(from, to))
    };
    let [first, second] =
        [listed, uploaded].map(|name| words(name).into_iter().map(plain).collect::<Vec<_>>());
    let covers = |all: &[String], some: &[String]| {
        !some.is_empty() && some.iter().all(|word| all.contains(word))
    };
    covers(&first, &second) || covers(&second, &first) || first.concat() == second.concat()
}
