//! Reading one attempt's files, and telling its sources from the rest.

use std::collections::HashSet;
use std::sync::Arc;

use salto_languages::Outline;
use salto_model::ShortList;
use salto_model::class::{SkippedFile, Ungraded};

use super::Intake;
use super::assign::problems_named;
use super::item::{Body, FileError, Item};
use crate::limits;
use crate::names::stem_and_extension;

/// An attempt's files.
#[derive(Default)]
pub(super) struct Files {
    pub sources: Vec<Source>,
    /// Documents and data.
    pub others: Vec<Item>,
    pub unreadable: Vec<Unreadable>,
}

/// A source file, a header, a script or an executable.
pub(super) struct Source {
    pub path: Vec<String>,
    pub bytes: Arc<[u8]>,
    pub executable: bool,
    pub outline: Outline,
    /// The indices of the problems that its path names.
    pub problems: Vec<usize>,
}

pub(super) struct Unreadable {
    pub item: Item,
    pub report: SkippedFile,
    /// Whether the program may be incomplete without it.
    pub is_essential: bool,
}

impl Source {
    pub fn label(&self) -> String {
        self.outline.path().to_owned()
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

pub(super) fn labels<'a>(sources: impl IntoIterator<Item = &'a Source>) -> ShortList {
    sources.into_iter().map(Source::label).collect()
}

pub(super) fn outlines<'a>(sources: &[&'a Source]) -> Vec<&'a Outline> {
    sources.iter().map(|source| &source.outline).collect()
}

impl Files {
    pub fn read(items: Vec<Item>, intake: &Intake) -> Result<Self, Ungraded> {
        let named = |item: &Item| problems_named(&item.path, &intake.problems);
        let is_source =
            |item: &Item| !matches!(item.body, Body::Backup) && intake.is_source(item.name());
        let with_source: HashSet<Vec<usize>> = items
            .iter()
            .filter(|item| is_source(item))
            .map(named)
            .collect();
        let (mut files, mut room) = (Self::default(), limits::SOURCE_BYTES.0);
        for item in items {
            let problems = named(&item);
            // A script or an executable counts only for a problem that has no source.
            let is_wanted = is_source(&item)
                || ((with_source.is_empty()
                    || !(problems.is_empty() || with_source.contains(&problems)))
                    && item
                        .head(512)
                        .is_some_and(|head| may_be_a_program(item.name(), &head, intake)));
            let read = match &item.body {
                Body::Unreadable(cause) => Err(cause.clone()),
                Body::File { data, executable } if is_wanted => match data.head(room + 1) {
                    Ok(bytes) if is_document(&bytes) => Err(FileError::Document),
                    read => read
                        .map(|bytes| (bytes, *executable))
                        .map_err(FileError::from),
                },
                _ => {
                    files.others.push(item);
                    continue;
                }
            };
            let file = item.label();
            let (bytes, executable) = match read {
                Ok(read) => read,
                Err(cause) => {
                    let is_essential =
                        (is_wanted && !matches!(cause, FileError::Link)) || item.escapes_archive();
                    let report = SkippedFile {
                        path: file,
                        cause: cause.to_string(),
                    };
                    files.unreadable.push(Unreadable {
                        item,
                        report,
                        is_essential,
                    });
                    continue;
                }
            };
            if files.sources.len() >= limits::SOURCE_FILES {
                return Err(Ungraded::TooManySources {
                    file,
                    limit: limits::SOURCE_FILES,
                });
            } else if bytes.len() as u64 > room {
                return Err(Ungraded::SourcesTooLarge {
                    file,
                    limit: limits::SOURCE_BYTES,
                });
            }
            room -= bytes.len() as u64;
            let outline = Outline::new(intake.registry, &file, &bytes);
            let language = intake.registry.of_file(&file);
            let has_grammar = language.is_some_and(|language| language.syntax.has_grammar());
            files.sources.push(Source {
                // Course platforms and most zips lose the execute bit.
                executable: executable || (is_executable(&bytes) && !has_grammar),
                outline: outline.unwrap_or_else(|| Outline::of_executable(&file, &bytes)),
                bytes: bytes.into(),
                path: item.path,
                problems,
            });
        }
        Ok(files)
    }
}

fn is_executable(head: &[u8]) -> bool {
    head.starts_with(b"#!") || head.starts_with(b"\x7fELF")
}

/// A PDF, a Word file or RTF.
fn is_document(head: &[u8]) -> bool {
    [&b"%PDF-"[..], b"\xD0\xCF\x11\xE0", b"{\\rtf"]
        .iter()
        .any(|signature| head.starts_with(signature))
}

/// Whether a file in no known language is a script, an executable, or text that is not a document.
fn may_be_a_program(name: &str, head: &[u8], intake: &Intake) -> bool {
    const DOCUMENTS: &str = "txt md rst html htm xml json csv tsv rtf pdf tex log in out ans \
        yaml yml toml ini cfg iml ipynb svg lock o";
    let extension = stem_and_extension(name)
        .1
        .trim_start_matches('.')
        .to_lowercase();
    let is_document = DOCUMENTS.split(' ').any(|document| document == extension)
        && !is_source_as_text(name, intake);
    !is_document && (is_executable(head) || (!extension.is_empty() && !head.contains(&0)))
}

/// Notepad and mail programs add `.txt`.
pub(super) fn is_source_as_text(name: &str, intake: &Intake) -> bool {
    let (stem, extension) = stem_and_extension(name);
    extension.eq_ignore_ascii_case(".txt") && intake.is_source(stem)
}
