//! Runs unit tests in one process for as long as that works, and starts again after a test that ends it.

use std::time::Duration;

use rustix::process::Signal;
use salto_languages::Executable;
use salto_model::{ByteSize, Cause, End, Progress, SourceFile, TestFailure, Verdict};
use salto_sandbox::{Blob, Collect, Command, Limit, Limits, Outcome};

use super::protocol::{self, Event, Kind, PLAN_FILE, REPORT_FILE, Tokens};
use super::results::{Results, Selection, TestResult, failed};
use crate::case::{STOP_AT, WallLimit};
use crate::pool::RunPermit;
use crate::{Error, launch};

/// The drivers hold each test to its limit. Behind them, the sandbox gives a process the time of
/// this many tests, and this much more for starting.
const TESTS_PER_PROCESS: u32 = 10;
const TIME_TO_START: Duration = Duration::from_secs(15);
/// A listing stops here, which is more than a problem may have.
const MOST_TESTS: usize = 10_001;

/// One built submission, and the limits for each of its tests.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub executable: &'a Executable,
    pub files: &'a [SourceFile],
    pub time_limit: Duration,
    /// What the limit on the clock is multiplied by.
    pub patience: u32,
    pub memory: ByteSize,
    pub output: ByteSize,
    /// Whether to start no new process once a test has failed.
    pub stops_at_failure: bool,
    pub progress: &'a dyn Progress,
}

/// Where a process was when its report ended.
#[derive(Default)]
pub(super) struct Position {
    /// The tests that have started and not finished, with the CPU time before each.
    open: Vec<(String, Duration)>,
    scope: String,
    has_ended: bool,
    /// The limit at which the driver says that it stopped the process, and its CPU time then.
    stopped: Option<(Kind, Duration)>,
    /// They count only for the tests that get no result of their own.
    broken: Vec<TestResult>,
}

impl Position {
    /// Whether the framework finished, with every file loaded and no test under way.
    pub(super) fn is_clean_end(&self) -> bool {
        self.has_ended && self.open.is_empty() && self.broken.is_empty()
    }
}

impl Batch<'_> {
    fn timers(&self) -> (Duration, Duration) {
        (
            self.time_limit.mul_f64(STOP_AT),
            WallLimit::Normal.duration(self.time_limit) * self.patience,
        )
    }

    pub(super) fn command(&self, cpu: Duration, wall: Duration) -> Result<Command, Error> {
        let limits = Limits {
            cpu,
            wall,
            memory: self.memory,
            output: self.output,
            disk: self.output,
            processes: launch::PROCESSES,
        };
        let mut command = self.executable.command(limits);
        for file in self.files {
            command.files.push(launch::copy_of(file)?);
        }
        Ok(command)
    }

    /// One process for the tests of a plan.
    fn planned<'p>(
        &self,
        mode: &str,
        lines: impl Iterator<Item = (&'p str, &'p str)>,
    ) -> Result<Command, Error> {
        let (cpu, wall) = self.timers();
        let mut command = self.command(
            TIME_TO_START + cpu * TESTS_PER_PROCESS,
            (TIME_TO_START + wall * TESTS_PER_PROCESS) * 2,
        )?;
        let plan = Blob::from_bytes(protocol::plan(cpu, wall, mode, lines).as_bytes())?;
        command.files.push(launch::scratch_file(PLAN_FILE, &plan));
        command.collect = Collect::Under(REPORT_FILE.into());
        Ok(command)
    }

    /// One process for the tests with these ids, for a caller that does not read its report.
    pub(crate) fn unreported(&self, ids: &[&str]) -> Result<Command, Error> {
        self.planned("only", ids.iter().map(|id| (*id, "0")))
    }

    /// One process for the tests with these ids, and the tokens by which they report a pass.
    pub(super) fn command_for<'i>(
        &self,
        ids: impl Iterator<Item = &'i String>,
    ) -> Result<(Command, Tokens<'i>), Error> {
        let tokens = protocol::tokens(ids);
        let lines = tokens.iter().map(|(id, token)| (*id, token.as_str()));
        Ok((self.planned("only", lines)?, tokens))
    }

    /// Adds what a process has reported to `results`. With `tokens`, only those tests count.
    pub(super) fn read_report(
        &self,
        outcome: &Outcome,
        tokens: Option<&Tokens>,
        results: &mut Results,
    ) -> Result<Position, Error> {
        let report = launch::collected(outcome, REPORT_FILE)
            .map(Blob::to_vec)
            .transpose()?
            .unwrap_or_default();
        let (mut position, before) = (Position::default(), results.all.len());
        for event in protocol::events(&report) {
            results.describe(&event);
            self.take(event, tokens, &mut position, results);
        }
        for result in &mut results.all[before..] {
            result.memory = outcome.memory;
        }
        Ok(position)
    }

    pub(super) fn run(&self, permit: &RunPermit, selection: Selection) -> Result<Results, Error> {
        self.run_processes(permit, selection, false)
    }

    /// `is_repeat` says that these tests have finished before, in a process that used too much memory.
    fn run_processes(
        &self,
        permit: &RunPermit,
        selection: Selection,
        is_repeat: bool,
    ) -> Result<Results, Error> {
        let mut results = Results::default();
        while results.all.len() < MOST_TESTS {
            if self.progress.is_called_off() {
                return Err(Error::Fault("judging was called off".into()));
            }
            let (command, tokens) = match selection {
                Selection::Only(ids) => {
                    let left = ids.iter().filter(|id| results.get(id).is_none());
                    let (command, tokens) = self.command_for(left)?;
                    if tokens.is_empty() {
                        break;
                    }
                    (command, Some(tokens))
                }
                Selection::All => {
                    let done = results.all.iter().map(|done| (done.test.id.as_str(), "-"));
                    (self.planned("all", done)?, None)
                }
                Selection::List => (self.planned("list", std::iter::empty())?, None),
            };
            let (outcome, before) = (permit.run(&command)?, results.all.len());
            // A brief peak is noticed late, so any test that finished may have caused it.
            if let (Some(Limit::Memory), Some(tokens)) = (outcome.exceeded, &tokens) {
                let mut finished = Results::default();
                self.read_report(&outcome, Some(tokens), &mut finished)?;
                let ids: Vec<_> = finished.all.into_iter().map(|own| own.test.id).collect();
                if let ([id], 1) = (&ids[..], tokens.len()) {
                    let failure = Some((Verdict::Mle, Cause::Memory(self.memory)));
                    results.add(TestResult {
                        memory: outcome.memory,
                        ..TestResult::new(id, failure)
                    });
                    continue;
                } else if !ids.is_empty() {
                    let parts = if is_repeat || ids.len() == tokens.len() {
                        2
                    } else {
                        1
                    };
                    for part in ids.chunks(ids.len().div_ceil(parts)) {
                        results.merge(
                            part,
                            &self.run_processes(permit, Selection::Only(part), true)?,
                        );
                    }
                    continue;
                }
            }
            let position = self.read_report(&outcome, tokens.as_ref(), &mut results)?;
            let has_progressed = results.all.len() > before;
            let goes_on = self.settle(
                &outcome,
                command.limits,
                position,
                has_progressed,
                selection,
                &mut results,
            )?;
            if !goes_on
                || self.stops_at_failure
                    && results
                        .all
                        .iter()
                        .any(|result| result.verdict != Verdict::Ac)
            {
                break;
            }
        }
        results.apply_descriptions();
        Ok(results)
    }

    /// Takes in one event. With `tokens`, only those tests count.
    fn take(
        &self,
        event: Event,
        tokens: Option<&Tokens>,
        position: &mut Position,
        results: &mut Results,
    ) {
        let Event {
            kind,
            cpu,
            id,
            text,
        } = event;
        let token = tokens.map(|tokens| tokens.get(id.as_str()));
        let (given, share) = text.split_once(' ').unwrap_or((&text, ""));
        let share = share
            .parse()
            .ok()
            .filter(|share: &f64| kind == Kind::Pass && share.is_finite())
            .unwrap_or(1.0)
            .clamp(0.0, 1.0);
        let failure = match kind {
            Kind::Enter => return position.scope = id,
            Kind::End => return position.has_ended = true,
            Kind::Timeout | Kind::Idle => return position.stopped = Some((kind, cpu)),
            Kind::Broken => {
                return position
                    .broken
                    .push(TestResult::new(&id, failed(TestFailure::NotLoaded(text))));
            }
            Kind::Skip if id.ends_with("::") => {
                return position
                    .broken
                    .push(TestResult::new(&id, failed(TestFailure::Skipped)));
            }
            Kind::Weight | Kind::Visibility | Kind::HideErrors => return,
            _ if token == Some(None) => return,
            Kind::Start => return position.open.push((id, cpu)),
            Kind::Pass if token.flatten().is_some_and(|token| token != given) => return,
            Kind::Pass if share == 0.0 && tokens.is_some() => {
                failed(TestFailure::Assertion("the test gave no points".into()))
            }
            Kind::Pass => None,
            Kind::Fail => failed(TestFailure::Assertion(text)),
            Kind::Error => failed(TestFailure::Exception(text)),
            Kind::Skip => failed(TestFailure::Skipped),
        };
        let start = position
            .open
            .iter()
            .rposition(|(own, _)| *own == id)
            .map(|place| position.open.remove(place).1);
        let used = cpu.saturating_sub(start.unwrap_or(cpu));
        let is_late = used > self.time_limit && failure.is_none();
        results.is_in_doubt |= is_late;
        let mut result = TestResult::new(
            &id,
            if is_late {
                Some((Verdict::Tle, Cause::Cpu(self.time_limit)))
            } else {
                failure
            },
        );
        (result.test.cpu, result.share) = (used, share);
        results.add(result);
    }

    /// Blames the end of a process on a test or a file, and says whether another is to be started.
    fn settle(
        &self,
        outcome: &Outcome,
        limits: Limits,
        mut position: Position,
        has_progressed: bool,
        selection: Selection,
        results: &mut Results,
    ) -> Result<bool, Error> {
        let open = position.open.pop();
        if position.has_ended && open.is_none() {
            for result in &position.broken {
                results.add_to_scope(selection, result);
            }
            return Ok(false);
        }
        let is_out_of_memory = self.executable.ran_out_of_memory(outcome, limits.memory);
        // Earlier tests may have used up what the whole process is allowed.
        let is_new = |(id, _): &(String, Duration)| results.get(id).is_none();
        if has_progressed
            && open
                .as_ref()
                .is_none_or(|open| is_new(open) && (outcome.exceeded.is_some() || is_out_of_memory))
        {
            return Ok(true);
        }
        let used = position
            .stopped
            .map_or(outcome.cpu, |(_, cpu)| cpu)
            .saturating_sub(open.as_ref().map_or(Duration::ZERO, |(_, start)| *start));
        let (cpu, wall) = self.timers();
        let is = |kind, signal: Signal| {
            position.stopped.is_some_and(|(own, _)| own == kind)
                || outcome.end == End::Signaled(signal.as_raw())
        };
        let failure = match outcome.exceeded {
            _ if is_out_of_memory => Some((Verdict::Mle, Cause::Memory(limits.memory))),
            Some(Limit::Output) => Some((Verdict::Ole, Cause::Output(limits.output))),
            Some(Limit::Disk) => Some((Verdict::Ole, Cause::Disk(limits.disk))),
            Some(Limit::Wall) if !outcome.idle && used < cpu => {
                return Err(Error::Fault(
                    "the machine is too busy to time the unit tests".into(),
                ));
            }
            Some(Limit::Wall) if outcome.idle => Some((Verdict::Tle, Cause::Idle(wall))),
            Some(_) => Some((Verdict::Tle, Cause::Cpu(self.time_limit))),
            None if is(Kind::Timeout, Signal::PROF)
                || is(Kind::Idle, Signal::ALARM) && used > cpu =>
            {
                Some((Verdict::Tle, Cause::Cpu(self.time_limit)))
            }
            None if is(Kind::Idle, Signal::ALARM) => {
                // A test that sleeps uses next to no CPU time. One that waited for a core has used some.
                results.is_in_doubt |= open.is_some() && used > self.time_limit / 10;
                Some((Verdict::Tle, Cause::Idle(wall)))
            }
            None if matches!(outcome.end, End::Exited(_))
                && (open.is_some() || outcome.stderr.is_empty()) =>
            {
                failed(TestFailure::Exited)
            }
            None if matches!(outcome.end, End::Exited(_)) => {
                failed(TestFailure::NotLoaded(launch::tail(&outcome.stderr)))
            }
            None => Some((Verdict::Rte, Cause::Crash(outcome.end))),
        };
        let is_too_slow = matches!(failure, Some((_, Cause::Cpu(_))));
        let mut result =
            TestResult::new(open.as_ref().map_or(&position.scope, |(id, _)| id), failure);
        (result.memory, result.stderr) = (outcome.memory, launch::tail(&outcome.stderr));
        result.test.cpu = if is_too_slow { used.max(cpu) } else { used };
        if open.is_some() {
            let before = results.all.len();
            results.add(result);
            return Ok(has_progressed || results.all.len() > before);
        }
        let goes_on =
            matches!(selection, Selection::Only(_)) && results.add_to_scope(selection, &result);
        if !goes_on {
            result.test.id.clear();
            results.add_to_scope(selection, &result);
        }
        Ok(goes_on)
    }
}
