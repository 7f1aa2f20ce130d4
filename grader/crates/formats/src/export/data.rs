//! `data/`: the cases, and the settings files beside them.

use std::collections::BTreeMap;
use std::path::Path;

use salto_model::{Case, Checker, Comparison, JutgeKind, Tokens};

use super::layout::Layout;
use super::scoring::{current_rules, legacy_rules};
use super::{Export, file_name};
use crate::bundle::FileKind;
use crate::error::Result;
use crate::yaml::{list, scalar};

/// Keys, with their values as YAML.
pub(super) type Settings = BTreeMap<&'static str, String>;

/// The files beside a case that only people read.
const COMPANIONS: [&str; 11] = [
    "interaction",
    "desc",
    "png",
    "jpg",
    "jpeg",
    "svg",
    "pdf",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];

/// `validators` has each exported validator's name in the model, and in the package.
pub(super) fn add(
    export: &mut Export,
    layout: &Layout,
    validators: &[(String, String)],
) -> Result<()> {
    let cases = &export.problem.suite.cases;
    for folder in layout.data.all() {
        let mut settings = match export.is_legacy() {
            true => legacy_rules(export, layout, folder)?,
            false => current_rules(export, layout, folder)?,
        };
        let own = folder
            .cases
            .iter()
            .map(|(_, index)| arguments(export, &cases[*index], validators));
        let own = own.collect::<Result<Vec<_>>>()?;
        let shared = own.iter().all(|each| *each == own[0]) && folder.folders.is_empty();
        if export.is_legacy() && own.iter().any(|each| *each != own[0]) {
            return Err(export
                .refuse_in_this_version(format!("arguments that differ within {}", folder.path)));
        }
        for ((name, index), mut own) in folder.cases.iter().zip(own) {
            if shared || export.is_legacy() {
                settings.append(&mut own);
            }
            add_case(
                export,
                &format!("data/{}/{name}", folder.path),
                &cases[*index],
                own,
            )?;
        }
        let is_group = folder.path.contains('/');
        if export.is_legacy() || !settings.is_empty() || is_group {
            let file = if export.is_legacy() {
                "testdata.yaml"
            } else {
                "test_group.yaml"
            };
            export.bundle.add_text(
                Path::new("data").join(&folder.path).join(file),
                &document(&settings),
            );
        }
    }
    add_self_tests(export, validators)?;
    if export.source.is_icpc() {
        for entry in export
            .source
            .list(&export.problem.root.join("data/sample"))?
        {
            let is_display_only =
                entry.name.ends_with(".interaction") && !entry.path.with_extension("in").exists();
            if is_display_only {
                export.bundle.add(
                    format!("data/sample/{}", entry.name),
                    export.source.content(&entry)?,
                    FileKind::Plain,
                );
            }
        }
    }
    Ok(())
}

fn document(settings: &Settings) -> String {
    settings
        .iter()
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect()
}

fn add_case(export: &mut Export, stem: &str, case: &Case, mut settings: Settings) -> Result<()> {
    let kind = if export.problem.suite.raw {
        FileKind::Plain
    } else {
        FileKind::Text
    };
    export
        .bundle
        .add(format!("{stem}.in"), case.input.clone(), kind);
    if !stem.starts_with("data/invalid_input") {
        export
            .bundle
            .add(format!("{stem}.ans"), case.answer.clone(), kind);
    }
    if case.time_limit.is_some() || case.memory_limit.is_some() {
        return Err(export.refuse(format!(
            "the limits that {} has of its own; set --time-limit and --memory-limit",
            case.name
        )));
    }
    if !case.expected.exit_status.allows(0) || case.expected.exit_status.allows(1) {
        return Err(export.refuse(format!("the exit status that {} expects", case.name)));
    }
    if export.is_legacy() && !(case.args.is_empty() && case.files.is_empty()) {
        return Err(export.refuse_in_this_version(format!(
            "the arguments or files that {} gives a submission",
            case.name
        )));
    }
    export
        .bundle
        .add_files(format!("{stem}.files"), &case.files);
    if let Some(hint) = case.hint.as_ref().filter(|_| export.is_legacy()) {
        export.bundle.add_text(format!("{stem}.hint"), hint);
    } else if !export.is_legacy() {
        settings.extend(case.hint.as_ref().map(|hint| ("hint", scalar(hint, true))));
        settings.extend((!case.args.is_empty()).then(|| ("args", list(&case.args))));
        let is_open = case.sample && export.source.is_icpc() && stem.starts_with("data/secret");
        settings.extend(is_open.then(|| ("full_feedback", "true".into())));
    }
    if !settings.is_empty() {
        export
            .bundle
            .add_text(format!("{stem}.yaml"), &document(&settings));
    }
    for extension in COMPANIONS.iter().filter(|_| stem.starts_with("data/s")) {
        let is_known = if export.is_legacy() {
            !extension.contains('.')
        } else {
            *extension != "desc"
        };
        let path = export
            .problem
            .root
            .join(format!("data/{}.{extension}", case.name));
        if let Ok(content) = export.source.file(&path)
            && is_known
        {
            export
                .bundle
                .add(format!("{stem}.{extension}"), content, FileKind::Plain);
        }
    }
    Ok(())
}

fn add_self_tests(export: &mut Export, validators: &[(String, String)]) -> Result<()> {
    let problem = export.problem;
    let inputs = problem
        .invalid_inputs
        .iter()
        .map(|case| ("invalid_input", case, None));
    let outputs = problem.known_outputs.iter().map(|known| {
        (
            if known.accepted {
                "valid_output"
            } else {
                "invalid_output"
            },
            &known.case,
            Some(&known.output),
        )
    });
    for (folder, case, output) in inputs.chain(outputs) {
        if export.is_legacy() {
            export.note(
                "the tests of the validators are left out, since legacy has no place for them",
            );
            break;
        }
        let stem = format!(
            "data/{folder}/{}",
            file_name(
                case.name
                    .split_once('/')
                    .map_or(&case.name, |(_, rest)| rest)
            )
        );
        add_case(export, &stem, case, arguments(export, case, validators)?)?;
        if let Some(output) = output {
            export
                .bundle
                .add(format!("{stem}.out"), output.clone(), FileKind::Plain);
        }
    }
    Ok(())
}

/// What the case's output and input validators are called with.
fn arguments(export: &Export, case: &Case, validators: &[(String, String)]) -> Result<Settings> {
    let output = match &export.problem.suite.checker {
        Some(Checker::Compare(usual)) => {
            default_validator_flags(export, case.comparison.as_ref().unwrap_or(usual))?
        }
        _ => case.checker_args.clone(),
    };
    let input: Vec<_> = validators
        .iter()
        .map(|(name, exported)| {
            let args = case.validator_args.get(name).map_or(&[][..], Vec::as_slice);
            (exported, args)
        })
        .collect();
    let uniform = input
        .iter()
        .all(|(_, args)| *args == input[0].1)
        .then(|| input.first().map_or(&[][..], |(_, args)| args));
    let mut settings = Settings::new();
    if export.is_legacy() {
        let input = uniform.ok_or_else(|| {
            export.refuse_in_this_version("arguments that differ between input validators")
        })?;
        for (key, words) in [
            ("output_validator_flags", &output[..]),
            ("input_validator_flags", input),
        ] {
            if words
                .iter()
                .any(|word| word.is_empty() || word.contains(char::is_whitespace))
            {
                return Err(
                    export.refuse_in_this_version("a validator's argument that holds a space")
                );
            }
            settings.insert(key, scalar(&words.join(" "), true));
        }
        return Ok(settings);
    }
    let by_name = || {
        input
            .iter()
            .map(|(name, args)| format!("{}: {}", scalar(name, true), list(*args)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    settings.insert(
        "input_validator_args",
        uniform.map_or_else(|| format!("{{{}}}", by_name()), list),
    );
    settings.insert("output_validator_args", list(&output));
    settings.retain(|_, value| value != "[]");
    Ok(settings)
}

fn default_validator_flags(export: &Export, comparison: &Comparison) -> Result<Vec<String>> {
    let tokens = match comparison {
        Comparison::Tokens(tokens)
            if !tokens
                .tolerance
                .is_some_and(|tolerance| tolerance.exact_integers) =>
        {
            *tokens
        }
        Comparison::Exact
        | Comparison::Jutge {
            kind: JutgeKind::Std,
            ..
        } => Tokens {
            same_spacing: true,
            ..Tokens::default()
        },
        Comparison::Jutge {
            kind: JutgeKind::Loosy,
            ..
        } => Tokens {
            ignore_case: true,
            ..Tokens::default()
        },
        other => {
            return Err(export.refuse(format!(
                "the comparison `{other}`; give --compare tokens, or a --checker"
            )));
        }
    };
    let mut flags = Vec::new();
    flags.extend((!tokens.ignore_case).then(|| "case_sensitive".into()));
    flags.extend(tokens.same_spacing.then(|| "space_change_sensitive".into()));
    let tolerance = tokens.tolerance.unwrap_or_default();
    for (flag, bound) in [
        ("float_absolute_tolerance", tolerance.absolute),
        ("float_relative_tolerance", tolerance.relative),
    ] {
        flags.extend(
            bound
                .into_iter()
                .flat_map(|bound| [flag.into(), format!("{bound:e}")]),
        );
    }
    Ok(flags)
}
