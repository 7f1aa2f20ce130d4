//! A plain folder of inputs and answers, paired by name. Every case is worth the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use salto_model::{
    Aggregation, Case, CaseScore, Content, Group, Member, Plan, PlannedCase, Problem, Recipe, Suite,
};

use super::icpc;
use crate::error::{Error, Result};
use crate::load::no_answer;
use crate::package::{Entry, Package};

const INPUT_WORDS: [&str; 3] = ["input", "inp", "in"];
/// Where a case has two answers the earlier wins: `.out` may be some program's own output.
const ANSWER_WORDS: [&str; 8] = [
    "answer", "ans", "expected", "cor", "a", "sol", "output", "out",
];
const OTHER_FOLDERS: [&str; 3] = ["submissions", "node_modules", "target"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With its place in [`ANSWER_WORDS`].
    Answer(usize),
}

/// Where a file's name says its role. Files pair up only with those named in the same way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// `x.in`, `x.in.txt`, `01` beside `01.a`, and `input/x.txt`.
    Suffix,
    /// `input1.txt`.
    Prefix,
    /// `test1_input.txt`, `sample-input-2.txt`.
    Infix,
}

#[derive(Default)]
struct Pair {
    /// With the name that it gives the case.
    input: Option<(String, Entry)>,
    answers: Vec<(Role, Entry)>,
}

type Pairs = BTreeMap<(String, Naming), Pair>;

pub(crate) fn load(package: &Package) -> Result<Problem> {
    let mut pairs = Pairs::new();
    gather(package, &package.root, "", None, &mut pairs)?;
    let mut plan = Plan::new(package.root.join(crate::settings::FILE));
    let mut cases = Vec::new();
    for mut pair in pairs.into_values() {
        pair.answers.sort_by_key(|(role, _)| *role);
        let mut answers = pair.answers.iter().map(|(_, entry)| entry);
        let Some((name, input)) = pair.input else {
            for answer in answers.filter(|answer| answer.name != "a.out") {
                package.warn_at(&answer.path, "an answer with no input, so it is not a test");
            }
            continue;
        };
        let answer = answers.next();
        if let (Some(used), Some(other)) = (answer, answers.next()) {
            package.warn_at(
                &other.path,
                format!("not used: the answer is {}", used.name),
            );
        }
        let content = match answer {
            Some(answer) => answer.content()?,
            None if package.options.allow_missing_data => Content::File(answer_path(&input.path)),
            None => {
                let expected = answer_path(&input.path);
                let within = expected.strip_prefix(&package.root).unwrap_or(&expected);
                return Err(no_answer(&input.path, &within.to_string_lossy()));
            }
        };
        let mut case = Case::new(name, input.content()?, content);
        case.sample = case
            .name
            .split('/')
            .any(|part| part.to_ascii_lowercase().starts_with("sample"));
        if answer.is_none() {
            plan.cases.push(PlannedCase::new(
                case.clone(),
                Recipe::Given(input.content()?),
            ));
        }
        cases.push(case);
    }
    if cases.is_empty() {
        let cause = "no tests here: expected pairs such as 1.in with 1.out or 1.ans, \
                     or a package's problem.yaml, problem.xml or handler.yml";
        return Err(Error::invalid(&package.root, cause));
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.name == b.name) {
        return Err(same_case(
            a.input.path().unwrap_or(&package.root),
            b.input.path().unwrap_or(&package.root),
        ));
    }
    let share = 100.0 / cases.len() as f64;
    cases
        .iter_mut()
        .for_each(|case| case.score = CaseScore::UpTo { max: share });
    let root = group("", &cases, 0..cases.len());
    let mut problem = Problem::new(
        package.root.clone(),
        "plain folder",
        Suite::new(&package.name, cases, root),
    );
    problem.plan = Some(plan).filter(|plan| !plan.cases.is_empty());
    icpc::add_examples_to_plain_folder(package, &mut problem)?;
    Ok(problem)
}

/// `role` is that of an enclosing `input/` or `output/`, which is left out of `prefix`.
fn gather(
    package: &Package,
    folder: &Path,
    prefix: &str,
    role: Option<Role>,
    pairs: &mut Pairs,
) -> Result<()> {
    let entries = package.list(folder)?;
    let has_inputs_folder = entries
        .iter()
        .any(|entry| entry.is_dir && folder_role(&entry.name) == Some(Role::Input));
    for entry in entries {
        if entry.is_dir {
            if super::of(&entry.path).is_some() {
                let cause = format!(
                    "not a problem, but holds one; name {}",
                    entry.path.display()
                );
                return Err(Error::invalid(&package.root, cause));
            }
            match folder_role(&entry.name).filter(|_| has_inputs_folder) {
                Some(role) => gather(package, &entry.path, prefix, Some(role), pairs)?,
                None if OTHER_FOLDERS.contains(&entry.name.as_str()) => {}
                None => gather(
                    package,
                    &entry.path,
                    &format!("{prefix}{}/", entry.name),
                    role,
                    pairs,
                )?,
            }
        } else if let Some((role, naming, key, name)) = classify(&entry, role) {
            let pair = pairs.entry((format!("{prefix}{key}"), naming)).or_default();
            let name = format!("{prefix}{name}");
            match (role, &pair.input) {
                (Role::Answer(_), _) => pair.answers.push((role, entry)),
                (Role::Input, Some((_, other))) => return Err(same_case(&entry.path, &other.path)),
                (Role::Input, None) => pair.input = Some((name, entry)),
            }
        } else if looks_like_a_test(&entry.name) {
            package.warn_at(
                &entry.path,
                "not used: name a test like 1.in and 1.out, or input1.txt and output1.txt",
            );
        }
    }
    Ok(())
}

/// A checker is never guessed, since a wrong convention could accept anything.
pub(crate) fn warn_of_unused_checker(package: &Package, problem: &Problem) -> Result<()> {
    if matches!(
        problem.suite.checker,
        Some(salto_model::Checker::Compare(_))
    ) {
        for entry in package.list(&package.root)? {
            let (stem, ending) = entry.name.split_once('.').unwrap_or_default();
            if ["check", "checker"].contains(&stem)
                && ["c", "cpp", "py", "java", "sh"].contains(&ending)
            {
                package.warn_at(
                    &entry.path,
                    "not used: to judge by it, give --checker, or `checker` in salto.yaml",
                );
            }
        }
    }
    Ok(())
}

fn same_case(input: &Path, other: &Path) -> Error {
    Error::invalid(
        input,
        format!("names the same case as {}; rename one", other.display()),
    )
}

fn role_of(word: &str) -> Option<Role> {
    let is_word = |known: &&str| known.eq_ignore_ascii_case(word);
    let answer = || ANSWER_WORDS.iter().position(is_word).map(Role::Answer);
    INPUT_WORDS
        .iter()
        .any(is_word)
        .then_some(Role::Input)
        .or_else(answer)
}

fn folder_role(name: &str) -> Option<Role> {
    role_of(
        name.strip_suffix('s')
            .filter(|_| name != "ans")
            .unwrap_or(name),
    )
    .filter(|_| name.len() > 1 && name != "sol")
}

/// A file's role, the key that it shares with its partner, and the name that it gives their case.
fn classify(entry: &Entry, of_folder: Option<Role>) -> Option<(Role, Naming, String, &str)> {
    let name = without_txt(&entry.name);
    if let Some((stem, extension)) = name.rsplit_once('.')
        && let Some(role) = role_of(extension)
    {
        return Some((of_folder.unwrap_or(role), Naming::Suffix, stem.into(), stem));
    }
    let named = name
        .strip_prefix("expected_")
        .filter(|rest| rest.starts_with("output"))
        .unwrap_or(name);
    let (word, rest) = named.split_at(
        named
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(named.len()),
    );
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_text = name != entry.name || is_number(rest.trim_start_matches(['.', '_', '-']));
    if let Some(role) = role_of(word).filter(|_| is_text && word.len() > 1) {
        return Some((of_folder.unwrap_or(role), Naming::Prefix, rest.into(), name));
    }
    if let Some((role, before, after)) = role_within(name).filter(|_| name != entry.name) {
        return Some((
            of_folder.unwrap_or(role),
            Naming::Infix,
            format!("{before}*{after}"),
            name,
        ));
    }
    let has_dot_a = || entry.path.with_added_extension("a").exists();
    let is_input = is_number(&entry.name) || (!entry.name.contains('.') && has_dot_a());
    let role = of_folder.or(is_input.then_some(Role::Input))?;
    Some((role, Naming::Suffix, name.into(), name))
}

/// The role that `name` spells out after its start, with what comes before and after that word.
fn role_within(name: &str) -> Option<(Role, &str, &str)> {
    let lower = name.to_ascii_lowercase();
    let words = [
        "input",
        "expected_output",
        "output",
        "answer",
        "expected",
        "in",
        "out",
        "ans",
    ];
    let mut found = words.into_iter().flat_map(|word| lower.match_indices(word));
    found.find_map(|(at, word)| {
        let (before, after) = (&name[..at], &name[at + word.len()..]);
        let is_letter = |c: char| c.is_ascii_alphabetic();
        // The short words are common in prose, so only a number may follow them.
        let runs_on = if word.len() > 3 {
            after.starts_with(is_letter)
        } else {
            after.contains(is_letter)
        };
        let role = role_of(word.split('_').next()?)?;
        (!before.is_empty() && !before.ends_with(is_letter) && !runs_on)
            .then_some((role, before, after))
    })
}

/// Where the answer to `input` belongs, in the style of the input's name.
pub fn answer_path(input: &Path) -> PathBuf {
    let full = input.file_name().unwrap_or_default().to_string_lossy();
    let mut folder = input.parent().unwrap_or(input).to_owned();
    let folder_name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase();
    let apart = folder_role(&folder_name) == Some(Role::Input);
    if apart {
        folder.set_file_name(
            folder_name
                .replacen("input", "output", 1)
                .replacen("inp", "in", 1)
                .replacen("in", "out", 1),
        );
    }
    let (name, txt) = full.split_at(without_txt(&full).len());
    let opposite = |word: usize| {
        if word == "input".len() {
            "output"
        } else {
            "out"
        }
    };
    let entry = Entry {
        name: full.to_string(),
        path: input.into(),
        is_dir: false,
        fault: None,
    };
    let by_extension = name
        .rsplit_once('.')
        .filter(|(_, extension)| role_of(extension).is_some());
    folder.join(
        match (by_extension, classify(&entry, None), role_within(name)) {
            (Some((stem, "inp")), ..) if txt.is_empty() => format!("{stem}.cor"),
            (Some((stem, _)), ..) if txt.is_empty() => format!("{stem}.ans"),
            (Some((stem, extension)), ..) => format!("{stem}.{}{txt}", opposite(extension.len())),
            (_, Some((_, Naming::Prefix, rest, _)), _) => {
                format!("{}{rest}{txt}", opposite(name.len() - rest.len()))
            }
            (_, Some((_, Naming::Infix, ..)), Some((_, before, after))) => {
                format!(
                    "{before}{}{after}{txt}",
                    opposite(name.len() - before.len() - after.len())
                )
            }
            _ if apart => full.to_string(),
            _ => format!("{full}.a"),
        },
    )
}

fn without_txt(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("txt") => stem,
        _ => name,
    }
}

/// Whether a text or data file that pairs with nothing has a name that suggests a test.
fn looks_like_a_test(name: &str) -> bool {
    let is_data = !name.contains('.') || name.ends_with(".dat") || without_txt(name) != name;
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    is_data && words.any(|word| word.len() > 1 && word != "sol" && role_of(word).is_some())
}

/// The group of the cases in `range`, which are those below the folder `name`.
fn group(name: &str, cases: &[Case], range: std::ops::Range<usize>) -> Group {
    let start = if name.is_empty() { 0 } else { name.len() + 1 };
    let max = 100.0 * range.len() as f64 / cases.len() as f64;
    let (mut members, mut index) = (Vec::new(), range.start);
    while index < range.end {
        let case = &cases[index].name;
        let Some(slash) = case[start..].find('/').map(|at| start + at) else {
            members.push(Member::Case(index));
            index += 1;
            continue;
        };
        let count = cases[index..range.end]
            .partition_point(|other| other.name.starts_with(&case[..=slash]));
        members.push(Member::Group(group(
            &case[..slash],
            cases,
            index..index + count,
        )));
        index += count;
    }
    Group::new(name, members, Aggregation::Sum, Some(max))
}
