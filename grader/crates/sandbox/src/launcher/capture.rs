//! Gathers one output stream of a run, up to its limit.
//!
//! The stream is a pipe, not a file, so reopening `/dev/stdout` truncates nothing and the limit is
//! exact. A little output is sent to salto in the reply; more is spliced into a memory file.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::buffer::spare_capacity;
use rustix::io::{Errno, ioctl_fionread, read};
use rustix::pipe::{PipeFlags, SpliceFlags, fcntl_setpipe_size, pipe_with, splice};
use salto_model::ByteSize;

use crate::blob::{MAX_HEAP_BYTES, memory_file};

/// A pipe that is in real use grows to this, so that its writer seldom waits.
const LARGE_PIPE: usize = 1 << 20;

pub(super) struct Capture {
    pipe: OwnedFd,
    head: Vec<u8>,
    file: Option<File>,
    limit: u64,
    room: u64,
    /// Whether more was written than the limit allows.
    pub overflowed: bool,
}

impl Capture {
    /// Also returns the end to write to.
    pub fn new(limit: ByteSize) -> io::Result<(Self, OwnedFd)> {
        let (pipe, end) = pipe_with(PipeFlags::CLOEXEC)?;
        // The run could reopen the pipe and take the bytes first, so a read must not wait.
        rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::NONBLOCK)?;
        Ok((
            Self {
                pipe,
                head: Vec::new(),
                file: None,
                limit: limit.0,
                room: limit.0,
                overflowed: false,
            },
            end,
        ))
    }

    pub fn pipe(&self) -> BorrowedFd<'_> {
        self.pipe.as_fd()
    }

    /// Takes what is in the pipe now, and returns how much that was.
    pub fn drain(&mut self) -> io::Result<u64> {
        let waiting = ioctl_fionread(&self.pipe)?;
        self.overflowed |= waiting > self.room;
        let mut wanted = waiting.min(self.room) as usize;
        if self.file.is_none() && self.head.len() + wanted > MAX_HEAP_BYTES {
            let mut file = memory_file()?;
            file.write_all(&std::mem::take(&mut self.head))?;
            self.file = Some(file);
            // Refused once the user has many large pipes; a small one is only slower.
            let _ = fcntl_setpipe_size(&self.pipe, LARGE_PIPE);
        }
        while wanted > 0 {
            let taken = match &self.file {
                Some(file) => splice(&self.pipe, None, file, None, wanted, SpliceFlags::NONBLOCK),
                None => {
                    let mut bytes = Vec::with_capacity(wanted);
                    read(&self.pipe, spare_capacity(&mut bytes))
                        .inspect(|_| self.head.append(&mut bytes))
                }
            };
            match taken {
                Ok(0) | Err(Errno::AGAIN) => break,
                Ok(count) => {
                    wanted = wanted.saturating_sub(count);
                    self.room = self.room.saturating_sub(count as u64);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(waiting)
    }

    /// The bytes so far, or `None` after adding the file that holds them to `files`. What comes
    /// later has the whole limit again.
    pub fn take(&mut self, files: &mut Vec<OwnedFd>) -> Option<Vec<u8>> {
        self.room = self.limit;
        let Some(file) = self.file.take() else {
            return Some(std::mem::take(&mut self.head));
        };
        files.push(file.into());
        None
    }
}
