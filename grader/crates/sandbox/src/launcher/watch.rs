//! Follows a run from its start to the end of its last process, and stops it at its limits.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use salto_model::{ByteSize, End};

use super::capture::Capture;
use super::census::{Members, Process, census, clock};
use super::gate::Gate;
use super::spawn::Child;
use super::{Launcher, Walls};
use crate::error::Step;
use crate::wire::Report;
use crate::{Limit, Limits};

/// The time between samples. Most runs end before the first.
pub(super) const SAMPLE: Duration = Duration::from_millis(10);
/// How long output that only trickles is left in its pipe. Waking for each write would charge a
/// program that flushes every line for the wake-ups.
const TRICKLE: Duration = Duration::from_millis(2);
/// Output in smaller helpings than this is a trickle.
const HELPING: u64 = 16 << 10;

/// Returns the report, and the memory files that go with it.
pub(super) fn watch(
    launcher: &Launcher,
    child: Child,
    limits: &Limits,
    streams: [Capture; 2],
    salto: BorrowedFd,
) -> io::Result<(Report, Vec<OwnedFd>)> {
    let mut run = Run {
        gate: Gate::new(launcher, child.pid, limits.processes),
        launcher,
        child,
        limits,
        streams,
        end: None,
        reaped_cpu: Duration::ZERO,
        seen_cpu: BTreeMap::new(),
        cpu: Duration::ZERO,
        memory: 0,
        was_over: false,
        forking_until: Duration::ZERO,
        samples: 0,
        busy: 0,
    };
    let stopped_for = run.follow(salto);
    let wall = run.child.started.elapsed();
    let ended_at = clock(libc::CLOCK_MONOTONIC).unwrap_or_default();
    run.end_all(matches!(stopped_for, Ok(None)));
    let stopped_for = stopped_for.step("watch the run")?;

    for stream in &mut run.streams {
        stream.drain().step("keep the output")?;
    }
    let end = run
        .end
        .ok_or_else(|| io::Error::other("the run's first process was lost"))?;
    let cpu = run.cpu.max(run.reaped_cpu);
    let scratch = launcher.disk.added(&[]);
    let memory = run.memory.max(scratch.unwrap_or(0));
    let passed = [
        (
            run.streams.iter().any(|stream| stream.overflowed),
            Limit::Output,
        ),
        (
            scratch.is_none() || end == End::Signaled(libc::SIGXFSZ),
            Limit::Disk,
        ),
        (memory > limits.memory.0, Limit::Memory),
        (cpu > limits.cpu, Limit::Cpu),
    ];
    let exceeded = stopped_for.or(passed
        .into_iter()
        .find_map(|(passed, limit)| passed.then_some(limit)));
    let mut files = Vec::new();
    let report = Report {
        end,
        exceeded,
        cpu,
        wall,
        idle: exceeded == Some(Limit::Wall) && run.busy <= 0,
        memory: ByteSize(memory),
        ended_at,
        streams: run.streams.map(|stream| stream.finish(&mut files)),
    };
    Ok((report, files))
}

struct Run<'a> {
    launcher: &'a Launcher,
    child: Child,
    limits: &'a Limits,
    streams: [Capture; 2],
    gate: Gate<'a>,
    end: Option<End>,
    /// Of the processes that the launcher has waited for, and all that those waited for.
    reaped_cpu: Duration,
    /// Each process's own time when last seen. Nothing else records a child that nobody waits for.
    seen_cpu: BTreeMap<i32, Duration>,
    cpu: Duration,
    memory: u64,
    /// Whether the last sample found several processes over the memory limit together.
    was_over: bool,
    /// Until when to sample more often, since new processes have appeared.
    forking_until: Duration,
    samples: u64,
    /// The looks that found the run busy, less those that found it asleep.
    busy: i64,
}

impl Run<'_> {
    /// Returns when the first process has ended, or with the limit that the run has passed.
    fn follow(&mut self, salto: BorrowedFd) -> io::Result<Option<Limit>> {
        let mut next_sample = SAMPLE.min(self.limits.cpu).min(self.limits.wall);
        let mut next_drain = SAMPLE / 2;
        let mut open = [true; 2];
        loop {
            let now = self.child.started.elapsed();
            let draining = now >= next_drain;
            let pipe = |index: usize| (draining && open[index]).then(|| self.streams[index].pipe());
            let listener = self.launcher.listener.as_ref().map(AsFd::as_fd);
            let sources = [
                Some(self.child.pidfd.as_fd()),
                Some(salto),
                listener,
                pipe(0),
                pipe(1),
            ];
            let until = if draining {
                next_sample
            } else {
                next_sample.min(next_drain)
            };
            let [ended, salto_gone, asked, pipes @ ..] = wait(sources, until.saturating_sub(now))?;
            if !salto_gone.is_empty() {
                return Err(io::Error::other("salto has gone"));
            }
            if !ended.is_empty() {
                return Ok(None);
            }
            if let Some(listener) = listener.filter(|_| !asked.is_empty()) {
                self.gate.answer(listener)?;
                self.memory = self.memory.max(self.gate.shared);
                if self.memory > self.limits.memory.0 {
                    return Ok(Some(Limit::Memory));
                }
            }

            let now = self.child.started.elapsed();
            let mut taken = None;
            for (index, events) in pipes.into_iter().enumerate() {
                if events.contains(PollFlags::IN) {
                    taken = taken.max(Some(self.streams[index].drain()?));
                } else if !events.is_empty() {
                    open[index] = false;
                }
            }
            if self.streams.iter().any(|stream| stream.overflowed) {
                return Ok(Some(Limit::Output));
            }
            if taken.is_some_and(|taken| taken < HELPING) {
                next_drain = now + TRICKLE;
            }
            if now >= next_sample {
                match self.sample(now)? {
                    Err(limit) => return Ok(Some(limit)),
                    Ok(_) if self.end.is_some() => return Ok(None),
                    Ok(pause) => next_sample = self.child.started.elapsed() + pause,
                }
                // A pipe that had no writer may have been opened again.
                open = [true; 2];
            }
        }
    }

    /// Measures the run. Returns the pause until the next sample, or the limit that was passed.
    fn sample(&mut self, now: Duration) -> io::Result<Result<Duration, Limit>> {
        while self.reap(libc::WNOHANG) == Reaped::One {}
        let members = self.gate.members();
        let processes = census(self.launcher.proc.as_fd(), members)?;

        let known = self.seen_cpu.len();
        let mut waited = self.reaped_cpu;
        for process in &processes {
            if let Some(own) = process.cpu() {
                self.seen_cpu.insert(process.pid, own);
                waited += own + process.children_cpu;
            }
        }
        self.cpu = self.cpu.max(waited).max(self.seen_cpu.values().sum());
        if self.samples.is_multiple_of(4) {
            self.busy += if processes.iter().any(Process::is_busy) {
                1
            } else {
                -1
            };
        }
        self.samples += 1;
        let Some(scratch) = self.launcher.disk.added(&processes) else {
            return Ok(Err(Limit::Disk));
        };
        self.weigh(&processes, scratch);

        Ok(if self.memory > self.limits.memory.0 {
            Err(Limit::Memory)
        } else if self.cpu >= self.limits.cpu {
            Err(Limit::Cpu)
        } else if now >= self.limits.wall && self.end.is_none() {
            Err(Limit::Wall)
        } else {
            let threads = processes
                .iter()
                .map(|process| process.threads)
                .sum::<u64>()
                .max(1);
            let soonest = ((self.limits.cpu - self.cpu) / threads as u32)
                .min(self.limits.wall.saturating_sub(now));
            // A child that nobody waits for is charged only up to the last sample that saw it.
            let has_new_child = self.seen_cpu.len() > known.max(1);
            if has_new_child {
                self.forking_until = now + 5 * SAMPLE;
            }
            let longest = if now < self.forking_until {
                SAMPLE / 5
            } else {
                SAMPLE
            };
            Ok(soonest.clamp(Duration::from_millis(1), longest))
        })
    }

    fn weigh(&mut self, processes: &[Process], scratch: u64) {
        let resident = || processes.iter().map(|process| process.resident);
        self.memory = self.memory.max(scratch + resident().max().unwrap_or(0));
        // The plain sum counts shared pages again and again, so it only says when to look closer.
        let at_most = scratch + resident().sum::<u64>();
        let limit = self.limits.memory.0;
        let was_over = std::mem::take(&mut self.was_over);
        if at_most > self.memory && (at_most > limit || self.samples.is_multiple_of(8)) {
            let together = scratch + processes.iter().map(Process::proportional).sum::<u64>();
            // Between `vfork` and `exec` two processes show the same memory, so once is no proof.
            self.was_over = together > limit;
            if !self.was_over || was_over {
                self.memory = self.memory.max(together);
            }
        }
    }

    /// Kills and waits for whatever is left of the run.
    fn end_all(&mut self, first_has_ended: bool) {
        let (key, walls) = (self.launcher.key, self.launcher.walls);
        let group = -self.child.pid.as_raw_pid();
        if let Walls::None = walls {
            key.kill(group);
            if self.end.is_none() {
                key.kill(self.child.pid.as_raw_pid());
            }
            while self.reap(0) == Reaped::One {}
            return;
        }
        // Orphans become the launcher's, so having no children proves that nothing is left.
        let mut state = if first_has_ended {
            Reaped::One
        } else {
            Reaped::NoneYet
        };
        while state != Reaped::NoChildren {
            state = if state == Reaped::One {
                self.reap(libc::WNOHANG)
            } else {
                key.kill(if matches!(self.gate.members(), Members::All) {
                    -1
                } else {
                    group
                });
                self.reap(0)
            };
        }
    }

    fn reap(&mut self, flags: i32) -> Reaped {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
        let (pid, usage) = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            (
                libc::wait4(-1, &mut status, flags | libc::__WALL, &mut usage),
                usage,
            )
        };
        match pid {
            0 => return Reaped::NoneYet,
            ..0 => return Reaped::NoChildren,
            _ => {}
        }
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        self.memory = self.memory.max((usage.ru_maxrss as u64) << 10);
        if pid == self.child.pid.as_raw_pid() && self.end.is_none() {
            self.end = Some(if libc::WIFSIGNALED(status) {
                End::Signaled(libc::WTERMSIG(status))
            } else {
                End::Exited(libc::WEXITSTATUS(status))
            });
        }
        Reaped::One
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reaped {
    One,
    NoneYet,
    NoChildren,
}

/// Waits until one of `sources` is readable or `timeout` has passed, and returns each one's events.
fn wait<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> io::Result<[PollFlags; N]> {
    let mut fds: Vec<_> = sources
        .iter()
        .flatten()
        .map(|fd| PollFd::new(fd, PollFlags::IN))
        .collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    let mut events = fds.iter().map(PollFd::revents);
    Ok(sources.map(|source| {
        source
            .and_then(|_| events.next())
            .unwrap_or(PollFlags::empty())
    }))
}
