//! Repairs to how a program is packaged, by language. A repair never changes logic, and leaves
//! every line where it was.

mod c;
mod encoding;
mod java;
mod javascript;
mod local_files;
mod python;
mod rust;

pub(crate) use encoding::{convert_encodings, convert_script};
pub(crate) use javascript::is_module as is_javascript_module;
pub(crate) use local_files::is_test_input_name;
use salto_model::FileChange;

use crate::refusal::Refusal;
use crate::syntax::{Edit, Node};
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Syntax, path};

/// The kinds of repair that a compiler's log can call for, from the least change to the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// A declaration, an include or a `return`.
    Small,
    /// Connecting a driver to the function.
    Driver,
    /// Changing what a name stands for, which is kept only if the program then compiles.
    Names,
}

/// Makes the repairs that can be seen in the source, and finds the entry point.
pub(crate) fn before_compiling(copy: &mut WorkingCopy) -> Result<(), Refusal> {
    if copy.repairs != Repairs::None && copy.files.len() > 1 {
        correct_imported_names(copy);
    }
    match copy.language.syntax {
        Syntax::C | Syntax::Cpp => c::arrange(copy),
        Syntax::Java => java::arrange(copy),
        Syntax::Python => python::arrange(copy)?,
        Syntax::Javascript => javascript::arrange(copy)?,
        Syntax::Rust => rust::arrange(copy)?,
        Syntax::Shell | Syntax::Plain => copy.choose_main()?,
    }
    Ok(())
}

/// Makes the repairs that the compiler's `log` calls for, and returns whether there were any.
pub(crate) fn after_compiling(copy: &mut WorkingCopy, log: &str, stage: Stage) -> bool {
    match (copy.language.syntax, stage) {
        _ if log.is_empty() => false,
        (Syntax::C | Syntax::Cpp, _) => c::repair_errors(copy, log, stage),
        (Syntax::Java, _) => java::repair_errors(copy, log, stage),
        (Syntax::Rust, Stage::Driver) => rust::connect_driver(copy, log),
        _ => false,
    }
}

/// What a driver with no `expects:` line wanted, as far as `log` and its source tell.
pub(crate) fn missing_signature(copy: &WorkingCopy, log: &str) -> Option<String> {
    match copy.language.syntax {
        Syntax::C | Syntax::Cpp => c::missing_signature(copy, log),
        Syntax::Java => java::missing_signature(copy, log),
        _ => None,
    }
}

/// Windows and macOS find `Util.h` under the name `util.h`, and Windows takes `\` for `/`.
fn correct_imported_names(copy: &mut WorkingCopy) {
    for index in copy.own() {
        let code = copy.code(index);
        let quoted = code
            .imports()
            .into_iter()
            .filter(|(literal, _)| literal.string().is_some());
        let corrections =
            quoted.filter_map(|(literal, path)| correct_spelling(copy, literal, path));
        let (edits, changes): (Vec<_>, Vec<_>) = corrections.unzip();
        copy.edit_with_notes(index, edits, changes);
    }
}

/// The repair of a `literal` that holds the path `written`, such as `Words.txt` for `words.txt`.
fn correct_spelling(
    copy: &WorkingCopy,
    literal: Node,
    written: String,
) -> Option<(Edit, FileChange)> {
    let real = real_spelling(copy, &written)?;
    let edit = literal.replaced_by(format!("\"{real}\""));
    Some((edit, FileChange::CorrectedFileName { written, real }))
}

/// The relative path `written` as the program's files spell it, if it names a file only when case
/// and the direction of slashes are ignored.
fn real_spelling(copy: &WorkingCopy, written: &str) -> Option<String> {
    let slashed = written.replace("\\\\", "/").replace('\\', "/");
    let tail = slashed.trim_start_matches("./").trim_start_matches("../");
    let depth = tail.split('/').count();
    let endings = copy.files.iter().filter_map(|file| {
        let start = file
            .path
            .rmatch_indices('/')
            .nth(depth - 1)
            .map_or(0, |(slash, _)| slash + 1);
        Some(&file.path[start..]).filter(|ending| ending.to_lowercase() == tail.to_lowercase())
    });
    let best =
        endings.max_by_key(|ending| (*ending == tail, path::name(ending) == path::name(tail)))?;
    let real = format!("{}{best}", &slashed[..slashed.len() - tail.len()]);
    (real != written).then_some(real)
}
