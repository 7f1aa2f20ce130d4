//! The folders and the case names that a plan lays out, numbered and included as BAPCtools does.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use salto_model::Content;

use super::super::data::{GROUP_FILES, join};
use super::recipe::{CASE_KEYS, EXTENSIONS};
use crate::error::Result;
use crate::package::Package;
use crate::yaml::{Node, scalars};
use salto_files::is_junk;

const MAX_CASES: usize = 100_000;
const FOLDER_KEYS: [&str; 7] = [
    "data",
    "include",
    "test_group.yaml",
    "testdata.yaml",
    "solution",
    "random_salt",
    "retries",
];
const FIRST_FOLDERS: [&str; 5] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
];
const ROOT_KEYS: [&str; 6] = [
    "generators",
    "version",
    "gitignore_generated",
    "parallel",
    "visualizer",
    "type",
];

#[derive(Default)]
pub(super) struct Outline {
    pub cases: Vec<ListedCase>,
    /// Group settings, by path within `data/`.
    pub files: Vec<(String, Content)>,
}

/// A case, named but not yet read.
#[derive(Clone)]
pub(super) struct ListedCase {
    pub folder: String,
    pub name: String,
    pub node: Node,
    /// Which of its `count` it is.
    pub count: Option<i64>,
    pub salt: String,
    /// Where it is not the whole plan's.
    pub solution: Option<Node>,
}

/// The settings that a folder passes on to what it holds.
#[derive(Clone, Default)]
struct Scope {
    salt: String,
    solution: Option<Node>,
}

struct Reader<'a> {
    package: &'a Package<'a>,
    outline: Outline,
    /// Numbered cases count on through the whole plan, and share one width.
    numbered: usize,
    width: usize,
    /// For `include`: the cases under each key so far; `None` if the key is used twice.
    by_key: HashMap<String, Option<Range<usize>>>,
    names: HashSet<String>,
}

pub(super) fn read(package: &Package, root: &Node) -> Result<Outline> {
    let width = count_numbered(root)?.to_string().len();
    let mut reader = Reader {
        package,
        outline: Outline::default(),
        numbered: 0,
        width,
        by_key: HashMap::new(),
        names: HashSet::new(),
    };
    reader.folder(root, "", &Scope::default())?;
    Ok(reader.outline)
}

fn is_case(node: &Node) -> bool {
    let has = |key: &&str| node.get(key).is_some();
    !node.is_map() || CASE_KEYS.iter().any(has) || EXTENSIONS.iter().any(has)
}

/// A folder's children, in the order that BAPCtools numbers them.
fn children(folder: &Node) -> Result<Vec<(&str, &Node)>> {
    let Some(data) = folder.get("data") else {
        return Ok(Vec::new());
    };
    let mut children = Vec::new();
    for item in data.items() {
        let entries = item.entries()?;
        if data.is_list() && entries.len() != 1 {
            return Err(item.error(
                "an item of `data` has one key, its name; indent the other keys below that",
            ));
        }
        children.extend(entries.iter().map(|(key, child)| (key.as_str(), child)));
    }
    if data.is_map() {
        children.sort_by_key(|(key, _)| {
            let place = FIRST_FOLDERS.iter().position(|first| first == key);
            (place.unwrap_or(usize::MAX), *key)
        });
    }
    Ok(children)
}

fn count_numbered(folder: &Node) -> Result<usize> {
    let numbered = folder.get("data").is_some_and(Node::is_list);
    let mut total = 0;
    for (_, child) in children(folder)? {
        total += match is_case(child) {
            true => usize::from(numbered) * counts(child)?.len(),
            false => count_numbered(child)?,
        };
        if total > MAX_CASES {
            return Err(child.error(format!("the plan has more than {MAX_CASES} cases")));
        }
    }
    Ok(total)
}

/// The values of `{count}` for a case; one `None` if it has no `count`.
fn counts(case: &Node) -> Result<Vec<Option<i64>>> {
    let Some(count) = case.get("count") else {
        return Ok(vec![None]);
    };
    if count.is_list() {
        return count
            .items()
            .iter()
            .map(|item| item.read(scalars::whole).map(Some))
            .collect();
    }
    let text = count.text()?;
    let (first, last) = text.split_once("..=").unwrap_or(("1", text));
    match (first.parse::<i32>(), last.parse::<i32>()) {
        (Ok(first), Ok(last)) if first <= last && (last.abs_diff(first) as usize) < MAX_CASES => {
            Ok((first..=last).map(|value| Some(value.into())).collect())
        }
        _ => Err(count.expected(&format!(
            "a count from 1 to {MAX_CASES}, a list, or a range such as 3..=7"
        ))),
    }
}

impl Scope {
    fn within(&self, node: &Node, is_root: bool) -> Result<Self> {
        Ok(Self {
            salt: node
                .get("random_salt")
                .map_or(Ok(self.salt.as_str()), Node::text)?
                .into(),
            solution: node
                .get("solution")
                .filter(|_| !is_root)
                .or(self.solution.as_ref())
                .cloned(),
        })
    }
}

impl Reader<'_> {
    fn folder(&mut self, node: &Node, path: &str, outer: &Scope) -> Result<()> {
        self.read_settings(node, path)?;
        let scope = outer.within(node, path.is_empty())?;
        let included = self.included(node)?;
        let numbered = node.get("data").is_some_and(Node::is_list);
        let children = children(node)?;
        let folder_width = children
            .iter()
            .filter(|(_, child)| !is_case(child))
            .count()
            .to_string()
            .len();
        let mut folders = 0;
        for (key, child) in children {
            if key.contains(['/', '\0']) || is_junk(key) || (key.is_empty() && !numbered) {
                return Err(child.error(format!("`{key}` cannot be the name of a case or group")));
            }
            let name = |number: usize, width: usize| match (numbered, key) {
                (false, _) => key.to_owned(),
                (true, "") => format!("{number:0width$}"),
                (true, _) => format!("{number:0width$}-{key}"),
            };
            let first = self.outline.cases.len();
            if !is_case(child) {
                folders += 1;
                self.folder(child, &join(path, &name(folders, folder_width)), &scope)?;
            } else if !(path.is_empty() && child.is_null()) {
                if path.is_empty() {
                    return Err(
                        child.error("a case goes under `sample` or `secret`, in their `data`")
                    );
                }
                let Scope { salt, solution } = scope.within(child, false)?;
                let counts = counts(child)?;
                let padding = padding(&counts);
                for count in counts {
                    self.numbered += usize::from(numbered);
                    let mut name = name(self.numbered, self.width);
                    name.extend(count.map(|count| format!("-{count:0padding$}")));
                    let (salt, solution) = (salt.clone(), solution.clone());
                    if !self.add(ListedCase {
                        folder: path.into(),
                        name,
                        node: child.clone(),
                        count,
                        salt,
                        solution,
                    })? {
                        return Err(child.error(format!("two cases of {path} are called `{key}`")));
                    }
                }
            }
            let range = first..self.outline.cases.len();
            self.by_key
                .entry(key.into())
                .and_modify(|known| *known = None)
                .or_insert(Some(range));
        }
        for index in included.into_iter().flatten() {
            self.add(ListedCase {
                folder: path.into(),
                ..self.outline.cases[index].clone()
            })?;
        }
        Ok(())
    }

    /// Checks a folder's keys, and keeps its group settings.
    fn read_settings(&mut self, node: &Node, path: &str) -> Result<()> {
        if path.is_empty() {
            self.package
                .warn_of_unknown_keys(node, &[&FOLDER_KEYS[..], &ROOT_KEYS].concat())?;
        } else {
            // A case whose only key is misspelt looks like a folder, so its keys are suggested too.
            node.refuse_unknown_keys(
                &[&FOLDER_KEYS[..], &["type", "generate", "copy", "in"]].concat(),
            )?;
        }

        for (key, value) in node.entries()? {
            if GROUP_FILES.contains(&key.as_str()) {
                let text = value
                    .text()
                    .map_or_else(|_| value.to_document(), Into::into);
                self.outline
                    .files
                    .push((join(path, key), text.as_str().into()));
            } else if matches!(key.as_str(), "retries" | "visualizer") {
                self.package
                    .unsupported(value, format!("`{key}` has no effect"));
            }
        }
        Ok(())
    }

    fn included(&self, folder: &Node) -> Result<Vec<Range<usize>>> {
        let find = |item: &Node| match self.by_key.get(item.text()?) {
            Some(Some(range)) => Ok(range.clone()),
            Some(None) => Err(item.error(format!(
                "more than one case or group is called `{}`",
                item.text()?
            ))),
            None => Err(item.error(format!(
                "no earlier case or group is called `{}`",
                item.text()?
            ))),
        };
        folder.items_of("include").iter().map(find).collect()
    }

    /// False if the name is taken.
    fn add(&mut self, entry: ListedCase) -> Result<bool> {
        if self.outline.cases.len() == MAX_CASES {
            return Err(entry
                .node
                .error(format!("the plan has more than {MAX_CASES} cases")));
        }
        let is_new = self.names.insert(join(&entry.folder, &entry.name));
        self.outline.cases.extend(is_new.then_some(entry));
        Ok(is_new)
    }
}

/// Consecutive counts are padded to one width.
fn padding(counts: &[Option<i64>]) -> usize {
    let values = counts.iter().flatten();
    match (values.clone().min(), values.max()) {
        (Some(low), Some(high)) if high.abs_diff(*low) == counts.len() as u64 - 1 => {
            low.to_string().len().max(high.to_string().len())
        }
        _ => 0,
    }
}
