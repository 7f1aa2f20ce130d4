//! `problem.yaml` and the other settings. Credits are carried over.

use salto_model::{CaseScore, Limits, TimeLimit};

use super::layout::Layout;
use super::{Export, statement};
use crate::bundle::uuid;
use crate::error::Result;
use crate::settings;
use crate::yaml::{Node, list, scalar};

pub(super) fn add(export: &mut Export, layout: &Layout, has_checker: bool) -> Result<()> {
    let problem = export.problem;
    let path = problem.root.join("problem.yaml");
    let old = if export.source.is_icpc() {
        export.source.yaml(&path)?
    } else {
        Node::null(&path)
    };
    let languages = statement::add(export, &old)?;
    let mut lines = if export.is_legacy() {
        legacy(export, layout, &old, has_checker)?
    } else {
        current(export, layout, &old, &languages)?
    };
    let own_uuid = || uuid(&format!("{}\n{}", problem.suite.name, problem.title));
    lines.push(format!(
        "uuid: {}",
        old.get("uuid").map_or_else(own_uuid, Node::flow)
    ));
    lines.extend(copied(&old, &["license", "rights_owner"]));
    lines.push(format!("limits:\n  {}", limits(export).join("\n  ")));
    export
        .bundle
        .add_text("problem.yaml", &(lines.join("\n") + "\n"));

    add_salto_settings(export);
    for folder in ["attachments", "solution"] {
        if export.source.is_icpc() && (folder == "attachments" || !export.is_legacy()) {
            export
                .bundle
                .add_files(folder, &export.source.files(&problem.root.join(folder))?);
        }
    }
    Ok(())
}

/// Keeps in a `salto.yaml` what the format cannot state.
fn add_salto_settings(export: &mut Export) {
    let suite = &export.problem.suite;
    let mut lines = settings::write::lines_beyond_icpc(suite);
    if !suite.limits.time_factors.is_empty() {
        export.note(
            "other judges give every language the same time; \
             only salto reads the factors in salto.yaml",
        );
    }
    if suite.limits.stack.is_some() || suite.limits.recursion.is_some() {
        export.note("only salto reads `stack_limit` and `recursion_limit` in salto.yaml");
    }
    if let Some(languages) = suite.languages.as_ref().filter(|_| export.is_legacy()) {
        export.note("legacy allows every language; only salto reads the list in salto.yaml");
        lines.push(format!("languages: {}", list(languages)));
    }
    if !lines.is_empty() {
        export
            .bundle
            .add_text(settings::FILE, &(lines.join("\n") + "\n"));
    }
}

fn copied(old: &Node, keys: &[&str]) -> Vec<String> {
    keys.iter()
        .filter_map(|key| Some(format!("{key}: {}", old.get(key)?.flow())))
        .collect()
}

/// People or sources, each of which is a text or has a `name`, in one text.
fn names(node: &Node) -> Result<String> {
    let names = node
        .items()
        .iter()
        .map(|item| item.get("name").unwrap_or(item).text());
    Ok(scalar(&names.collect::<Result<Vec<_>>>()?.join(", "), true))
}

fn legacy(export: &Export, layout: &Layout, old: &Node, has_checker: bool) -> Result<Vec<String>> {
    let suite = &export.problem.suite;
    let mut lines = vec![format!("name: {}", scalar(&export.problem.title, true))];
    if layout.scoring {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".into());
        let objective = old
            .get("grading")
            .and_then(|grading| grading.get("objective"));
        lines.extend(objective.map(|objective| format!("  objective: {}", objective.flow())));
    }
    if has_checker {
        let scores = suite
            .cases
            .iter()
            .any(|case| matches!(case.score, CaseScore::FromChecker { .. }));
        let words = [
            ("custom", true),
            ("interactive", suite.interactor.is_some()),
            ("score", scores),
        ];
        let words: Vec<_> = words
            .into_iter()
            .filter(|(_, applies)| *applies)
            .map(|(word, _)| word)
            .collect();
        lines.push(format!("validation: {}", words.join(" ")));
    }
    let credits = old.get("credits").and_then(|credits| {
        if credits.is_map() {
            credits.get("authors")
        } else {
            Some(credits)
        }
    });
    for (key, node) in [
        ("author", old.get("author").or(credits)),
        ("source", old.get("source")),
    ] {
        lines.extend(
            node.map(names)
                .transpose()?
                .map(|names| format!("{key}: {names}")),
        );
    }
    let url = old.get("source_url").or(old
        .get("source")
        .and_then(|source| source.items().first()?.get("url")));
    lines.extend(url.map(|url| format!("source_url: {}", url.flow())));
    if let Some(keywords) = old.get("keywords") {
        let words: Vec<_> = keywords
            .words()?
            .iter()
            .map(|word| word.replace(' ', "-"))
            .collect();
        lines.push(format!("keywords: {}", scalar(&words.join(" "), true)));
    }
    Ok(lines)
}

fn current(
    export: &Export,
    layout: &Layout,
    old: &Node,
    languages: &[String],
) -> Result<Vec<String>> {
    let suite = &export.problem.suite;
    let mut types = vec![if layout.scoring {
        "scoring"
    } else {
        "pass-fail"
    }];
    types.extend(suite.interactor.as_ref().map(|_| "interactive"));
    types.extend((suite.passes > 1).then_some("multi-pass"));
    let name = |language: &String| {
        let own = old
            .get("name")
            .and_then(|names| names.get(language)?.text().ok());
        format!(
            "{}: {}",
            scalar(language, true),
            scalar(own.unwrap_or(&export.problem.title), true)
        )
    };
    let mut lines = vec![
        "problem_format_version: 2025-09".into(),
        format!("type: [{}]", types.join(", ")),
        format!(
            "name: {{{}}}",
            languages.iter().map(name).collect::<Vec<_>>().join(", ")
        ),
    ];
    lines.extend(
        old.get("credits")
            .or(old.get("author"))
            .map(|credits| format!("credits: {}", credits.flow())),
    );
    match (old.get("source"), old.get("source_url")) {
        (Some(name), Some(url)) => lines.push(format!(
            "source: {{name: {}, url: {}}}",
            name.flow(),
            url.flow()
        )),
        _ => lines.extend(copied(old, &["source"])),
    }
    lines.extend(
        old.get("keywords")
            .map(Node::words)
            .transpose()?
            .map(|words| format!("keywords: {}", list(&words))),
    );
    lines.extend(copied(
        old,
        &[
            "version",
            "embargo_until",
            "constants",
            "allow_file_writing",
        ],
    ));
    lines.extend(
        suite
            .languages
            .as_ref()
            .map(|languages| format!("languages: {}", list(languages))),
    );
    Ok(lines)
}

fn limits(export: &mut Export) -> Vec<String> {
    let (limits, usual) = (&export.problem.suite.limits, Limits::default());
    let mebibytes = |size: salto_model::ByteSize| size.0.div_ceil(1 << 20);
    let answers = export
        .problem
        .suite
        .cases
        .iter()
        .filter_map(|case| case.answer.path()?.metadata().ok());
    let output = mebibytes(limits.output).max(
        answers
            .map(|answer| (2 * answer.len()).div_ceil(1 << 20))
            .max()
            .unwrap_or(0),
    );
    let mut lines = vec![
        format!("memory: {}", mebibytes(limits.memory)),
        format!("output: {output}"),
    ];
    lines.extend(limits.code.map(|code| format!("code: {}", code.as_kib())));
    for (key, value, default) in [
        (
            "compilation_time",
            limits.compile_time.as_secs(),
            usual.compile_time.as_secs(),
        ),
        (
            "compilation_memory",
            mebibytes(limits.compile_memory),
            mebibytes(usual.compile_memory),
        ),
        (
            "validation_time",
            limits.tool_time.as_secs(),
            usual.tool_time.as_secs(),
        ),
        (
            "validation_memory",
            mebibytes(limits.tool_memory),
            mebibytes(usual.tool_memory),
        ),
    ] {
        lines.extend((value != default).then(|| format!("{key}: {value}")));
    }
    let (factor, margin) = (limits.inference.factor, limits.inference.margin);
    match limits.time {
        TimeLimit::Fixed(time) if export.is_legacy() => {
            export
                .bundle
                .add_text(".timelimit", &format!("{}\n", time.as_secs_f64()));
            export.note(
                "legacy states no time limit: it is in .timelimit, which DOMjudge reads, \
                 while Kattis infers its own",
            );
        }
        TimeLimit::Fixed(time) => {
            lines.push(format!("time_limit: {}", time.as_secs_f64()));
            lines.extend(
                (time.subsec_nanos() != 0)
                    .then(|| format!("time_resolution: {}", time.as_secs_f64())),
            );
        }
        TimeLimit::Inferred if export.is_legacy() => lines.push(format!(
            "time_multiplier: {factor}\n  time_safety_margin: {margin}"
        )),
        TimeLimit::Inferred => {
            lines.push(format!(
                "time_multipliers: {{ac_to_time_limit: {factor}, time_limit_to_tle: {margin}}}"
            ));
            lines.push(format!(
                "time_resolution: {}",
                (limits.inference.resolution.max(limits.inference.least)).as_secs_f64()
            ));
        }
    }
    lines.extend(
        (export.problem.suite.passes > 1)
            .then(|| format!("validation_passes: {}", export.problem.suite.passes)),
    );
    lines
}
