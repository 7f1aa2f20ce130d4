//! Progress on standard error: a bar on a terminal, plain lines in a pipe.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use salto_model::{Judgement, Progress};

use crate::terminal::{WARNING, one_line, paint};
use crate::{points, visible};

/// Shows [`Progress`] to the user.
pub struct Bar {
    bar: Option<ProgressBar>,
    /// Whether each stage and each finished job gets a line, where there is no bar.
    logs: bool,
}

impl Default for Bar {
    /// A bar if standard error is a terminal, and otherwise only messages.
    fn default() -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::no_length()
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        });
        Self { bar, logs: false }
    }
}

impl Bar {
    /// From now on, prints a line per stage and per job if standard error is not a terminal.
    pub fn log_when_piped(&mut self) {
        self.logs = true;
    }

    /// Shows each of `warnings`.
    pub fn warn_all(&self, warnings: &[impl ToString]) {
        for warning in warnings {
            self.warn(&warning.to_string());
        }
    }

    /// Takes the bar away until the next stage. Call it before printing.
    pub fn clear(&self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }

    /// Tells the user something, in a line of its own.
    pub fn say(&self, message: &str) {
        self.print(&visible(message));
    }

    /// Shows a report from [`terminal`](crate::terminal).
    pub fn show(&self, report: &str) {
        report.lines().for_each(|line| self.print(line));
    }

    fn print(&self, line: &str) {
        let print = || drop(writeln!(anstream::stderr(), "{line}"));
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Progress for Bar {
    fn start(&self, what: &str, steps: u64) {
        match &self.bar {
            Some(bar) => {
                bar.set_length(steps);
                bar.set_message(one_line(what));
                bar.reset();
                bar.enable_steady_tick(Duration::from_millis(250));
            }
            None if self.logs => self.say(what),
            None => {}
        }
    }

    fn advance(&self, steps: u64) {
        if let Some(bar) = &self.bar {
            bar.inc(steps);
        }
    }

    fn judged(&self, judgement: &Judgement) {
        if self.bar.is_none() && self.logs {
            let Judgement {
                submission,
                problem,
                verdict,
                ..
            } = judgement;
            self.print(&one_line(&format!(
                "  {submission} on {problem}: {verdict}, {}",
                points(judgement.score, judgement.max_score)
            )));
        }
    }

    fn warn(&self, message: &str) {
        self.print(&format!(
            "{} {}",
            paint(WARNING, "warning:"),
            visible(message)
        ));
    }
}
