//! `submissions/`: each program, and what its folder and the rules expect of it.

use std::collections::BTreeSet;
use std::io::Read;

use salto_files::ReadText;
use salto_model::{CaseScore, Example, Expectation, Problem, Program, Suite};

use super::constants::Constants;
use super::rules::{self, Claims, Rule, widen};
use crate::error::{At, Error, Result};
use crate::package::Package;
use crate::sources::has_extension;
use crate::yaml::scalars;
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
const UNFILED: &str = "neither in a verdict's folder nor in submissions.yaml";
/// DOMjudge's comments by which a source states its own result, and how early they must come.
const RESULTS_MARKER: &str = "@EXPECTED_RESULTS@:";
const SCORE_MARKER: &str = "@EXPECTED_SCORE@:";
const MARKER_WITHIN: u64 = 64 << 10;

/// Sets the examples, and makes the `model_solution` the reference. Under `legacy` a folder names
/// the submission's verdict, as problemtools reads it; otherwise it limits the verdict of every case.
pub(super) fn add(
    package: &Package,
    problem: &mut Problem,
    constants: &Constants,
    legacy: bool,
) -> Result<()> {
    let rules = rules::read(package, &problem.suite)?;
    let mut used = vec![false; rules.len()];
    for folder in package.list(&package.root.join("submissions"))? {
        if !folder.is_dir && folder.name != "submissions.yaml" {
            package.skip(&folder.path, UNFILED);
        }
        for entry in package.list(&folder.path)? {
            if package.is_header(&entry.path)
                || has_extension(&entry.path, &["md", "txt", "class", "o", "pyc", "exe"])
            {
                package.skip(&entry.path, "not a submission");
                continue;
            }
            let mut program = match package.program(&entry.path) {
                Ok(program) => constants.fill_program(program)?,
                Err(cause) => {
                    package.skip_failed(&cause);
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
                let text = |key| Ok::<_, Error>(rule.node.text_of(key)?.map(String::from));
                program.language = text("language")?.or(program.language);
                program.entry_point = text("entrypoint")?.or(program.entry_point);
                is_model |= rule.node.flag_of("model_solution")? == Some(true);
            }
            if is_model && problem.reference.is_none() {
                problem.reference = Some(program.clone());
            }
            let mut example = example(program, &folder.name, &matching, &problem.suite, legacy)?;
            if let Some(text) = marked(&example.program, SCORE_MARKER)? {
                match scalars::number(text.split([' ', '*']).next().unwrap_or_default()) {
                    Ok(score) => example.expectations.push(Expectation::Score {
                        group: String::new(),
                        range: score..=score,
                    }),
                    Err(cause) => package.unsupported(
                        &entry.path,
                        format!("its score is not checked: after {SCORE_MARKER} {cause}"),
                    ),
                }
            }
            if example.expectations.is_empty() && matching.is_empty() {
                package.skip(&entry.path, UNFILED);
            } else {
                problem.examples.push(example);
            }
        }
    }
    for (rule, _) in rules.iter().zip(used).filter(|(_, used)| !used) {
        package.irregular(&rule.node, format!("`{}` matches no submission", rule.key));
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
    let filed = marked(&program, RESULTS_MARKER)?
        .and_then(|line| verdicts_in(&line))
        .or_else(of_folder);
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
        timed_cases: timed_cases(rules, stated.is_none()),
        program,
        expectations,
        accepted,
        sets_time_limit: stated.unwrap_or(is_never_slow),
    })
}

/// The cases on which `rules` make an example's time count towards the limit. Those that may not
/// time out count `by_default`.
fn timed_cases(rules: &[&Rule], by_default: bool) -> Vec<usize> {
    let counts = |part: &&Claims| {
        let is_never_slow =
            (part.permitted.as_ref()).is_some_and(|permitted| !permitted.contains(&Tle));
        (part.use_for_time_limit).unwrap_or(is_never_slow && by_default)
    };
    let parts = rules.iter().flat_map(|rule| &rule.parts).filter(counts);
    let cases = parts.flat_map(|part| part.cases.iter().flatten().copied());
    Vec::from_iter(cases.collect::<BTreeSet<_>>())
}

/// The rest of the first line of `program` that holds `marker`.
fn marked(program: &Program, marker: &str) -> Result<Option<String>> {
    for file in program.files() {
        let (text, mut start) = (file.content.open_text(), Vec::new());
        text.and_then(|text| text.take(MARKER_WITHIN).read_to_end(&mut start))
            .at(&file.path)?;
        if let Some((_, rest)) = String::from_utf8_lossy(&start).split_once(marker) {
            return Ok(rest.lines().next().map(|line| line.trim().into()));
        }
    }
    Ok(None)
}

/// The verdicts in a list of DOMjudge's names for them, unless there are none.
fn verdicts_in(line: &str) -> Option<Vec<Verdict>> {
    let verdict = |word: &str| match word.to_ascii_uppercase().replace('_', "-").as_str() {
        "ACCEPTED" | "CORRECT" => Some(Ac),
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => Some(Wa),
        "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => Some(Tle),
        "RUN-TIME-ERROR" | "RUN-ERROR" => Some(Rte),
        "OUTPUT-LIMIT" => Some(Ole),
        "COMPILER-ERROR" => Some(Ce),
        _ => None,
    };
    let verdicts: Vec<_> = line.split([',', ' ']).filter_map(verdict).collect();
    (!verdicts.is_empty()).then(|| widen(&verdicts))
}
