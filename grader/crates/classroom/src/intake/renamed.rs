//! Undoing the `-1` that Canvas, and the ` (1)` that a browser, adds to a file's name.

use std::sync::LazyLock;

use regex::Regex;
use salto_languages::{Outline, entry_points};
use salto_model::UploadNote;

use super::archive::is_archive;
use super::{Intake, UploadedFile};
use crate::names::{mentions, stem_and_extension};

/// The files under their own names. Of several numbered versions, only the latest is left.
pub(crate) fn restore(
    mut files: Vec<UploadedFile>,
    intake: &Intake,
    notes: &mut Vec<UploadNote>,
) -> Vec<UploadedFile> {
    // A large folder is a project, whose names the student chose.
    if files.len() > 200 || files.iter().all(|file| without_suffix(file).is_none()) {
        return files;
    }
    let mut paths = original_paths(&files, intake);
    keep_parts_apart(&files, &mut paths, intake);
    let mut kept = vec![true; files.len()];
    let versions: Vec<Option<u64>> = files.iter().map(|file| file.version).collect();
    for (at, file) in files.iter_mut().enumerate() {
        let mut twins = (0..paths.len()).filter(|&other| other != at && paths[other] == paths[at]);
        let label = file.item.label();
        if file.version.is_none() && twins.clone().next().is_some() {
            // Nothing says which is the later, so both stay as they are.
        } else if twins.any(|other| versions[other] > file.version) {
            notes.push(UploadNote::Superseded(label));
            kept[at] = false;
        } else if file.item.path != paths[at] {
            file.item.path = paths[at].clone();
            notes.push(UploadNote::Renamed {
                from: label,
                to: file.item.name().to_owned(),
            });
        }
    }
    files
        .into_iter()
        .zip(kept)
        .filter_map(|(file, kept)| kept.then_some(file))
        .collect()
}

/// Each file's path without its suffix, unless the student seems to have chosen that.
fn original_paths(files: &[UploadedFile], intake: &Intake) -> Vec<Vec<String>> {
    let sources = files
        .iter()
        .filter(|file| intake.is_source(file.item.name()));
    let texts: Vec<String> = sources.filter_map(|file| file.item.text(1 << 16)).collect();
    let original = |file: &UploadedFile| {
        let mut path = file.item.path.clone();
        if let Some((name, plain)) = path.last_mut().zip(without_suffix(file)) {
            let mut problems = intake.problems.iter();
            let names_a_problem = problems.any(|own| mentions(name, own) && !mentions(&plain, own));
            // Alone, a script runs under any name, and `lab-1.py` may be what the student called it.
            let is_harmless = texts.len() < 2
                && !name.ends_with(".java")
                && (files.len() == 1 || !is_archive(name));
            let is_referred_to = texts.iter().any(|text| text.contains(name.as_str()));
            if !names_a_problem && !is_harmless && !is_referred_to {
                *name = plain;
            }
        }
        path
    };
    files.iter().map(original).collect()
}

/// `part-1.c` and `part-2.c` with one `main` between them are one program, not two versions, so
/// they get their `paths` back.
fn keep_parts_apart(files: &[UploadedFile], paths: &mut [Vec<String>], intake: &Intake) {
    let outline = |&at: &usize| {
        let item = &files[at].item;
        Outline::new(intake.registry, &item.label(), &item.head(1 << 20)?)
    };
    for (at, file) in files.iter().enumerate() {
        let twins: Vec<usize> = (0..files.len())
            .filter(|&own| paths[own] == paths[at])
            .collect();
        let language = intake.registry.of_file(file.item.name());
        if twins.len() > 1 && twins[0] == at && language.is_some_and(|own| own.syntax.is_c_family())
        {
            let outlines: Vec<Outline> = twins.iter().filter_map(outline).collect();
            if entry_points(&Vec::from_iter(&outlines)).len() == 1 {
                for twin in twins {
                    paths[twin].clone_from(&files[twin].item.path);
                }
            }
        }
    }
}

/// The name that the file would have without a suffix. On a platform that numbers its files, a file
/// with no suffix gives its own name.
fn without_suffix(file: &UploadedFile) -> Option<String> {
    static PLATFORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?: ?\([0-9]+\))?(?:-[0-9]{1,2})?(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?$",
        )
        .expect("the pattern is valid")
    });
    static BROWSER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" ?\([0-9]+\)$").expect("the pattern is valid"));
    let name = file.item.name();
    let (stem, extension) = stem_and_extension(name);
    let suffix = match file.version {
        Some(_) => &PLATFORM,
        None if stem.ends_with(')') => &BROWSER,
        None => return None,
    };
    let stem = &stem[..suffix.find(stem)?.start()];
    (!stem.is_empty() && !file.item.is_folder()).then(|| format!("{stem}{extension}"))
}
