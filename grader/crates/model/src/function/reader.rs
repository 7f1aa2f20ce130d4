//! The pieces of Python syntax that signatures, calls and values share.

/// How deep brackets may nest.
const MAX_DEPTH: usize = 100;

/// Text that is not a signature, a call or a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {}", if found.is_empty() { "the end".to_owned() } else { format!("`{found}`") })]
pub struct SyntaxError {
    expected: &'static str,
    /// The start of what is there instead.
    found: String,
}

/// A place in a text. White space between tokens is skipped.
pub(super) struct Reader<'a> {
    pub(super) rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Reads all of `text` with `read`.
    pub(super) fn read_all<T>(
        text: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<T, SyntaxError> {
        let mut reader = Self {
            rest: text.trim(),
            depth: 0,
        };
        let value = read(&mut reader)?;
        match reader.rest {
            "" => Ok(value),
            _ => Err(reader.expected("the end")),
        }
    }

    pub(super) fn expected(&self, expected: &'static str) -> SyntaxError {
        SyntaxError {
            expected,
            found: self.rest.chars().take(20).collect(),
        }
    }

    /// Takes the next `length` bytes.
    pub(super) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    /// Takes `token` if it comes next.
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.rest.starts_with(token) && !self.take(token.len()).is_empty()
    }

    /// Takes `token`, which messages call `name`.
    pub(super) fn expect(&mut self, token: &str, name: &'static str) -> Result<(), SyntaxError> {
        self.eat(token)
            .then_some(())
            .ok_or_else(|| self.expected(name))
    }

    /// The identifier that comes next, which may be empty. It is not taken.
    pub(super) fn peek_name(&self) -> &'a str {
        let is_part = |(at, c): &(usize, char)| {
            *c == '_' || c.is_ascii_alphabetic() || *at > 0 && c.is_ascii_digit()
        };
        &self.rest[..self.rest.char_indices().take_while(is_part).count()]
    }

    pub(super) fn name(&mut self) -> Result<&'a str, SyntaxError> {
        match self.peek_name() {
            "" => Err(self.expected("a name")),
            name => Ok(self.take(name.len())),
        }
    }

    /// Reads items separated by commas up to `close`. Also says whether there was any comma.
    pub(super) fn items<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<(Vec<T>, bool), SyntaxError> {
        if self.depth == MAX_DEPTH {
            return Err(self.expected("at most 100 levels of brackets"));
        }
        self.depth += 1;
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.rest.starts_with(close) {
                self.expect(",", "a comma or a closing bracket")?;
                has_comma = true;
            }
        }
        self.depth -= 1;
        Ok((items, has_comma))
    }
}
