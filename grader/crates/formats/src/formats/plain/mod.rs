//! A plain folder of inputs and answers, paired by name, and of the cases that `salto.yaml` lists.

mod naming;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use salto_model::{
    Case, Content, Matcher, Output, Plan, PlannedCase, Problem, Recipe, WarningKind,
};

use super::{Format, icpc};
use crate::error::{Error, Result};
use crate::groups;
use crate::load::no_answer;
use crate::package::{FolderEntry, Package};
use crate::sources::are_equal;
use crate::yaml::scalars;
use crate::{listed, settings, unit_tests};
pub use naming::answer_path;
pub(crate) use naming::looks_like_a_test;
use naming::{Naming, Role, classify, folder_role};

pub(crate) const FORMAT: Format = Format {
    name: "plain folder",
    kind: super::Kind::Plain,
    recognises: |_| true,
    load,
    documentation: &[],
};

/// Folders that are not searched for tests.
const OTHER_FOLDERS: [&str; 3] = ["submissions", "node_modules", "target"];
const CASE_KEYS: [&str; 4] = ["args", "hint", "description", "full_feedback"];

const CHECK50_ADVICE: &str =
    "these are checks for check50, which are Python programs that salto does not run. \
Say the same in a salto.yaml here, with one case for each check:
  cases:
    - name: shifts by one        # check50.run(\"./caesar 1\")
      args: [1]
      stdin: \"a\\n\"               # .stdin(\"a\")
      stdout: {regex: 'text: b'} # .stdout(\"text: b\")
      exit: 0                    # .exit(0)
Programs that use the CS50 library also need `build: {files: [cs50.h, cs50.c]}`";

fn holds_check50(package: &Package) -> bool {
    let checks = package.text(&package.root.join("__init__.py"));
    package.root.join(".cs50.yml").is_file()
        || checks.is_ok_and(|text| text.is_some_and(|text| text.contains("check50")))
}

/// The files of one case.
#[derive(Default)]
struct Pair {
    /// With the name that it gives the case.
    input: Option<(String, FolderEntry)>,
    answers: Vec<(Role, FolderEntry)>,
}

type Pairs = BTreeMap<(String, Naming), Pair>;

fn load(package: &Package) -> Result<Problem> {
    let listed = listed::read(package)?;
    settings::starter(package)?;
    let mut pairs = Pairs::new();
    let mut found = unit_tests::stated(package)?;
    if !unit_tests::is_exercism(&package.root) {
        gather(package, &package.root, "", None, &mut pairs)?;
    }
    let has_pair = pairs.iter().any(|((key, _), pair)| {
        pair.input.is_some() && !pair.answers.is_empty() && !key.starts_with("src/")
    });
    if found.is_none() && !has_pair && listed.entries.is_empty() && !package.settings.has_spec() {
        found = unit_tests::unstated(package)?;
    }
    if found.is_none() {
        warn_of_pairs_given_away(package, &pairs, &listed.entries);
    }
    // What `salto.yaml` names is data for its cases, whatever it is called.
    pairs.retain(|_, pair| match &pair.input {
        Some((_, input)) => !package.used.contains(&input.path),
        None => !(pair.answers.iter()).all(|(_, answer)| package.used.contains(&answer.path)),
    });
    let mut cases = Vec::new();
    for pair in pairs.into_values() {
        cases.extend(case(package, pair)?);
    }
    let has_spec = package.settings.has_spec();
    if cases.is_empty()
        && listed.entries.is_empty()
        && found.is_none()
        && !(has_spec && package.options.allow_missing_data)
    {
        let cause = match has_spec {
            true => "no tests here yet; `salto gen` writes them",
            false if holds_check50(package) => CHECK50_ADVICE,
            false => {
                "no tests here: expected pairs such as 1.in with 1.out or 1.ans, \
                      `cases` in salto.yaml, files of unit tests, or a package's \
                      problem.yaml, problem.xml or handler.yml"
            }
        };
        return Err(Error::invalid(&package.root, cause));
    }
    cases.sort_by_cached_key(|case| salto_model::natural_key(&case.name));
    refuse_equal_names(package, &cases, &listed.entries)?;
    let mut entries = listed.entries;
    entries.extend(cases.into_iter().map(groups::ScoredCase::in_folder));
    if let Some(found) = &found {
        entries.extend(found.entries(package)?);
    }
    let mut suite = groups::suite(package, entries)?;

    let unanswered =
        (suite.cases.iter()).filter(|case| !case.answer.exists() && !case.has_public_name);
    let planned = |case: &Case| PlannedCase::new(case.clone(), Recipe::Given(case.input.clone()));
    let plan = Plan {
        cases: unanswered.map(planned).collect(),
        ..Plan::new(package.root.join(settings::FILE))
    };
    if !suite
        .cases
        .iter()
        .any(|case| case.name.starts_with("include/"))
    {
        suite.includes = icpc::includes(package, &Default::default())?;
    }
    let mut problem = Problem::new(package.root.clone(), FORMAT.name, suite);
    problem.plan = Some(plan).filter(|plan| !plan.cases.is_empty());
    icpc::add_examples_to_plain_folder(package, &mut problem)?;
    if let Some(found) = found {
        found.add_to(package, &mut problem);
    }
    let has_reference = package.settings.reference.is_some()
        || problem.examples.iter().any(|example| example.accepted);
    if let Some(node) = listed.needs_reference.filter(|_| !has_reference) {
        return Err(node.error(
            "this case checks nothing; state what it expects, or name a `reference` \
             whose output it takes",
        ));
    }
    crate::testlib::use_tools_in_folder(package, &mut problem)?;
    Ok(problem)
}

/// `cases` are sorted by name.
fn refuse_equal_names(
    package: &Package,
    cases: &[Case],
    listed: &[groups::ScoredCase],
) -> Result<()> {
    if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.name == b.name) {
        let [a, b] = [a, b].map(|case| case.input.path().unwrap_or(&package.root));
        return Err(same_case(a, b));
    }
    let names: HashSet<_> = cases.iter().map(|case| &case.name).collect();
    let mut listed = listed.iter().map(|entry| &entry.case.name);
    listed
        .find(|name| names.contains(name))
        .map_or(Ok(()), |name| {
            let cause =
                format!("a listed case and a test file are both called `{name}`; rename one");
            Err(Error::invalid(&package.root.join(settings::FILE), cause))
        })
}

/// Warns of each input that, with its answer, is among `starter` or `files`, and so is no test.
fn warn_of_pairs_given_away(package: &Package, pairs: &Pairs, listed: &[groups::ScoredCase]) {
    let expected = listed::expected_files(listed.iter().map(|entry| &entry.case));
    let is_given =
        |file: &FolderEntry| package.used.contains(&file.path) && !expected.contains(&file.path);
    let inputs = || {
        pairs
            .values()
            .filter_map(|pair| Some(&pair.input.as_ref()?.1))
    };
    let content = |file: &FolderEntry| Content::File(file.path.clone());
    let is_copy_of_a_test = |file: &FolderEntry| {
        let mut tests = inputs().filter(|test| !package.used.contains(&test.path));
        tests.any(|test| are_equal(&content(test), &content(file)))
    };
    for pair in pairs.values() {
        if let Some((_, input)) = &pair.input
            && is_given(input)
            && pair.answers.iter().any(|(_, answer)| is_given(answer))
            && !is_copy_of_a_test(input)
        {
            let remark = "not a test, since `starter` or `files` names it and its answer; \
                to keep the test, name copies of them";
            package.irregular(&input.path, remark);
        }
    }
}

fn case(package: &Package, mut pair: Pair) -> Result<Option<Case>> {
    pair.answers.sort_by_key(|(role, _)| *role);
    let mut answers = pair.answers.iter().map(|(_, entry)| entry);
    let Some((name, input)) = pair.input else {
        for answer in answers.filter(|answer| answer.name != "a.out") {
            package.warn(&answer.path, WarningKind::AnswerWithoutInput);
        }
        return Ok(None);
    };
    let answer = match answers.next() {
        Some(used) => {
            for other in answers {
                package.skip(&other.path, format!("the answer is {}", used.name));
            }
            package.content(used)?
        }
        None if package.options.allow_missing_data => Content::File(answer_path(&input.path)),
        None => {
            let expected = answer_path(&input.path);
            let within = expected.strip_prefix(&package.root).unwrap_or(&expected);
            return Err(no_answer(&input.path, &within.to_string_lossy()));
        }
    };
    let mut case = Case::new(name, package.content(&input)?, answer);
    case.sample = (case.name.split('/')).any(|part| part.to_lowercase().starts_with("sample"));
    let stem = case.name.rsplit('/').next().unwrap_or_default();
    add_companions(package, &input.path.with_file_name(stem), &mut case)?;
    Ok(Some(case))
}

/// Reads the files that share the input's `stem`: `1.yaml`, `1.files/` and so on.
fn add_companions(package: &Package, stem: &Path, case: &mut Case) -> Result<()> {
    let beside = |extension| stem.with_added_extension(extension);
    case.files = package.files(&beside("files"))?;
    if !beside("yaml").ends_with(settings::FILE) {
        let yaml = package.yaml(&beside("yaml"))?;
        package.warn_of_unknown_keys(&yaml, &CASE_KEYS)?;
        case.args = yaml.words_of("args")?;
        case.hint = yaml.text_of("hint")?.map(Into::into);
        case.sample |= yaml.flag_of("full_feedback")? == Some(true);
    }
    if beside("rc").is_file() {
        case.expected.exit_status = salto_model::ExpectedStatus::Exactly(
            package.yaml(&beside("rc"))?.read(scalars::exit_status)?,
        );
    }
    if beside("err").is_file() {
        let content = package.file(&beside("err"))?;
        case.expected.outputs.push((
            Output::Stderr,
            Matcher::Equals {
                content,
                comparison: None,
            },
        ));
    }
    if beside("run").is_file() {
        package.skip(
            beside("run"),
            "commands are run only where every test has one; list this case in \
             salto.yaml, with `run`",
        );
    }
    Ok(())
}

/// Finds the test files in and below `folder`. `role` is that of an enclosing `input/` or
/// `output/`, which is left out of `prefix`.
fn gather(
    package: &Package,
    folder: &Path,
    prefix: &str,
    role: Option<Role>,
    pairs: &mut Pairs,
) -> Result<()> {
    let entries = package.list(folder)?;
    let has_inputs_folder =
        (entries.iter()).any(|entry| entry.is_dir && folder_role(&entry.name) == Some(Role::Input));
    for entry in entries {
        if entry.is_dir {
            let kind = super::of(&entry.path).kind;
            if kind == super::Kind::Course && package.settings.states_tests() {
                continue;
            } else if kind != super::Kind::Plain {
                let cause = format!(
                    "not a problem, but holds one; name {}",
                    entry.path.display()
                );
                return Err(Error::invalid(&package.root, cause));
            }
            let inner = format!("{prefix}{}/", entry.name);
            let holds_other_files =
                OTHER_FOLDERS.contains(&entry.name.as_str()) || entry.name.ends_with(".files");
            match folder_role(&entry.name).filter(|_| has_inputs_folder) {
                Some(role) => gather(package, &entry.path, prefix, Some(role), pairs)?,
                None if holds_other_files => {}
                None => gather(package, &entry.path, &inner, role, pairs)?,
            }
        } else if let Some((role, naming, key, name)) = classify(&entry.path, &entry.name, role) {
            let pair = pairs.entry((format!("{prefix}{key}"), naming)).or_default();
            let name = format!("{prefix}{name}");
            match (role, &pair.input) {
                (Role::Answer(_), _) => pair.answers.push((role, entry)),
                (Role::Input, Some((_, other))) => return Err(same_case(&entry.path, &other.path)),
                (Role::Input, None) => pair.input = Some((name, entry)),
            }
        }
    }
    Ok(())
}

fn same_case(input: &Path, other: &Path) -> Error {
    let cause = format!("names the same case as {}; rename one", other.display());
    Error::invalid(input, cause)
}
