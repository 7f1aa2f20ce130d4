//! Moodle's Virtual Programming Lab: `NAME NUMBER USERNAME/TIME/FILE`, with the results of each
//! attempt in `TIME.ceg/`.

use super::{Claim, Context, Platform};

pub(super) const PLATFORM: Platform = Platform {
    description: "a Moodle VPL download",
    patterns: &[concat!(
        "(?:(?<name>[^/]+?) (?:[0-9]+|-) )?(?<id>[^/]+)/",
        r"(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})(?:/(?<file>.*)|\.ceg/.*)",
    )],
    max_depth: 2,
    refine,
    ..Platform::DEFAULT
};

/// A student may keep dated folders too, so there must be VPL's names or its results as well.
fn refine(claims: &mut Vec<Claim>, _: &mut Context) {
    if claims.iter().all(|claim| claim.name == claim.id && claim.file.is_some()) {
        claims.clear();
    }
}
