//! Test files and other large texts as streams of clean text.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use salto_model::{Content, Suite};

use crate::encoding::{UTF16_SAMPLE, unmarked_utf16};

/// Reads a [`Content`] as text.
pub trait ReadText {
    /// The text as a stream: a byte order mark is dropped, UTF-16 becomes UTF-8, and
    /// CRLF and CR become LF. All other bytes pass unchanged, valid UTF-8 or not.
    fn open_text(&self) -> io::Result<Box<dyn Read + Send>>;

    /// All that [`open_text`](Self::open_text) yields.
    fn read_text(&self) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        self.open_text()?.read_to_end(&mut text)?;
        Ok(text)
    }
}

impl ReadText for Content {
    fn open_text(&self) -> io::Result<Box<dyn Read + Send>> {
        let (mut rest, mut start) = (self.open()?, Vec::with_capacity(UTF16_SAMPLE));
        rest.by_ref()
            .take(UTF16_SAMPLE as u64)
            .read_to_end(&mut start)?;
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(unmarked_utf16(&start))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(rest));
        Ok(Box::new(UnixLines {
            inner: decoded,
            after_cr: false,
        }))
    }
}

/// Opens an input or an answer of `suite` as a run or a comparison gets it.
pub fn open_test_file(suite: &Suite, content: &Content) -> io::Result<Box<dyn Read>> {
    if suite.raw {
        Ok(Box::new(content.open()?))
    } else {
        Ok(content.open_text()?)
    }
}

/// Turns CRLF and CR into LF in the caller's buffer, so clean text costs one search and no copy.
struct UnixLines<R> {
    inner: R,
    /// The last byte read was a CR, so an LF that comes next is already accounted for.
    after_cr: bool,
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.inner.read(buffer)?;
            let left = self.convert(&mut buffer[..count]);
            if left > 0 || count == 0 {
                return Ok(left);
            }
        }
    }
}

impl<R> UnixLines<R> {
    /// Converts `chunk` in place, and returns its new length.
    fn convert(&mut self, chunk: &mut [u8]) -> usize {
        let mut from = usize::from(self.after_cr && chunk.first() == Some(&b'\n'));
        let mut to = 0;
        self.after_cr = chunk.last().map_or(self.after_cr, |&last| last == b'\r');
        while from < chunk.len() {
            // Where lines are short, a search and a copy for each would cost more than the bytes do.
            let clean = match chunk[from..].first_chunk::<8>() {
                Some(&word) if from - to >= 8 => {
                    chunk[to..to + 8].copy_from_slice(&word);
                    before_cr(word)
                }
                _ => {
                    let rest = &chunk[from..];
                    let clean = memchr::memchr(b'\r', rest).unwrap_or(rest.len());
                    if from != to {
                        chunk.copy_within(from..from + clean, to);
                    }
                    clean
                }
            };
            (from, to) = (from + clean, to + clean);
            from += match chunk[from..] {
                [b'\r', b'\n', ..] => 2,
                [b'\r', ..] => 1,
                _ => continue,
            };
            chunk[to] = b'\n';
            to += 1;
        }
        to
    }
}

/// How many bytes of `word` come before its first CR.
fn before_cr(word: [u8; 8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let zero_at_cr = u64::from_le_bytes(word) ^ (ONES * u64::from(b'\r'));
    let marks = zero_at_cr.wrapping_sub(ONES) & !zero_at_cr & (ONES << 7);
    marks.trailing_zeros() as usize / 8
}
