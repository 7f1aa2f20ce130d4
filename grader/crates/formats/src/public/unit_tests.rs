//! The unit tests and the checks that the public copy may hold.

use std::path::Path;

use salto_model::{CheckRule, Framework, Invocation, Problem, SourceFile, Suite};

use super::CopyBuilder;

use crate::error::Result;
use crate::unit_tests::holds_tests;
use crate::yaml::{Node, list, scalar};

/// The files of the unit tests that are public, and those that are not. A file is public if
/// `starter` has its very path, or if it holds tests and `visible` covers them all. A file is never
/// cut down to its visible tests, since what they share with the others may give those away.
pub(super) fn sort_files<'a>(
    problem: &Problem,
    suite: &'a Suite,
    settings: &Node,
) -> (Vec<&'a SourceFile>, Vec<&'a SourceFile>) {
    let files = suite
        .build
        .unit_tests
        .as_ref()
        .map_or(&[][..], |tests| &tests.files);
    let text = |file: &SourceFile| salto_files::to_text(&file.content.read().unwrap_or_default());
    let texts: Vec<String> = files.iter().map(text).collect();
    // The files in which the test with this id may be. Any, if nothing says.
    let places = |id: &str| -> Vec<usize> {
        let name = id.split(['[', '(']).next().unwrap_or(id);
        let name = name
            .rsplit([':', '.', '/', '>'])
            .next()
            .unwrap_or(name)
            .trim();
        let by_path = |at: &usize| id.starts_with(&format!("{}::", files[*at].path.display()));
        let by_name = |at: &usize| texts[*at].contains(name);
        let tests: [&dyn Fn(&usize) -> bool; 3] = [&by_path, &by_name, &|_| true];
        let found = tests.map(|test| Vec::from_iter((0..files.len()).filter(test)));
        found
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    };
    let (mut has_visible, mut has_hidden) = (vec![false; files.len()], vec![false; files.len()]);
    for case in &suite.cases {
        if let Invocation::UnitTest(id) = &case.invocation {
            let marks = if case.sample {
                &mut has_visible
            } else {
                &mut has_hidden
            };
            places(id).into_iter().for_each(|at| marks[at] = true);
        }
    }
    // Some formats show every message by default, which says nothing of the tests' source.
    let states_visible = settings
        .get("unit_tests")
        .is_some_and(|keys| keys.get("visible").is_some());
    let listed = settings.items_of("starter");
    let is_public = |at: usize| {
        let file = &files[at];
        let is_its_path = |item: &Node| {
            item.text()
                .is_ok_and(|path| problem.root.join(path) == problem.root.join(&file.path))
        };
        listed.iter().any(is_its_path)
            || states_visible && has_visible[at] && !has_hidden[at] && holds_tests(file)
    };
    let (public, secret): (Vec<usize>, Vec<usize>) =
        (0..files.len()).partition(|at| is_public(*at));
    let at = |indices: Vec<usize>| indices.into_iter().map(|at| &files[at]).collect();
    (at(public), at(secret))
}

/// Adds the public unit tests, and says whether there are any.
pub(super) fn add_tests(copy: &mut CopyBuilder, settings: &Node) -> Result<bool> {
    let Some(tests) = &copy.suite.build.unit_tests else {
        return Ok(false);
    };
    let (public, secret) = sort_files(copy.problem, copy.suite, settings);
    if !secret.is_empty() {
        let names: Vec<_> = secret
            .iter()
            .map(|file| file.path.to_string_lossy().into_owned())
            .collect();
        copy.note(format!(
            "of the unit tests, {} left out: a file is public if `starter` lists it, or \
             `visible` covers every test in it",
            match &names[..] {
                [name] => format!("{name} is"),
                _ => format!("{} are", salto_model::ShortList(names)),
            }
        ));
    }
    let runner = match &tests.framework {
        // The command may name a secret file, or a test in one.
        Framework::Command { .. } if public.is_empty() || !secret.is_empty() => return Ok(false),
        Framework::Command { command, report } => format!(
            "command: {}\n  report: {}",
            scalar(command, true),
            scalar(&report.to_string_lossy(), true)
        ),
        _ if !public.iter().any(|file| holds_tests(file)) => return Ok(false),
        framework => format!("framework: {}", framework.name()),
    };
    // A starter file is added as it is stored, and a test may have been switched on since.
    let public: Vec<SourceFile> = public.into_iter().cloned().collect();
    public
        .iter()
        .for_each(|file| drop(copy.files.remove(&file.path)));
    let names = copy.give(Path::new(""), &public)?;
    if !names.is_empty() {
        let files = names.join(", ");
        copy.yaml.push(format!(
            "unit_tests:\n  {runner}\n  files: [{files}]\n  visible: [\"*\"]"
        ));
    }
    Ok(!names.is_empty())
}

/// Adds the checks that salto makes itself. A `run` command may hold or read anything.
pub(super) fn add_checks(copy: &mut CopyBuilder) {
    let mut checks = String::new();
    for case in &copy.suite.cases {
        let rule = match &case.invocation {
            Invocation::Check(CheckRule::Memory) => "memory: clean".to_owned(),
            Invocation::Check(CheckRule::Forbid(names)) => format!("forbid: {}", list(names)),
            Invocation::Check(CheckRule::Require(names)) => format!("require: {}", list(names)),
            Invocation::Check(_) => {
                copy.note(format!(
                    "the check `{}` is left out, since it runs a command",
                    case.name
                ));
                continue;
            }
            _ => continue,
        };
        let hint = case
            .hint
            .as_ref()
            .map(|hint| format!(", hint: {}", scalar(hint, true)));
        checks += &format!(
            "\n  - {{name: {}, {rule}{}}}",
            scalar(&case.name, true),
            hint.unwrap_or_default()
        );
    }
    copy.yaml
        .extend((!checks.is_empty()).then(|| format!("checks:{checks}")));
}
