//! Turns bytes into clean text.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use salto_model::{Content, Suite};

/// How many bytes are looked at to tell UTF-16 that has no byte order mark.
const SNIFFED: usize = 256;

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
        let (mut rest, mut start) = (self.open()?, Vec::with_capacity(SNIFFED));
        rest.by_ref().take(SNIFFED as u64).read_to_end(&mut start)?;
        let mark = Cursor::new(missing_mark(&start));
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(mark.chain(Cursor::new(start)).chain(rest));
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

/// The byte order mark that `start` lacks, if it is UTF-16: free of control characters, and with
/// most of its characters in ASCII, so that each comes with a NUL.
fn missing_mark(start: &[u8]) -> &'static [u8] {
    let (pairs, odd) = start.as_chunks::<2>();
    let is_text = |read: fn([u8; 2]) -> u16| {
        let units = pairs.iter().map(|pair| read(*pair));
        let is_control = |unit: u16| unit < 0x20 && !matches!(unit, 9 | 10 | 13);
        2 * units.clone().filter(|unit| *unit < 0x7f).count() > pairs.len()
            && !units.clone().any(|unit| is_control(unit) || unit == 0xfeff)
    };
    match odd {
        [] if is_text(u16::from_le_bytes) => b"\xff\xfe",
        [] if is_text(u16::from_be_bytes) => b"\xfe\xff",
        _ => b"",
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
