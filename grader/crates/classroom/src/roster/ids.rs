//! The ids of a download, in the forms in which a roster may have them.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::sheet::{Row, Sheet};
use crate::intake::{Download, Upload};
use crate::names::is_number;
use crate::platform::Gradebook;

/// An id without the differences that mean nothing as a rule: spreadsheets drop leading zeros and
/// add `.0`, and people differ on case and on `_` for a space.
pub(super) fn normalised(id: &str) -> String {
    let id = if id.is_ascii() {
        id.to_lowercase()
    } else {
        id.nfkc().collect::<String>().to_lowercase()
    };
    let id = id.trim_start_matches(['\'', '=', '#']).trim_matches('"');
    let digits = id
        .strip_suffix(".0")
        .or(id.strip_suffix(",0"))
        .unwrap_or(id);
    if is_number(digits) {
        return format!("{:0>1}", digits.trim_start_matches('0'));
    }
    id.replace(|letter: char| letter == '_' || letter.is_whitespace(), " ")
}

/// The part of an address before its `@`.
pub(super) fn local_part(id: &str) -> Option<&str> {
    Some(id.split_once('@')?.0)
}

/// The ids of a download.
pub(super) struct DownloadIds<'a> {
    pub uploads: &'a [Upload],
    pub gradebook: &'static Gradebook,
    /// Each upload's id without the text that the uploads share, as clones share `lab-1-`.
    pub trimmed: Vec<&'a str>,
    /// The index of an upload, by each normalised form of its ids.
    index: HashMap<String, usize>,
}

impl<'a> DownloadIds<'a> {
    pub fn new(download: &'a Download, sheet: &Sheet) -> Self {
        let uploads = &download.uploads[..];
        let trimmed = without_shared_text(uploads, sheet);
        let mut index = HashMap::new();
        for (at, (upload, trimmed)) in uploads.iter().zip(&trimmed).enumerate() {
            let aliases = upload.aliases.iter().map(String::as_str);
            let forms = aliases
                .chain([&upload.id, *trimmed])
                .chain(local_part(&upload.id));
            index.extend(forms.map(|id| (normalised(id), at)));
        }
        index.remove("");
        Self {
            uploads,
            gradebook: &download.platform.gradebook,
            trimmed,
            index,
        }
    }

    /// The id in a cell, without what the platform's export puts around it.
    pub fn id_in<'c>(&self, cell: &'c str) -> &'c str {
        let inner = (self.gradebook.id_in)(cell);
        inner
            .filter(|_| !self.index.contains_key(&normalised(cell)))
            .unwrap_or(cell)
    }

    /// The index of an upload whose id `cell` may hold.
    pub fn find(&self, cell: &str) -> Option<usize> {
        let local = local_part(cell).filter(|_| !self.gradebook.numeric_ids);
        let mut forms = [Some(cell), (self.gradebook.id_in)(cell), local]
            .into_iter()
            .flatten();
        forms.find_map(|id| self.index.get(&normalised(id)).copied())
    }
}

/// The ids without the start and the end that nearly all of them have. Of the choices, the one is
/// taken that leaves most ids on the roster, and of equals the one that cuts least.
fn without_shared_text<'a>(uploads: &'a [Upload], sheet: &Sheet) -> Vec<&'a str> {
    const SEPARATORS: [char; 3] = ['-', '_', ' '];
    let shared = |part: fn(&'a str, usize) -> &'a str| {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for id in uploads
            .iter()
            .filter(|upload| !upload.from_platform)
            .map(|upload| upload.id.as_str())
        {
            id.match_indices(SEPARATORS)
                .for_each(|(at, _)| *counts.entry(part(id, at)).or_default() += 1);
        }
        counts.retain(|_, count| *count > 1 && *count * 10 >= uploads.len() * 9);
        let mut parts: Vec<&str> = counts.into_keys().chain([""]).collect();
        parts.sort_by_key(|part| part.len());
        parts
    };
    let (starts, ends) = (shared(|id, at| &id[..=at]), shared(|id, at| &id[at..]));
    let trim = |(start, end): (&str, &str)| -> Vec<&'a str> {
        let trimmed = |id: &'a str| {
            id.strip_prefix(start)?
                .strip_suffix(end)
                .filter(|id| !id.is_empty())
        };
        uploads
            .iter()
            .map(|upload| trimmed(&upload.id).unwrap_or(&upload.id))
            .collect()
    };
    if starts.len() + ends.len() == 2 {
        return trim(("", ""));
    }
    let cells = sheet.rows.iter().flat_map(Row::values);
    let listed: HashSet<String> = cells
        .map(|cell| normalised(local_part(cell).unwrap_or(cell)))
        .collect();
    let choices = starts
        .iter()
        .take(12)
        .flat_map(|start| ends.iter().take(12).map(move |end| (*start, *end)));
    let hits = |ids: &Vec<&str>| {
        ids.iter()
            .filter(|id| listed.contains(&normalised(id)))
            .count()
    };
    choices.map(trim).rev().max_by_key(hits).unwrap_or_default()
}
