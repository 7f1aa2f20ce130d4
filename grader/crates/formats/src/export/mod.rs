//! Writing any problem as a self-contained ICPC package.
//!
//! A problem is refused if a verdict or a score would change. Anything else that is left out gets a note.

mod data;
mod examples;
mod latex;
mod layout;
mod metadata;
mod programs;
mod scoring;
mod statement;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use salto_model::{Problem, Source};

use crate::LoadOptions;
use crate::bundle::Bundle;
use crate::error::{Error, Result};
use crate::package::Package;

/// A version of the ICPC problem package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// What Kattis, DOMjudge and problemtools read.
    Legacy,
    /// `2025-09`, which BAPCtools reads.
    Current,
}

/// No version of the format has this name.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the formats are legacy and 2025-09")]
pub struct UnknownFormat;

impl FromStr for ExportFormat {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        let mut all = [Self::Legacy, Self::Current].into_iter();
        all.find(|format| format.to_string() == text)
            .ok_or(UnknownFormat)
    }
}

impl fmt::Display for ExportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Legacy {
            "legacy"
        } else {
            "2025-09"
        })
    }
}

/// Writes `problem`, whose data must all exist, to the new folder or zip `out`. Returns notes on
/// what the package lacks or does differently.
pub fn export(problem: &Problem, format: ExportFormat, out: &Path) -> Result<Vec<String>> {
    let options = LoadOptions::default();
    let source = Package::of(problem, &options);
    let mut export = Export {
        problem,
        format,
        source,
        bundle: Bundle::default(),
        notes: Vec::new(),
    };
    if !problem.suite.functions.is_empty() {
        return Err(export.refuse("the `function` of salto.yaml"));
    }
    if problem.suite.build != salto_model::BuildSettings::default() {
        return Err(export.refuse("the `build` of salto.yaml"));
    }
    if let Some(feature) = beyond_the_format(&problem.suite) {
        return Err(export.refuse(feature));
    }
    let layout = layout::arrange(&export)?;
    let checker = programs::add_checker(&mut export)?;
    let validators = programs::add_validators(&mut export)?;
    programs::add_includes(&mut export)?;
    data::add(&mut export, &layout, &validators)?;
    examples::add(&mut export, &layout);
    metadata::add(&mut export, &layout, checker)?;
    if problem
        .plan
        .as_ref()
        .is_some_and(|plan| !plan.generators.is_empty())
    {
        export
            .note("the plan and its generators are left out; the data that they made is all there");
    }
    if problem
        .reference
        .as_ref()
        .is_some_and(|reference| matches!(reference.source, Source::Builtin(_)))
    {
        export.note("the built-in reference is left out");
    }
    if layout.scoring && layout.has_legacy_verdicts && !export.is_legacy() {
        export.note(
            "2025-09 keeps the score of a submission that is not accepted; legacy gives it 0",
        );
    }
    let name = out.file_stem().unwrap_or_default().to_string_lossy();
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    {
        export.note(format!(
            "other tools want a package's name in small letters and digits only, unlike `{name}`"
        ));
    }
    export.bundle.write(out)?;
    Ok(export.notes)
}

/// The first thing that `suite` does with its cases, and no ICPC package can.
fn beyond_the_format(suite: &salto_model::Suite) -> Option<String> {
    use salto_model::{Aggregation, Case, Group, Invocation};
    fn in_group(group: &Group) -> Option<String> {
        match group.aggregation {
            _ if group.is_extra => Some(format!("the extra credit of `{}`", group.name)),
            Aggregation::Deductions { .. } => {
                Some("grade reductions that do not add up to the maximum".into())
            }
            _ => group.children().find_map(in_group),
        }
    }
    let in_case = |case: &Case| {
        let what = match (&case.invocation, case.expected.outputs.first()) {
            (Invocation::Shell(_), _) => "the shell command".into(),
            (Invocation::UnitTest(_), _) => "the unit test".into(),
            (Invocation::Check(_), _) => "the check".into(),
            (Invocation::Call { .. }, _) => "the function call".into(),
            (_, Some((output, _))) => format!("the expectation on {output}"),
            _ if !case.expected.checks_answer => "the unchecked output".into(),
            _ => return None,
        };
        Some(format!("{what} of the case `{}`", case.name))
    };
    suite
        .cases
        .iter()
        .find_map(in_case)
        .or_else(|| in_group(&suite.root))
}

struct Export<'a> {
    problem: &'a Problem,
    format: ExportFormat,
    /// The original folder, for what the model does not hold: credits, pictures and attachments.
    source: Package<'a>,
    bundle: Bundle,
    notes: Vec<String>,
}

impl Export<'_> {
    fn is_legacy(&self) -> bool {
        self.format == ExportFormat::Legacy
    }

    fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    fn refuse(&self, what: impl fmt::Display) -> Error {
        let cause = format!("the {} format cannot express {what}", self.format);
        Error::invalid(Path::new(&self.problem.suite.name), cause)
    }

    /// Like `refuse`, for something that the other version of the format can express.
    fn refuse_in_this_version(&self, what: impl fmt::Display) -> Error {
        let other = if self.is_legacy() {
            ExportFormat::Current
        } else {
            ExportFormat::Legacy
        };
        self.refuse(format!("{what}; try --format {other}"))
    }
}

/// `name` in the characters that the format allows.
fn file_name(name: &str) -> String {
    let allowed = |(at, c): (usize, char)| match c {
        '.' | '-' if at > 0 => c,
        '/' => '-',
        _ if c.is_ascii_alphanumeric() => c,
        _ => '_',
    };
    name.char_indices().map(allowed).collect()
}
