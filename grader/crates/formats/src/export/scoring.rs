//! A group's rules for its verdict and score, as the settings of either version of the format.

use salto_model::{Aggregation, CaseScore, VerdictRule};

use super::data::Settings;
use super::layout::{Folder, Layout};
use super::{Export, programs};
use crate::error::Result;
use crate::yaml::{list, scalar};

/// What each of the folder's own cases earns, if it has any.
fn case_score(export: &Export, folder: &Folder) -> Result<Option<CaseScore>> {
    let mut scores = folder
        .cases
        .iter()
        .map(|(_, index)| export.problem.suite.cases[*index].score);
    let first = scores.next();
    if matches!(
        first,
        Some(CaseScore::Offered { .. } | CaseScore::Percent { .. })
    ) {
        return Err(export.refuse(format!("how the checker's scores count in {}", folder.path)));
    }
    let scores_are_ignored = matches!(folder.group.aggregation, Aggregation::AllOrNothing);
    if !scores_are_ignored && scores.any(|score| Some(score) != first) {
        return Err(export.refuse(format!("cases of different worth within {}", folder.path)));
    }
    Ok(first)
}

pub(super) fn legacy_rules(
    export: &mut Export,
    layout: &Layout,
    folder: &Folder,
) -> Result<Settings> {
    let aggregation = &folder.group.aggregation;
    if !folder.group.requires.is_empty() {
        return Err(export.refuse_in_this_version(format!(
            "that {} is skipped unless another group passes",
            folder.path
        )));
    }
    // Legacy scores only an accepted submission, so a partial score has to be made AC.
    let lenient = layout.scoring && !layout.has_legacy_verdicts;
    let mut flags = Vec::new();
    let mut verdict = &folder.group.verdict;
    let mut any = lenient
        && !folder.path.is_empty()
        && matches!(
            aggregation,
            Aggregation::Sum | Aggregation::Max | Aggregation::Average
        );
    while let VerdictRule::AnyAccepted(inner) = verdict {
        (any, verdict) = (true, inner);
    }
    flags.push(match verdict {
        VerdictRule::AlwaysAccept => "always_accept",
        VerdictRule::Worst(_) => "worst_error",
        _ => "first_error",
    });
    flags.extend(any.then_some("accept_if_any_accepted"));
    let ignores_sample = folder.path.is_empty()
        && folder
            .folders
            .iter()
            .any(|inner| inner.is_sample() && (lenient || !inner.group.counted));
    flags.extend(ignores_sample.then_some("ignore_sample"));
    let stops = folder.group.stop_at_failure && !ignores_sample;
    let mut settings =
        Settings::from([("on_reject", if stops { "break" } else { "continue" }.into())]);
    if layout.scoring {
        settings.extend(legacy_scores(export, folder)?);
        flags.push(match aggregation {
            Aggregation::AllOrNothing | Aggregation::Min => "min",
            Aggregation::Max => "max",
            Aggregation::Average => "avg",
            _ => "sum",
        });
    }
    settings.insert("grader_flags", flags.join(" "));
    let has_grader =
        |other: &&Folder| matches!(other.group.aggregation, Aggregation::Grader { .. });
    let first_with_grader = layout.data.all().into_iter().find(has_grader);
    if first_with_grader.is_some() {
        settings.insert("grading", "default".into());
    }
    if let Aggregation::Grader { program, args } = aggregation {
        settings.extend([
            ("grading", "custom".into()),
            ("grader_flags", scalar(&args.join(" "), true)),
        ]);
        if first_with_grader.is_some_and(|first| first.path == folder.path) {
            programs::add(export, "graders", &program.name, program);
        }
    }
    Ok(settings)
}

/// Legacy's `accept_score`, `reject_score` and `range`.
fn legacy_scores(export: &Export, folder: &Folder) -> Result<Settings> {
    let (aggregation, max_score) = (&folder.group.aggregation, folder.group.max_score);
    let mut settings = Settings::new();
    let (accepted, rejected) = match (aggregation, case_score(export, folder)?) {
        (Aggregation::AllOrNothing, _) if !folder.folders.is_empty() && !folder.is_sample() => {
            return Err(export.refuse_in_this_version(format!(
                "that {} scores all or nothing over groups",
                folder.path
            )));
        }
        (Aggregation::AllOrNothing, _) => (max_score.unwrap_or(0.0), 0.0),
        (_, Some(CaseScore::Fixed { accepted, rejected })) => (accepted, rejected),
        (_, Some(CaseScore::UpTo { .. })) if programs::may_give_scores(export) => {
            return Err(export
                .refuse_in_this_version("a checker that gives partial scores at its own choice"));
        }
        (_, Some(CaseScore::UpTo { max })) => (max, 0.0),
        (_, Some(CaseScore::FromChecker { rejected })) => (1.0, rejected),
        _ => (0.0, 0.0),
    };
    if !folder.cases.is_empty() {
        settings.extend([
            ("accept_score", accepted.to_string()),
            ("reject_score", rejected.to_string()),
        ]);
    }
    settings.insert(
        "range",
        format!(
            "{} {}",
            if rejected < 0.0 { "-inf" } else { "0" },
            max_score.unwrap_or(f64::INFINITY)
        ),
    );
    Ok(settings)
}

/// The error for something in `folder` that only legacy can express.
fn only_in_legacy(export: &Export, folder: &Folder, what: &str) -> Result<Settings> {
    let path = if folder.path.is_empty() {
        "data"
    } else {
        &folder.path
    };
    Err(export.refuse_in_this_version(format!("{what}, as in {path}")))
}

pub(super) fn current_rules(export: &Export, layout: &Layout, folder: &Folder) -> Result<Settings> {
    let (group, path) = (&folder.group, &folder.path);
    let refuse = |what| only_in_legacy(export, folder, what);
    if matches!(group.aggregation, Aggregation::Grader { .. }) {
        return refuse("a custom grader");
    }
    if path.matches('/').count() > usize::from(!folder.is_sample())
        || !(folder.cases.is_empty() || folder.folders.is_empty())
    {
        return refuse("groups nested in this way");
    }
    if !layout.scoring {
        let is_strict = group.counted
            && matches!(
                group.verdict,
                VerdictRule::FirstFailure | VerdictRule::Worst(_)
            );
        return if is_strict {
            Ok(Settings::new())
        } else {
            refuse("failures that are forgiven")
        };
    }
    if folder.is_sample() {
        return if group.counted && group.max_score != Some(0.0) {
            refuse("samples that score")
        } else {
            Ok(Settings::new())
        };
    }
    if folder.path.is_empty() {
        let passes_on = matches!(group.aggregation, Aggregation::Sum)
            || folder
                .folders
                .iter()
                .filter(|inner| inner.group.counted)
                .count()
                == 1;
        return if passes_on {
            Ok(Settings::new())
        } else {
            refuse("a score that is not that of the secret cases")
        };
    }
    current_scores(export, layout, folder)
}

/// The `max_score`, `score_aggregation` and `require_pass` of `secret`, or of a group in it.
fn current_scores(export: &Export, layout: &Layout, folder: &Folder) -> Result<Settings> {
    let (group, path) = (&folder.group, &folder.path);
    let refuse = |what| only_in_legacy(export, folder, what);
    let score = case_score(export, folder)?;
    let mut max = group.max_score;
    if group.stop_at_failure
        && matches!(group.aggregation, Aggregation::Sum | Aggregation::Average)
        && folder.cases.len() + folder.folders.len() > 1
    {
        return refuse("a sum that ends at the first failure (`on_reject: break`)");
    }
    let aggregation = match (&group.aggregation, score) {
        (_, Some(CaseScore::Fixed { rejected, .. } | CaseScore::FromChecker { rejected }))
            if rejected != 0.0 =>
        {
            return refuse("a score for a rejected case");
        }
        (Aggregation::AllOrNothing, _) | (Aggregation::Min, Some(CaseScore::Fixed { .. })) => {
            "pass-fail"
        }
        (Aggregation::Min, _) => "min",
        (Aggregation::Sum, _) | (Aggregation::Average, Some(CaseScore::Fixed { .. })) => "sum",
        _ => return refuse("a greatest or mean score"),
    };
    // Only an unbounded group lets its checker give a case any score.
    let is_free = |folder: &&Folder| {
        folder.cases.iter().any(|(_, index)| {
            matches!(
                export.problem.suite.cases[*index].score,
                CaseScore::FromChecker { .. }
            )
        })
    };
    if folder.all().iter().any(is_free) {
        max = None;
    }
    if max.is_some_and(|max| (max - max.round()).abs() > 1e-9) {
        return refuse("a maximum that is not a whole number");
    }
    let mut settings = Settings::from([
        (
            "max_score",
            max.map_or("unbounded".into(), |max| max.round().to_string()),
        ),
        ("score_aggregation", aggregation.into()),
    ]);
    let counts = |inner: &Folder| inner.is_sample() && inner.group.counted;
    if path == "secret"
        && layout.data.group.stop_at_failure
        && layout.data.folders.iter().any(counts)
    {
        settings.insert("require_pass", "sample".into());
    } else if !group.requires.is_empty() {
        let paths = (group.requires.iter()).filter_map(|name| layout.data.path_of(name));
        settings.insert("require_pass", list(paths));
    }
    Ok(settings)
}
