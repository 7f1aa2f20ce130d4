//! Applying a policy to a class. It needs no score, so its mistakes show before any judging.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use salto_model::class::{Class, ClassWarning, Concern, Lateness, Marking, Student, mark};
use salto_model::suggest;

use super::lookup::{Who, look_up};
use super::{Policy, PolicyError, StudentRules, teams};
use crate::platform::Gradebook;
use crate::students::Person;
use crate::{Roster, comment};

impl Policy {
    /// Gives each of `people` their marking, and returns what the teacher should hear. A team's
    /// member whom the policy names becomes a student of their own.
    pub(crate) fn apply(
        &self,
        people: &mut Vec<Person>,
        mut roster: Option<&mut Roster>,
        gradebook: &Gradebook,
        problems: &[String],
    ) -> Result<Vec<ClassWarning>, PolicyError> {
        let mut warnings = self.check_weights(problems)?;
        let in_teams = self.teams.iter().flatten().flatten().map(String::as_str);
        let keys: BTreeSet<&str> = self
            .students()
            .map(|(key, _)| key)
            .chain(in_teams)
            .collect();
        let keys = Vec::from_iter(keys);
        let found = look_up(&keys, people, roster.as_deref())?;
        let unknown = keys.iter().filter(|key| !found.contains_key(*key));
        warnings.extend(unknown.map(|key| ClassWarning::UnknownStudent((*key).to_owned())));

        warnings.extend(self.join_teams(people, &found)?);
        if let Some(roster) = roster.as_deref().filter(|_| gradebook.names_one_member) {
            warnings.extend(teams::join_by_roster(people, roster));
        }

        let own = self.rules_by_person(people, roster.as_deref_mut(), &found)?;
        let no_rules = StudentRules::default();
        let mut untimed = Vec::new();
        for (at, person) in people.iter_mut().enumerate() {
            self.mark(person, own.get(&at).unwrap_or(&no_rules), gradebook);
            let marking = &person.student.marking;
            let timing = marking.timing.as_ref().filter(|_| !marking.is_settled());
            if timing.is_some_and(|timing| timing.due.is_some() && timing.upload.is_none()) {
                untimed.push(person.student.name.clone());
            }
        }
        if !untimed.is_empty() {
            warnings.push(ClassWarning::UnknownTimes(untimed.into_iter().collect()));
            let unreadable = roster.and_then(|roster| roster.unreadable_time.clone());
            warnings.extend(unreadable.map(ClassWarning::UnreadableTime));
        }
        Ok(warnings)
    }

    /// The rules of each of `people` whom the policy names.
    fn rules_by_person(
        &self,
        people: &mut Vec<Person>,
        mut roster: Option<&mut Roster>,
        found: &HashMap<&str, Who>,
    ) -> Result<HashMap<usize, StudentRules>, PolicyError> {
        // Students come before the members of teams, whose rules override their team's.
        let mut named: BTreeMap<Who, (&str, &StudentRules)> = BTreeMap::new();
        for (key, rules) in self.students() {
            let earlier = found
                .get(key)
                .and_then(|who| named.insert(*who, (key, rules)));
            if let Some((other, _)) = earlier {
                return Err(PolicyError::SameStudent(other.to_owned(), key.to_owned()));
            }
        }
        let mut own: HashMap<usize, StudentRules> = HashMap::new();
        let no_rules = StudentRules::default();
        for (who, (_, rules)) in named {
            match (who, roster.as_deref_mut()) {
                (Who::Student(at), _) => drop(own.insert(at, rules.clone())),
                (Who::TeamMember(at), Some(roster)) => {
                    let member = &mut roster.members[at];
                    let Some(team) = member.student() else {
                        continue;
                    };
                    let rules = rules.over(own.get(&team).unwrap_or(&no_rules));
                    own.insert(people.len(), rules);
                    member.student = Some(people.len());
                    let apart = people[team].set_apart(member, at);
                    people.push(apart);
                }
                (Who::TeamMember(_), None) => {}
            }
        }

        Ok(own)
    }

    fn check_weights(&self, problems: &[String]) -> Result<Vec<ClassWarning>, PolicyError> {
        if problems.iter().all(|name| self.weight(name) == 0.0) {
            return Err(PolicyError::NoWeight);
        }
        let known: Vec<&str> = problems.iter().map(String::as_str).collect();
        let names = self.weights.iter().flat_map(BTreeMap::keys);
        let unknown = names.filter(|name| !known.iter().any(|own| own.eq_ignore_ascii_case(name)));
        let warning = |name: &String| ClassWarning::UnknownProblem {
            name: name.clone(),
            advice: suggest(name, &known),
        };
        Ok(unknown.map(warning).collect())
    }

    fn join_teams(
        &self,
        people: &mut [Person],
        found: &HashMap<&str, Who>,
    ) -> Result<Vec<ClassWarning>, PolicyError> {
        let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
        for team in self.teams.iter().flatten() {
            let mut members = Vec::new();
            for key in team {
                match found.get(key.as_str()) {
                    Some(&Who::Student(at)) if seen.insert(at) => members.push(at),
                    Some(Who::Student(at)) if !members.contains(at) => {
                        return Err(PolicyError::SeveralTeams(key.clone()));
                    }
                    _ => {}
                }
            }
            warnings.extend(teams::join(people, &members));
        }
        Ok(warnings)
    }

    fn mark(&self, person: &mut Person, rules: &StudentRules, gradebook: &Gradebook) {
        let timing = match person.student.is_missing() {
            true => None,
            false => self.timing(person, rules.due.as_ref().map(|due| &due.0)),
        };
        let (timing, concern) = timing.unzip();
        let comment = rules.comment.as_ref().map(|comment| comment.0.0.clone());
        let student = &mut person.student;
        student.marking = Marking {
            timing,
            adjust: rules.adjust.map(|points| points.0.0),
            total: rules.total.map(|points| points.0.0),
            excused: rules.excused == Some(true),
            comment: comment.filter(|comment| !comment.is_empty()),
            roster_marks: Vec::new(),
        };
        if !student.marking.is_settled() {
            student.concerns.extend(concern.flatten());
        }
        if let Some(timing) = &student.marking.timing {
            // `--due` alone adds to what the platform calls late. A policy replaces that.
            let replaces_platform =
                !self.is_due_from_flag || self.late.is_some() || timing.is_extension;
            student.late = matches!(timing.lateness, Lateness::Days(_) | Lateness::Flagged)
                || student.late && !replaces_platform;
        }
        student.comment_file = comment_file(student, gradebook);
    }
}

fn comment_file(student: &Student, gradebook: &Gradebook) -> Option<(String, String)> {
    let (name, comment) = (gradebook.comment_file?, student.marking.comment.as_ref()?);
    let folder = student.feedback_path.as_ref()?.rsplitn(3, '/').nth(2)?;
    Some((format!("{folder}/{name}"), comment::as_html(comment)))
}

/// Adds a concern for each of the teacher's decisions that looks like a slip, now that the scores are known.
pub(crate) fn check_totals(class: &mut Class) {
    let maximum = class.max_total();
    for student in &mut class.students {
        let Marking { adjust, total, .. } = student.marking;
        let raises = total.is_some() || adjust.is_some_and(|points| points > 0.0);
        match (student.total(), maximum) {
            (None, _) if adjust.is_some() => student.concerns.push(Concern::NothingToAdjust),
            (Some(total), Some(maximum)) if raises && total > maximum + 1e-9 => {
                let (total, maximum) = (mark(total), mark(maximum));
                student
                    .concerns
                    .push(Concern::AboveMaximum { total, maximum });
            }
            _ => {}
        }
    }
}
