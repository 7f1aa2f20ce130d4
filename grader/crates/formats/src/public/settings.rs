//! The keys of the public copy that say how a program is built, run and compared.

use std::path::Path;

use salto_model::{ByteSize, Checker, CheckerProgram, Comparison, JutgeKind, Source};

use super::CopyBuilder;
use crate::error::Result;
use crate::settings::write::lines_beyond_icpc;
use crate::yaml::{list, scalar};

const CONVENTIONS: [&str; 5] = ["icpc", "testlib", "cms", "jutge", "exit-status"];

/// `comparison` as `compare` spells it, if it can.
pub(super) fn as_setting(comparison: &Comparison) -> Option<String> {
    match comparison {
        Comparison::Jutge {
            kind: JutgeKind::Std,
            ..
        } => Some("exact".into()),
        Comparison::Jutge { .. } => None,
        _ => Some(scalar(&comparison.to_string(), false)),
    }
}

/// Returns whether the copy accepts every output that the problem does.
pub(super) fn add(copy: &mut CopyBuilder) -> Result<bool> {
    let suite = copy.suite;
    if !suite.wrappers.is_empty() {
        return Err(
            copy.refuse("a public copy cannot put this problem's driver around a submission")
        );
    }
    let mebibytes = |size: ByteSize| (size.0 as f64 / ByteSize::mib(1).0 as f64).max(1.0);
    copy.yaml.extend([
        format!("name: {}", scalar(&copy.problem.title, true)),
        format!("time_limit: {}", suite.base_time_limit().as_secs_f64()),
        format!("memory_limit: {}", mebibytes(suite.limits.memory)),
        format!("output_limit: {}", mebibytes(suite.limits.output)),
    ]);
    copy.yaml.extend(lines_beyond_icpc(suite));
    if let Some(codes) = &suite.languages {
        copy.yaml.push(format!("languages: {}", list(codes)));
    }
    if !suite.functions.is_empty() {
        let functions = suite.functions.iter().map(ToString::to_string);
        copy.yaml.push(format!("function: {}", list(functions)));
    }
    add_build(copy)?;
    add_judging(copy)
}

fn add_build(copy: &mut CopyBuilder) -> Result<()> {
    let (suite, mut keys) = (copy.suite, Vec::new());
    let build = &suite.build;
    for (key, files) in [("files", &build.files), ("libraries", &build.libraries)] {
        let names = copy.give(Path::new(""), files)?;
        keys.extend((!names.is_empty()).then(|| format!("  {key}: [{}]", names.join(", "))));
    }
    let line = |words: &[String]| {
        let line = shlex::try_join(words.iter().map(String::as_str));
        scalar(&line.unwrap_or_default(), true)
    };
    let flags = build
        .flags
        .iter()
        .map(|(code, flags)| format!("{}: {}", scalar(code, false), line(flags)));
    let flags: Vec<String> = flags.collect();
    keys.extend((!flags.is_empty()).then(|| format!("  flags: {{{}}}", flags.join(", "))));
    if let Some(own) = &build.command {
        keys.push(format!("  command: {}", scalar(&own.command, true)));
        keys.push(format!("  program: {}", line(&own.program)));
    }
    if !keys.is_empty() {
        copy.yaml.push(format!("build:\n{}", keys.join("\n")));
    }
    for (language, files) in &suite.includes {
        copy.give(&Path::new("include").join(language), files)?;
    }
    Ok(())
}

/// A checker or an interactor often holds a solution, so it is public only if `starter` lists it.
fn add_judging(copy: &mut CopyBuilder) -> Result<bool> {
    let suite = copy.suite;
    if let Some(interactor) = &suite.interactor
        && !add_tool(copy, "interactor", interactor)?
    {
        return Err(copy.refuse(
            "its samples cannot run without the interactor, which is secret unless \
             `starter` in salto.yaml lists it and it takes no arguments",
        ));
    }
    let is_same = match &suite.checker {
        None => true,
        Some(Checker::Compare(comparison)) => {
            let words = as_setting(comparison);
            copy.yaml
                .extend(words.iter().map(|words| format!("compare: {words}")));
            words.is_some()
        }
        Some(Checker::Programs(checkers)) => match &checkers[..] {
            [checker] => add_tool(copy, "checker", checker)?,
            _ => false,
        },
    };
    if suite.passes > 1 && !is_same {
        return Err(copy.refuse(
            "its passes need the checker, which is secret unless `starter` in salto.yaml lists it",
        ));
    } else if suite.passes > 1 {
        copy.yaml.push(format!("passes: {}", suite.passes));
    }
    if !is_same {
        copy.note(
            "the checker is left out, so the copy accepts only the stored answers, and \
             says so; a checker program is public if `starter` in salto.yaml lists it",
        );
    }
    Ok(is_same)
}

/// Adds `tool` under `key`, and says whether it could.
fn add_tool(copy: &mut CopyBuilder, key: &str, tool: &CheckerProgram) -> Result<bool> {
    let takes_arguments = copy
        .suite
        .cases
        .iter()
        .any(|case| case.sample && !case.checker_args.is_empty());
    if takes_arguments || !copy.secrets.is_in_starter(&tool.program, &copy.source) {
        return Ok(false);
    }
    let path = match &tool.program.source {
        Source::Builtin(name) => format!("builtin:{name}"),
        Source::Files(files) => {
            let folder = format!("{key}-files");
            copy.give(Path::new(&folder), files)?;
            folder
        }
    };
    let is_its_name = |name: &&str| name.parse() == Ok(tool.convention);
    let convention = CONVENTIONS
        .into_iter()
        .find(is_its_name)
        .unwrap_or_default();
    copy.yaml.push(format!(
        "{key}: {{program: {}, convention: {convention}}}",
        scalar(&path, false)
    ));
    Ok(true)
}
