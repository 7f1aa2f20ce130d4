//! An activity of Moodle's Virtual Programming Lab, whose tests are in `vpl_evaluate.cases`.

mod case;
mod giotes;
mod output;
mod parse;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use salto_model::{
    Aggregation, Case, ExpectedStatus, Invocation, Matcher, Output, Problem, SourceFile,
};

use super::{Format, Kind, course_problem};
use crate::error::{Error, Result};
use crate::groups::{ScoredCase, USUAL_MAXIMUM};
use crate::package::Package;
use crate::settings;
use crate::settings::schema::{VplEvaluator, VplSettings};
use crate::sources::has_extension;
use crate::yaml::scalars;
use case::{Field, WrittenCase};

pub(super) const FORMAT: Format = Format {
    name: "Moodle VPL",
    kind: Kind::Course,
    recognises: |root| root.join(FILE).is_file(),
    load,
    documentation: &["*.md", "*.pdf", "*.html", "vpl_debug.sh"],
};

const FILE: &str = "vpl_evaluate.cases";
/// What VPL's evaluator grades out of, unless Moodle tells it otherwise.
const VPL_MAXIMUM: f64 = 10.0;
const DATA_EXTENSIONS: [&str; 8] = ["txt", "csv", "tsv", "dat", "json", "xml", "bin", "in"];

struct Activity<'a> {
    package: &'a Package<'a>,
    path: PathBuf,
}

fn load(package: &Package) -> Result<Problem> {
    let activity = Activity {
        package,
        path: package.root.join(FILE),
    };
    activity.check_scripts()?;
    let text = package.text(&activity.path)?.unwrap_or_default();
    let written = activity.of_variation(activity.parse(&text)?)?;
    let data = activity.data_files(&text)?;
    let maximum = activity.maximum(&written);
    let mut entries = Vec::new();
    for (number, case) in (1..).zip(&written) {
        let reduction = |maximum| activity.reduction(case, maximum, written.len());
        entries.push(ScoredCase {
            points: maximum.map(reduction).transpose()?,
            ..ScoredCase::ungrouped(activity.case(number, case, &data)?)
        });
    }
    let reductions: f64 = entries.iter().filter_map(|entry| entry.points).sum();
    let mut problem = course_problem(package, &FORMAT, entries)?;
    let root = &mut problem.suite.root;
    if let (Some(maximum), Some(total)) = (maximum, root.max_score) {
        // The points of the `checks` in salto.yaml come on top of the activity's maximum.
        root.max_score = Some(maximum + (total - reductions));
        if matches!(root.aggregation, Aggregation::Sum) && (reductions - maximum).abs() > 1e-9 {
            root.aggregation = Aggregation::Deductions { total };
        }
    }
    Ok(problem)
}

impl Activity<'_> {
    fn settings(&self) -> Option<&VplSettings> {
        self.package.settings.vpl.as_ref()
    }

    fn error_at(&self, line: usize, cause: impl Display) -> Error {
        Error::at_line(&self.path, line.max(1), cause)
    }

    /// Moodle keeps the choice of evaluator outside the file, so an unstated one is reported
    /// wherever it matters.
    fn parse(&self, text: &str) -> Result<Vec<WrittenCase>> {
        let stated = self.settings().and_then(|vpl| vpl.evaluator);
        let advise = |remark: String| {
            let advice = "state the activity's evaluator in salto.yaml, with `vpl: {evaluator: \
                 giotes}` or `default`";
            self.package
                .irregular(&self.path, format!("{remark}; {advice}"));
        };
        match (stated, giotes::first_own_line(text)) {
            (Some(VplEvaluator::Default), _) => parse::parse(text, &self.path),
            (Some(VplEvaluator::Giotes), _) => giotes::parse(text, &self.path),
            (None, Some(line)) => {
                advise(format!("read as a GIOTES file, because of line {line}"));
                giotes::parse(text, &self.path)
            }
            (None, None) => {
                let cases = parse::parse(text, &self.path)?;
                let swallowed = cases.iter().find_map(|case| {
                    let outputs = case.outputs.iter().map(|output| output.text.as_str());
                    outputs
                        .chain([case.input.as_str()])
                        .find_map(giotes::tag_within)
                });
                if let Some(line) = swallowed {
                    advise(format!(
                        "`{line:.60}` is read as part of the value above it, as VPL's \
                         default evaluator does"
                    ));
                }
                Ok(cases)
            }
        }
    }

    /// Moodle exports these scripts empty unless the teacher wrote them.
    fn check_scripts(&self) -> Result<()> {
        let is_custom = |path: &Path| {
            let text = self.package.text(path)?.unwrap_or_default();
            Ok::<_, Error>(
                text.lines()
                    .any(|line| !line.trim().is_empty() && !line.starts_with('#')),
            )
        };
        let [evaluate, run] =
            ["vpl_evaluate.sh", "vpl_run.sh"].map(|name| self.package.root.join(name));
        if is_custom(&evaluate)? {
            let feature =
                format!("a custom evaluator; remove this script to judge by {FILE} alone");
            return Err(Error::Unsupported {
                path: evaluate,
                feature,
            });
        }
        if is_custom(&run)? && self.package.settings.build.is_none() {
            self.package.unsupported(
                run,
                "this script is not run; if it builds in a special way, say that with \
                 `build` in salto.yaml",
            );
        }
        Ok(())
    }

    /// The cases for everyone, and those of the variation that `salto.yaml` names.
    fn of_variation(&self, mut cases: Vec<WrittenCase>) -> Result<Vec<WrittenCase>> {
        let named = cases
            .iter()
            .map(|case| case.variation.as_str())
            .filter(|name| !name.is_empty());
        let known = Vec::from_iter(named.collect::<BTreeSet<_>>());
        let stated = self.settings().and_then(|vpl| vpl.variation.as_ref());
        let chosen = stated.map_or(String::new(), |name| name.value.trim().to_lowercase());
        let advice = format!(
            "choose one of {} in salto.yaml, with `vpl: {{variation: NAME}}`",
            known.join(", ")
        );
        match stated {
            Some(name) if !known.is_empty() && !known.contains(&chosen.as_str()) => {
                return Err(settings::error_at(
                    self.package,
                    name,
                    format!(
                        "no case has this variation; {}",
                        salto_model::suggest(&chosen, &known)
                    ),
                ));
            }
            None if known.is_empty() => {}
            None if cases.iter().all(|case| !case.variation.is_empty()) => {
                return Err(Error::invalid(
                    &self.path,
                    format!("every case is for one variation; {advice}"),
                ));
            }
            None => self.package.irregular(
                &self.path,
                format!("the cases of variations are left out; {advice}"),
            ),
            Some(_) => {}
        }
        cases.retain(|case| case.variation.is_empty() || case.variation == chosen);
        Ok(cases)
    }

    /// The activity's files that are data by their extension, or that the cases name. A source may
    /// be the solution, so it is never one.
    fn data_files(&self, cases: &str) -> Result<Vec<SourceFile>> {
        let package = self.package;
        let mut files = Vec::new();
        for entry in package.list(&package.root)? {
            let is_data = has_extension(&entry.path, &DATA_EXTENSIONS)
                || entry.name.contains('.') && cases.contains(&entry.name);
            let is_other = entry.is_dir
                || entry.name.starts_with("vpl_")
                || package.language_of(&entry.path).is_some();
            if is_data && !is_other {
                files.extend(package.files_at(entry.name.as_ref())?);
            }
        }
        Ok(files)
    }

    fn case(&self, number: usize, written: &WrittenCase, data: &[SourceFile]) -> Result<Case> {
        let name = match written.description.as_str() {
            "" => format!("Test {number}"),
            description => description.to_owned(),
        };
        let mut case = Case::new(name, written.input.as_str().into(), "".into());
        // VPL shows a failed case in full, unless it has a message to show in its place.
        case.sample = written.fail_message.is_empty();
        case.hint = (!case.sample).then(|| written.fail_message.clone());
        case.args.clone_from(&written.arguments);
        let seconds = |Field { text, line }: &Field| {
            salto_model::parse_seconds(text)
                .map_err(|cause| self.error_at(*line, scalars::refusal(text, cause)))
        };
        case.time_limit = written.time_limit.as_ref().map(seconds).transpose()?;
        case.files = data.to_vec();
        if let Some(program) = &written.program {
            self.run_teachers_program(program, &mut case)?;
        }
        let matcher = |output: &Field| {
            output::matcher(&output.text).map_err(|cause| self.error_at(output.line, cause))
        };
        let alternatives: Vec<_> = written.outputs.iter().map(matcher).collect::<Result<_>>()?;
        if alternatives
            .iter()
            .any(|own| matches!(own, Matcher::Contains(pattern) if pattern.regex.is_empty()))
        {
            self.package.irregular(
                &self.path,
                format!(
                    "the output of `{}` has no words, so any output passes; put it in quotes",
                    case.name
                ),
            );
        }
        let status = |code: &Field| {
            scalars::exit_status(&code.text).map_err(|cause| self.error_at(code.line, cause))
        };
        case.expected.checks_answer = false;
        case.expected.exit_status = match (
            written.exit_code.as_ref().map(status).transpose()?,
            alternatives.is_empty(),
        ) {
            (None, true) => {
                return Err(self.error_at(
                    written.line,
                    "this case has no `output`, so nothing could pass it",
                ));
            }
            (None, false) => ExpectedStatus::Any,
            (Some(status), true) => ExpectedStatus::Exactly(status),
            (Some(status), false) if written.needs_code_and_output => {
                ExpectedStatus::Exactly(status)
            }
            (Some(status), false) => {
                self.package.irregular(
                    &self.path,
                    "as in VPL, a case with an output and an exit code passes if either is right",
                );
                ExpectedStatus::Suffices(status)
            }
        };
        if !alternatives.is_empty() {
            case.expected
                .outputs
                .push((Output::Terminal, Matcher::AnyOf(alternatives)));
        }
        Ok(case)
    }

    /// Makes `case` start a program of the activity, which finds the submission at `./vpl_test`.
    fn run_teachers_program(&self, program: &Field, case: &mut Case) -> Result<()> {
        let name = program.text.trim_start_matches("./");
        if name == "vpl_test" {
            return Ok(());
        }
        if name.contains('/') || !self.package.root.join(name).is_file() {
            let cause = format!(
                "salto can run only a script that lies beside this file, and `{name}` does not"
            );
            return Err(self.error_at(program.line, cause));
        }
        case.files.retain(|file| file.path != Path::new(name));
        let files = self.package.files_at(name.as_ref())?.into_iter();
        case.files.extend(files.map(|file| SourceFile {
            executable: true,
            ..file
        }));
        let words = [vec![format!("./{name}")], std::mem::take(&mut case.args)].concat();
        let command = shlex::try_join(words.iter().map(String::as_str))
            .map_err(|cause| self.error_at(program.line, cause))?;
        let launcher =
            "cat >vpl_test <<'END'\n#!/bin/bash\nexec {program} \"$@\"\nEND\nchmod +x vpl_test";
        case.invocation = Invocation::Shell(format!("{launcher}\n{command}"));
        Ok(())
    }

    /// The activity's maximum grade. `None` if nothing is stated that depends on it.
    fn maximum(&self, cases: &[WrittenCase]) -> Option<f64> {
        if let Some(stated) = self.settings().and_then(|vpl| vpl.max_grade) {
            return Some(stated.0);
        }
        let mut reductions = cases
            .iter()
            .flat_map(|case| &case.grade_reduction)
            .peekable();
        reductions.peek()?;
        if reductions.all(|reduction| reduction.text.ends_with('%')) {
            return Some(USUAL_MAXIMUM);
        }
        let remark = format!(
            "grade reductions are taken to be out of {VPL_MAXIMUM}; state the activity's \
             maximum in salto.yaml, with `vpl: {{max_grade: N}}`"
        );
        self.package.irregular(&self.path, remark);
        Some(VPL_MAXIMUM)
    }

    /// What failing `case` costs: its grade reduction, or else an equal share among `count` cases.
    fn reduction(&self, case: &WrittenCase, maximum: f64, count: usize) -> Result<f64> {
        let Some(Field { text, line }) = &case.grade_reduction else {
            return Ok(maximum / count as f64);
        };
        let (number, unit) = match text.strip_suffix('%') {
            Some(share) => (share.trim(), maximum / 100.0),
            None => (text.as_str(), 1.0),
        };
        let points = scalars::points(number);
        Ok(unit * points.map_err(|cause| self.error_at(*line, scalars::refusal(text, cause)))?)
    }
}
