//! The list of the cases that were made from a spec, which tells them from the user's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use salto_files::ReadText;
use salto_model::{Case, Content, SpecText};

use crate::Error;

pub(super) const FILE: &str = ".salto-generated";
const HEADING: &str = "# The cases that `salto gen` made from the spec: a hash of the spec, one of the input, and the name.";

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Record {
    /// By the case's name.
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, PartialEq, Eq)]
struct Entry {
    spec: String,
    input: String,
}

impl Record {
    /// A line that cannot be read is left out, which makes its case the user's.
    pub fn read(root: &Path) -> Result<Self, Error> {
        let file = Content::File(root.join(FILE));
        if !file.exists() {
            return Ok(Self::default());
        }
        let text = file.read_text().map_err(Error::reading(&file))?;
        let entry = |line: &str| {
            let (spec, rest) = line.split_once(' ').filter(|_| !line.starts_with('#'))?;
            let (input, name) = rest.split_once(' ')?;
            Some((
                name.to_owned(),
                Entry {
                    spec: spec.to_owned(),
                    input: input.to_owned(),
                },
            ))
        };
        Ok(Self {
            entries: String::from_utf8_lossy(&text)
                .lines()
                .filter_map(entry)
                .collect(),
        })
    }

    /// Its path within the problem, and its text.
    pub fn file(&self) -> (PathBuf, Content) {
        let lines = self
            .entries
            .iter()
            .map(|(name, Entry { spec, input })| format!("{spec} {input} {name}\n"));
        (
            FILE.into(),
            format!("{HEADING}\n{}", lines.collect::<String>())
                .as_str()
                .into(),
        )
    }

    pub fn has(&self, case: &Case) -> bool {
        self.entries.contains_key(&case.name)
    }

    /// Whether `case` is listed, and its input is still the one that was generated.
    pub fn is_unedited(&self, case: &Case) -> Result<bool, Error> {
        self.entries.get(&case.name).map_or(Ok(false), |entry| {
            Ok(entry.input == input_hash(&case.input)?)
        })
    }

    /// Whether `case` was made from another spec than the one that it now falls under.
    pub fn is_outdated(&self, case: &Case, spec: &SpecText) -> bool {
        self.entries
            .get(&case.name)
            .is_some_and(|entry| entry.spec != spec_hash(spec, case))
    }

    pub fn insert(&mut self, case: &Case, input: &Content, spec: &SpecText) -> Result<(), Error> {
        self.entries.insert(
            case.name.clone(),
            Entry {
                spec: spec_hash(spec, case),
                input: input_hash(input)?,
            },
        );
        Ok(())
    }

    pub fn remove(&mut self, case: &Case) {
        self.entries.remove(&case.name);
    }
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..16].to_owned()
}

pub(super) fn input_hash(input: &Content) -> Result<String, Error> {
    let hash = || {
        std::io::Result::Ok(
            blake3::Hasher::new()
                .update_reader(input.open_text()?)?
                .finalize(),
        )
    };
    hash().map(short).map_err(Error::reading(input))
}

fn spec_hash(spec: &SpecText, case: &Case) -> String {
    let own = spec.groups_of(&case.name);
    let groups = spec
        .groups
        .iter()
        .filter(|(name, _)| own.contains(name))
        .map(|(_, constraints)| constraints);
    let words: Vec<_> = [&spec.input, &spec.constraints]
        .into_iter()
        .chain(groups)
        .flat_map(|text| text.split_whitespace())
        .collect();
    short(blake3::hash(words.join(" ").as_bytes()))
}
