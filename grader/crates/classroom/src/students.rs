//! The list of students: all who handed something in, and all on the roster who did not.

use std::collections::HashSet;

use salto_model::class::{Assignment, Concern, Entry, Slugs, Student, Ungraded};
use salto_model::{Judgement, Program, UploadNote};

use crate::names::stem_and_extension;
use crate::{Download, Member, Roster, Upload, Work};

/// One student per upload, in order, and then the missing.
pub(crate) fn list(
    download: Download,
    roster: Option<&Roster>,
    problems: &[Assignment],
) -> Vec<Student> {
    let members = roster.map_or(&[][..], |roster| &roster.members);
    let mut owners: Vec<Vec<&Member>> = vec![Vec::new(); download.uploads.len()];
    for member in members {
        member
            .work
            .upload()
            .into_iter()
            .for_each(|index| owners[index].push(member));
    }
    let (mut slugs, mut students) = (Slugs::default(), Vec::new());
    for (index, (upload, owners)) in download.uploads.into_iter().zip(owners).enumerate() {
        let slug = slugs.of(&upload.name, &upload.id);
        let mut student = with_upload(upload, &owners, slug, problems);
        if let Some(roster) = roster {
            student.concerns.clone_from(&roster.concerns[index]);
            student.loose_match.clone_from(&roster.loose_matches[index]);
        }
        if student.is_missing() {
            let submitted = owners.iter().filter(|member| member.submitted);
            student
                .concerns
                .extend(submitted.map(|member| Concern::SubmittedButMissing(member.roster_row())));
        }
        students.push(student);
    }
    let mut seen = HashSet::new();
    for member in members
        .iter()
        .filter(|member| member.work == Work::Missing && seen.insert((&member.id, &member.name)))
    {
        students.push(Student {
            id: member.id.clone(),
            name: member.name_or_id().to_owned(),
            slug: slugs.of(member.name_or_id(), &member.id),
            entries: vec![
                Entry {
                    program: None,
                    result: Err(Ungraded::NotInDownload)
                };
                problems.len()
            ],
            concerns: member
                .submitted
                .then(|| Concern::SubmittedButMissing(member.roster_row()))
                .into_iter()
                .collect(),
            ..Student::default()
        });
    }
    if download.platform.feedback_path.is_none() {
        students
            .iter_mut()
            .for_each(|student| student.feedback_path = Some(format!("{}.html", student.slug)));
    }
    students
}

/// The student who handed in `upload`. `owners` are their rows of the roster, or their team's.
fn with_upload(
    upload: Upload,
    owners: &[&Member],
    slug: String,
    problems: &[Assignment],
) -> Student {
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
    let late = upload.late || owners.first().is_some_and(|member| member.late);
    let entry = |(program, problem): (Result<Program, Ungraded>, &Assignment)| match program {
        Ok(mut program) => {
            program
                .notes
                .splice(..0, late.then(|| UploadNote::Late.into()));
            if stem_and_extension(&program.name).0 != upload.id {
                program.name = format!("{slug}/{}", program.name);
            }
            let unjudged = Judgement::fault(&problem.suite, &program.name, "it was not judged");
            Entry {
                result: Ok(unjudged),
                program: Some(program),
            }
        }
        Err(ungraded) => Entry {
            program: None,
            result: Err(ungraded),
        },
    };
    let entries: Vec<Entry> = upload
        .programs
        .into_iter()
        .zip(problems)
        .map(entry)
        .collect();
    Student {
        entries,
        id: upload.id,
        name,
        slug,
        late,
        feedback_path: upload.feedback_path,
        ..Student::default()
    }
}
