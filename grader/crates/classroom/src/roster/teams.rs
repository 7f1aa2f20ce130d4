//! Matching a team's upload to its members, on a platform that lists it under the team's name.

use std::collections::HashMap;

use super::headers::Heading;
use super::ids::DownloadIds;
use super::{Roster, Work};
use crate::intake::Upload;

/// The members who have the name of one upload as their group.
pub(super) struct Team {
    pub upload: usize,
    members: Vec<usize>,
    /// The column that names the groups.
    column: usize,
}

impl Roster {
    /// The uploads that are a team's. `by_id` has the members with each id. A team's number may
    /// equal some participant's by chance, so only its name counts.
    pub(super) fn teams(&self, ids: &DownloadIds, by_id: &HashMap<&str, Vec<usize>>) -> Vec<Team> {
        let Some(spelling) = ids.gradebook.team_name else {
            return Vec::new();
        };
        let owners = |upload: &Upload| by_id.get(upload.id.as_str()).map_or(&[][..], Vec::as_slice);
        // An upload with a participant's own id and name is no team's, whatever the groups are called.
        let is_own = |upload: &Upload| {
            let has_name =
                |&own: &usize| spelling(&self.members[own].name) == spelling(&upload.name);
            owners(upload).iter().any(has_name)
        };
        let others = (0..ids.uploads.len()).filter(|&at| !is_own(&ids.uploads[at]));
        let others: Vec<usize> = others.collect();
        let teams_in = |column: usize| {
            let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
            for (member, cell) in self.table.cells(column).enumerate() {
                by_name.entry(spelling(cell)).or_default().push(member);
            }
            by_name.remove("");
            let team = |&upload: &usize| {
                Some(Team {
                    upload,
                    members: by_name.get(&spelling(&ids.uploads[upload].name))?.clone(),
                    column,
                })
            };
            others.iter().filter_map(team).collect::<Vec<_>>()
        };
        if others.is_empty() {
            return Vec::new();
        } else if let Some(column) = self.table.columns(Heading::Group).next() {
            return teams_in(column);
        }
        // Under an unknown header, a column of the students' own names must not pass for teams.
        let holds_owner = |team: &&Team| {
            let mut owners = owners(&ids.uploads[team.upload]).iter();
            owners.any(|owner| team.members.contains(owner))
        };
        let are_teams = |all: &Vec<Team>| all.iter().filter(holds_owner).count() * 2 < all.len();
        let unknown =
            (0..self.table.sheet.width).filter(|&column| self.table.heading_of(column).is_none());
        unknown.map(teams_in).find(are_teams).unwrap_or_default()
    }

    /// Gives each team's upload to its members, unless two teams have one name in the download.
    pub(super) fn settle_teams(&mut self, teams: Vec<Team>) {
        let mut uploads: HashMap<usize, usize> = HashMap::new();
        for team in &teams {
            *uploads.entry(team.members[0]).or_default() += 1;
        }
        for team in teams {
            let (upload, members, rows) = (team.upload, team.members, &self.table.sheet.rows);
            let group = |member: usize| rows[self.members[member].row].get(team.column);
            let is_one_group = members.iter().all(|&own| group(own) == group(members[0]));
            if uploads[&members[0]] > 1 || !is_one_group {
                self.withhold(upload, members);
                continue;
            }
            for member in members {
                match self.members[member].work {
                    Work::Own(_) => self.withhold(upload, [member]),
                    _ => self.members[member].work = Work::Team(upload),
                }
            }
        }
    }
}
