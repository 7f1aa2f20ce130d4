//! `submissions/`: each program, and what its folder and the rules expect of it.

use std::io::Read;

use salto_files::ReadText;
use salto_model::{CaseScore, Example, Expectation, Problem, Program, Suite};

use super::constants::Constants;
use super::rules::{self, Claims, Rule, widen};
use crate::error::{At, Result};
use crate::package::Package;
use crate::sources::{has_extension, is_header};
use salto_model::Verdict::{self, Ac, Ce, Mle, Ole, Rte, Tle, Wa};

/// Each folder with the verdicts that it permits, one of which it requires unless that is AC.
/// Those from `no_output` on are DOMjudge's.
const FOLDERS: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Ac]),
    ("wrong_answer", &[Wa]),
    ("time_limit_exceeded", &[Tle]),
    ("run_time_error", &[Rte]),
    ("rejected", &[Wa, Tle, Rte]),
    ("brute_force", &[Tle, Rte]),
    ("no_output", &[Wa]),
    ("output_limit", &[Ole]),
    ("memory_limit_exceeded", &[Mle]),
    ("compiler_error", &[Ce]),
];
/// DOMjudge's way for a source to state its own verdicts, which must come this early in it.
const MARKER: &str = "@EXPECTED_RESULTS@:";
const MARKER_WITHIN: u64 = 64 << 10;

/// Sets the examples, and makes the `model_solution` the reference. Under `legacy` a folder names
/// the submission's verdict, as problemtools reads it; otherwise it speaks of every case.
pub(super) fn add(
    package: &Package,
    problem: &mut Problem,
    constants: &Constants,
    legacy: bool,
) -> Result<()> {
    let rules = rules::read(package, &problem.suite)?;
    let mut unfiled = Vec::new();
    let mut used = vec![false; rules.len()];
    for folder in package.list(&package.root.join("submissions"))? {
        if !folder.is_dir && folder.name != "submissions.yaml" {
            unfiled.push(folder.name.clone());
        }
        for entry in package.list(&folder.path)? {
            if is_header(&entry.path)
                || has_extension(&entry.path, &["md", "txt", "class", "o", "pyc", "exe"])
            {
                package.warn_at(&entry.path, "skipped: not a submission");
                continue;
            }
            let mut program = match package.program(&entry.path) {
                Ok(program) => constants.fill_program(program)?,
                Err(cause) => {
                    package.warn(format!("{cause}; skipped"));
                    continue;
                }
            };
            program.name = format!("{}/{}", folder.name, entry.name);
            let (mut matching, mut is_model) = (Vec::new(), false);
            for (rule, used) in rules
                .iter()
                .zip(&mut used)
                .filter(|(rule, _)| rule.pattern.covers(&program.name))
            {
                *used = true;
                matching.push(rule);
                let text = |key| {
                    rule.node
                        .get(key)
                        .map(|node| node.text().map(String::from))
                        .transpose()
                };
                program.language = text("language")?.or(program.language);
                program.entry_point = text("entrypoint")?.or(program.entry_point);
                is_model |= rule
                    .node
                    .get("model_solution")
                    .map_or(Ok(false), |node| node.flag())?;
            }
            if is_model && problem.reference.is_none() {
                problem.reference = Some(program.clone());
            }
            let example = example(program, &folder.name, &matching, &problem.suite, legacy)?;
            if example.expectations.is_empty() && matching.is_empty() {
                unfiled.push(format!("{}/", folder.name));
            } else {
                problem.examples.push(example);
            }
        }
    }
    if !unfiled.is_empty() {
        unfiled.dedup();
        let text = format!(
            "skipped {}: not in a verdict's folder, nor in submissions.yaml",
            unfiled.join(", ")
        );
        package.warn_at(&package.root.join("submissions"), text);
    }
    for (rule, _) in rules.iter().zip(used).filter(|(_, used)| !used) {
        package.warn(
            rule.node
                .remark(format!("`{}` matches no submission", rule.key)),
        );
    }
    Ok(())
}

fn example(
    program: Program,
    folder: &str,
    rules: &[&Rule],
    suite: &Suite,
    legacy: bool,
) -> Result<Example> {
    let of_folder = || {
        FOLDERS
            .iter()
            .find(|(name, _)| *name == folder)
            .map(|(_, verdicts)| widen(verdicts))
    };
    let filed = marked_verdicts(&program)?.or_else(of_folder);
    // A rule keyed by the folder's own name replaces its defaults, key by key.
    let mut base = rules
        .iter()
        .find(|rule| rule.key == folder)
        .map(|rule| rule.whole.clone())
        .unwrap_or_default();
    let overridden = base.permitted.is_some() || base.required.is_some();
    let is_filed_correct = filed.as_deref() == Some(&[Ac]);
    let mut expectations = Vec::new();
    let mut by_verdict_alone = false;
    match filed {
        Some(verdicts) if (legacy && !overridden) || verdicts.contains(&Ce) => {
            by_verdict_alone = true;
            expectations.push(Expectation::Overall(verdicts));
            let is_fixed = suite
                .cases
                .iter()
                .all(|case| matches!(case.score, CaseScore::Fixed { .. }));
            expectations.extend((is_filed_correct && is_fixed).then_some(Expectation::Full));
        }
        Some(verdicts) => {
            base.permitted
                .get_or_insert_with(|| widen(&[&verdicts[..], &[Ac]].concat()));
            if !is_filed_correct {
                base.required.get_or_insert(verdicts);
            }
        }
        None if folder == "partially_accepted" => {
            expectations.extend(legacy.then(|| Expectation::Overall(vec![Ac])));
            let claims_all = rules.iter().any(|rule| rule.node.get("score").is_some());
            expectations.extend(
                (suite.root.max_score.is_some() && !claims_all).then_some(Expectation::Partial),
            );
        }
        None => {}
    }
    let others = rules
        .iter()
        .filter(|rule| rule.key != folder)
        .map(|rule| &rule.whole);
    let wholes: Vec<&Claims> = [&base].into_iter().chain(others).collect();
    for claims in wholes
        .iter()
        .copied()
        .chain(rules.iter().flat_map(|rule| &rule.parts))
    {
        expectations.extend(claims.expectations(suite));
    }
    let permitted = || {
        wholes
            .iter()
            .filter_map(|claims| claims.permitted.as_deref())
    };
    let accepted =
        (by_verdict_alone && is_filed_correct) || permitted().any(|verdicts| verdicts == [Ac]);
    let is_never_slow = accepted || permitted().any(|verdicts| !verdicts.contains(&Tle));
    let stated = wholes
        .iter()
        .rev()
        .find_map(|claims| claims.use_for_time_limit);
    Ok(Example {
        program,
        expectations,
        accepted,
        sets_time_limit: stated.unwrap_or(is_never_slow),
    })
}

fn marked_verdicts(program: &Program) -> Result<Option<Vec<Verdict>>> {
    for file in program.files() {
        let mut start = Vec::new();
        file.content
            .open_text()
            .and_then(|text| text.take(MARKER_WITHIN).read_to_end(&mut start))
            .at(&file.path)?;
        let Some(at) = memchr::memmem::find(&start, MARKER.as_bytes()) else {
            continue;
        };
        let rest = String::from_utf8_lossy(&start[at + MARKER.len()..]);
        let line = rest
            .lines()
            .next()
            .unwrap_or_default()
            .to_ascii_uppercase()
            .replace('_', "-");
        let verdict = |word: &str| match word {
            "ACCEPTED" | "CORRECT" => Some(Ac),
            "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => Some(Wa),
            "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => Some(Tle),
            "RUN-TIME-ERROR" | "RUN-ERROR" => Some(Rte),
            "OUTPUT-LIMIT" => Some(Ole),
            "COMPILER-ERROR" => Some(Ce),
            _ => None,
        };
        let verdicts: Vec<_> = line.split([',', ' ']).filter_map(verdict).collect();
        if !verdicts.is_empty() {
            return Ok(Some(widen(&verdicts)));
        }
    }
    Ok(None)
}
