//! Giving a team's work to members whom the download does not name.

use std::collections::HashMap;

use salto_model::UploadNote;
use salto_model::class::{ClassWarning, Concern};

use crate::names::{squeezed, words};
use crate::students::Person;
use crate::{Roster, Work};

/// Makes one team of the people at `members`. If just one of them handed in work, it is everybody's.
pub(super) fn join(people: &mut [Person], members: &[usize]) -> Option<ClassWarning> {
    let (without, with): (Vec<usize>, Vec<usize>) = members
        .iter()
        .partition(|&&at| people[at].student.is_missing());
    let owner = people[*with.first()?].clone();
    let team =
        (owner.student.team.clone()).unwrap_or_else(|| format!("with {}", owner.student.slug));
    for &at in members {
        people[at].student.team = Some(team.clone());
    }
    if with.len() > 1 && !without.is_empty() {
        let names = members.iter().map(|&at| people[at].student.name.clone());
        return Some(ClassWarning::TeamWithSeveralUploads(names.collect()));
    }
    for at in without {
        let Person { student, time, .. } = &mut people[at];
        (*time, student.late) = (owner.time, owner.student.late);
        student.entries.clone_from(&owner.student.entries);
        student.candidates.clone_from(&owner.student.candidates);
        (student.concerns).retain(|concern| !matches!(concern, Concern::SubmittedButMissing(_)));
        for program in student
            .entries
            .iter_mut()
            .flat_map(|entry| &mut entry.program)
        {
            let note = UploadNote::FromTeammate(owner.student.name.clone());
            program.notes.insert(0, note.into());
        }
    }
    None
}

/// For a platform that files a group's work under the group's name and one member's id: joins the
/// teams that the roster has a column for, and warns of the others.
pub(super) fn join_by_roster(people: &mut [Person], roster: &Roster) -> Vec<ClassWarning> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for member in &roster.members {
        if let Some((group, student)) = roster.group_of(member).zip(member.student()) {
            groups.entry(squeezed(group)).or_default().push(student);
        }
    }
    let (mut warnings, mut unlisted) = (Vec::new(), Vec::new());
    for member in &roster.members {
        let Work::Own(at) = member.work else { continue };
        let Person {
            student,
            upload_name,
            ..
        } = &people[at];
        let name = squeezed(upload_name);
        let is_own = words(&member.name).iter().all(|word| name.contains(word));
        if is_own || student.team.is_some() || *upload_name == student.id {
            continue;
        }
        match groups.get(&name).filter(|group| group.contains(&at)) {
            Some(group) => warnings.extend(join(people, group)),
            None => unlisted.push(upload_name.clone()),
        }
    }
    if !unlisted.is_empty() && people.iter().any(|person| person.student.is_missing()) {
        warnings.push(ClassWarning::UnlistedTeams(unlisted.into_iter().collect()));
    }
    warnings
}
