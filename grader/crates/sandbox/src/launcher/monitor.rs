//! Follows a run from its start to the end of its last process, and stops it at its limits.

use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, getpid};
use salto_model::{ByteSize, End};

use super::Launcher;
use super::capture::Capture;
use super::disk::DiskMeter;
use super::memory::{MemoryMeter, extended};
use super::processes::{self, Members, Process, clock};
use super::spawn::Child;
use super::supervisor::Supervisor;
use crate::error::{Step, checked};
use crate::protection::Confinement;
use crate::protocol::{Channel, Inspection, Reply, Report, Request};
use crate::{Limit, Limits};

/// The time between samples. Most runs end before the first.
pub(super) const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// The same, for a resident that is waiting for its next command.
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
/// How long to leave the pipes alone after a small read. Waking for each write would charge a
/// program that flushes every line for the wake-ups.
const DRAIN_DELAY: Duration = Duration::from_millis(2);
const SMALL_READ: u64 = 16 << 10;

/// Becomes readable when a child has ended. Unlike a pidfd, it also works under gVisor.
pub(super) struct ChildSignals(OwnedFd);

impl ChildSignals {
    /// `SIGCHLD` must be blocked in every thread.
    pub fn new() -> io::Result<Self> {
        // SAFETY: an all-zero signal set is a valid, empty one, and nothing else owns the result.
        unsafe {
            let mut signals = std::mem::zeroed();
            libc::sigaddset(&mut signals, libc::SIGCHLD);
            let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
            let fd = checked(libc::signalfd(-1, &signals, flags))?;
            Ok(Self(OwnedFd::from_raw_fd(fd as i32)))
        }
    }

    fn clear(&self) {
        let _ = rustix::io::read(&self.0, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }
}

/// Returns the reply for salto, and the memory files that go with it.
pub(super) fn monitor(
    launcher: &Launcher,
    child: Child,
    limits: &Limits,
    streams: [Capture; 2],
    salto: &mut Channel,
) -> io::Result<(Reply, Vec<OwnedFd>)> {
    let mut run = Run {
        supervisor: Supervisor::new(launcher, child.pid, limits)?,
        launcher,
        child,
        limits,
        streams,
        end: None,
        has_reaped: false,
        is_resident: false,
        reaped_cpu: Duration::ZERO,
        seen_cpu: BTreeMap::new(),
        cpu: Duration::ZERO,
        memory: MemoryMeter::new(limits.memory.0),
        disk: DiskMeter::new(&launcher.disk),
        timed_out: None,
        forking_until: Duration::ZERO,
        samples: 0,
        busy_balance: 0,
    };
    let stopped_for = run.follow(salto);
    let wall = run.child.started.elapsed();
    let ended_at = clock(libc::CLOCK_MONOTONIC).unwrap_or_default();
    run.kill_and_reap()?;
    let stopped_for = stopped_for.step("watch the run")?.or(run.timed_out);

    for stream in &mut run.streams {
        stream.drain().step("keep the output")?;
    }
    let end = run
        .end
        .ok_or_else(|| io::Error::other("the run's first process was lost"))?;
    let cpu = run.cpu.max(run.reaped_cpu);
    let scratch = run.disk.sample(&[]).step("measure the scratch folder")?;
    run.memory.record(scratch.unwrap_or(0));
    let overflowed = run.streams.iter().any(|stream| stream.overflowed);
    let filled_disk = scratch.is_none() || end == End::Signaled(libc::SIGXFSZ);
    let exceeded = match stopped_for {
        Some(Limit::Cpu | Limit::Wall) if run.memory.is_over() => Some(Limit::Memory),
        Some(limit) => Some(limit),
        None if overflowed => Some(Limit::Output),
        None if filled_disk => Some(Limit::Disk),
        None if run.memory.is_over() => Some(Limit::Memory),
        None => (cpu > limits.cpu).then_some(Limit::Cpu),
    };
    let mut files = Vec::new();
    if exceeded != Some(Limit::Disk) && run.disk.host_was_full(end != End::Exited(0)) {
        return Ok((Reply::DiskFull, files));
    }
    let report = Report {
        end,
        exceeded,
        cpu,
        wall,
        idle: exceeded == Some(Limit::Wall) && run.busy_balance <= 0,
        memory: ByteSize(run.memory.peak()),
        denied: run.supervisor.denied(),
        needs_restart: run.supervisor.may_have_left_files(),
        ended_at,
        streams: run.streams.map(|mut stream| stream.take(&mut files)),
    };
    Ok((Reply::Ran(report), files))
}

struct Run<'a> {
    launcher: &'a Launcher,
    child: Child,
    limits: &'a Limits,
    streams: [Capture; 2],
    supervisor: Supervisor<'a>,
    end: Option<End>,
    /// Whether the launcher has waited for any process yet.
    has_reaped: bool,
    /// Whether salto has inspected it, and so gives it one command after another.
    is_resident: bool,
    /// Of the processes that the launcher has waited for, and all that those waited for.
    reaped_cpu: Duration,
    /// Each process's own time when last seen. Nothing else records a child that nobody waits for.
    seen_cpu: BTreeMap<i32, Duration>,
    cpu: Duration,
    memory: MemoryMeter,
    disk: DiskMeter<'a>,
    /// The time limit that it has passed. It goes on only while it is about to run out of memory.
    timed_out: Option<Limit>,
    /// Until when to sample more often, since new processes have appeared.
    forking_until: Duration,
    samples: u64,
    /// How many more checks found the run busy than found it asleep.
    busy_balance: i64,
}

impl Run<'_> {
    /// Returns when the first process has ended, or with the limit that the run has passed.
    fn follow(&mut self, salto: &mut Channel) -> io::Result<Option<Limit>> {
        let launcher = self.launcher;
        let listener = launcher.listener.as_ref().map(AsFd::as_fd);
        let mut next_sample = SAMPLE_INTERVAL.min(self.limits.cpu).min(self.limits.wall);
        let mut next_drain = SAMPLE_INTERVAL / 2;
        let mut open = [true; 2];
        loop {
            let now = self.child.started.elapsed();
            let draining = now >= next_drain;
            let pipe = |index: usize| (draining && open[index]).then(|| self.streams[index].pipe());
            let children = Some(launcher.child_signals.0.as_fd());
            let sources = [children, Some(salto.as_fd()), listener, pipe(0), pipe(1)];
            let until = if draining {
                next_sample
            } else {
                next_sample.min(next_drain)
            };
            let [ended, request, call, pipes @ ..] = wait(sources, until.saturating_sub(now))?;
            if !request.is_empty() {
                let Request::Inspect = salto.receive().step("hear from salto")?.0 else {
                    return Ok(None);
                };
                if let ControlFlow::Break(limit) = self.inspect(salto)? {
                    return Ok(limit);
                }
                next_sample = self.child.started.elapsed() + SAMPLE_INTERVAL;
                next_drain = next_sample - SAMPLE_INTERVAL / 2;
                continue;
            }
            if !ended.is_empty() {
                launcher.child_signals.clear();
                while self.end.is_none() && self.reap(libc::WNOHANG) == Reaped::One {}
                if self.end.is_some() {
                    return Ok(None);
                }
            }
            if let Some(listener) = listener.filter(|_| !call.is_empty()) {
                self.supervisor.answer(listener, &mut self.disk)?;
                if let Some(bytes) = self.supervisor.excess_shared_memory() {
                    self.memory.record(bytes);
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
                return Ok(self.timed_out.or(Some(Limit::Output)));
            }
            if taken.is_some_and(|taken| taken < SMALL_READ) {
                next_drain = now + DRAIN_DELAY;
            }
            if now >= next_sample {
                match self.sample(now, self.supervisor.members())? {
                    ControlFlow::Break(limit) => return Ok(Some(limit)),
                    ControlFlow::Continue(_) if self.end.is_some() => return Ok(None),
                    ControlFlow::Continue(pause) => {
                        next_sample = self.child.started.elapsed() + pause;
                    }
                }
                // A pipe that had no writer may have been opened again.
                open = [true; 2];
            }
        }
    }

    /// Tells salto how the run stands, unless it has ended or passed a limit.
    fn inspect(&mut self, salto: &Channel) -> io::Result<ControlFlow<Option<Limit>>> {
        // Orphans are given to this thread, and the first process is a child of the other one. So
        // this finds even a process that keeps changing its id.
        let has_no_orphans = self.reap(libc::WNOHANG | libc::__WNOTHREAD) == Reaped::NoChildren;
        self.is_resident = true;
        let first = Members::Only(self.child.pid);
        if let ControlFlow::Break(limit) = self.sample(self.child.started.elapsed(), first)? {
            return Ok(ControlFlow::Break(Some(limit)));
        }
        let Some(scratch) = self.disk.sample(&[])? else {
            return Ok(ControlFlow::Break(Some(Limit::Disk)));
        };
        let peak = processes::peak_resident(self.launcher.proc.as_fd(), self.child.pid);
        self.memory.record(scratch + peak);
        for stream in &mut self.streams {
            stream.drain()?;
        }
        if self.streams.iter().any(|stream| stream.overflowed) {
            return Ok(ControlFlow::Break(Some(Limit::Output)));
        }
        if self.end.is_some() || self.timed_out.is_some() {
            return Ok(ControlFlow::Break(None));
        }
        let mut files = Vec::new();
        let inspection = Inspection {
            cpu: self.cpu,
            memory: ByteSize(self.memory.peak()),
            is_clean: has_no_orphans
                && !self.has_reaped
                && !self.supervisor.may_have_left_files()
                && self.launcher.views.current()?.temporary.are_untouched(),
            streams: (self.streams.each_mut()).map(|stream| stream.take(&mut files)),
        };
        let files: Vec<_> = files.iter().map(AsFd::as_fd).collect();
        salto.send(&Reply::Inspected(inspection), &files)?;
        Ok(ControlFlow::Continue(()))
    }

    /// Measures the run. Returns the limit that it has passed, or the time until the next sample.
    fn sample(
        &mut self,
        now: Duration,
        members: Members,
    ) -> io::Result<ControlFlow<Limit, Duration>> {
        while self.reap(libc::WNOHANG) == Reaped::One {}
        let processes = processes::list(self.launcher.proc.as_fd(), members)?;

        let known = self.seen_cpu.len();
        let mut waited = self.reaped_cpu;
        for process in &processes {
            if let Some(own) = process.cpu() {
                self.seen_cpu.insert(process.pid, own);
                waited += own + process.children_cpu;
            }
        }
        let before = self.cpu;
        self.cpu = self.cpu.max(waited).max(self.seen_cpu.values().sum());
        // A child that nobody waits for is charged only up to the last sample that saw it.
        if self.seen_cpu.len() > known.max(1) && (!self.is_resident || processes.len() > 2) {
            self.forking_until = now + 5 * SAMPLE_INTERVAL;
        }
        if self.samples.is_multiple_of(4) {
            let is_busy = processes.iter().any(Process::is_busy);
            self.busy_balance += if is_busy { 1 } else { -1 };
        }
        self.samples += 1;
        let Some(scratch) = self.disk.sample_if_due(&processes)? else {
            return Ok(ControlFlow::Break(Limit::Disk));
        };
        self.memory.sample(&processes, scratch, self.cpu);
        if self.memory.is_over() {
            return Ok(ControlFlow::Break(Limit::Memory));
        }

        let Limits { cpu, wall, .. } = *self.limits;
        if self.cpu >= cpu {
            self.timed_out = Some(Limit::Cpu);
            let goes_on = now < extended(wall)
                && (self.memory).will_pass_limit(&processes, self.cpu, extended(cpu));
            return Ok(match goes_on {
                true => ControlFlow::Continue(SAMPLE_INTERVAL),
                false => ControlFlow::Break(Limit::Cpu),
            });
        }
        if now >= wall && self.end.is_none() {
            return Ok(ControlFlow::Break(Limit::Wall));
        }
        if self.is_resident && processes.len() == 1 && self.cpu < before + SAMPLE_INTERVAL / 20 {
            return Ok(ControlFlow::Continue(IDLE_INTERVAL));
        }
        let threads: u64 = processes.iter().map(|process| process.threads).sum();
        let until_limit = ((cpu - self.cpu) / threads.max(1) as u32).min(wall.saturating_sub(now));
        let longest = SAMPLE_INTERVAL / if now < self.forking_until { 5 } else { 1 };
        let pause = until_limit.clamp(Duration::from_millis(1), longest);
        Ok(ControlFlow::Continue(pause))
    }

    /// Kills and waits for whatever is left of the run.
    fn kill_and_reap(&mut self) -> io::Result<()> {
        let first = self.child.pid;
        let target = kill_target(self.supervisor.members(), getpid())?;
        if self.launcher.confinement == Confinement::None {
            kill(target);
            // With no sandbox it can leave its group.
            if self.end.is_none() {
                kill(first.as_raw_pid());
            }
        }
        // Orphans become the launcher's, so having no children proves that nothing is left.
        loop {
            match self.reap(libc::WNOHANG) {
                Reaped::One => {}
                Reaped::NoChildren => break,
                Reaped::NoneYet => {
                    kill(target);
                    self.reap(0);
                }
            }
        }
        self.launcher.child_signals.clear();
        Ok(())
    }

    fn reap(&mut self, flags: i32) -> Reaped {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
        let (pid, usage) = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            let pid = libc::wait4(-1, &mut status, flags | libc::__WALL, &mut usage);
            (pid, usage)
        };
        match pid {
            0 => return Reaped::NoneYet,
            ..0 => return Reaped::NoChildren,
            _ => {}
        }
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        self.has_reaped = true;
        self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        self.memory.record((usage.ru_maxrss as u64) << 10);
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

/// The argument with which `kill` reaches all of `members`, when `launcher` calls it.
fn kill_target(members: Members, launcher: Pid) -> io::Result<i32> {
    match members {
        Members::Group(group) | Members::Only(group) => Ok(-group.as_raw_pid()),
        // Anywhere else, -1 would reach every process of the user.
        Members::All if launcher.is_init() => Ok(-1),
        Members::All => Err(io::Error::other(
            "the launcher is not process 1 of a PID namespace",
        )),
    }
}

fn kill(target: i32) {
    // SAFETY: no argument is a pointer. The only failure is that nothing is left to kill.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Waits until one of `sources` is readable or `timeout` has passed, and returns each one's events.
fn wait<const N: usize>(
    sources: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> io::Result<[PollFlags; N]> {
    let present = sources.iter().flatten();
    let mut fds: Vec<_> = present.map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    let mut events = fds.iter().map(PollFd::revents);
    Ok(sources.map(|source| {
        source
            .and_then(|_| events.next())
            .unwrap_or(PollFlags::empty())
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_process_one_may_kill_every_process() {
        let other = Pid::from_raw(4711).unwrap();
        assert_eq!(kill_target(Members::All, Pid::INIT).unwrap(), -1);
        assert!(kill_target(Members::All, other).is_err());
    }
}
