//! How generated data stands to the stored data.

use salto_model::{Change, Generation, count};

use super::{BAD, GOOD, WARNING, one_line, paint};
use crate::visible;

/// Cases of one kind that are named before the rest are counted.
const LISTED: usize = 12;

/// The cases that differ, by kind, and a line of totals. Unless `verbose`, long lists are cut.
pub fn generation(generation: &Generation, verbose: bool) -> String {
    let kind = |change: &Change| match change {
        Change::New => (0, GOOD, "new"),
        Change::InputChanged => (1, WARNING, "input differs"),
        Change::Unplanned => (2, WARNING, "not in the plan"),
        Change::AnswerChanged => (3, BAD, "answer differs"),
        Change::Rejected(_) => (4, BAD, "rejected"),
        Change::Unchanged => (5, GOOD, "unchanged"),
    };
    let mut cases: Vec<_> = generation.cases.iter().collect();
    cases.sort_by_key(|case| kind(&case.change).0);
    let (mut text, mut totals) = (String::new(), Vec::new());
    for alike in cases.chunk_by(|a, b| kind(&a.change).0 == kind(&b.change).0) {
        let (_, style, words) = kind(&alike[0].change);
        totals.push(format!("{words}: {}", alike.len()));
        if alike[0].change == Change::Unchanged {
            continue;
        }
        let (label, listed) = (
            paint(style, format!("{words:15}")),
            if verbose {
                alike.len()
            } else {
                alike.len().min(LISTED)
            },
        );
        for case in &alike[..listed] {
            let why = if let Change::Rejected(why) = &case.change {
                format!(": {}", visible(why))
            } else {
                String::new()
            };
            text += &format!("  {label} {}{why}\n", one_line(&case.name));
        }
        if listed < alike.len() {
            text += &format!(
                "  {label} and {} more; --verbose lists them\n",
                alike.len() - listed
            );
        }
    }
    // The hidden record of generated cases changes with them, which says nothing new.
    let is_shown = |path: &std::path::Path| !path.to_string_lossy().starts_with('.');
    for (path, _) in generation
        .other_files
        .iter()
        .filter(|(path, _)| is_shown(path))
    {
        text += &format!(
            "  {} {}\n",
            paint(WARNING, format!("{:15}", "file differs")),
            one_line(&path.to_string_lossy())
        );
    }
    text + &format!(
        "{} with seed {} ({})\n",
        count(generation.cases.len(), "case"),
        generation.seed,
        totals.join(", ")
    )
}
