//! `.py` files that are meant for Python 2, or for PyPy.

use crate::file::File;
use crate::toolchain::{Finder, Tools};
use crate::{Language, Registry, Role, path};

/// Python 2, if `usual` is Python 3 and some line of `files` looks like syntax that only Python 2
/// has. It may lie in a string, so this counts only once Python 3 has refused the program.
pub(crate) fn older<'a>(
    registry: &'a Registry,
    usual: &Language,
    files: &[File],
) -> Option<&'a Language> {
    let is_old = |file: &File| has_python2_syntax(&String::from_utf8_lossy(file.bytes()));
    let mut sources = files.iter().filter(|file| file.extension() == "py");
    (usual.id == "python3" && sources.any(is_old)).then(|| registry.by_code("python2"))?
}

fn has_python2_syntax(text: &str) -> bool {
    // Compiling the patterns takes longer than judging a case, and most programs do not need them.
    const SIGNS: [&str; 7] = [
        "print ", "print\"", "print'", "print\t", "except ", "exec ", "raise ",
    ];
    let statement = || {
        regex!(
            r#"(?mx) (^|[:;]) [\ \t]* (
                print ([\ \t]+[A-Za-z0-9_\[>] | [\ \t]*["'])
                | exec [\ \t]+ ["'a-z]
                | (except|raise) [\ \t]+ [A-Za-z.]+ [\ \t]* ,
            )"#
        )
    };
    SIGNS.iter().any(|sign| text.contains(sign)) && statement().is_match(text)
        || text.contains("<>") && regex!(r"(?m)^[ \t]*(if|elif|while) .*<>").is_match(text)
}

/// Puts PyPy in the place of Python 3, if a `#!` line names it and it is installed. The language
/// stays Python 3, for time factors and included files.
pub(crate) fn use_pypy_if_named(finder: &Finder, files: &[File], tools: &mut Tools) {
    let names_pypy = |file: &File| {
        (file.shebang()).is_some_and(|words| ["pypy", "pypy3"].contains(&path::name(&words[0])))
    };
    if let Some(tool) = tools.get_mut("python3")
        && files.iter().any(names_pypy)
        && let Ok(pypy) = finder.find_interpreter("pypy3", Role::Submission)
    {
        *tool = pypy;
    }
}
