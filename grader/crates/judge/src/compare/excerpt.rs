//! Cuts the few lines around a place out of a text of any size.

use std::collections::VecDeque;
use std::fmt::Write;
use std::io::{self, BufRead, BufReader, Read};

use salto_model::Excerpt;

use super::Text;

const LINES_BEFORE: usize = 3;
const LINES: usize = 7;
/// The most bytes shown of a line, and how many of them come before the place.
const WIDTH: u64 = 100;
const LEAD: u64 = 40;

/// Text with each byte that is not UTF-8 written as `\xFF`.
pub(crate) fn lossless(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// The lines around the byte at `offset`.
pub(crate) fn excerpt(text: Text, offset: u64) -> io::Result<Excerpt> {
    let (line, starts) = line_starts(text()?.take(offset))?;
    let column = offset - starts.back().copied().unwrap_or(0);
    let first_line = line + 1 - starts.len() as u64;
    let mut reader = BufReader::new(text()?);
    io::copy(&mut reader.by_ref().take(starts[0]), &mut io::sink())?;
    let mut lines = Vec::new();
    while lines.len() < LINES && !reader.fill_buf()?.is_empty() {
        let is_focus = first_line + lines.len() as u64 == line;
        let skip = if is_focus && column + LEAD > WIDTH {
            column - LEAD
        } else {
            0
        };
        lines.push(clipped_line(&mut reader, skip)?);
    }
    let more = !reader.fill_buf()?.is_empty();
    Ok(Excerpt {
        first_line,
        lines,
        line,
        column: column + 1,
        more,
    })
}

/// The number of the last line, and where it and the few before it start.
fn line_starts(mut reader: impl Read) -> io::Result<(u64, VecDeque<u64>)> {
    let (mut line, mut base, mut starts) = (1, 0, VecDeque::from([0]));
    let mut buffer = vec![0; 32 << 10];
    while let count @ 1.. = reader.read(&mut buffer)? {
        let chunk = &buffer[..count];
        line += memchr::memchr_iter(b'\n', chunk).count() as u64;
        let last: Vec<_> = memchr::memrchr_iter(b'\n', chunk)
            .take(LINES_BEFORE + 1)
            .collect();
        starts.extend(last.iter().rev().map(|&at| base + at as u64 + 1));
        starts.drain(..starts.len().saturating_sub(LINES_BEFORE + 1));
        base += count as u64;
    }
    Ok((line, starts))
}

/// Reads a line, and keeps [`WIDTH`] bytes of it from `skip` on.
fn clipped_line(reader: &mut impl BufRead, skip: u64) -> io::Result<String> {
    let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
    io::copy(&mut reader.by_ref().take(skip), &mut io::sink())?;
    let mut bytes = Vec::new();
    reader.by_ref().take(WIDTH).read_until(b'\n', &mut bytes)?;
    if bytes.last() != Some(&b'\n') {
        let ahead = reader.fill_buf()?;
        let mut count = ahead.iter().take(3).take_while(is_continuation).count();
        count += usize::from(ahead.get(count) == Some(&b'\n'));
        bytes.extend(&ahead[..count]);
        reader.consume(count);
    }
    let mut line = match skip {
        0 => lossless(&bytes),
        _ => format!(
            "…{}",
            lossless(&bytes[bytes.iter().take(3).take_while(is_continuation).count()..])
        ),
    };
    if !line.ends_with('\n') && reader.skip_until(b'\n')? > 0 {
        line += "…\n";
    }
    Ok(line)
}
