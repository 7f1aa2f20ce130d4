//! D2L Brightspace: `USER-ASSIGNMENT - NAME - TIME`, as a folder or as the start of a file's name.
//! The gradebook's export lacks that user number, so students are matched by name.

use jiff::civil::DateTime;

use super::{Claim, Context, Gradebook, Platform};

pub(super) const PLATFORM: Platform = Platform {
    description: "a Brightspace download",
    patterns: &[
        r"(?<id>[0-9]+)-[0-9]+ - (?<name>[^/]+?) ?- (?<attempt>[^/-]*20[0-9]{2}[^/]*?)(?:/| - |$)(?<file>.*)",
    ],
    max_depth: 2,
    own_files: &["index.html"],
    refine,
    feedback_path: Some(|claim| {
        let start: Vec<&str> = claim.entry.split(" - ").take(2).collect();
        Some(format!("{} - feedback.html", start.join(" - ")))
    }),
    upload_steps: &[
        "In Brightspace, import roster.csv under Grades, and give feedback.zip to Add Feedback Files in the assignment.",
    ],
    gradebook: Gradebook {
        id_in: |cell| cell.strip_prefix('#'),
        check_names: true,
        mark_header: Some("(?<title>.*?) Points Grade(?: <.*>)?"),
        ..Gradebook::DEFAULT
    },
};

fn refine(claims: &mut Vec<Claim>, _: &mut Context) {
    for claim in claims {
        if let Some(time) = time(&claim.attempt) {
            claim.attempt = time.to_string();
        }
    }
}

/// Reads `Sep 24, 2024 926 PM` or `24 September 2024 21_26`.
fn time(text: &str) -> Option<DateTime> {
    let text = text.replace([',', '.', ':', '_'], "");
    let mut words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
    let month = words
        .iter_mut()
        .find(|word| word.is_ascii() && word.starts_with(char::is_alphabetic))?;
    month.truncate(3);
    let clock = format!("{:0>4}", words.get(3)?);
    words[3] = format!("{}:{}", clock.get(..2)?, clock.get(2..)?);
    let formats = [
        "%b %d %Y %I:%M %p",
        "%d %b %Y %I:%M %p",
        "%b %d %Y %H:%M",
        "%d %b %Y %H:%M",
    ];
    formats
        .iter()
        .find_map(|format| DateTime::strptime(format, words.join(" ")).ok())
}
