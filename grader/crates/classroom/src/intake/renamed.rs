//! Undoing the `-1` that Canvas, and the ` (1)` that a browser, adds to a file's name.

use std::sync::LazyLock;

use regex::Regex;

use super::archive::is_archive;
use super::platform::Handed;
use super::source::{Kind, SourceText};
use crate::words::{mentions, stem_and_ending};
use salto_languages::charset::decode;

/// The files under their own names. Of several versions in Canvas, only the latest is left.
pub(crate) fn restore(
    mut files: Vec<Handed>,
    problems: &[String],
    notes: &mut Vec<String>,
) -> Vec<Handed> {
    let plain: Vec<Option<String>> = files.iter().map(without_suffix).collect();
    // A platform's own names are few; a large folder is a project, whose names are meant.
    if plain.iter().all(Option::is_none) || files.len() > 200 {
        return files;
    }
    let sources = files
        .iter()
        .filter(|file| Kind::of(file.item.name()).is_some());
    let texts: Vec<String> = sources
        .filter_map(|file| file.item.data()?.head(1 << 16).ok())
        .map(|head| decode(&head, None).0)
        .collect();
    let mut paths: Vec<Vec<String>> = files.iter().map(|file| file.item.path.clone()).collect();
    for (path, plain) in paths.iter_mut().zip(plain) {
        let (Some(name), Some(plain)) = (path.last_mut(), plain) else {
            continue;
        };
        let names_a_problem = problems
            .iter()
            .any(|problem| mentions(name, problem) && !mentions(&plain, problem));
        // Alone, a script runs under any name, and `lab-1.py` may be what the student called it.
        let is_harmless =
            texts.len() < 2 && !name.ends_with(".java") && (files.len() == 1 || !is_archive(name));
        if !names_a_problem
            && !is_harmless
            && !texts.iter().any(|text| text.contains(name.as_str()))
        {
            *name = plain;
        }
    }
    // `part-1.c` and `part-2.c` with one `main` between them are one program, not two versions.
    let has_main = |file: &Handed| {
        let bytes = file
            .item
            .data()
            .and_then(|data| data.head(1 << 20).ok())
            .unwrap_or_default();
        SourceText::new(file.item.path.clone(), bytes, false, Kind::Native).can_start()
    };
    for at in (0..files.len()).filter(|&at| Kind::of(files[at].item.name()) == Some(Kind::Native)) {
        let twins: Vec<usize> = (0..files.len())
            .filter(|&other| paths[other] == paths[at])
            .collect();
        if twins.len() > 1 && twins.iter().filter(|&&twin| has_main(&files[twin])).count() == 1 {
            twins
                .into_iter()
                .for_each(|twin| paths[twin] = files[twin].item.path.clone());
        }
    }
    let mut kept = vec![true; files.len()];
    let attachments: Vec<Option<u64>> = files.iter().map(|file| file.attachment).collect();
    for (at, file) in files.iter_mut().enumerate() {
        let mut twins = (0..paths.len()).filter(|&other| other != at && paths[other] == paths[at]);
        let label = file.item.label();
        if file.attachment.is_none() && twins.clone().next().is_some() {
            // Nothing says which is the later, so both stay as they are.
        } else if twins.any(|other| attachments[other] > file.attachment) {
            notes.push(format!("left out {label}: a later version was handed in"));
            kept[at] = false;
        } else if file.item.path != paths[at] {
            file.item.path = paths[at].clone();
            notes.push(format!("renamed {label} to {}", file.item.name()));
        }
    }
    files
        .into_iter()
        .zip(kept)
        .filter_map(|(file, kept)| kept.then_some(file))
        .collect()
}

/// The name that the file would have without a suffix; its own, if it is from Canvas and has none.
fn without_suffix(file: &Handed) -> Option<String> {
    static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?: ?\([0-9]+\))?(?:-[0-9]{1,2})?(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?$",
        )
        .expect("the pattern is valid")
    });
    static BROWSER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" ?\([0-9]+\)$").expect("the pattern is valid"));
    let name = file.item.name();
    let (stem, ending) = stem_and_ending(name);
    let suffix = match file.attachment {
        Some(_) => &CANVAS,
        None if stem.ends_with(')') => &BROWSER,
        None => return None,
    };
    let stem = &stem[..suffix.find(stem)?.start()];
    (!stem.is_empty() && !file.item.is_folder()).then(|| format!("{stem}{ending}"))
}
