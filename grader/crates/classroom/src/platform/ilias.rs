//! ILIAS: `TITLE/Submissions/[Team NUMBER/]LAST_FIRST_LOGIN_NUMBER/FILE`.

use std::collections::BTreeMap;

use super::{Claim, Context, Gradebook, Platform, distinct};

pub(super) const PLATFORM: Platform = Platform {
    description: "an ILIAS download",
    patterns: &[concat!(
        "(?<name>[^/]*_[^/]*_[^/]+)_(?<alias>[0-9]+)/",
        r"(?<late>(?i:late[ _]submission|versp\w+[ _]abgabe)[ _]-[ _])?(?<file>.*)",
    )],
    max_depth: 3,
    own_files: &[".xlsx"],
    refine,
    feedback_path: Some(|claim| Some(format!("multi_feedback/{}/feedback.html", claim.entry))),
    upload_steps: &[
        "In ILIAS, upload feedback.zip as a multi-feedback file. The marks are in grades.csv.",
    ],
    // The names and the login are joined by a character that each may hold.
    gradebook: Gradebook {
        check_names: true,
        ..Gradebook::DEFAULT
    },
};

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    for claim in claims.iter_mut() {
        // The login is the longest ending that the roster knows, or else the last word.
        let joined = claim.name.clone();
        let mut splits = joined.match_indices('_').map(|(at, _)| at).skip(1);
        let listed = splits.find(|at| context.roster_ids.contains(&joined[at + 1..]));
        let at = listed.or(joined.rfind('_')).unwrap_or_default();
        (claim.name, claim.id) = (joined[..at].replace('_', " "), joined[at + 1..].to_owned());
    }
    // `Doe_Ann_lab_1` has this shape too, so there must be other signs.
    let is_ilias = |name: &str| ["Submissions", "Abgaben"].contains(&name);
    let has_signs = is_ilias(context.root)
        || claims[0].folders.iter().any(|name| is_ilias(name))
        || (!claims[0].folders.is_empty()
            && context
                .items
                .iter()
                .any(|item| item.name().ends_with(".xlsx")));
    let students = distinct(claims, |claim| &claim.entry);
    let tells_apart = distinct(claims, |claim| &claim.aliases) == students
        && distinct(claims, |claim| &claim.id) * 4 > students * 3;
    if has_signs && tells_apart {
        share_within_teams(claims);
    } else {
        claims.clear();
    }
}

/// A team's files lie in the folders of the members who uploaded them, and count for each.
fn share_within_teams(claims: &mut Vec<Claim>) {
    let is_in_team = |claim: &Claim| {
        claim
            .folders
            .last()
            .is_some_and(|name| name.starts_with("Team"))
    };
    let mut teams: BTreeMap<Vec<String>, Vec<Claim>> = BTreeMap::new();
    for mut claim in claims.extract_if(.., |claim| is_in_team(claim)) {
        let team = claim.folders.clone();
        claim.team = Some(team.join("/"));
        claim.folders.pop();
        teams.entry(team).or_default().push(claim);
    }
    for files in teams.values() {
        let members: BTreeMap<&str, &Claim> = files
            .iter()
            .map(|claim| (claim.entry.as_str(), claim))
            .collect();
        for member in members.into_values() {
            let shared = |own: &Claim| Claim {
                item: own.item,
                file: own.file.clone(),
                late: own.late,
                ..member.clone()
            };
            claims.extend(files.iter().map(shared));
        }
    }
}
