//! Finding the students whom a policy names.

use std::collections::{BTreeSet, HashMap};

use super::PolicyError;
use crate::students::Person;
use crate::{Roster, Work};

/// Whom a name in the policy stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Who {
    /// An index among the students.
    Student(usize),
    /// An index among the roster's members, of one who has no row but their team's.
    TeamMember(usize),
}

/// How a name fits somebody. A better fit hides all worse ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Id,
    OtherId,
    NameOrLogin,
}

/// Whom each of `keys` stands for. A key that fits nobody is left out.
pub(super) fn look_up<'k>(
    keys: &[&'k str],
    people: &[Person],
    roster: Option<&Roster>,
) -> Result<HashMap<&'k str, Who>, PolicyError> {
    if keys.is_empty() {
        return Ok(HashMap::new());
    }
    // Each fit, with the text as it is spelt there.
    let mut fits: HashMap<String, BTreeSet<(Fit, Who, String)>> = (keys.iter())
        .map(|key| (key.to_lowercase(), BTreeSet::new()))
        .collect();
    let mut add = |text: &str, fit: Fit, who: Who| {
        let login = text
            .split_once('@')
            .map(|(login, _)| (login, Fit::NameOrLogin));
        for (text, fit) in login.into_iter().chain([(text, fit)]) {
            if let Some(found) = fits
                .get_mut(&text.to_lowercase())
                .filter(|_| !text.is_empty())
            {
                found.insert((fit, who, text.to_owned()));
            }
        }
    };
    for (index, person) in people.iter().enumerate() {
        let who = Who::Student(index);
        add(&person.student.id, Fit::Id, who);
        (person.aliases.iter()).for_each(|alias| add(alias, Fit::OtherId, who));
        add(&person.student.name, Fit::NameOrLogin, who);
        add(&person.upload_name, Fit::NameOrLogin, who);
    }
    let members = roster.map_or(&[][..], |roster| &roster.members);
    for (index, member) in members.iter().enumerate() {
        let who = match (member.work, member.student()) {
            (Work::Team(_), _) => Who::TeamMember(index),
            (_, Some(student)) => Who::Student(student),
            (_, None) => continue,
        };
        // A team's number may equal a member's, and then neither is the better fit.
        let is_in_team = matches!(who, Who::TeamMember(_));
        add(
            &member.id,
            if is_in_team { Fit::Id } else { Fit::OtherId },
            who,
        );
        for id in roster.iter().flat_map(|roster| roster.ids_of(member)) {
            add(id, Fit::OtherId, who);
        }
        add(&member.name, Fit::NameOrLogin, who);
    }

    let mut found = HashMap::new();
    for &key in keys {
        let fits = &fits[&key.to_lowercase()];
        let rank = |(fit, _, text): &(Fit, Who, String)| (*fit, text != key);
        let best = fits.iter().map(rank).min();
        let best = fits.iter().filter(|fit| Some(rank(fit)) == best);
        let best: BTreeSet<Who> = best.map(|(_, who, _)| *who).collect();
        if best.len() > 1 {
            let describe = |who: Who| match who {
                Who::Student(at) => {
                    format!("{} ({})", people[at].student.name, people[at].student.id)
                }
                Who::TeamMember(at) => members[at].roster_row().to_string(),
            };
            let (key, students) = (key.to_owned(), best.into_iter().map(describe).collect());
            return Err(PolicyError::SeveralStudents { key, students });
        }
        found.extend(best.first().map(|who| (key, *who)));
    }
    Ok(found)
}
