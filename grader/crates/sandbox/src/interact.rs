//! Two runs, each one's output being the other's input.
//!
//! salto keeps its own copies of the pipes' ends open. So one side cannot notice that the other has
//! ended before salto has recorded that, and which ended first is never a race. The exception is the
//! interactor's output, which it may close to tell the submission that no more input comes.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, fchmod, fcntl_setfl};
use rustix::io::{Errno, read, retry_on_intr};
use rustix::pipe::{PipeFlags, pipe_with};
use salto_model::End;

use crate::error::Step;
use crate::{Command, Error, Outcome, Sandbox};

/// How long to wait for the exit of an interactor whose output has closed.
const GRACE_PERIOD: Timespec = Timespec {
    tv_sec: 2,
    tv_nsec: 0,
};

/// What became of an interaction. Neither outcome has any standard output.
#[derive(Clone, Debug)]
pub struct Interaction {
    /// The submission's run.
    pub submission: Outcome,
    /// The interactor's run.
    pub interactor: Outcome,
    /// Whether the interactor ended before it could learn of the submission's end.
    pub interactor_ended_first: bool,
}

/// Runs both to their ends; their `stdin` fields are ignored.
///
/// What is written to a side that has ended is discarded, with one exception: once the interactor
/// has ended with a status other than 0 or 42, the submission's next write meets a broken pipe.
pub fn interact(
    (submission_box, submission): (&mut Sandbox, &Command),
    (interactor_box, interactor): (&mut Sandbox, &Command),
) -> Result<Interaction, Error> {
    let (queries_in, queries_out) = shared_pipe().step("make a pipe")?;
    let (replies_in, replies_out) = shared_pipe().step("make a pipe")?;
    interactor_box.begin(interactor, &[queries_in.as_fd(), replies_out.as_fd()])?;
    drop(replies_out);
    submission_box.begin(submission, &[replies_in.as_fd(), queries_out.as_fd()])?;

    let mut sockets = [&submission_box, &interactor_box]
        .map(|side| PollFd::from_borrowed_fd(side.socket(), PollFlags::IN));
    retry_on_intr(|| poll(&mut sockets, None)).step("wait for the runs")?;
    let mut was_ending = false;
    let (submission, interactor) = if sockets[0].revents().is_empty() {
        let first = interactor_box.finish(interactor)?;
        if matches!(first.outcome.end, End::Exited(0 | 42)) {
            discard_until_end(&queries_in, submission_box)?;
        } else {
            drop(queries_in);
        }
        (submission_box.finish(submission)?, first)
    } else {
        let first = submission_box.finish(submission)?;
        // An exit closes the pipe a moment before it is reported, and the submission may fail on that.
        was_ending = first.outcome.end != End::Exited(0)
            && has_no_writer(&replies_in)?
            && ends_soon(interactor_box)?;
        drop(queries_out);
        discard_until_end(&replies_in, interactor_box)?;
        (first, interactor_box.finish(interactor)?)
    };
    Ok(Interaction {
        interactor_ended_first: was_ending || interactor.ended_at < submission.ended_at,
        submission: submission.outcome,
        interactor: interactor.outcome,
    })
}

fn has_no_writer(pipe: &OwnedFd) -> io::Result<bool> {
    let mut fds = [PollFd::new(pipe, PollFlags::empty())];
    retry_on_intr(|| poll(&mut fds, Some(&Timespec::default())))?;
    Ok(fds[0].revents().contains(PollFlags::HUP))
}

fn ends_soon(side: &Sandbox) -> io::Result<bool> {
    let mut fds = [PollFd::from_borrowed_fd(side.socket(), PollFlags::IN)];
    Ok(retry_on_intr(|| poll(&mut fds, Some(&GRACE_PERIOD)))? > 0)
}

/// A pipe that a run under another user can open again, as `/dev/stdin` or `/dev/stdout`.
fn shared_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let ends = pipe_with(PipeFlags::CLOEXEC)?;
    fchmod(&ends.0, Mode::from_raw_mode(0o666))?;
    Ok(ends)
}

fn discard_until_end(pipe: &OwnedFd, writer: &Sandbox) -> io::Result<()> {
    // The writer could reopen the pipe and take the bytes first, so a read must not wait.
    fcntl_setfl(pipe, OFlags::NONBLOCK)?;
    let mut buffer = vec![0u8; 64 << 10];
    loop {
        let mut fds =
            [writer.socket(), pipe.as_fd()].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut fds, None))?;
        if !fds[0].revents().is_empty() {
            return Ok(());
        }
        match read(pipe, &mut buffer) {
            Ok(0) => return Ok(()),
            Ok(_) | Err(Errno::AGAIN | Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}
