//! `submissions.yaml`: globs over submissions, each with what it expects of globs over cases.

use globset::{GlobBuilder, GlobMatcher};
use salto_model::{Expectation, Group, Suite, suggest};

use crate::error::Result;
use crate::package::Package;
use crate::yaml::choices;
use crate::yaml::{Node, scalars};
use salto_model::Verdict::{self, Ac, Mle, Ole, Pe, Rte, Tle, Wa};

const CLAIM_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// The submissions that a key of the file matches, and what is said of them.
pub(super) struct Rule {
    pub key: String,
    pub pattern: Pattern,
    pub node: Node,
    /// What it expects over all cases; `parts` has what it expects of some.
    pub whole: Claims,
    pub parts: Vec<Claims>,
}

/// What a rule expects of a submission on some cases.
#[derive(Clone, Default)]
pub(super) struct Claims {
    /// `None` for all of them.
    pub cases: Option<Vec<usize>>,
    /// The groups that a score is claimed for; the submission's own is the empty name.
    groups: Vec<String>,
    pub permitted: Option<Vec<Verdict>>,
    pub required: Option<Vec<Verdict>>,
    score: Option<std::ops::RangeInclusive<f64>>,
    message: Option<String>,
    pub use_for_time_limit: Option<bool>,
}

/// The format has four verdicts. This adds those of salto that count as one of `verdicts`.
pub(super) fn widen(verdicts: &[Verdict]) -> Vec<Verdict> {
    let kinds = |verdict: &Verdict| match verdict {
        Wa => vec![Wa, Pe, Ole],
        Rte => vec![Rte, Mle, Ole],
        // Where output is not watched, an endless print loop runs out of time.
        Tle => vec![Tle, Ole],
        other => vec![*other],
    };
    let mut all: Vec<_> = verdicts.iter().flat_map(kinds).collect();
    all.sort();
    all.dedup();
    all
}

pub(super) fn read(package: &Package, suite: &Suite) -> Result<Vec<Rule>> {
    let yaml = package.yaml(&package.root.join("submissions/submissions.yaml"))?;
    let mut rules = Vec::new();
    for (key, node) in yaml.entries()? {
        let whole = Claims {
            groups: vec![String::new()],
            ..Claims::read(node)?
        };
        let mut parts = Vec::new();
        let known = [&CLAIM_KEYS[..], &OTHER_KEYS].concat();
        for (glob, part) in node
            .entries()?
            .iter()
            .filter(|(key, _)| !known.contains(&key.as_str()))
        {
            if !part.is_map() && !part.is_null() {
                return Err(part.error(format!("unknown key `{glob}`; {}", suggest(glob, &known))));
            }
            part.refuse_unknown_keys(&CLAIM_KEYS)?;
            let pattern = Pattern::new(glob, part)?;
            let cases: Vec<_> = (0..suite.cases.len())
                .filter(|index| pattern.covers(&suite.cases[*index].name))
                .collect();
            if cases.is_empty() {
                package.irregular(part, format!("`{glob}` matches no group or case"));
                continue;
            }
            let mut claims = Claims {
                cases: Some(cases),
                ..Claims::read(part)?
            };
            matching_groups(&suite.root, &pattern, &mut claims.groups);
            if claims.score.is_some() && claims.groups.is_empty() {
                package.unsupported(
                    part,
                    format!("the score of `{glob}`, which is no group, is not checked"),
                );
            }
            parts.push(claims);
        }
        rules.push(Rule {
            key: key.clone(),
            pattern: Pattern::new(key, node)?,
            node: node.clone(),
            whole,
            parts,
        });
    }
    Ok(rules)
}

fn matching_groups(group: &Group, pattern: &Pattern, names: &mut Vec<String>) {
    for inner in group.children() {
        if pattern.matches(&inner.name) {
            names.push(inner.name.clone());
        }
        matching_groups(inner, pattern, names);
    }
}

impl Claims {
    fn read(node: &Node) -> Result<Self> {
        const CODES: [Verdict; 7] = [Ac, Wa, Tle, Rte, Mle, Ole, Pe];
        let verdicts = |key| -> Result<Option<Vec<Verdict>>> {
            let words = choices(node.get(key), &CODES.map(Verdict::code))?;
            let named: Vec<_> = CODES
                .into_iter()
                .filter(|code| words.iter().any(|word| word == code.code()))
                .collect();
            Ok(node.get(key).map(|_| widen(&named)))
        };
        let range = |score: &Node| match score.items() {
            [only] => Ok(only.number()?..=only.number()?),
            [low, high] if low.number()? <= high.number()? => Ok(low.number()?..=high.number()?),
            _ => Err(score.expected("a score, or `[lowest, highest]`")),
        };
        let sets_limit = |node: &Node| -> Result<_> {
            match node.text()? {
                "lower" => Ok(Some(true)),
                "upper" => Ok(Some(false)),
                _ => Ok(if node.read(scalars::flag)? {
                    None
                } else {
                    Some(false)
                }),
            }
        };
        Ok(Self {
            permitted: verdicts("permitted")?,
            required: verdicts("required")?,
            score: node.get("score").map(range).transpose()?,
            message: node.text_of("message")?.map(Into::into),
            use_for_time_limit: node
                .get("use_for_time_limit")
                .map_or(Ok(None), sets_limit)?,
            ..Self::default()
        })
    }

    pub fn expectations(&self, suite: &Suite) -> Vec<Expectation> {
        let cases = || {
            self.cases
                .clone()
                .unwrap_or_else(|| (0..suite.cases.len()).collect())
        };
        let mut all = Vec::new();
        all.extend(
            self.permitted
                .clone()
                .map(|verdicts| Expectation::Permitted {
                    cases: cases(),
                    verdicts,
                }),
        );
        all.extend(self.required.clone().map(|verdicts| Expectation::Required {
            cases: cases(),
            verdicts,
        }));
        all.extend(self.message.clone().map(|text| Expectation::Message {
            cases: cases(),
            text,
        }));
        if let Some(range) = &self.score {
            all.extend(self.groups.iter().map(|group| Expectation::Score {
                group: group.clone(),
                range: range.clone(),
            }));
        }
        all
    }
}

/// A name with `*` and `{a,b}` in it. Most have neither, and skip the cost of compiling a glob.
pub(super) enum Pattern {
    Literal(String),
    Glob(GlobMatcher),
}

impl Pattern {
    fn new(text: &str, node: &Node) -> Result<Self> {
        let text = text.trim_end_matches('/');
        if !text.contains(['*', '{']) {
            return Ok(Self::Literal(text.into()));
        }
        let tight: String = text.split_whitespace().collect();
        let glob = GlobBuilder::new(&tight)
            .literal_separator(true)
            .empty_alternates(true)
            .build();
        Ok(Self::Glob(
            glob.map_err(|cause| node.error(cause))?.compile_matcher(),
        ))
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::Literal(text) => text == name,
            Self::Glob(glob) => glob.is_match(name),
        }
    }

    /// Whether it matches `name` or a folder above it.
    pub fn covers(&self, name: &str) -> bool {
        self.matches(name)
            || name
                .match_indices('/')
                .any(|(at, _)| self.matches(&name[..at]))
    }
}
