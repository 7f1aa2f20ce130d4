//! The tree under `data/`: what is stored, with what the plan adds to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use salto_model::Content;

use super::constants::Constants;
use crate::error::{Error, Result};
use crate::package::{Package, text_of};
use crate::unused::UsedFiles;
use crate::yaml::Node;

/// The names of a group's settings file, in the current format and in legacy.
pub(super) const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

#[derive(Default)]
pub(super) struct Folder {
    pub path: PathBuf,
    pub files: BTreeMap<String, File>,
    pub folders: BTreeMap<String, Folder>,
    used: UsedFiles,
}

pub(super) enum File {
    Stored,
    /// Why it cannot be read.
    Broken(String),
    /// The plan makes it when it is needed.
    Planned,
    /// The plan gives its text.
    Stated(Content),
}

/// A case by its name, or a folder.
pub(super) enum Item<'a> {
    Case,
    Folder(&'a Folder),
}

impl Folder {
    pub fn read(package: &Package, path: &Path) -> Result<Self> {
        let mut folder = Self {
            path: path.to_owned(),
            used: package.used.clone(),
            ..Self::default()
        };
        for entry in package.list(path)? {
            if entry.is_dir {
                folder
                    .folders
                    .insert(entry.name, Self::read(package, &entry.path)?);
            } else {
                folder
                    .files
                    .insert(entry.name, entry.fault.map_or(File::Stored, File::Broken));
            }
        }
        Ok(folder)
    }

    /// Drops the files and folders whose names the format does not allow, with a warning.
    pub fn remove_invalid_names(&mut self, package: &Package) {
        let is_kept = |name: &str| has_valid_name(package, &self.path.join(name));
        self.files.retain(|name, _| is_kept(name));
        self.folders.retain(|name, _| is_kept(name));
        let groups = self.folders.iter_mut();
        for (_, inner) in groups.filter(|(name, _)| !name.ends_with(".files")) {
            inner.remove_invalid_names(package);
        }
    }

    /// The folder at `within`, which is added if it is not there.
    pub fn descend(&mut self, within: &str) -> &mut Self {
        within
            .split('/')
            .filter(|part| !part.is_empty())
            .fold(self, |folder, part| {
                let (path, used) = (folder.path.join(part), folder.used.clone());
                folder.folders.entry(part.into()).or_insert_with(|| Self {
                    path,
                    used,
                    ..Self::default()
                })
            })
    }

    /// Its cases and folders, by name.
    pub fn items(&self) -> Vec<(&str, Item<'_>)> {
        let cases = self
            .files
            .keys()
            .filter_map(|name| Some((name.strip_suffix(".in")?, Item::Case)));
        let folders = self
            .folders
            .iter()
            .filter(|(name, _)| !name.ends_with(".files"));
        let mut items: Vec<_> = cases
            .chain(folders.map(|(name, folder)| (name.as_str(), Item::Folder(folder))))
            .collect();
        items.sort_by_key(|(name, _)| *name);
        items
    }

    pub fn has_cases(&self) -> bool {
        self.files.keys().any(|name| name.ends_with(".in"))
            || self
                .folders
                .iter()
                .any(|(name, folder)| !name.ends_with(".files") && folder.has_cases())
    }

    pub fn file(&self, name: &str) -> Result<Option<Content>> {
        if self.files.contains_key(name) {
            self.used.add(&self.path.join(name));
        }
        match self.files.get(name) {
            None => Ok(None),
            Some(File::Stored | File::Planned) => Ok(Some(Content::File(self.path.join(name)))),
            Some(File::Stated(content)) => Ok(Some(content.clone())),
            Some(File::Broken(fault)) => Err(Error::invalid(&self.path.join(name), fault)),
        }
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.file(name)?
            .map(|content| text_of(&content, &self.path.join(name)))
            .transpose()
    }

    pub fn yaml(&self, name: &str, constants: &Constants) -> Result<Option<Node>> {
        let parse = |text: String| Node::parse(&constants.fill_text(&text), &self.path.join(name));
        self.text(name)?.map(parse).transpose()
    }

    /// The name of its settings file, if it has one.
    pub fn group_file(&self) -> Option<&'static str> {
        GROUP_FILES
            .into_iter()
            .find(|name| self.files.contains_key(*name))
    }
}

/// The settings files of a case or group and of the folders above it, outermost first.
#[derive(Clone, Default)]
pub(super) struct Inherited(Vec<Node>);

impl Inherited {
    pub fn with(&self, own: Option<&Node>) -> Self {
        Self(self.0.iter().chain(own).cloned().collect())
    }

    /// The nearest value of a key that goes by any of these names.
    pub fn get(&self, names: &[&str]) -> Option<&Node> {
        self.0
            .iter()
            .rev()
            .find_map(|node| names.iter().find_map(|name| node.get(name)))
    }

    /// Like `get` for legacy's flags, where a key with no value clears what is above it.
    pub fn flags(&self, names: &[&str]) -> Option<&Node> {
        let mut entries = self
            .0
            .iter()
            .rev()
            .flat_map(|node| node.entries().unwrap_or_default());
        entries
            .find(|(key, _)| names.contains(&key.as_str()))
            .map(|(_, value)| value)
    }
}

/// Whether the format allows the last part of `path`. If not, it counts as absent and is reported.
pub(super) fn has_valid_name(package: &Package, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let is_valid = !name.starts_with('-') && name.trim_end_matches("++").chars().all(is_allowed);
    if !is_valid {
        let rule = "the format skips a name that starts with `-`, or has other characters than \
                    a-z, A-Z, 0-9, `_`, `.` and `-`";
        package.skip(path, rule);
    }
    is_valid
}

pub(super) fn join(group: &str, name: &str) -> String {
    if group.is_empty() {
        name.into()
    } else {
        format!("{group}/{name}")
    }
}
