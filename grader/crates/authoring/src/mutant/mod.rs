//! Small deliberate faults in a program's source, found through its syntax tree.

mod language;
mod rules;

use std::collections::HashSet;
use std::ops::Range;

use salto_model::search::{LineDiff, MutationKind};

pub use language::Language;

/// One fault that could be put into a source.
#[derive(Clone, Debug)]
pub struct Mutation {
    /// What it does.
    pub kind: MutationKind,
    /// In order. There are several only where a type has to change everywhere to compile.
    spans: Vec<Range<usize>>,
    replacement: String,
}

/// Every mutation of `source`, in the order of the text. Some will not compile.
pub fn mutations(language: Language, source: &str) -> Vec<Mutation> {
    let Some(tree) = language.syntax().parse(source.as_bytes()) else {
        return Vec::new();
    };
    let mut rules = rules::Rules::new(language, source);
    let mut cursor = tree.walk();
    'walk: loop {
        if rules.visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'walk;
            }
        }
    }
    let mut seen = HashSet::from([blake3::hash(source.as_bytes())]);
    let mut found = rules.finish();
    found.sort_by_key(|mutation| mutation.spans[0].start);
    found.retain(|mutation| seen.insert(blake3::hash(mutation.apply(source).as_bytes())));
    found
}

impl Mutation {
    /// The mutated text of the `source` that it was found in.
    pub fn apply(&self, source: &str) -> String {
        let mut text = source.to_owned();
        for span in self.spans.iter().rev() {
            text.replace_range(span.clone(), &self.replacement);
        }
        text
    }

    /// What it changes in the `source` that it was found in.
    pub fn diff(&self, source: &str) -> LineDiff {
        let span = self.spans[0].clone();
        let (head, tail) = (&source[..span.start], &source[span.end..]);
        let one_line = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        LineDiff {
            line: 1 + head.matches('\n').count(),
            before: head
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .trim_start()
                .to_owned(),
            old: one_line(&source[span]),
            new: one_line(&self.replacement),
            after: tail
                .split('\n')
                .next()
                .unwrap_or_default()
                .trim_end()
                .to_owned(),
            elsewhere: self.spans.len() - 1,
        }
    }
}
