//! Lets a case call one of the submission's functions.
//!
//! A *driver* reads the call from `.salto-call` (see `encoding`) and reports how it ended in
//! `.salto-result`. The drivers in `drivers/` are the same for every problem. Those for Java, Python
//! and JavaScript find the function as they run. C, C++ and Rust also need an *adapter* for each
//! function, which is written to fit the submission's own declaration.

mod c;
mod encoding;
mod reflected;
mod rust;
mod starter;

pub(crate) use encoding::encode_call;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use salto_model::{BuildNote, Invocation, Signature, Suite};
use serde::Serialize;
pub use starter::{Starter, starter};

use crate::compile::Attempt;
use crate::file::{File, Origin};
use crate::refusal::Refusal;
use crate::working_copy::WorkingCopy;
use crate::{Error, Language, Syntax};

/// What a problem's cases call.
#[derive(Debug, Serialize)]
pub(crate) struct Calls {
    /// Empty if the calls are expressions.
    functions: Vec<Signature>,
    /// Whether some case runs the submission as a program.
    has_other_cases: bool,
}

impl Calls {
    pub fn of(suite: &Suite) -> Option<Self> {
        let calls = suite
            .cases
            .iter()
            .filter(|case| matches!(case.invocation, Invocation::Call { .. }))
            .count();
        (calls > 0 || !suite.functions.is_empty()).then(|| Self {
            functions: suite.functions.clone(),
            has_other_cases: calls < suite.cases.len(),
        })
    }

    fn has_driver_for(&self, language: &Language) -> bool {
        match language.syntax {
            Syntax::Python => language.id != "python2",
            Syntax::Javascript => true,
            Syntax::C | Syntax::Cpp | Syntax::Java | Syntax::Rust => !self.functions.is_empty(),
            Syntax::Shell | Syntax::Plain => false,
        }
    }

    /// Why a submission in `language`, or an executable, could pass no case.
    pub fn refusal(&self, language: Option<&Language>) -> Option<Refusal> {
        let languages = if self.functions.is_empty() {
            "Python 3 or JavaScript"
        } else {
            "C, C++, Java, Python 3, JavaScript or Rust"
        };
        let is_usable =
            self.has_other_cases || language.is_some_and(|language| self.has_driver_for(language));
        (!is_usable).then_some(Refusal::NoDriver(languages))
    }
}

/// The calls for which `copy` gets a driver.
fn calls_of<'a>(copy: &WorkingCopy<'a>) -> Option<&'a Calls> {
    copy.case_extras
        .calls
        .as_ref()
        .filter(|calls| calls.has_driver_for(copy.language))
}

/// The names under which a submission may define `function`, the stated one first.
fn spellings(function: &Signature) -> Vec<String> {
    let name = &function.name;
    let mut names = vec![name.clone()];
    for other in [
        name.to_snake_case(),
        name.to_lower_camel_case(),
        name.to_upper_camel_case(),
    ] {
        if !names.contains(&other) {
            names.push(other);
        }
    }
    names
}

/// The submission's own files, tests last and otherwise the entry point first.
fn files_to_search(copy: &WorkingCopy) -> Vec<usize> {
    let mut files = copy.own();
    files.sort_by_key(|&index| {
        (
            copy.files[index].stem().to_lowercase().contains("test"),
            copy.files[index].path != copy.main,
        )
    });
    files
}

/// A source that the compiler is given along with the submission's.
fn driver_source(path: &str, text: impl Into<Vec<u8>>) -> File {
    File::generated(path, text).with_origin(Origin::Package)
}

/// Code that calls one definition of a function.
struct Adapter {
    /// The file that it is added to.
    file: usize,
    /// Names for the definition's types, where they must be read with the submission's macros in force.
    types: String,
    code: String,
}

/// The ways to call the function with this number, the likeliest first.
type FindAdapters = fn(&WorkingCopy, usize, &Signature) -> Vec<Adapter>;
/// Adds the driver, and the adapters of the functions with these numbers.
type Attach = fn(&mut WorkingCopy, &[Signature], &[(usize, &Adapter)]);

/// What the compiler calls the adapter of function `number` in its messages.
fn label(number: usize) -> String {
    format!("salto-call-{number}.")
}

/// Compiles `copy` with its driver. The compiler is the judge of whether a definition's types fit:
/// an adapter that it rejects gives way to the function's next one, or to none. So the log that
/// comes back is about the submission alone.
pub(crate) fn compile_with_driver(
    copy: &WorkingCopy,
    mut compile: impl FnMut(&WorkingCopy) -> Result<Attempt, Error>,
) -> Result<Attempt, Error> {
    let Some(Calls { functions, .. }) = calls_of(copy) else {
        return compile(copy);
    };
    let (adapters, attach): (FindAdapters, Attach) = match copy.language.syntax {
        Syntax::C | Syntax::Cpp => (c::adapters, c::attach),
        Syntax::Rust => (rust::adapters, rust::attach),
        _ => return compile(&reflected::with_sources(copy)),
    };
    let mut untried: Vec<Vec<Adapter>> = functions
        .iter()
        .enumerate()
        .map(|(number, function)| adapters(copy, number, function))
        .collect();
    loop {
        let chosen: Vec<(usize, &Adapter)> = untried
            .iter()
            .enumerate()
            .filter_map(|(number, all)| Some((number, all.first()?)))
            .collect();
        let mut attached = copy.clone();
        attach(&mut attached, functions.as_slice(), &chosen);
        let mut attempt = compile(&attached)?;
        let mut rejected: Vec<usize> = chosen.iter().map(|(number, _)| *number).collect();
        // An unclosed brace takes in whatever follows the submission's last line.
        let blames_driver =
            attempt.log.contains(".salto/") || attempt.log.contains("at end of input");
        if rejected
            .iter()
            .any(|&number| attempt.log.contains(&label(number)))
            || !blames_driver
        {
            rejected.retain(|&number| attempt.log.contains(&label(number)));
        }
        if attempt.is_final() || rejected.is_empty() {
            attempt.missing_functions = (0..functions.len())
                .filter(|&number| untried[number].is_empty())
                .collect();
            return Ok(attempt);
        }
        for number in rejected {
            untried[number].remove(0);
        }
    }
}

/// How a compiled submission is started for a call.
#[derive(Default)]
pub(crate) struct Driver {
    /// The value of `{main}`, as a path within the build.
    pub main: String,
    /// The value of `{class}`.
    pub class: String,
    /// Further files of the build.
    pub files: Vec<File>,
    pub functions: Vec<Signature>,
    /// One for each function that is missing.
    pub notes: Vec<BuildNote>,
}

impl Driver {
    /// `None` if no case is a call. An error if the submission could pass no case.
    pub fn of(copy: &WorkingCopy, compiled: &Attempt) -> Result<Option<Self>, Refusal> {
        let Some(calls) = calls_of(copy) else {
            return Ok(None);
        };
        let mut driver = Self {
            main: copy.main.clone(),
            class: copy.class.clone(),
            files: Vec::new(),
            functions: calls.functions.clone(),
            notes: Vec::new(),
        };
        let missing = match copy.language.syntax {
            Syntax::C | Syntax::Cpp | Syntax::Rust => compiled.missing_functions.clone(),
            _ => reflected::connect(copy, &calls.functions, &mut driver),
        };
        let declarations: Vec<String> = missing
            .iter()
            .map(|&number| starter::declaration(copy.language.syntax, &calls.functions[number]))
            .collect();
        if !missing.is_empty() && missing.len() == calls.functions.len() && !calls.has_other_cases {
            return Err(Refusal::MissingFunction(declarations.join("\n    ")));
        }
        driver.notes = declarations
            .into_iter()
            .map(BuildNote::MissingFunction)
            .collect();
        Ok(Some(driver))
    }
}
