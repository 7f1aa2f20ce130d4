//! The one list of students: all who handed something in, and all on the roster who did not.

use std::collections::{HashMap, HashSet};

use salto_model::class::{Absence, Assignment, Entry, Student, Ungraded};
use salto_model::{Judgement, Program, UploadNote};

use crate::words::stem_and_ending;
use crate::{Member, Roster, Upload, Work};

/// The note on late work.
pub(crate) const LATE: &str = "handed in late";

/// One student per upload, in order, and then the missing.
pub(crate) fn students(
    uploads: Vec<Upload>,
    roster: Option<&Roster>,
    problems: &[Assignment],
) -> Vec<Student> {
    let members = roster.map_or(&[][..], |roster| &roster.members);
    let mut owners: HashMap<usize, Vec<&Member>> = HashMap::new();
    for member in members {
        if let Work::Own(index) | Work::Teams(index) = member.work {
            owners.entry(index).or_default().push(member);
        }
    }
    let mut slugs = Slugs::default();
    let mut students = Vec::new();
    for (index, upload) in uploads.into_iter().enumerate() {
        let owners = owners.remove(&index).unwrap_or_default();
        let member = owners.first();
        let names: Vec<&str> = owners
            .iter()
            .map(|member| member.name.as_str())
            .filter(|name| !name.is_empty())
            .collect();
        let name = match names.first() {
            None => upload.name.clone(),
            Some(own) if owners[0].work == Work::Own(index) => (*own).to_owned(),
            Some(_) => format!("{} ({})", upload.name, names.join(", ")),
        };
        let slug = slugs.of(&upload.name, &upload.id);
        let late = upload.late || member.is_some_and(|member| member.late);
        let entry = |(program, problem): (Result<Program, Ungraded>, &Assignment)| match program {
            Ok(mut program) => {
                program
                    .notes
                    .splice(..0, late.then(|| UploadNote::Text(LATE.into()).into()));
                if stem_and_ending(&program.name).0 != upload.id {
                    program.name = format!("{slug}/{}", program.name);
                }
                Entry {
                    result: Ok(Judgement::fault(
                        &problem.suite,
                        &program.name,
                        "it was not judged",
                    )),
                    program: Some(program),
                }
            }
            Err(ungraded) => Entry {
                program: None,
                result: Err(ungraded),
            },
        };
        students.push(Student {
            entries: upload
                .programs
                .into_iter()
                .zip(problems)
                .map(entry)
                .collect(),
            id: upload.id,
            name,
            slug,
            late,
        });
    }
    let mut seen = HashSet::new();
    for member in members
        .iter()
        .filter(|member| member.work == Work::Missing && seen.insert((&member.id, &member.name)))
    {
        let name = if member.name.is_empty() {
            &member.id
        } else {
            &member.name
        };
        let absent = Ungraded::new(Absence::Missing, "on the roster, but not in the download");
        students.push(Student {
            id: member.id.clone(),
            name: name.clone(),
            slug: slugs.of(name, &member.id),
            late: false,
            entries: vec![
                Entry {
                    program: None,
                    result: Err(absent)
                };
                problems.len()
            ],
        });
    }
    students
}

/// Gives out file names that are harmless in a path, a link and a shell, and that differ from each
/// other in more than case.
#[derive(Default)]
pub(crate) struct Slugs(HashSet<String>);

impl Slugs {
    pub fn of(&mut self, name: &str, id: &str) -> String {
        let clean = |text: &str| {
            let words =
                text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
            let text = words
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("-")
                .replace("..", "-");
            text[..text.floor_char_boundary(80)]
                .trim_matches(['.', '-'])
                .to_owned()
        };
        let mut parts = vec![clean(name), clean(id)];
        parts.dedup();
        parts.retain(|part| !part.is_empty());
        let base = if parts.is_empty() {
            "student".to_owned()
        } else {
            parts.join("_")
        };
        let (mut slug, mut copies) = (base.clone(), 1);
        while slug.eq_ignore_ascii_case(crate::output::SOURCES_INDEX)
            || !self.0.insert(slug.to_lowercase())
        {
            copies += 1;
            slug = format!("{base}-{copies}");
        }
        slug
    }
}
