//! Writes an input as text.

use std::io::Write;

use crate::input::Input;
use crate::model::{Item, Kind, Model, Node, ScopeId, Until, VarId};

/// The text of an input, and some facts about it.
pub(crate) struct Writer<'a> {
    model: &'a Model,
    input: &'a Input,
    rows: Vec<usize>,
    pub text: Vec<u8>,
    starts_line: bool,
    /// A variable and a row whose place in the text is wanted.
    sought: Option<(VarId, usize)>,
    found: Option<usize>,
    /// A repetition starts with the line that ends its `repeat until`, so the text reads as another input.
    pub is_ambiguous: bool,
}

impl<'a> Writer<'a> {
    /// It stops at the first value that `input` lacks.
    pub fn run(model: &'a Model, input: &'a Input, sought: Option<(VarId, usize)>) -> Self {
        let rows = vec![0; model.scopes.len()];
        let mut writer = Self {
            model,
            input,
            rows,
            text: Vec::new(),
            starts_line: true,
            sought,
            found: None,
            is_ambiguous: false,
        };
        writer.nodes(&model.layout);
        writer
    }

    /// The line of the value that was sought, or else the last line.
    pub fn line(&self) -> usize {
        let end = self.found.unwrap_or(self.text.len().saturating_sub(1));
        1 + self.text[..end]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count()
    }

    fn note(&mut self, var: VarId, rows: std::ops::Range<usize>) {
        if self
            .sought
            .is_some_and(|(sought, row)| sought == var && rows.contains(&row))
        {
            self.found = Some(self.text.len());
        }
    }

    fn value(&mut self, var: VarId) -> Option<i128> {
        let row = self.rows[self.model.vars[var].scope];
        self.note(var, row..row + 1);
        self.input.values[var].get(row).copied()
    }

    fn each(
        &mut self,
        scope: ScopeId,
        mut body: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.input
            .rows(scope, self.rows[self.model.scopes[scope].parent])
            .try_for_each(|row| {
                self.rows[scope] = row;
                body(self)
            })
    }

    fn nodes(&mut self, nodes: &[Node]) -> Option<()> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(items) => self.line_of(items),
            Node::Either { choice, lines } => {
                let chosen = usize::try_from(self.value(*choice)?).ok()?;
                self.line_of(lines.get(chosen)?)
            }
            Node::Repeat {
                scope,
                until: Some(Until::Line(last)),
                body,
            } => {
                self.each(*scope, |writer| {
                    let start = writer.text.len();
                    writer.nodes(body)?;
                    writer.is_ambiguous |= matches!(
                        writer.text[start..].strip_prefix(&last[..]),
                        Some([b'\n', ..])
                    );
                    Some(())
                })?;
                self.line_of(&[Item::Literal(last.clone())])
            }
            Node::Repeat { scope, body, .. } => self.each(*scope, |writer| writer.nodes(body)),
        })
    }

    fn line_of(&mut self, items: &[Item]) -> Option<()> {
        items.iter().try_for_each(|item| self.item(item))?;
        self.text.push(b'\n');
        self.starts_line = true;
        Some(())
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.starts_line) {
            self.text.push(b' ');
        }
    }

    fn item(&mut self, item: &Item) -> Option<()> {
        match item {
            Item::Literal(text) if text.is_empty() => {}
            Item::Literal(text) => {
                self.separate();
                self.text.extend(text);
            }
            Item::Number(var) => {
                let value = self.value(*var)?;
                self.separate();
                push_number(&mut self.text, value, &self.model.vars[*var].kind);
            }
            Item::Text { var, length, .. } => {
                if let Some(length) = length {
                    self.value(*length)?;
                }
                let scope = self.model.vars[*var].scope;
                let rows = self
                    .input
                    .rows(scope, self.rows[self.model.scopes[scope].parent]);
                self.note(*var, rows.clone());
                if !rows.is_empty() {
                    self.separate();
                }
                self.text.extend(
                    self.input.values[*var]
                        .get(rows)?
                        .iter()
                        .map(|&character| character as u8),
                );
            }
            Item::List {
                scope,
                item,
                length,
            } => {
                if let Some(length) = length {
                    self.value(*length)?;
                }
                self.each(*scope, |writer| writer.item(item))?;
            }
        }
        Some(())
    }
}

fn push_number(text: &mut Vec<u8>, value: i128, kind: &Kind) {
    // Writing to a vector cannot fail. A narrower integer is written several times faster.
    let _ = match (kind, i64::try_from(value)) {
        (
            &Kind::Real {
                decimals: decimals @ 1..,
                padded,
            },
            _,
        ) => {
            let (sign, unit) = (if value < 0 { "-" } else { "" }, 10_u128.pow(decimals));
            let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
            let full = format!(
                "{sign}{whole}.{fraction:0width$}",
                width = decimals as usize
            );
            text.write_all(
                if padded {
                    &full
                } else {
                    full.trim_end_matches('0').trim_end_matches('.')
                }
                .as_bytes(),
            )
        }
        (Kind::Character { .. }, _) => write!(text, "\"{}\"", (value as u8).escape_ascii()),
        (_, Ok(narrow)) => write!(text, "{narrow}"),
        (_, Err(_)) => write!(text, "{value}"),
    };
}

/// A value as a message shows it.
pub(crate) fn number(value: i128, kind: &Kind) -> String {
    let mut text = Vec::new();
    push_number(&mut text, value, kind);
    String::from_utf8_lossy(&text).into_owned()
}
