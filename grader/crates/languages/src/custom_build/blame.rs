//! Tells whether a failed build is the teacher's mistake, which must not become a student's verdict.

use super::{CustomBuild, is_makefile};
use crate::compile::{Compiler, Runner, capped};
use crate::file::{File, Origin};
use crate::inputs::Inputs;
use crate::working_copy::{Repairs, WorkingCopy};
use crate::{Error, Language, Syntax};

/// Errors that come of leaving the student's code out.
const LACKS_SUBMISSION: &[&str] = &[
    "No such file",
    "file not found",
    "implicit declaration",
    "undeclared",
    "not declared",
    "cannot find",
    "does not exist",
    "does not override",
    "unresolved import",
    "failed to resolve",
    "couldn't read",
];

/// An error message of a compiler or of `make`.
#[derive(PartialEq)]
struct Message<'a> {
    path: &'a str,
    line: &'a str,
    text: &'a str,
}

/// The errors in `log`, in the forms of gcc, javac, make, rustc, Python and Node.
fn messages(log: &str) -> Vec<Message<'_>> {
    let forms = [
        regex!(
            r"(?m)^(?<path>[^:\n]+):(?<line>\d+):(?:\d+:)? (?:(?:fatal )?error:|\*\*\*) (?<text>.*)"
        ),
        regex!(r"(?m)^error(?:\[\w+\])?: (?<text>.*)\n *--> (?<path>[^:\n]+):(?<line>\d+)"),
        regex!(r#"File "(?<path>[^"]+)", line (?<line>\d+)\n(?: .*\n)*(?<text>\w+Error.*)"#),
        regex!(r"(?m)^(?<path>[^:\n]+):(?<line>\d+)\n.*\n.*\n\n?(?<text>SyntaxError.*)"),
    ];
    let found = forms.into_iter().flat_map(|form| form.captures_iter(log));
    found
        .filter_map(|parts| {
            Some(Message {
                path: parts.name("path")?.as_str(),
                line: parts.name("line")?.as_str(),
                text: parts.name("text")?.as_str(),
            })
        })
        .collect()
}

impl Message<'_> {
    fn is_in(&self, file: &File) -> bool {
        self.path
            .strip_suffix(&file.path)
            .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
    }
}

/// Fails if the teacher's flags or one of the teacher's files is why a build failed with `log`: the
/// same error then comes without the student's files.
pub(crate) fn check_teachers_part(
    runner: &mut Runner,
    language: Option<&Language>,
    inputs: &Inputs,
    log: &str,
) -> Result<(), Error> {
    let custom = &inputs.custom;
    if custom.files.is_empty() && !custom.has_flags_or_libraries() {
        return Ok(());
    }
    let broken = |file: &File, log: &str| {
        Err(Error::BrokenTeachersFile {
            path: file.path.clone(),
            log: capped(log),
        })
    };
    let errors = messages(log);
    let is_blamed = |file: &&File| errors.iter().any(|error| error.is_in(file));
    if let Some(makefile) = custom
        .files
        .iter()
        .filter(is_blamed)
        .find(|file| is_makefile(file))
    {
        return broken(makefile, log);
    }
    let Some((language, command)) =
        language.and_then(|language| Some((language, language.compile.as_ref()?)))
    else {
        return Ok(());
    };
    let mut compiler = Compiler::new(runner.reborrow(), language, command, Repairs::None)?;
    let copy_of = |files: Vec<File>, main: &str| {
        let mut copy = WorkingCopy::new(language, files, Repairs::None, &inputs.case_extras, None);
        copy.files.extend(File::generated_from(&language.files));
        copy.main = main.to_owned();
        custom.add_to(&mut copy);
        copy
    };
    if let Some((name, text)) = language
        .sample
        .first_key_value()
        .filter(|_| custom.has_flags_or_libraries() && custom.command.is_none())
    {
        let sample = compiler.compile_as_is(&copy_of(vec![source(name, text)], name), &[])?;
        // Strict warnings may reject the sample's own code, which says nothing against the flags.
        if !sample.succeeded && !messages(&sample.log).iter().any(|error| error.path == name) {
            return Err(Error::BrokenBuildFlags {
                language: language.name.clone(),
                log: capped(&sample.log),
            });
        }
    }
    for file in custom.files.iter().filter(is_blamed) {
        // A file that needs a student's header cannot be compiled alone, but can still be parsed.
        let is_first_syntax_error = errors
            .first()
            .is_some_and(|error| error.is_in(file) && error.text.starts_with("expected"));
        if is_first_syntax_error && !file.code(language.syntax).is_parsed_cleanly() {
            return broken(file, log);
        }
        let mut files = custom.files.clone();
        if language.has_header(&file.path) && language.syntax.is_c_family() {
            files.push(source(
                ".salto/header.c",
                &format!("#include \"../{}\"\n", file.path),
            ));
        }
        let main = if language.syntax == Syntax::Rust {
            &file.path
        } else {
            ""
        };
        let alone = compiler.compile_as_is(&copy_of(files, main), &[])?;
        let is_its_own = |error: &Message| {
            let is_same = |other: &Message| {
                other.is_in(file) && (other.line, other.text) == (error.line, error.text)
            };
            error.is_in(file)
                && errors.iter().any(is_same)
                && !needs_submission(error, file, &alone.log)
        };
        if messages(&alone.log).iter().any(is_its_own) {
            return broken(file, &alone.log);
        }
    }
    Ok(())
}

/// Whether `error` may come only from the student's code being absent. A C file that is compiled by
/// itself has all its names declared by its own includes, so there only a missing file does.
fn needs_submission(error: &Message, file: &File, log: &str) -> bool {
    let is_c_source = ["c", "cc", "cpp", "cxx"].contains(&file.extension());
    let signs = if is_c_source {
        &LACKS_SUBMISSION[..3]
    } else {
        LACKS_SUBMISSION
    };
    // A Java variable or method that the teacher's own class lacks is the teacher's typo.
    let is_own_member = || {
        regex!(r"symbol: +(?:variable|method) [a-z].*\n *location: class (\w+)")
            .captures_iter(log)
            .any(|parts| parts[1] == *file.stem())
    };
    signs.iter().any(|sign| error.text.contains(sign)) && !is_own_member()
}

fn source(path: &str, text: &str) -> File {
    File::generated(path, text).with_origin(Origin::Package)
}

impl CustomBuild {
    fn has_flags_or_libraries(&self) -> bool {
        !self.flags.is_empty() || !self.libraries.is_empty()
    }
}
