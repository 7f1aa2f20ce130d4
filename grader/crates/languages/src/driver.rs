//! A package's included files, laid over a submission. Where they hold the entry point they are a
//! *driver*, and the submission is only the function that the driver calls.

use crate::Syntax;
use crate::code::Code;
use crate::draft::{Draft, Repairs};
use crate::file::{File, Origin};

/// The function that a driver asks for, in a comment: `expects: int solution(int n)`.
pub(crate) struct Expected {
    pub signature: String,
    pub name: String,
}

impl Expected {
    pub fn by(files: &[File]) -> Option<Self> {
        files
            .iter()
            .filter(|file| file.origin == Origin::Package)
            .find_map(|file| {
                let text = String::from_utf8_lossy(&file.bytes);
                let parts = pattern!(
                    r"(?m)^[ \t]*(?://|#|--)[ \t]*expects:[ \t]*([^(\n]*?(\w+)[ \t]*\(.*)$"
                )
                .captures(&text)?;
                Some(Self {
                    signature: parts[1].trim().to_owned(),
                    name: parts[2].to_owned(),
                })
            })
    }

    fn is_named_in(&self, draft: &Draft, index: usize) -> bool {
        let code = Code::new(&draft.files[index].bytes, draft.language.syntax);
        code.has_word(&self.name)
    }
}

pub(crate) fn missing_function(signature: &str) -> String {
    format!(
        "This problem asks for a function, and the submission does not define it as expected:\n    {signature}\n"
    )
}

/// Whether the submission is a script that reads the input itself, as any executable may.
pub(crate) fn is_whole_program(draft: &Draft, included: &[File]) -> bool {
    let [file] = &draft.files[..] else {
        return false;
    };
    let lacks_function =
        || Expected::by(included).is_some_and(|expected| !expected.is_named_in(draft, 0));
    file.shebang().is_some() && (!draft.is_source(file) || file.executable && lacks_function())
}

/// Whether `script`, one of `included`, is a driver by what it does: it loads a file that only the
/// submission can be, and prints. A library is the other way round.
fn calls_submission(draft: &Draft, script: &File, included: &[File]) -> bool {
    let dialect = draft.language.syntax;
    if !matches!(dialect, Syntax::Python | Syntax::Javascript) {
        return false;
    }
    let code = Code::new(&script.bytes, dialect);
    let mut wanted = dialect.files_named_in(&code);
    wanted.retain(|path| included.iter().all(|file| file.path != *path));
    let is_loaded = draft.own().into_iter().any(|index| {
        dialect
            .files_named_in(&draft.code(index))
            .contains(&script.path)
    });
    let names_own = draft.files.iter().any(|file| wanted.contains(&file.path));
    (names_own || !is_loaded && !wanted.is_empty())
        && pattern!(r"\bprint\s*\(|\bstdout\b|\bconsole\s*\.\s*log\b").is_match(&code.mask)
}

/// Adds `included`, which replace files of the same names. An error is a compile error's message.
pub(crate) fn lay_over(draft: &mut Draft, included: Vec<File>) -> Result<(), String> {
    let dialect = draft.language.syntax;
    draft.driven = included.iter().any(|file| {
        draft.is_source(file)
            && (dialect.is_entry(draft.language, file) || calls_submission(draft, file, &included))
    });
    let expected = Expected::by(&included).filter(|_| draft.driven);
    let own = draft.own();
    let holder = match (&expected, &own[..]) {
        (Some(expected), _) => {
            let holders = own
                .iter()
                .copied()
                .filter(|&index| expected.is_named_in(draft, index));
            let is_replaced = |index: usize| {
                included
                    .iter()
                    .any(|file| file.path == draft.files[index].path)
            };
            let holder = holders.min_by_key(|&index| {
                (
                    is_replaced(index),
                    !draft.files[index]
                        .stem()
                        .eq_ignore_ascii_case(&expected.name),
                )
            });
            Some(holder.ok_or_else(|| missing_function(&expected.signature))?)
        }
        (None, [only]) if draft.driven => Some(*only),
        _ => None,
    };
    if let Some(holder) = holder {
        let has = |path: &String| {
            draft
                .files
                .iter()
                .chain(&included)
                .any(|file| file.path == *path)
        };
        let drivers = included.iter().filter(|file| draft.is_source(file));
        let called: Vec<String> = drivers
            .flat_map(|file| dialect.files_named_in(&Code::new(&file.bytes, dialect)))
            .collect();
        let file = &draft.files[holder];
        let is_replaced = included.iter().any(|other| other.path == file.path);
        let is_found = !is_replaced && called.contains(&file.path);
        let wanted = called
            .into_iter()
            .filter(|path| !has(path))
            .min_by_key(|path| !pattern!("(?i-u)sol|sub|student|user|answer").is_match(path));
        match wanted {
            Some(path)
                if !is_found
                    && (is_replaced || draft.repairs != Repairs::None || expected.is_some()) =>
            {
                draft.rename(
                    holder,
                    &path,
                    "the name that the problem's driver looks for",
                );
            }
            _ if is_replaced => draft.rename(
                holder,
                &format!("submitted_{}", file.name()),
                "since the problem's driver has its name",
            ),
            _ => {}
        }
    }
    draft
        .files
        .retain(|file| included.iter().all(|other| other.path != file.path));
    draft.files.extend(included);
    Ok(())
}

/// The expected signature, if `log` says that the driver could not find or call the function.
pub(crate) fn explain(draft: &Draft, log: &str) -> Option<String> {
    if !draft.driven {
        return None;
    }
    let Some(expected) = Expected::by(&draft.files) else {
        return draft
            .language
            .syntax
            .missing_signature(draft, log)
            .map(|signature| missing_function(&signature));
    };
    let blames_driver = draft
        .files
        .iter()
        .any(|file| file.origin == Origin::Package && log.contains(&format!("{}:", file.path)));
    (blames_driver && log.contains(&expected.name)).then(|| missing_function(&expected.signature))
}
