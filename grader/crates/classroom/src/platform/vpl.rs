//! Moodle's Virtual Programming Lab: `NAME NUMBER USERNAME/TIME/FILE`, with the results of each
//! attempt in `TIME.ceg/`. A group's folder is `NAME Group NUMBER`.

use super::{Claim, Context, Platform};

pub(super) const PLATFORM: Platform = Platform {
    description: "a Moodle VPL download",
    patterns: &[
        concat!(
            "(?:(?<name>[^/]+) (?:[0-9]+|-) )?(?<id>[^/ ]+|[^/]+ Group [0-9]+)/",
            r"(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})(?:/(?<file>.*)|\.ceg/.*)",
        ),
        concat!(
            "(?<id>[^/]+)/",
            r"(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})(?:/(?<file>.*)|\.ceg/.*)",
        ),
    ],
    max_depth: 2,
    own_files: &["Report.txt", "Errors.txt"],
    refine,
    ..Platform::DEFAULT
};

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    // A student may keep dated folders too, so there must be VPL's names or its other files as well.
    let has_report = context.items.iter().any(|item| item.path == ["Report.txt"]);
    if !has_report
        && claims
            .iter()
            .all(|claim| claim.name == claim.id && claim.file.is_some())
    {
        claims.clear();
    }
    // VPL writes a username's dots as underscores.
    for claim in claims {
        let dotted = claim.id.replace('_', ".");
        if context.roster_ids.contains(&dotted) && !context.roster_ids.contains(&claim.id) {
            claim.id = dotted;
        }
    }
}
