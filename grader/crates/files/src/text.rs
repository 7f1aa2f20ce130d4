//! Test files and other large texts as streams of clean text.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use salto_model::{Content, Suite};

use crate::encoding::unmarked_utf16;

/// A file is binary if it has a NUL within this many bytes, as for git, and is not UTF-16.
const BINARY_SAMPLE: u64 = 8000;
/// Ctrl-Z, with which DOS ends a file. Old tools pad with up to a block of them.
const END_MARK: u8 = 0x1a;
const MAX_END_MARKS: usize = 130;

/// Reads a [`Content`] as text.
pub trait ReadText {
    /// The text as a stream: a byte order mark and a DOS end mark are dropped, UTF-16 becomes
    /// UTF-8, and CRLF and CR become LF. All other bytes pass unchanged, as does a binary file.
    fn open_text(&self) -> io::Result<Box<dyn Read>>;

    /// All that [`open_text`](Self::open_text) yields.
    fn read_text(&self) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        self.open_text()?.read_to_end(&mut text)?;
        Ok(text)
    }
}

impl ReadText for Content {
    fn open_text(&self) -> io::Result<Box<dyn Read>> {
        open_clean(self, None)
    }
}

/// Opens an input or an answer of `suite` as a run or a comparison gets it.
pub fn open_test_file(suite: &Suite, content: &Content) -> io::Result<Box<dyn Read>> {
    if suite.raw {
        return Ok(Box::new(content.open()?));
    }
    match suite
        .encoding
        .as_ref()
        .and_then(|name| Encoding::for_label(name.as_bytes()))
    {
        // The other files of the suite may be in UTF-8 all the same.
        Some(legacy) if legacy_sample(content, u64::MAX)?.is_some() => {
            open_clean(content, Some(legacy))
        }
        _ => open_clean(content, None),
    }
}

/// Some lines of `content` that are not UTF-8, if its first `limit` bytes are text in a legacy
/// encoding. `None` for Unicode and for binary data.
pub fn legacy_sample(content: &Content, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut reader = BufReader::new(content.open()?.take(limit));
    let mut lines = Vec::with_capacity(content.size().min(1 << 17) as usize);
    let mut is_first = true;
    while reader.by_ref().take(1 << 16).read_to_end(&mut lines)? > 0 {
        reader.read_until(b'\n', &mut lines)?;
        if is_first && Encoding::for_bom(&lines).is_some() {
            break;
        }
        if let Err(error) = str::from_utf8(&lines) {
            let is_cut_short = error.error_len().is_none() && reader.get_ref().limit() == 0;
            return Ok((!is_cut_short && !has_control_bytes(&lines)).then_some(lines));
        }
        lines.clear();
        is_first = false;
    }
    Ok(None)
}

/// Whether `content` starts with bytes that no text has. One that cannot be read counts as text.
pub fn is_binary(content: &Content) -> bool {
    let mut start = Vec::new();
    let read = content
        .open_text()
        .and_then(|text| text.take(BINARY_SAMPLE).read_to_end(&mut start));
    read.is_ok() && has_control_bytes(&start)
}

fn has_control_bytes(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .any(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31))
}

fn open_clean(content: &Content, legacy: Option<&'static Encoding>) -> io::Result<Box<dyn Read>> {
    let (mut rest, mut start) = (content.open()?, Vec::with_capacity(BINARY_SAMPLE as usize));
    rest.by_ref().take(BINARY_SAMPLE).read_to_end(&mut start)?;
    let encoding = unmarked_utf16(&start).or(legacy);
    let is_binary = start.contains(&0) && encoding.is_none() && Encoding::for_bom(&start).is_none();
    let bytes = Cursor::new(start).chain(rest);
    if is_binary {
        return Ok(Box::new(bytes));
    }
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    Ok(Box::new(WithoutEndMark {
        inner: UnixLines {
            inner: decoded,
            after_cr: false,
        },
        held: VecDeque::new(),
    }))
}

/// Drops a DOS end mark, and the line ends after it, at the very end of a text.
struct WithoutEndMark<R> {
    inner: R,
    /// Bytes that were read and not yet passed on, because they ended in what may be the mark.
    held: VecDeque<u8>,
}

impl<R: Read> Read for WithoutEndMark<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let text = before_end_mark(self.held.make_contiguous());
            if text > 0 {
                return self.held.by_ref().take(text as u64).read(buffer);
            }
            let count = self.inner.read(buffer)?;
            if count == 0 || self.held.is_empty() && before_end_mark(&buffer[..count]) == count {
                return Ok(count);
            }
            self.held.extend(&buffer[..count]);
        }
    }
}

/// The length of `bytes` without the end mark that they may end in.
fn before_end_mark(bytes: &[u8]) -> usize {
    let end = bytes.iter().enumerate().rev().take(MAX_END_MARKS);
    let end = end.take_while(|(_, byte)| [END_MARK, b'\n'].contains(byte));
    let first_mark = end.filter(|(_, byte)| **byte == END_MARK).last();
    first_mark.map_or(bytes.len(), |(at, _)| at)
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
