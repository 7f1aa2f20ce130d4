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
    let plain: Vec<Option<String>> = files.iter().map(without_suffix).collect();
    // A large folder is a project, whose names the student chose.
    if plain.iter().all(Option::is_none) || files.len() > 200 {
        return files;
    }
    let sources = files
        .iter()
        .filter(|file| intake.is_source(file.item.name()));
    let texts: Vec<String> = sources.filter_map(|file| file.item.text(1 << 16)).collect();
    let mut paths: Vec<Vec<String>> = files.iter().map(|file| file.item.path.clone()).collect();
    for (path, plain) in paths.iter_mut().zip(plain) {
        let (Some(name), Some(plain)) = (path.last_mut(), plain) else {
            continue;
        };
        let names_a_problem = intake
            .problems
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
    let outline = |file: &UploadedFile| {
        Outline::new(
            intake.registry,
            &file.item.label(),
            &file.item.head(1 << 20)?,
        )
    };
    for at in 0..files.len() {
        let twins: Vec<usize> = (0..files.len())
            .filter(|&other| paths[other] == paths[at])
            .collect();
        let is_compiled = intake
            .registry
            .of_file(files[at].item.name())
            .is_some_and(|language| language.syntax.is_c_family());
        if twins.len() > 1 && twins[0] == at && is_compiled {
            let outlines: Vec<Outline> = twins
                .iter()
                .filter_map(|&twin| outline(&files[twin]))
                .collect();
            if entry_points(&outlines.iter().collect::<Vec<_>>()).len() == 1 {
                twins
                    .into_iter()
                    .for_each(|twin| paths[twin] = files[twin].item.path.clone());
            }
        }
    }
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

/// The name that the file would have without a suffix; its own, if the platform numbers its files and it has none.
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
