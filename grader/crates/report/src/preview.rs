//! The start of a test file or a statement, as text for a report.

use std::io::{self, Read};

use salto_model::{Content, Suite};

/// A test file is shown up to this many bytes and lines.
const MOST_BYTES: usize = 2000;
const MOST_LINES: usize = 40;

/// The start of a text.
pub(crate) struct Preview {
    text: String,
    is_whole: bool,
}

impl Preview {
    /// Up to `most` bytes of `reader`.
    pub fn read(reader: impl Read, most: usize) -> io::Result<Self> {
        let mut bytes = Vec::new();
        reader.take(most as u64 + 1).read_to_end(&mut bytes)?;
        let is_whole = bytes.len() <= most;
        // A character that is cut in two would make the rest look like another encoding.
        if !is_whole
            && let Err(error) = str::from_utf8(&bytes)
            && error.error_len().is_none()
        {
            bytes.truncate(error.valid_up_to());
        }
        let text = salto_files::decode(&bytes, None).text;
        Ok(Self { text, is_whole })
    }

    /// The first lines of an input, an answer or another file of `suite`.
    pub fn of_test_file(suite: &Suite, content: &Content) -> io::Result<Self> {
        let start = Self::read(salto_files::open_test_file(suite, content)?, MOST_BYTES)?;
        let text: String = start.text.split_inclusive('\n').take(MOST_LINES).collect();
        let is_whole = start.is_whole && text.len() == start.text.len();
        Ok(Self { text, is_whole })
    }

    /// The text, if nothing was left out.
    pub fn whole(self) -> Option<String> {
        self.is_whole.then_some(self.text)
    }

    /// The text, with `…` if there is more.
    pub fn with_ellipsis(self) -> String {
        self.text + if self.is_whole { "" } else { "…" }
    }
}

/// The first lines of a test file, or a remark that stands in for them.
pub(crate) fn start_of(suite: &Suite, content: &Content) -> String {
    match Preview::of_test_file(suite, content) {
        Ok(start) if start.text.contains('\0') => {
            format!("{} bytes of binary data", content.size())
        }
        Ok(start) => start.with_ellipsis(),
        Err(_) => "the file can no longer be read".to_owned(),
    }
}
