//! Reports for the terminal. Each is a string with colour codes, which `anstream` removes where
//! they are not wanted. All other text goes through [`visible`] first.

mod class;
mod failure;
mod generation;
mod hardening;
mod judgement;
mod overview;
mod scores;
mod stress;
mod verification;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use salto_model::Verdict;

pub use self::class::{class, class_summary, moved_marks, setup_warnings};
pub use self::generation::generation;
pub use self::hardening::hardening;
pub use self::judgement::{judgement, summary};
pub use self::overview::{Overview, Starter};
pub use self::stress::stress;
pub(crate) use self::verification::part_name;
pub use self::verification::verification;
use crate::visible;

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(crate) const FAULT: Style = AnsiColor::Magenta.on_default();

/// The line that tells of an error.
pub fn error(message: &str) -> String {
    format!("{} {}\n", paint(BAD.bold(), "error:"), visible(message))
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Je => FAULT,
        _ => BAD,
    }
}

fn verdict(verdict: Verdict) -> String {
    paint(style_of(verdict), verdict)
}

fn bold(text: impl Display) -> String {
    paint(BOLD, text)
}

fn dim(text: impl Display) -> String {
    paint(DIM, text)
}

/// A name, which must not start a line of its own.
pub(crate) fn one_line(text: &str) -> String {
    visible(text).replace('\n', "␊").replace('\t', "␉")
}

/// Untrusted `text` under a heading, behind a margin that keeps it from passing for salto's own.
fn quote(heading: &str, text: &str) -> String {
    let lines = visible(text)
        .lines()
        .map(|line| format!("    {} {line}\n", paint(DIM, "│")))
        .collect::<String>();
    format!("  {heading}\n{lines}")
}

/// A table with no rules, whose columns from `numeric_from` on are set to the right.
fn table(
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
    numeric_from: usize,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty();
    table
        .set_header(header.iter().map(|title| paint(DIM, title)))
        .add_rows(rows);
    table
        .column_iter_mut()
        .skip(numeric_from)
        .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
        .lines()
        .map(|line| format!(" {}\n", line.trim_end()))
        .collect()
}
