//! What unit tests are called in reports, and which of them a pattern means.

use std::collections::HashMap;

use regex::RegexBuilder;
use salto_model::ListedTest;

/// A pattern means no test.
#[derive(Debug, thiserror::Error)]
#[error("no test fits `{pattern}`; the tests are {tests}")]
pub(super) struct NoMatch {
    pattern: String,
    tests: String,
}

pub(super) struct Names<'a> {
    /// Each test's id, split into its file, its classes and its own name.
    parts: Vec<Vec<&'a str>>,
    shown: Vec<String>,
}

fn split(id: &str, is_scoped: bool) -> Vec<&str> {
    // Parameters may hold anything.
    let head = id.find('[').map_or(id, |bracket| &id[..bracket]);
    let own = head
        .trim_end_matches("::")
        .rfind("::")
        .filter(|_| is_scoped);
    own.map_or(vec![id], |at| {
        id[..at].split("::").chain([&id[at + 2..]]).collect()
    })
}

impl<'a> Names<'a> {
    /// Each test is shown under its own name, with as much before that as tells it from the others.
    pub fn new(tests: &'a [ListedTest], is_scoped: bool) -> Self {
        let parts: Vec<_> = tests
            .iter()
            .map(|test| split(&test.id, is_scoped))
            .collect();
        let mut uses: HashMap<&[&str], usize> = HashMap::new();
        for ending in parts.iter().flat_map(|own| endings(own)) {
            *uses.entry(ending).or_default() += 1;
        }
        let shown = parts
            .iter()
            .map(|own| {
                endings(own)
                    .find(|ending| uses[ending] == 1)
                    .unwrap_or(own)
                    .join("::")
                    .trim()
                    .to_owned()
            })
            .collect();
        Self { parts, shown }
    }

    pub fn shown(&self, index: usize) -> &str {
        &self.shown[index]
    }

    /// The tests whose own names fit `pattern`, in which `*` and `?` are wildcards. If there are
    /// none, those whose classes, files or full names do.
    pub fn matching(&self, pattern: &str) -> Result<Vec<usize>, NoMatch> {
        let text = regex::escape(pattern.trim())
            .replace(r"\*", ".*")
            .replace(r"\?", ".");
        let regex = RegexBuilder::new(&format!("^{text}$"))
            .case_insensitive(true)
            .build()
            .ok();
        let fits = |name: &str| {
            let bare = name.split('[').next().unwrap_or(name);
            regex
                .as_ref()
                .is_some_and(|regex| regex.is_match(name.trim()) || regex.is_match(bare))
        };
        let by_own_name = |own: &[&str]| own.last().is_some_and(|name| fits(name));
        let by_scope = |own: &[&str]| {
            let mut full = endings(own).flat_map(|ending| [ending.join("::"), ending.join(".")]);
            let is_tail = |name: &str| {
                name.match_indices(['.', '/', '$'])
                    .any(|(at, _)| fits(&name[at + 1..]))
            };
            own.iter().any(|part| fits(part) || is_tail(part))
                || full.any(|name| fits(&name) || is_tail(&name))
        };
        let among = |test: &dyn Fn(&[&str]) -> bool| {
            Some(
                (0..self.parts.len())
                    .filter(|&index| test(&self.parts[index]))
                    .collect::<Vec<_>>(),
            )
            .filter(|found| !found.is_empty())
        };
        among(&by_own_name)
            .or_else(|| among(&by_scope))
            .ok_or_else(|| NoMatch {
                pattern: pattern.to_owned(),
                tests: salto_model::ShortList(self.shown.clone()).to_string(),
            })
    }
}

/// The last part, the last two, and so on.
fn endings<'p, 'a>(parts: &'p [&'a str]) -> impl Iterator<Item = &'p [&'a str]> {
    (0..parts.len()).rev().map(|start| &parts[start..])
}
