//! Blackboard: `TITLE_USERNAME_attempt_TIME_FILE`, with a receipt `TITLE_USERNAME_attempt_TIME.txt`.

use std::collections::HashMap;

use super::{Claim, Context, Gradebook, Platform};
use crate::roster::{Heading, heading};

pub(super) const PLATFORM: Platform = Platform {
    description: "a Blackboard download",
    // At first `id` holds the title as well.
    patterns: &[concat!(
        "(?<id>[^/]+?_[^/]+?)_",
        "(?:attempt|Attempt|poging|Versuch|intento|tentative|tentativa|tentativo|forsøk|försök)_",
        r"(?<attempt>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)",
    )],
    max_depth: 4,
    refine,
    upload_steps: &["In Blackboard, upload roster.csv in the grade centre."],
    gradebook: Gradebook {
        is_id_column: |_, header, _| heading(header) == Some(Heading::Username),
        html_comments: true,
        mark_header: Some(r"(?<title>.*?) *(?:\[[^\]]*\] *)?\|\d+"),
        ..Gradebook::DEFAULT
    },
    ..Platform::DEFAULT
};

/// What the receipts of one student say.
#[derive(Default)]
struct Receipts {
    /// The full name and the username.
    student: Option<(String, String)>,
    /// The name that the student gave a file, by the name that it has in the download.
    originals: HashMap<String, String>,
}

impl Receipts {
    /// `prefix` is `TITLE_USERNAME`. The labels are translated, so lines are recognised by their
    /// place and their values.
    fn add(&mut self, text: &str, prefix: &str) {
        let values = text
            .lines()
            .map(|line| line.split_once(':').map_or("", |(_, value)| value.trim()));
        let values: Vec<&str> = values.collect();
        let student = values
            .first()
            .and_then(|value| value.strip_suffix(')')?.rsplit_once('('));
        if let Some((name, user)) =
            student.filter(|(_, user)| prefix.ends_with(&format!("_{user}")))
        {
            self.student = Some((name.trim().to_owned(), user.to_owned()));
        }
        for (original, stored) in values.iter().zip(values.iter().skip(1)) {
            if stored.starts_with(prefix)
                && original.contains('.')
                && !original.starts_with(prefix)
                && !original.contains(['/', '\\', '\0'])
                && original.len() <= crate::limits::NAME
            {
                self.originals
                    .insert((*stored).to_owned(), (*original).to_owned());
            }
        }
    }
}

fn refine(claims: &mut Vec<Claim>, context: &mut Context) {
    let mut receipts: HashMap<String, Receipts> = HashMap::new();
    for claim in claims.iter() {
        let known = receipts.entry(claim.id.clone()).or_default();
        if claim.file.is_none()
            && let Some(text) = context.items[claim.item].text(1 << 16)
        {
            known.add(&text, &claim.id);
        }
    }
    let titles = titles(&receipts);
    for claim in claims {
        let prefix = std::mem::take(&mut claim.id);
        let known = &receipts[&prefix];
        (claim.name, claim.id) = known.student.clone().unwrap_or_else(|| {
            let user = titles
                .iter()
                .find_map(|title| prefix.strip_prefix(title.as_str()));
            let user = user.or(prefix.rsplit('_').next()).unwrap_or(&prefix);
            (user.to_owned(), user.to_owned())
        });
        claim.title = prefix
            .strip_suffix(&claim.id)
            .map(|title| title.trim_end_matches('_').to_owned());
        if let Some(original) = known.originals.get(context.items[claim.item].name()) {
            claim.file = Some(original.clone());
        }
    }
}

/// Titles with their closing `_`, longest first. Both a title and a username may hold `_`: the
/// receipts settle it, and without any the title is what all names share.
fn titles(receipts: &HashMap<String, Receipts>) -> Vec<String> {
    let stated = receipts
        .iter()
        .filter_map(|(prefix, known)| prefix.strip_suffix(&known.student.as_ref()?.1));
    let mut titles: Vec<String> = stated.map(str::to_owned).collect();
    if let Some(one) = receipts.keys().next().filter(|_| titles.is_empty()) {
        let mut starts = one.rmatch_indices('_').map(|(at, _)| &one[..=at]);
        let shared = starts.find(|title| receipts.keys().all(|prefix| prefix.starts_with(title)));
        titles.extend(shared.map(str::to_owned));
    }
    titles.sort_by_key(|title| (std::cmp::Reverse(title.len()), title.clone()));
    titles.dedup();
    titles
}
