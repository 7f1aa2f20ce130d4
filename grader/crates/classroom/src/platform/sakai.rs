//! Sakai: `TITLE/NAME(ID)/Submission attachment(s)/FILE`. The rest of a student's folder is Sakai's
//! or the teacher's.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use salto_model::class::ClassWarning;

use super::{Claim, Context, Gradebook, Platform};
use crate::time::Moment;

pub(super) const PLATFORM: Platform = Platform {
    description: "a Sakai download",
    patterns: &[
        r"(?<name>[^/]*?) ?\((?<id>[^()/]+)\)/(?<file>.*)",
        // A download without folders for the students.
        r"(?<name>[^/]*,[^/]*?)\((?<id>[^()/]+)\)_(?<file>.*)",
    ],
    max_depth: 2,
    own_files: &["grades.csv", "grades.xls", "grades.xlsx"],
    refine,
    feedback_path: Some(|claim| {
        let (title, folder) = (claim.title.as_ref()?, claim.feedback_folder.as_ref()?);
        Some(format!(
            "{title}/{}({})/{folder}/feedback.html",
            claim.name, claim.id
        ))
    }),
    upload_steps: &[
        "In Sakai, give feedback.zip to Upload All, with the grade file, the feedback attachments and any feedback comments ticked. It holds the marks if --roster was the download's grades.csv.",
    ],
    gradebook: Gradebook {
        is_id_column: |column, header, _| column == 1 && header == "ID",
        name_in_zip: Some("grades.csv"),
        html_comments: true,
        comment_file: Some("comments.txt"),
        ..Gradebook::DEFAULT
    },
};

/// The folders for the student's files and for the teacher's, in some languages.
const FOLDERS: [(&str, &str); 3] = [
    ("Submission attachment(s)", "Feedback Attachment(s)"),
    ("Adjuntos de la entrega", "Adjuntos al comentario"),
    ("提出物の添付ファイル", "フィードバックの添付ファイル"),
];

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    let files = || claims.iter().filter_map(|claim| claim.file.as_deref());
    let known = FOLDERS
        .iter()
        .find(|(work, _)| files().any(|file| file.starts_with(work)));
    let is_sakais = |file: &str| file == "timestamp.txt" || file.ends_with("submissionText.html");
    if known.is_none() && !files().any(is_sakais) {
        return claims.clear();
    }
    let work = known.map(|(work, _)| (*work).to_owned()).or_else(|| {
        let folder = fullest_folder(claims)?;
        context
            .warnings
            .push(ClassWarning::GuessedWorkFolder(folder.clone()));
        Some(folder)
    });
    let stamps = claims
        .iter()
        .filter(|claim| claim.file.as_deref() == Some("timestamp.txt"));
    let times: HashMap<String, Moment> = stamps
        .filter_map(|claim| {
            Some((
                claim.id.clone(),
                time(&context.items[claim.item].text(100)?)?,
            ))
        })
        .collect();
    for claim in claims {
        claim.time = times.get(&claim.id).copied();
        claim.title = Some(claim.parent(context).to_owned());
        claim.feedback_folder = known.map(|(_, feedback)| (*feedback).to_owned());
        claim.file = claim
            .file
            .take()
            .and_then(|file| match file.strip_prefix(work.as_ref()?) {
                Some(own) => Some(own.get(1..)?.to_owned()),
                None => file.ends_with("submissionText.html").then_some(file),
            });
    }
}

/// Reads `2026-01-30T15:00:00Z`, or `20260130150000000` in UTC, as older versions write it.
fn time(text: &str) -> Option<Moment> {
    Moment::read(text).or_else(|| {
        let clock = DateTime::strptime(
            "%Y%m%d%H%M%S",
            text.get(..14).filter(|_| text.trim().len() == 17)?,
        )
        .ok()?;
        TimeZone::UTC.to_timestamp(clock).ok().map(Moment::Instant)
    })
}

/// The folder in which most students have files.
fn fullest_folder(claims: &[Claim]) -> Option<String> {
    let mut students: BTreeMap<&str, HashSet<&str>> = BTreeMap::new();
    for claim in claims {
        let file = claim.file.as_deref().filter(|file| !file.ends_with('/'));
        if let Some((folder, _)) = file.and_then(|file| file.split_once('/')) {
            students.entry(folder).or_default().insert(&claim.id);
        }
    }
    let (folder, _) = students.into_iter().max_by_key(|(_, ids)| ids.len())?;
    Some(folder.to_owned())
}
