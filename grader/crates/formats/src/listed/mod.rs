//! The `cases` and `files` keys of `salto.yaml`.
//!
//! They are read as [`Node`]s, since their values are data whose spelling matters: `007`, `1.50`.

mod call;
mod expectation;
mod files;
pub(crate) mod keys;

use std::collections::HashSet;

use salto_model::{
    Case, Comparison, Content, ExpectedStatus, Invocation, Matcher, Output, Problem, Signature,
};

use crate::error::Result;
use crate::groups::ScoredCase;
use crate::package::Package;
use crate::settings;
use crate::yaml::{Node, Value, scalars};
pub(crate) use files::{GivenFiles, expected_files, relative_path};

pub(crate) const MAX_CASES: usize = 10_000;
/// Keys whose absence means something else than an empty value.
const NEVER_EMPTY: [&str; 6] = ["stdout", "stderr", "exit", "call", "run", "raises"];

/// The cases that `salto.yaml` lists.
pub(crate) struct Listed {
    pub entries: Vec<ScoredCase>,
    /// The first case that takes its answer from the reference.
    pub needs_reference: Option<Node>,
}

/// Gives every case the top-level `files`.
pub(crate) fn give_shared_files(package: &Package, problem: &mut Problem) -> Result<()> {
    GivenFiles::read(package, package.document.get("files"))?.give_to_all(package, problem);
    Ok(())
}

/// Afterwards, every file that `cases` or `files` names counts as used.
pub(crate) fn read(package: &Package) -> Result<Listed> {
    let document = &package.document;
    GivenFiles::read(package, document.get("files"))?;
    let list = document.get("cases");
    if let Some(list) = list.filter(|list| !list.is_list()) {
        return Err(list.expected("a list of cases, each starting with `- `"));
    }
    let nodes = list.map_or(&[][..], Node::items);
    if let Some(node) = nodes.get(MAX_CASES) {
        return Err(node.error(format!("more than {MAX_CASES} cases")));
    }
    let reader = Reader {
        package,
        functions: settings::function::signatures(package)?,
        has_build_command: (document.get("build"))
            .is_some_and(|build| build.get("command").is_some()),
    };
    let (mut entries, mut names) = (Vec::new(), HashSet::new());
    for (index, node) in nodes.iter().enumerate() {
        let entry = reader.entry(node, index + 1)?;
        if !names.insert(entry.case.name.clone()) {
            return Err(node.error(format!("two cases are called `{}`", entry.case.name)));
        }
        entries.push(entry);
    }
    let expected = expected_files(entries.iter().map(|entry| &entry.case));
    for (entry, node) in entries.iter_mut().zip(nodes) {
        GivenFiles::read(package, node.get("files"))?.give_own(&mut entry.case, &expected)?;
    }
    let unanswered = entries.iter().position(|entry| !entry.case.answer.exists());
    Ok(Listed {
        entries,
        needs_reference: unanswered.map(|index| nodes[index].clone()),
    })
}

struct Reader<'a> {
    package: &'a Package<'a>,
    functions: Vec<Signature>,
    has_build_command: bool,
}

impl Reader<'_> {
    fn entry(&self, node: &Node, number: usize) -> Result<ScoredCase> {
        node.refuse_unknown_keys(&keys::names(keys::CASE))?;
        for (key, value) in node.entries()? {
            if value.is_null() && NEVER_EMPTY.contains(&key.as_str()) {
                return Err(
                    value.error(format!("`{key}` has no value; empty text is written \"\""))
                );
            }
        }
        let name = node.get("name").map(one_line).transpose()?;
        let name = name.map_or_else(|| format!("case {number}"), Into::into);
        let mut case = Case::new(name, self.stdin(node)?, "".into());
        case.has_public_name = true;
        case.sample = node.flag_of("sample")? == Some(true);
        case.hint = node.text_of("hint")?.map(Into::into);
        case.comparison = comparison(node)?;
        case.time_limit = node.read_of("time_limit", salto_model::parse_seconds)?;
        self.read_command(node, &mut case)?;
        self.read_expectations(node, &mut case)?;
        call::read(node, &self.functions, &mut case)?;
        scored(node, case)
    }

    fn stdin(&self, node: &Node) -> Result<Content> {
        node.get("stdin")
            .map_or(Ok("".into()), |input| files::content(self.package, input))
    }

    fn read_command(&self, node: &Node, case: &mut Case) -> Result<()> {
        if let Some(args) = node.get("args") {
            case.args = match args.value() {
                Value::Scalar { text, .. } => {
                    shlex::split(text).ok_or_else(|| args.error("a quote is not closed"))?
                }
                _ => args.words()?,
            };
            if case.args.iter().any(|arg| arg.contains('\0')) {
                return Err(args.error("an argument cannot hold a NUL character"));
            }
        }
        if let Some(run) = node.get("run") {
            if run.is_map() {
                return Err(run.error("put the command in quotes, since it starts with `{`"));
            }
            if !run.text()?.contains("{program}") && !self.has_build_command {
                return Err(run.error(
                    "the command never starts the submission; write {program} where it should",
                ));
            }
            case.invocation = Invocation::Shell(run.text()?.into());
        }
        Ok(())
    }

    fn read_expectations(&self, node: &Node, case: &mut Case) -> Result<()> {
        let mut outputs = Vec::new();
        for (key, output) in [("stdout", Output::Stdout), ("stderr", Output::Stderr)] {
            outputs.extend(node.get(key).map(|value| (output, value)));
        }
        if let Some(written) = node.get("output_files") {
            for (name, value) in written.entries()? {
                outputs.push((Output::File(relative_path(value, name)?), value));
            }
        }
        let exit = node.get("exit").map(exit_status).transpose()?;
        let is_stated = !outputs.is_empty() || exit.is_some_and(|exit| exit != ExpectedStatus::Any);
        case.expected.exit_status = exit.unwrap_or(ExpectedStatus::Unstated);
        case.expected.checks_answer = !is_stated;
        if !is_stated {
            case.answer = Content::missing();
        }
        let has_own_rules = node.get("call").is_some() || case.comparison.is_some();
        for (output, value) in outputs {
            match expectation::read(self.package, value, case.comparison.as_ref())? {
                // As the answer, it is open to a checker program and to the hints on near misses.
                Matcher::Equals {
                    content,
                    comparison: None,
                } if output == Output::Stdout && !has_own_rules => {
                    (case.answer, case.expected.checks_answer) = (content, true);
                }
                matcher => case.expected.outputs.push((output, matcher)),
            }
        }
        Ok(())
    }
}

/// `case`, with the `group`, `points` and `extra` that `node` states.
pub(crate) fn scored(node: &Node, case: Case) -> Result<ScoredCase> {
    let group = node.get("group").map_or(Ok(""), one_line)?;
    Ok(ScoredCase {
        case,
        group: Vec::from_iter(group.split('/').filter(|part| !part.is_empty())).join("/"),
        points: node.read_of("points", scalars::points)?,
        is_extra: node.flag_of("extra")? == Some(true),
    })
}

pub(crate) fn one_line(node: &Node) -> Result<&str> {
    let text = node.text()?.trim();
    match text.is_empty() || text.contains(char::is_control) {
        true => Err(node.expected("one line of text")),
        false => Ok(text),
    }
}

fn exit_status(node: &Node) -> Result<ExpectedStatus> {
    Ok(match node.text()?.trim() {
        "any" => ExpectedStatus::Any,
        "nonzero" | "non-zero" => ExpectedStatus::NonZero,
        text => {
            let status = scalars::exit_status(text);
            ExpectedStatus::Exactly(
                status.map_err(|_| {
                    node.expected("an exit status from 0 to 255, `nonzero` or `any`")
                })?,
            )
        }
    })
}

/// The `compare` key of `map`.
fn comparison(map: &Node) -> Result<Option<Comparison>> {
    let read = |node: &Node| {
        node.words()?
            .join(" ")
            .parse()
            .map_err(|cause| node.error(cause))
    };
    map.get("compare").map(read).transpose()
}
