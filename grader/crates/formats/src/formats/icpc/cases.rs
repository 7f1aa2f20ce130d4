//! A case from its files and the settings that it inherits.

use std::collections::BTreeMap;
use std::path::Path;

use salto_model::{
    Case, CaseScore, Comparison, ComparisonError, Content, KnownOutput, Member, Tokens, Tolerance,
    Validator, WarningKind, parse_tolerance, suggest,
};

use super::data::{Folder, Inherited, Item, join};
use super::metadata::{Metadata, Version};
use crate::error::{Error, Result};
use crate::load::no_answer;
use crate::package::Package;
use crate::yaml::{Node, scalars};

/// What any group's or case's settings may hold.
const KEYS: [&str; 11] = [
    "args",
    "output_validator_args",
    "output_validator_flags",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
    "full_feedback",
    "hint",
    "description",
];
const FLAGS: [&str; 5] = [
    "case_sensitive",
    "space_change_sensitive",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];
const JUDGED: [&str; 2] = ["sample", "secret"];
const INVALID_INPUTS: [&str; 3] = ["invalid_input", "invalid_inputs", "bad"];
const KNOWN_OUTPUTS: [(&str, bool); 4] = [
    ("invalid_output", false),
    ("invalid_outputs", false),
    ("valid_output", true),
    ("valid_outputs", true),
];

/// Collects the suite's cases as the groups are built.
pub(super) struct Cases<'a> {
    pub package: &'a Package<'a>,
    pub metadata: &'a Metadata,
    validators: &'a [Validator],
    has_checker: bool,
    pub all: Vec<Case>,
}

impl<'a> Cases<'a> {
    pub fn new(
        package: &'a Package,
        metadata: &'a Metadata,
        validators: &'a [Validator],
        has_checker: bool,
    ) -> Self {
        Self {
            package,
            metadata,
            validators,
            has_checker,
            all: Vec::new(),
        }
    }

    /// A folder's own settings, which may also hold the `scoring_keys`.
    pub fn settings(&self, folder: &Folder, scoring_keys: &[&str]) -> Result<Option<Node>> {
        for answer in folder.files.keys().filter(|name| name.ends_with(".ans")) {
            let has = |extension| {
                folder
                    .files
                    .contains_key(&format!("{}{extension}", answer.trim_end_matches("ans")))
            };
            if !has("in") && !has("interaction") && !has("in.statement") {
                self.package
                    .warn(folder.path.join(answer), WarningKind::AnswerWithoutInput);
            }
        }
        let Some(name) = folder.group_file() else {
            return Ok(None);
        };
        let own = if self.metadata.version == Version::Legacy {
            "testdata.yaml"
        } else {
            "test_group.yaml"
        };
        if name != own && self.metadata.version != Version::Draft {
            let version = &self.metadata.version_name;
            self.package.irregular(
                self.package.root.join("data"),
                format!("format {version} calls {name} {own}"),
            );
        }
        let yaml = folder.yaml(name, &self.metadata.constants)?;
        if let Some(yaml) = &yaml {
            self.package
                .warn_of_unknown_keys(yaml, &[scoring_keys, &KEYS].concat())?;
        }
        Ok(yaml)
    }

    /// The folders of `data` whose cases are judged.
    pub fn judged<'d>(&self, data: &'d Folder) -> Vec<(&'d str, &'d Folder)> {
        let mut folders = Vec::new();
        for (name, item) in data.items() {
            let tests_the_package = INVALID_INPUTS.contains(&name)
                || KNOWN_OUTPUTS.iter().any(|(known, _)| *known == name);
            match item {
                Item::Folder(folder) if JUDGED.contains(&name) => folders.push((name, folder)),
                Item::Folder(folder) if tests_the_package || !folder.has_cases() => {}
                _ => self.package.skip(
                    data.path.join(name),
                    "only cases in data/sample and data/secret are judged",
                ),
            }
        }
        folders
    }

    /// Adds the case `stem` of `folder`, whose name is `group`.
    pub fn add(
        &mut self,
        folder: &Folder,
        group: &str,
        stem: &str,
        inherited: &Inherited,
        score: CaseScore,
    ) -> Result<Member> {
        let name = format!("{stem}.ans");
        let answer = match folder.file(&name)? {
            Some(answer) => answer,
            None if self.package.options.allow_missing_data => {
                Content::File(folder.path.join(name))
            }
            None => return Err(no_answer(&folder.path.join(format!("{stem}.in")), &name)),
        };
        self.all.push(Case {
            score,
            ..self.case(folder, group, stem, inherited, answer)?
        });
        Ok(Member::Case(self.all.len() - 1))
    }

    fn case(
        &self,
        folder: &Folder,
        group: &str,
        stem: &str,
        inherited: &Inherited,
        answer: Content,
    ) -> Result<Case> {
        let own = folder
            .yaml(&format!("{stem}.yaml"), &Default::default())?
            .filter(|_| !matches!(stem, "testdata" | "test_group"));
        if let Some(own) = &own {
            self.package.warn_of_unknown_keys(own, &KEYS)?;
        }
        let settings = inherited.with(own.as_ref());
        let input = folder
            .file(&format!("{stem}.in"))?
            .unwrap_or_else(|| "".into());
        let mut case = Case::new(join(group, stem), input, answer);
        let full_feedback = settings.get(&["full_feedback"]);
        let full_feedback = full_feedback.map_or(Ok(false), |node| node.read(scalars::flag))?;
        case.sample = group.split('/').next() == Some("sample") || full_feedback;
        case.args = settings
            .get(&["args"])
            .map_or(Ok(Vec::new()), Node::words)?;
        if let Some(files) = folder.folders.get(&format!("{stem}.files")) {
            case.files = self.package.files(&files.path)?;
        }
        case.hint = match settings.get(&["hint"]) {
            Some(hint) => Some(hint.text()?.into()),
            None => folder.text(&format!("{stem}.hint"))?,
        };
        let flags = settings.flags(&["output_validator_args", "output_validator_flags"]);
        let sources = [
            self.metadata.validator_flags.as_ref(),
            flags.map(|flags| flags.get("flags").unwrap_or(flags)),
        ];
        for node in sources.into_iter().flatten() {
            case.checker_args.extend(node.words()?);
        }
        if !self.has_checker {
            let blame = |cause: FlagError| match sources.into_iter().flatten().last() {
                Some(node) => node.error(cause),
                None => Error::invalid(&folder.path, cause.to_string()),
            };
            case.comparison = Some(default_validator(&case.checker_args).map_err(blame)?);
        }
        let args = settings.flags(&["input_validator_args", "input_validator_flags"]);
        case.validator_args = self.validator_args(args)?;
        Ok(case)
    }

    fn validator_args(&self, node: Option<&Node>) -> Result<BTreeMap<String, Vec<String>>> {
        let mut all = BTreeMap::new();
        for name in self.validators.iter().map(Validator::name).chain([""]) {
            let stem = Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let own =
                node.and_then(
                    |node| match node.get("name").and_then(|named| named.text().ok()) {
                        Some(named) => node.get("flags").filter(|_| named == name || named == stem),
                        None if node.is_map() => {
                            node.get(name).or(node.get(&stem)).or(node.get("flags"))
                        }
                        None => Some(node),
                    },
                );
            let args = own.map_or(Ok(Vec::new()), Node::words)?;
            if !args.is_empty() {
                all.insert(name.into(), args);
            }
        }
        Ok(all)
    }

    /// The inputs that the validators must refuse, and the outputs that test the checker.
    pub fn self_tests(&self, data: &Folder) -> Result<(Vec<Case>, Vec<KnownOutput>)> {
        let top = data
            .group_file()
            .map_or(Ok(None), |name| data.yaml(name, &self.metadata.constants))?;
        let top = Inherited::default().with(top.as_ref());
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (name, folder) in &data.folders {
            let accepted = KNOWN_OUTPUTS
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, accepted)| *accepted);
            if INVALID_INPUTS.contains(&name.as_str()) || accepted.is_some() {
                self.gather(
                    folder,
                    name,
                    &top,
                    &mut |case, output| match (accepted, output) {
                        (None, _) => inputs.push(case),
                        (Some(accepted), Some(output)) => outputs.push(KnownOutput {
                            case,
                            output,
                            accepted,
                        }),
                        (Some(_), None) => self
                            .package
                            .skip(data.path.join(case.name), "it has no .out file"),
                    },
                )?;
            }
        }
        Ok((inputs, outputs))
    }

    fn gather(
        &self,
        folder: &Folder,
        group: &str,
        inherited: &Inherited,
        found: &mut dyn FnMut(Case, Option<Content>),
    ) -> Result<()> {
        let inherited = inherited.with(self.settings(folder, &[])?.as_ref());
        for (name, item) in folder.items() {
            if let Item::Folder(inner) = item {
                self.gather(inner, &join(group, name), &inherited, found)?;
                continue;
            }
            let answer = folder
                .file(&format!("{name}.ans"))?
                .unwrap_or_else(|| "".into());
            let case = self.case(folder, group, name, &inherited, answer)?;
            found(
                Case {
                    score: CaseScore::Unscored,
                    ..case
                },
                folder.file(&format!("{name}.out"))?,
            );
        }
        Ok(())
    }

    /// The cases, and the comparison of those that have none of their own.
    pub fn finish(mut self) -> Result<(Vec<Case>, Comparison)> {
        let Some(last) = self.all.last() else {
            let cause = "no tests here: expected .in and .ans files in sample/ and secret/";
            return Err(Error::invalid(&self.package.root.join("data"), cause));
        };
        let usual = last
            .comparison
            .clone()
            .unwrap_or(Comparison::Tokens(Tokens::default()));
        for case in &mut self.all {
            case.comparison.take_if(|own| *own == usual);
        }
        Ok((self.all, usual))
    }
}

/// A mistake in the default output validator's arguments.
#[derive(Debug, thiserror::Error)]
enum FlagError {
    #[error("the default output validator has no flag `{0}`; {advice}", advice = suggest(.0, &FLAGS))]
    Unknown(String),
    #[error("`{0}` needs a number after it")]
    NoNumber(String),
    #[error(transparent)]
    Tolerance(#[from] ComparisonError),
}

/// What the default output validator does with these arguments. A later one overrides an earlier.
fn default_validator(args: &[String]) -> Result<Comparison, FlagError> {
    let mut tokens = Tokens {
        ignore_case: true,
        ..Tokens::default()
    };
    let mut args = args.iter().map(String::as_str);
    while let Some(flag) = args.next() {
        match flag {
            "case_sensitive" => tokens.ignore_case = false,
            "space_change_sensitive" => tokens.same_spacing = true,
            _ if FLAGS.contains(&flag) => {
                let bound = parse_tolerance(
                    args.next()
                        .ok_or_else(|| FlagError::NoNumber(flag.into()))?,
                )?;
                let Tolerance {
                    absolute, relative, ..
                } = tokens.tolerance.get_or_insert(Tolerance {
                    binary_arithmetic: true,
                    ..Tolerance::default()
                });
                if flag != "float_relative_tolerance" {
                    *absolute = Some(bound);
                }
                if flag != "float_absolute_tolerance" {
                    *relative = Some(bound);
                }
            }
            _ => return Err(FlagError::Unknown(flag.into())),
        }
    }
    Ok(Comparison::Tokens(tokens))
}
