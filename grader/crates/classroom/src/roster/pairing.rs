//! Saying which upload is each roster row's.

use std::collections::{HashMap, HashSet};

use salto_model::class::Platform;

use super::headers::{Heading, heading};
use super::sheet::{Row, Sheet};
use super::students::key;
use super::{Member, Roster, Work};
use crate::intake::{Download, Upload};
use crate::words::{is_number, some_of, squeezed, words};

impl Roster {
    /// The column of a Moodle worksheet that has the teams' names, whatever it is called.
    fn group_column(&self, uploads: &[Upload]) -> Option<usize> {
        let ids: HashMap<String, String> = uploads
            .iter()
            .map(|upload| (squeezed(&upload.name), key(&upload.id)))
            .collect();
        let names_teams = |&column: &usize| {
            self.members.iter().any(|member| {
                let cell = squeezed(self.table.sheet.rows[member.row].get(column));
                !cell.is_empty()
                    && cell != squeezed(&member.name)
                    && ids.get(&cell).is_some_and(|id| *id != key(&member.id))
            })
        };
        let by_values = || (0..self.table.sheet.width()).find(names_teams);
        self.table.columns(Heading::Group).next().or_else(by_values)
    }

    /// Unless `trust_ids`, a Moodle id under a wholly different name is taken for a coincidence.
    pub(super) fn pair(&mut self, download: &Download, trust_ids: bool) {
        let uploads = &download.uploads;
        let is_moodle = download.platform == Platform::Moodle;
        let group_column = is_moodle.then(|| self.group_column(uploads)).flatten();
        let rows = &self.table.sheet.rows;
        let group = |member: &Member| {
            group_column
                .map(|column| squeezed(rows[member.row].get(column)))
                .filter(|group| !group.is_empty())
        };
        let groups: HashSet<String> = self.members.iter().filter_map(group).collect();
        // A team's number is that of its group, and may equal some participant's by chance.
        let (mut teams, mut singles) = (
            HashMap::<_, Vec<usize>>::new(),
            HashMap::<_, Vec<usize>>::new(),
        );
        for (index, upload) in uploads.iter().enumerate() {
            match squeezed(&upload.name) {
                name if groups.contains(&name) => teams.entry(name).or_default().push(index),
                _ => singles.entry(key(&upload.id)).or_default().push(index),
            }
        }
        let mut people: HashMap<String, HashSet<String>> = HashMap::new();
        for member in &self.members {
            let person = format!(
                "{} {}",
                rows[member.row].get(self.table.id_column).to_lowercase(),
                squeezed(&member.name)
            );
            people.entry(key(&member.id)).or_default().insert(person);
        }
        let mut claimed = HashSet::new();
        for member in &mut self.members {
            let (own, team) = (
                singles.get(&key(&member.id)),
                group(member).and_then(|group| teams.get(&group)),
            );
            claimed.extend(own.or(team).into_iter().flatten().copied());
            member.work = match (own.map(Vec::as_slice), team.map(Vec::as_slice)) {
                (None, None) => Work::Missing,
                (Some(&[index]), _) if people[&key(&member.id)].len() == 1 => Work::Own(index),
                (None, Some(&[index])) => Work::Teams(index),
                _ => Work::Unclear,
            };
            let (line, id) = (rows[member.row].line, &member.id);
            match member.work {
                Work::Own(index)
                    if is_moodle
                        && !trust_ids
                        && names_differ(member, &uploads[index])
                        && !words(&member.name)
                            .iter()
                            .any(|word| words(&uploads[index].name).contains(word)) =>
                {
                    member.work = Work::Unclear;
                    self.warnings.push(format!("roster line {line} gets no mark: id {id} is {} there, but {} in the download. If they are one person, name the column of ids with --roster-id", member.name, uploads[index].name));
                }
                Work::Unclear => self.warnings.push(format!(
                    "roster line {line} gets no mark: id {id} fits more than one upload or person"
                )),
                Work::Own(index)
                    if download.platform == Platform::Moodle
                        && names_differ(member, &uploads[index]) =>
                {
                    self.warnings.push(format!("roster line {line}: id {id} is {} there, but {} in the download; check the mark", member.name, uploads[index].name));
                }
                _ => {}
            }
        }
        let unlisted: Vec<&Upload> = (0..uploads.len())
            .filter(|index| !claimed.contains(index))
            .map(|index| &uploads[index])
            .collect();
        if !unlisted.is_empty() {
            let names = some_of(unlisted.iter().map(|upload| &upload.id));
            self.warnings.push(format!(
                "not on the roster, so their marks are in grades.csv only: {names}"
            ));
        }
    }
}

/// Other readings of a plain class, whose names may hold more than the roster's ids.
pub(super) fn other_readings(download: &Download, sheet: &Sheet) -> Vec<Download> {
    let with_ids = |ids: Vec<String>| {
        let upload = |(upload, id): (&Upload, String)| Upload {
            id,
            name: upload.name.clone(),
            late: upload.late,
            moodle_folder: None,
            programs: Vec::new(),
        };
        Download {
            platform: Platform::Plain,
            assignment: None,
            uploads: download.uploads.iter().zip(ids).map(upload).collect(),
            warnings: Vec::new(),
        }
    };
    if download.platform != Platform::Plain {
        return Vec::new();
    }
    [
        without_shared_start(&download.uploads),
        as_listed(&download.uploads, sheet),
    ]
    .into_iter()
    .flatten()
    .map(with_ids)
    .collect()
}

/// The ids without the `lab-1-` with which every clone's name starts.
fn without_shared_start(uploads: &[Upload]) -> Option<Vec<String>> {
    let second = &uploads.get(1)?.id;
    let mut starts = second
        .rmatch_indices(['-', '_'])
        .map(|(at, _)| &second[..=at]);
    let start = starts.find(|start| uploads.iter().all(|upload| upload.id.starts_with(start)))?;
    Some(
        uploads
            .iter()
            .map(|upload| upload.id[start.len()..].to_owned())
            .collect(),
    )
}

/// The id of the one row whose name is the upload's, or whose id or login is a word of it.
fn as_listed(uploads: &[Upload], sheet: &Sheet) -> Option<Vec<String>> {
    use Heading::{Email, FirstName, Id, LastName, Name, Username};
    let headings = |row: &Row| row.values().filter_map(heading).count();
    let (at, header) = sheet
        .rows
        .iter()
        .enumerate()
        .take(30)
        .rev()
        .max_by_key(|(_, row)| headings(row))?;
    let column = |wanted| {
        header
            .values()
            .position(|cell| heading(cell) == Some(wanted))
    };
    let anchor = [Id, Username, Email, Name, LastName]
        .into_iter()
        .find_map(column)?;
    let columns = [Id, Username, Name, FirstName, LastName].map(column);
    let rows = &sheet.rows[at + 1..];
    let mut known: HashMap<String, HashSet<usize>> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        let [id, login, name, first, last] =
            columns.map(|column| column.map_or("", |column| row.get(column)));
        // A small number in a name is more likely the lab's.
        let ids = [id, login]
            .into_iter()
            .filter(|id| id.len() > if is_number(id) { 4 } else { 1 })
            .map(key);
        let names = [name, &format!("{first} {last}"), &format!("{last} {first}")]
            .map(|name| format!("={}", squeezed(name)));
        for text in ids.chain(names).filter(|text| text != "=") {
            known.entry(text).or_default().insert(index);
        }
    }
    let listed = |upload: &Upload| {
        let rows_with = |texts: Vec<String>| -> HashSet<usize> {
            texts
                .iter()
                .filter_map(|text| known.get(text))
                .flatten()
                .copied()
                .collect()
        };
        let mut found = rows_with(vec![key(&upload.id), format!("={}", squeezed(&upload.id))]);
        if found.is_empty() {
            found = rows_with(upload.id.split(['_', '-', ' ']).map(key).collect());
        }
        let only = found.iter().next().filter(|_| found.len() == 1);
        only.map_or(upload.id.as_str(), |&index| rows[index].get(anchor))
            .to_owned()
    };
    Some(uploads.iter().map(listed).collect())
}

fn names_differ(member: &Member, upload: &Upload) -> bool {
    let (listed, handed) = (words(&member.name), words(&upload.name));
    // Under blind marking the download's name is the roster's word for a participant.
    !listed.is_empty()
        && handed.len() > 1
        && !listed.iter().all(|word| handed.contains(word))
        && !handed.iter().all(|word| listed.contains(word))
}
