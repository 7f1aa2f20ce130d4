//! A position in a stream, with a bounded look ahead.

use std::io::{self, Read};

use super::Place;

/// A token longer than this is compared in pieces of this size, and is never a number.
pub(super) const PIECE: usize = 4096;
const MOST_BUFFERED: usize = 128 << 10;

/// The white space of the ICPC format, which unlike Rust's includes the vertical tab.
#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    byte == b' ' || byte.wrapping_sub(9) <= 4
}

/// The tokens of a text that is in memory.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty())
}

/// Where `part`, a slice of `text`, starts.
pub(super) fn offset_in(text: &[u8], part: &[u8]) -> u64 {
    (part.as_ptr().addr() - text.as_ptr().addr()) as u64
}

pub(super) struct Cursor<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The stream's offset of the buffer's first byte.
    base: u64,
    ended: bool,
}

impl<R: Read> Cursor<R> {
    pub(super) fn new(reader: R) -> Self {
        // Most outputs are tiny, so the buffer starts small and grows as it is refilled.
        Self {
            reader,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            base: 0,
            ended: false,
        }
    }

    pub(super) fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// What follows: more than [`PIECE`] bytes, or else all that is left.
    #[inline]
    pub(super) fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start <= PIECE && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    pub(super) fn advance(&mut self, count: usize) {
        self.start += count;
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.base += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        self.buffer
            .resize((self.buffer.len() * 4).clamp(2 * PIECE, MOST_BUFFERED), 0);
        while self.end <= PIECE && !self.ended {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Moves past white space, and counts the line ends in it.
    pub(super) fn skip_space(&mut self) -> io::Result<u64> {
        let mut lines = 0;
        loop {
            let ahead = self.ahead()?;
            let count = ahead.iter().take_while(|&&byte| is_space(byte)).count();
            lines += ahead[..count].iter().filter(|&&byte| byte == b'\n').count() as u64;
            let done = count < ahead.len() || count == 0;
            self.advance(count);
            if done {
                return Ok(lines);
            }
        }
    }
}

/// The length of the longest common start.
#[inline]
pub(super) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut count = 0;
    for (x, y) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        let difference = u128::from_le_bytes(*x) ^ u128::from_le_bytes(*y);
        if difference != 0 {
            return count + difference.trailing_zeros() as usize / 8;
        }
        count += 16;
    }
    count
        + a[count..]
            .iter()
            .zip(&b[count..])
            .take_while(|(x, y)| x == y)
            .count()
}

/// The first byte that differs, if any does.
pub fn first_difference(answer: impl Read, output: impl Read) -> io::Result<Option<Place>> {
    let (mut answer, mut output) = (Cursor::new(answer), Cursor::new(output));
    loop {
        let (a, b) = (answer.ahead()?, output.ahead()?);
        if a.is_empty() && b.is_empty() {
            return Ok(None);
        }
        let count = common_prefix(a, b);
        if count == 0 {
            return Ok(Some(Place {
                answer: answer.offset(),
                output: output.offset(),
            }));
        }
        answer.advance(count);
        output.advance(count);
    }
}
