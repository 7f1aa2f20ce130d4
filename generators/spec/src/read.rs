//! Reads a text by the layout, strictly: single spaces, plain numbers, a newline after every line.

use crate::error::{Fault, Violation, excerpt};
use crate::expr::Expr;
use crate::input::{ABSENT, Cursor, Input};
use crate::model::{Item, Kind, Model, Node, ScopeId, Until, VarId};
use crate::parse::MOST_DIGITS;

/// The most rows that one scope may have in a file.
pub(crate) const MOST_ROWS: usize = 1 << 25;

/// The values of `text` as far as it follows the layout, and why it stops following it.
pub(crate) fn read(model: &Model, text: &[u8]) -> (Input, Option<Violation>) {
    let mut reader = Reader {
        model,
        input: Input::empty(model),
        rows: vec![0; model.scopes.len()],
        rest: text,
        line: 1,
        starts_line: true,
    };
    let read = reader
        .nodes(&model.layout)
        .and_then(|()| match reader.rest {
            [] => Ok(()),
            _ => Err(reader.expected("the end of the file".into())),
        });
    (reader.input, read.err())
}

struct Reader<'a> {
    model: &'a Model,
    input: Input,
    rows: Vec<usize>,
    rest: &'a [u8],
    line: usize,
    starts_line: bool,
}

impl<'a> Reader<'a> {
    fn expected(&self, expected: String) -> Violation {
        let found = match self.rest {
            [] => "the end of the file".to_owned(),
            [b'\n', ..] if self.starts_line => "an empty line".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', b'\n' | b' ', ..] | [b' '] => "an extra space".to_owned(),
            [b' ', more @ ..] if !self.starts_line => {
                format!("more: `{}`", excerpt(until(more, b"\n"), 20))
            }
            [b' ', ..] => "an extra space".to_owned(),
            _ => format!("`{}`", excerpt(until(self.rest, b" \n"), 40)),
        };
        self.violation(expected, found)
    }

    fn violation(&self, expected: String, found: String) -> Violation {
        Violation {
            line: self.line,
            fault: Fault::Layout { expected, found },
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Violation> {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(items) => self.line(items),
            Node::Repeat {
                scope,
                until: None,
                body,
            } => self.counted(*scope, |reader| reader.nodes(body)),
            Node::Repeat {
                scope,
                until: Some(end),
                body,
            } => self.open_ended(*scope, end, body),
            Node::Either { choice, lines } => self.either(*choice, lines),
        })
    }

    fn count(&self, scope: ScopeId) -> Result<usize, Violation> {
        let count = Cursor {
            model: self.model,
            input: &self.input,
            totals: &[],
            rows: &self.rows,
        }
        .count(scope);
        usize::try_from(count)
            .map_err(|_| self.violation("a size of 0 or more".into(), count.to_string()))
    }

    /// Starts the rows of `scope` in the current row of its parent, unless an earlier list has. Returns the first.
    fn enter(&mut self, scope: ScopeId) -> usize {
        let parent_row = self.rows[self.model.scopes[scope].parent];
        let so_far = self.input.row_count(scope);
        if self.input.ends[scope].len() <= parent_row {
            self.input.ends[scope].push(so_far);
        }
        self.input.rows(scope, parent_row).start
    }

    fn go_to(&mut self, scope: ScopeId, row: usize) -> Result<(), Violation> {
        if row >= MOST_ROWS {
            return Err(self.violation(format!("at most {MOST_ROWS} elements"), "more".into()));
        }
        self.rows[scope] = row;
        if let Some(end) = self.input.ends[scope].last_mut() {
            *end = (*end).max(row + 1);
        }
        Ok(())
    }

    fn counted(
        &mut self,
        scope: ScopeId,
        mut body: impl FnMut(&mut Self) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        let (count, first) = (self.count(scope)?, self.enter(scope));
        (0..count).try_for_each(|index| {
            self.go_to(scope, first + index)?;
            body(self)
        })
    }

    fn open_ended(&mut self, scope: ScopeId, end: &Until, body: &[Node]) -> Result<(), Violation> {
        let first = self.enter(scope);
        let mut count = 0;
        loop {
            match end {
                Until::End if self.rest.is_empty() => break,
                Until::Line(last) if self.rest.is_empty() => {
                    return Err(self.expected(format!("the line `{}`", excerpt(last, 40))));
                }
                Until::Line(last) if until(self.rest, b"\n") == last => {
                    self.rest = &self.rest[last.len()..];
                    self.end_line()?;
                    break;
                }
                _ => self.go_to(scope, first + count)?,
            }
            self.nodes(body)?;
            count += 1;
        }
        if let Expr::Var(var) = self.model.scopes[scope].count {
            self.input.values[var].push(count as i128);
        }
        Ok(())
    }

    fn either(&mut self, choice: VarId, lines: &[Vec<Item>]) -> Result<(), Violation> {
        let starts = |items: &Vec<Item>| {
            let mut rest = self.rest;
            items
                .iter()
                .map_while(|item| {
                    if let Item::Literal(text) = item {
                        Some(text)
                    } else {
                        None
                    }
                })
                .all(|text| {
                    match rest.strip_prefix(&text[..]) {
                        Some([b' ' | b'\n', after @ ..] | after @ []) => rest = after,
                        _ => return false,
                    }
                    true
                })
        };
        let Some(chosen) = lines.iter().position(starts) else {
            let starts: Vec<_> = lines
                .iter()
                .map(|items| format!("`{}`", excerpt(&Item::prefix(items), 20)))
                .collect();
            return Err(self.expected(starts.join(" or ")));
        };
        self.input.values[choice].push(chosen as i128);
        let scope = &self.model.scopes[self.model.vars[choice].scope];
        let is_skipped = |branch: Option<crate::model::Branch>| {
            branch.is_some_and(|b| b.choice == choice && !b.has(chosen as i128))
        };
        for &var in scope
            .vars
            .iter()
            .filter(|&&var| is_skipped(self.model.vars[var].branch))
        {
            self.input.values[var].push(ABSENT);
        }
        for &child in scope
            .children
            .iter()
            .filter(|&&child| is_skipped(self.model.scopes[child].branch))
        {
            self.enter(child);
        }
        self.line(&lines[chosen])
    }

    fn line(&mut self, items: &[Item]) -> Result<(), Violation> {
        items.iter().try_for_each(|item| self.item(item))?;
        self.end_line()
    }

    fn end_line(&mut self) -> Result<(), Violation> {
        let Some(rest) = self.rest.strip_prefix(b"\n") else {
            return Err(self.expected(
                if self.rest.is_empty() {
                    "a newline"
                } else {
                    "the end of the line"
                }
                .into(),
            ));
        };
        (self.rest, self.line, self.starts_line) = (rest, self.line + 1, true);
        Ok(())
    }

    /// Skips the space before an item, and returns the word there. It is empty if the space is missing.
    fn word(&mut self) -> &'a [u8] {
        match self.rest {
            [b' ', next, ..] if !self.starts_line && !b" \n".contains(next) => {
                self.rest = &self.rest[1..]
            }
            _ if !self.starts_line => return &[],
            _ => {}
        }
        until(self.rest, b" \n")
    }

    fn advance(&mut self, length: usize) {
        self.rest = &self.rest[length..];
        self.starts_line &= length == 0;
    }

    fn item(&mut self, item: &Item) -> Result<(), Violation> {
        match item {
            Item::Literal(text) if text.is_empty() => {}
            Item::Literal(text) => {
                if self.word().is_empty() || !self.rest.starts_with(text) {
                    return Err(self.expected(format!("`{}`", excerpt(text, 40))));
                }
                self.advance(text.len());
            }
            Item::Number(var) => {
                let (word, own) = (self.word(), &self.model.vars[*var]);
                let Some(value) = number(word, &own.kind) else {
                    let kind = match own.kind {
                        Kind::Real {
                            decimals,
                            padded: true,
                        } => format!("a number with {decimals} decimals"),
                        Kind::Real { decimals, .. } => {
                            format!("a number with at most {decimals} decimals")
                        }
                        _ => "an integer".to_owned(),
                    };
                    return Err(self.expected(format!("{kind} for {}", own.name)));
                };
                self.input.values[*var].push(value);
                self.advance(word.len());
            }
            Item::Text {
                var,
                length,
                whole_line,
            } => self.text(*var, *length, *whole_line)?,
            Item::List {
                scope,
                item,
                length: None,
            } => self.counted(*scope, |reader| reader.item(item))?,
            Item::List {
                scope,
                item,
                length: Some(length),
            } => {
                let (first, mut count) = (self.enter(*scope), 0);
                while !matches!(self.rest, [] | [b'\n', ..]) {
                    self.go_to(*scope, first + count)?;
                    self.item(item)?;
                    count += 1;
                }
                self.input.values[*length].push(count as i128);
            }
        }
        Ok(())
    }

    fn text(
        &mut self,
        var: VarId,
        length: Option<VarId>,
        whole_line: bool,
    ) -> Result<(), Violation> {
        let own = &self.model.vars[var];
        let count = length
            .is_none()
            .then(|| self.count(own.scope))
            .transpose()?;
        let text = match whole_line {
            true => until(self.rest, b"\n"),
            false if count == Some(0) => &[],
            false => self.word(),
        };
        if text.is_empty() && count != Some(0) && (!whole_line || self.rest.is_empty()) {
            return Err(self.expected(format!("the string {}", own.name)));
        }
        if let Kind::Character { alphabet } = &own.kind
            && let Some(at) = text
                .iter()
                .position(|character| !alphabet.contains(character))
        {
            let found = format!("`{}` at position {}", excerpt(&text[at..=at], 1), at + 1);
            return Err(self.violation(
                format!("one of `{}` in {}", excerpt(alphabet, 100), own.name),
                found,
            ));
        }
        if let Some(count) = count.filter(|&count| count != text.len()) {
            return Err(self.violation(
                format!("{count} characters for {}", own.name),
                text.len().to_string(),
            ));
        }
        if let Some(length) = length {
            self.input.values[length].push(text.len() as i128);
        }
        let first = self.enter(own.scope);
        if let Some(last) = text.len().checked_sub(1) {
            self.go_to(own.scope, first + last)?;
        }
        self.input.values[var].extend(text.iter().map(|&character| i128::from(character)));
        self.advance(text.len());
        Ok(())
    }
}

/// The start of `text`, up to one of `stops`.
fn until<'a>(text: &'a [u8], stops: &[u8]) -> &'a [u8] {
    let end = text
        .iter()
        .position(|byte| stops.iter().any(|stop| stop == byte));
    &text[..end.unwrap_or(text.len())]
}

/// The scaled value of a number without a plus sign, leading zeros or a negative zero.
fn number(word: &[u8], kind: &Kind) -> Option<i128> {
    let (decimals, padded) = match *kind {
        Kind::Real { decimals, padded } => (decimals as usize, padded),
        _ => (0, true),
    };
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let whole = until(digits, b".");
    let fraction = match &digits[whole.len()..] {
        [] => &[],
        [_] => return None,
        [_, fraction @ ..] => fraction,
    };
    let missing = decimals
        .checked_sub(fraction.len())
        .filter(|&missing| missing == 0 || !padded)?;
    if matches!(whole, [] | [b'0', _, ..]) || whole.len() + decimals > MOST_DIGITS + 1 {
        return None;
    }
    let mut value = 0;
    for digit in whole.iter().chain(fraction) {
        value = value * 10 + i128::from(digit.is_ascii_digit().then(|| digit - b'0')?);
    }
    value *= 10_i128.pow(missing as u32);
    match digits.len() < word.len() {
        true => (value != 0).then_some(-value),
        false => Some(value),
    }
}
