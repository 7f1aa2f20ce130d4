//! Gradescope's export: `submission_NUMBER/FILE`, with the students in `submission_metadata.yml`.

use std::collections::HashMap;

use salto_model::class::ClassWarning;
use serde::Deserialize;

use super::{Claim, Context, Platform};
use crate::time::Moment;

const METADATA: &str = "submission_metadata.yml";

pub(super) const PLATFORM: Platform = Platform {
    description: "a Gradescope export",
    patterns: &["(?<id>submission_[0-9]+)/(?<file>.*)"],
    max_depth: 2,
    own_files: &[METADATA],
    refine,
    ..Platform::DEFAULT
};

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", alias = "submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    student_id: Option<String>,
}

/// Gives each submission to every one of its submitters.
fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    let metadata = context.items.iter().find(|item| item.name() == METADATA);
    let Some(text) = metadata.and_then(|item| item.text(crate::limits::METADATA.0)) else {
        return claims.clear();
    };
    // The file holds every test's result of every attempt, which is more than the default allows.
    let options = serde_saphyr::options! { budget: None, with_snippet: false };
    let submissions: HashMap<String, Submission> =
        match serde_saphyr::from_str_with_options(&text, options) {
            Ok(submissions) => submissions,
            Err(cause) => {
                let (file, cause) = (METADATA.to_owned(), cause.to_string());
                return context
                    .warnings
                    .push(ClassWarning::UnreadableMetadata { file, cause });
            }
        };
    for mut claim in std::mem::take(claims) {
        let time = submissions
            .get(&claim.id)
            .and_then(|found| found.created_at.as_deref());
        (claim.time, claim.team) = (time.and_then(Moment::read), Some(claim.id.clone()));
        let submitters = submissions
            .get(&claim.id)
            .map_or(&[][..], |found| &found.submitters);
        for Submitter {
            name,
            email,
            student_id,
        } in submitters
        {
            let id = [email, student_id, name]
                .into_iter()
                .flatten()
                .find(|id| !id.is_empty())
                .unwrap_or(&claim.id);
            claims.push(Claim {
                id: id.clone(),
                name: name.as_ref().unwrap_or(id).clone(),
                aliases: student_id
                    .iter()
                    .filter(|id| !id.is_empty())
                    .cloned()
                    .collect(),
                attempt: claim.id["submission_".len()..].to_owned(),
                ..claim.clone()
            });
        }
        if submitters.is_empty() {
            claims.push(claim);
        }
    }
}
