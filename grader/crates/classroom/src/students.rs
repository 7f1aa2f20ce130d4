//! The list of students: all who handed something in, and all on the roster who did not.

use std::collections::HashMap;

use salto_model::class::{Assignment, Concern, Entry, Slugs, Student, TimeSource, Ungraded};
use salto_model::{Judgement, Program, UploadNote};

use crate::names::stem_and_extension;
use crate::time::Moment;
use crate::{Download, Member, Roster, Upload, Work};

/// A student, with what the policy needs to know of them.
#[derive(Clone, Default)]
pub(crate) struct Person {
    pub student: Student,
    /// When their work was handed in.
    pub time: Option<(Moment, TimeSource)>,
    /// Whether the roster shows an extension.
    pub has_extension: bool,
    /// Their name and their other ids in the download.
    pub upload_name: String,
    pub aliases: Vec<String>,
}

impl Person {
    /// A copy of this team for `member` alone, who is the roster's member number `index`.
    pub fn set_apart(&mut self, member: &Member, index: usize) -> Self {
        let team = &mut self.student;
        team.team
            .get_or_insert_with(|| format!("with {}", team.slug));
        let student = Student {
            id: format!("{}/{}", team.id, member.id),
            name: format!("{} ({})", member.name_or_id(), self.upload_name),
            // No other slug has a `+`.
            slug: format!("{}+{}", team.slug, index + 1),
            // The platform would show it to the whole team.
            feedback_path: None,
            concerns: Vec::new(),
            ..team.clone()
        };
        Self {
            student,
            ..self.clone()
        }
    }

    /// The student, with a note on each program if the work is late.
    pub fn into_student(self) -> Student {
        let mut student = self.student;
        for program in student
            .entries
            .iter_mut()
            .flat_map(|entry| &mut entry.program)
        {
            program
                .notes
                .splice(..0, student.late.then(|| UploadNote::Late.into()));
        }
        student
    }
}

/// One person per upload, in order, and then the missing.
pub(crate) fn list(
    download: Download,
    mut roster: Option<&mut Roster>,
    problems: &[Assignment],
) -> Vec<Person> {
    let mut owners: Vec<Vec<&Member>> = vec![Vec::new(); download.uploads.len()];
    for member in roster.iter().flat_map(|roster| &roster.members) {
        if let Some(index) = member.work.upload() {
            owners[index].push(member);
        }
    }
    let (mut slugs, mut people) = (Slugs::default(), Vec::new());
    for (index, (upload, owners)) in download.uploads.into_iter().zip(owners).enumerate() {
        let slug = slugs.of(&upload.name, &upload.id);
        let mut person = with_upload(upload, &owners, slug, problems);
        let student = &mut person.student;
        if let Some(roster) = &roster {
            student.concerns.clone_from(&roster.concerns[index]);
            student.loose_match.clone_from(&roster.loose_matches[index]);
        }
        if student.is_missing() {
            let submitted = owners.iter().filter(|member| member.submitted);
            student
                .concerns
                .extend(submitted.map(|member| Concern::SubmittedButMissing(member.roster_row())));
        }
        people.push(person);
    }
    let mut seen = HashMap::new();
    let members = roster.iter_mut().flat_map(|roster| &mut roster.members);
    for member in members.filter(|member| member.work == Work::Missing) {
        let key = (member.id.clone(), member.name.clone());
        let index = *seen.entry(key).or_insert(people.len());
        member.student = Some(index);
        if index == people.len() {
            let slug = slugs.of(member.name_or_id(), &member.id);
            people.push(without_upload(member, slug, problems));
        }
    }
    if download.platform.feedback_path.is_none() {
        for Person { student, .. } in &mut people {
            student.feedback_path = Some(format!("{}.html", student.slug));
        }
    }
    people
}

fn without_upload(member: &Member, slug: String, problems: &[Assignment]) -> Person {
    let entry = |problem: &Assignment| Entry {
        program: None,
        result: Err(Ungraded::NotInDownload),
        weight: problem.weight,
    };
    let concern = (member.submitted).then(|| Concern::SubmittedButMissing(member.roster_row()));
    let student = Student {
        id: member.id.clone(),
        name: member.name_or_id().to_owned(),
        slug,
        entries: problems.iter().map(entry).collect(),
        concerns: concern.into_iter().collect(),
        ..Student::default()
    };
    Person {
        student,
        ..Person::default()
    }
}

/// The person who handed in `upload`. `owners` are their rows of the roster, or their team's.
fn with_upload(
    upload: Upload,
    owners: &[&Member],
    slug: String,
    problems: &[Assignment],
) -> Person {
    let names: Vec<&str> = owners
        .iter()
        .map(|member| member.name.as_str())
        .filter(|name| !name.is_empty())
        .collect();
    let name = match names.first() {
        None => upload.name.clone(),
        Some(own) if matches!(owners[0].work, Work::Own(_)) => (*own).to_owned(),
        Some(_) => format!("{} ({})", upload.name, names.join(", ")),
    };
    let entry = |(program, problem): (Result<Program, Ungraded>, &Assignment)| {
        let program = program.map(|mut program| {
            if stem_and_extension(&program.name).0 != upload.id {
                program.name = format!("{slug}/{}", program.name);
            }
            program
        });
        let unjudged =
            |own: &Program| Judgement::fault(&problem.suite, &own.name, "it was not judged");
        Entry {
            result: program.as_ref().map(unjudged).map_err(Ungraded::clone),
            program: program.ok(),
            weight: problem.weight,
        }
    };
    let entries = upload
        .programs
        .into_iter()
        .zip(problems)
        .map(entry)
        .collect();
    // The student's own computer dates a commit, so that counts last.
    let in_roster = owners.iter().filter_map(|member| member.time).max();
    let times = [
        upload.time,
        in_roster.map(|time| (time, TimeSource::Roster)),
    ];
    Person {
        time: times
            .into_iter()
            .flatten()
            .min_by_key(|(_, source)| *source),
        has_extension: owners.iter().any(|member| member.has_extension),
        upload_name: upload.name,
        aliases: upload.aliases,
        student: Student {
            entries,
            id: upload.id,
            name,
            slug,
            late: upload.late || owners.first().is_some_and(|member| member.late),
            feedback_path: upload.feedback_path,
            team: upload.team,
            candidates: upload.candidates,
            ..Student::default()
        },
    }
}
