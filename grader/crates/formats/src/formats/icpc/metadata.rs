//! `problem.yaml`, in any version, and the files that DOMjudge keeps beside it.

use std::time::Duration;

use salto_model::{ByteSize, Limits, TimeLimit, parse_mebibytes, parse_seconds};

use super::constants::Constants;
use crate::error::Result;
use crate::package::Package;
use crate::settings::languages;
use crate::yaml::{Node, choices, scalars};

/// Those of all versions, since real packages mix them.
const KEYS: [&str; 21] = [
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "limits",
    "languages",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
];
const LIMIT_KEYS: [&str; 14] = [
    "time_limit",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
    "time_resolution",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Version {
    Legacy,
    Draft,
    Current,
}

pub(super) struct Metadata {
    pub version: Version,
    pub version_name: String,
    pub title: String,
    pub scoring: bool,
    pub interactive: bool,
    pub passes: u32,
    /// What the `validation` key says; `None` where the folders decide.
    pub custom_validation: Option<bool>,
    /// Legacy's `validation: custom score`.
    pub checker_scores: bool,
    /// A draft cannot state that, so a score from its checker is optional.
    pub checker_may_score: bool,
    /// Legacy's `objective: min`.
    pub lower_is_better: bool,
    pub validator_flags: Option<Node>,
    pub limits: Limits,
    pub languages: Option<Vec<String>>,
    pub constants: Constants,
}

impl Metadata {
    pub fn read(package: &Package) -> Result<Self> {
        let yaml = package.yaml(&package.root.join("problem.yaml"))?;
        package.warn_of_unknown_keys(&yaml, &KEYS)?;
        let version_name = yaml.text_of("problem_format_version")?.unwrap_or("legacy");
        let version = match version_name {
            "legacy" | "legacy-icpc" => Version::Legacy,
            "2023-07-draft" | "2023-07" | "2025-09-draft" | "draft" => Version::Draft,
            "2025-09" => Version::Current,
            other => {
                return Err(yaml.unsupported(format!(
                    "format version `{other}`; it reads legacy, 2023-07-draft and 2025-09"
                )));
            }
        };
        let types = yaml.choices_of(
            "type",
            &[
                "pass-fail",
                "scoring",
                "interactive",
                "multi-pass",
                "submit-answer",
            ],
        )?;
        let validation = yaml.choices_of(
            "validation",
            &["default", "custom", "interactive", "score", "multi-pass"],
        )?;
        let says = |word: &str| types.iter().chain(&validation).any(|said| said == word);
        if says("submit-answer") {
            return Err(yaml.unsupported("submit-answer problems"));
        }
        if let Some(node) = yaml
            .get("type")
            .filter(|_| says("pass-fail") && says("scoring"))
        {
            return Err(node.error("a problem is pass-fail or scoring, not both"));
        }
        let (interactive, multi_pass) = (says("interactive"), says("multi-pass"));
        let stated = version == Version::Legacy || !validation.is_empty();
        let lower_is_better = is_lower_better(package, &yaml)?;
        if let Some(node) = yaml.get("allow_file_writing")
            && node.read(scalars::flag)?
        {
            package.unsupported(
                node,
                "a submission may write files, but the output validator does not see them",
            );
        }
        let passes = match yaml.get("limits") {
            _ if !multi_pass => 1,
            Some(limits) => (limits.read_of("validation_passes", scalars::whole)?)
                .map_or(2, |passes: u32| passes.max(2)),
            None => 2,
        };
        Ok(Self {
            version,
            version_name: version_name.into(),
            title: title(&yaml)?.unwrap_or(&package.name).into(),
            scoring: says("scoring"),
            interactive,
            passes,
            custom_validation: stated.then(|| says("custom") || interactive || multi_pass),
            checker_scores: says("score"),
            checker_may_score: false,
            lower_is_better,
            validator_flags: yaml.get("validator_flags").cloned(),
            limits: limits(package, &yaml, version)?,
            languages: match yaml.get("languages") {
                Some(node) => {
                    languages(package, &node.words()?).map_err(|cause| node.error(cause))?
                }
                None => None,
            },
            constants: yaml
                .get("constants")
                .map_or(Ok(Constants::default()), Constants::read)?,
        })
    }
}

fn is_lower_better(package: &Package, yaml: &Node) -> Result<bool> {
    let objective = yaml
        .get("grading")
        .or(yaml.get("scoring"))
        .and_then(|grading| grading.get("objective"));
    let lower_is_better = choices(objective, &["min", "max"])? == ["min"];
    if let Some(node) = objective.filter(|_| lower_is_better) {
        package.unsupported(
            node,
            "under `objective: min`, scores are as the package gives them, with no maximum",
        );
    }
    Ok(lower_is_better)
}

fn title(yaml: &Node) -> Result<Option<&str>> {
    let name = match yaml.get("name") {
        Some(names) if names.is_map() => names
            .get("en")
            .or(names.entries()?.first().map(|(_, name)| name)),
        name => name,
    };
    Ok(name
        .and_then(|name| name.text().ok())
        .filter(|name| !name.is_empty()))
}

fn limits(package: &Package, yaml: &Node, version: Version) -> Result<Limits> {
    let mut limits = Limits {
        time: TimeLimit::Inferred,
        memory: ByteSize::mib(2048),
        ..Limits::default()
    };
    if version == Version::Legacy {
        (limits.inference.factor, limits.inference.margin) = (5.0, 2.0);
        // The default of problemtools, under which the examples were filed.
        limits.memory = ByteSize::mib(1024);
    }
    let mut entries = Vec::new();
    if let Some(node) = yaml.get("limits") {
        package.warn_of_unknown_keys(node, &LIMIT_KEYS)?;
        entries.extend(node.entries()?);
        if let Some(multipliers) = node.get("time_multipliers") {
            let known = [
                "ac_to_time_limit",
                "time_limit_to_tle",
                "time_multiplier",
                "time_safety_margin",
            ];
            package.warn_of_unknown_keys(multipliers, &known)?;
            entries.extend(multipliers.entries()?);
        }
    }
    for (key, value) in entries.into_iter().filter(|(_, value)| !value.is_null()) {
        match key.as_str() {
            "time_limit" => limits.time = TimeLimit::Fixed(value.read(parse_seconds)?),
            "ac_to_time_limit" | "time_multiplier" => {
                limits.inference.factor = value.read(scalars::factor)?
            }
            "time_limit_to_tle" | "time_safety_margin" => {
                limits.inference.margin = value.read(scalars::factor)?
            }
            "time_resolution" => {
                limits.inference.resolution = value.read(parse_seconds)?;
                limits.inference.least = limits.inference.resolution;
            }
            "memory" => limits.memory = value.read(parse_mebibytes)?,
            "output" => limits.output = value.read(parse_mebibytes)?,
            "code" => limits.code = Some(ByteSize::kib(value.read(scalars::whole)?)),
            "compilation_time" => limits.compile_time = value.read(parse_seconds)?,
            "compilation_memory" => limits.compile_memory = value.read(parse_mebibytes)?,
            "validation_time" => limits.tool_time = value.read(parse_seconds)?,
            "validation_memory" => limits.tool_memory = value.read(parse_mebibytes)?,
            _ => {}
        }
    }
    if limits.time == TimeLimit::Inferred
        && let Some(time) = domjudge_time_limit(package)?
    {
        limits.time = TimeLimit::Fixed(time);
    }
    Ok(limits)
}

fn domjudge_time_limit(package: &Package) -> Result<Option<Duration>> {
    let path = package.root.join(".timelimit");
    if let Some(text) = package.text(&path)? {
        return Node::parse(&text, &path)?.read(parse_seconds).map(Some);
    }
    let path = package.root.join("domjudge-problem.ini");
    let text = package.text(&path)?.unwrap_or_default();
    for (index, line) in text.lines().enumerate() {
        if let Some((key, value)) = line.split_once('=')
            && key.trim() == "timelimit"
        {
            // Padded, so that an error names the right line.
            let node = Node::parse(&("\n".repeat(index) + value.trim()), &path)?;
            return node.read(parse_seconds).map(Some);
        }
    }
    Ok(None)
}

/// Refuses a package that relies on a checker or an interactor installed on a DOMjudge server.
pub(super) fn refuse_special_scripts(package: &Package) -> Result<()> {
    let path = package.root.join("domjudge-problem.ini");
    let text = package.text(&path)?.unwrap_or_default();
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        let (key, value) = (key.trim(), value.trim().trim_matches(['"', '\'']));
        if ["special_compare", "special_run"].contains(&key)
            && !["", "compare", "run"].contains(&value)
        {
            let cause = format!(
                "`{key}` names `{value}`, a script on the DOMjudge server; set `compare` \
                 or `checker` in salto.yaml"
            );
            return Err(crate::Error::invalid(&path, cause));
        }
    }
    Ok(())
}
