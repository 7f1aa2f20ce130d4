//! The ways in which people name inputs and answers.

use std::path::{Path, PathBuf};

const INPUT_WORDS: [&str; 3] = ["input", "inp", "in"];
/// Where a case has two answers the earlier wins: `.out` may be some program's own output.
const ANSWER_WORDS: [&str; 8] = [
    "answer", "ans", "expected", "cor", "a", "sol", "output", "out",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Input,
    /// With its place in [`ANSWER_WORDS`].
    Answer(usize),
}

/// Where a file's name says its role. Files pair up only with those named in the same way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// `x.in`, `x.in.txt`, `01` beside `01.a`, and `input/x.txt`.
    Suffix,
    /// `input1.txt`.
    Prefix,
    /// `test1_input.txt`, `sample-input-2.txt`.
    Infix,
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

pub(super) fn folder_role(name: &str) -> Option<Role> {
    role_of(
        name.strip_suffix('s')
            .filter(|_| name != "ans")
            .unwrap_or(name),
    )
    .filter(|_| name.len() > 1 && name != "sol")
}

/// A file's role, the key that it shares with its partner, and the name that it gives their case.
pub(super) fn classify<'a>(
    path: &Path,
    full_name: &'a str,
    of_folder: Option<Role>,
) -> Option<(Role, Naming, String, &'a str)> {
    let name = without_txt(full_name);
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
    let is_text = name != full_name || is_number(rest.trim_start_matches(['.', '_', '-']));
    if let Some(role) = role_of(word).filter(|_| is_text && word.len() > 1) {
        return Some((of_folder.unwrap_or(role), Naming::Prefix, rest.into(), name));
    }
    if let Some((role, before, after)) = role_within(name).filter(|_| name != full_name) {
        return Some((
            of_folder.unwrap_or(role),
            Naming::Infix,
            format!("{before}*{after}"),
            name,
        ));
    }
    let has_dot_a = || path.with_added_extension("a").exists();
    let is_input = is_number(full_name) || (!full_name.contains('.') && has_dot_a());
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
    let by_extension = name
        .rsplit_once('.')
        .filter(|(_, extension)| role_of(extension).is_some());
    folder.join(
        match (
            by_extension,
            classify(input, &full, None),
            role_within(name),
        ) {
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
pub(crate) fn looks_like_a_test(name: &str) -> bool {
    let is_data = !name.contains('.') || name.ends_with(".dat") || without_txt(name) != name;
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    is_data && words.any(|word| word.len() > 1 && word != "sol" && role_of(word).is_some())
}
