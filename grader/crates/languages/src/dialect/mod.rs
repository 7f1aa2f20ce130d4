//! What salto knows of each language's source: where a program starts, and how its packaging is
//! repaired. A repair never touches logic, and leaves every line where it was.

mod c;
mod java;
mod javascript;
mod python;
mod redirect;
mod rust;

use crate::Syntax;

pub(crate) use c::{begins_by_including, is_header};
pub(crate) use redirect::names_input;

use crate::code::Code;
use crate::draft::Draft;
use crate::file::File;
use crate::registry::Language;

/// The kinds of repair that a compiler's log can call for, from the least change to the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Small,
    /// Connecting a driver to the function.
    Driver,
    /// Changing what a name stands for, which is kept only if the program then compiles.
    Names,
}

impl Syntax {
    /// Makes the repairs that can be seen in the source, and finds the entry point. An error is
    /// the message of a compile error.
    pub(crate) fn arrange(self, draft: &mut Draft) -> Result<(), String> {
        match self {
            Self::C | Self::Cpp => c::arrange(draft),
            Self::Java => java::arrange(draft),
            Self::Python => python::arrange(draft),
            Self::Javascript => javascript::arrange(draft),
            Self::Rust => rust::arrange(draft),
            Self::Shell | Self::Plain => draft.choose_main(|_, _| ()),
        }
    }

    /// Makes the repairs that the compiler's `log` calls for, and says whether there were any.
    pub(crate) fn mend(self, draft: &mut Draft, log: &str, stage: Stage) -> bool {
        match (self, stage) {
            (Self::C | Self::Cpp, _) => c::mend(draft, log, stage),
            (Self::Java, Stage::Small) => java::mend(draft, log),
            (Self::Java, Stage::Names) => java::drop_imports(draft, log, |_, _| true),
            (Self::Java, Stage::Driver) => java::connect_driver(draft, log),
            (Self::Rust, Stage::Driver) => rust::connect_driver(draft, log),
            _ => false,
        }
    }

    /// Whether an included source is where a program starts.
    pub(crate) fn is_entry(self, language: &Language, file: &File) -> bool {
        match self {
            Self::C | Self::Cpp | Self::Java => {
                let code = Code::new(&file.bytes, self);
                code.calls_of("main").any(|call| code.body(&call).is_some())
            }
            _ => {
                language.entry.iter().any(|name| name == file.name())
                    || file.stem().eq_ignore_ascii_case("main")
            }
        }
    }

    /// The files that a source includes or imports.
    pub(crate) fn files_named_in(self, code: &Code) -> Vec<String> {
        match self {
            Self::C | Self::Cpp => c::quoted_includes(code),
            Self::Python => python::imported_files(code),
            Self::Javascript => javascript::required_files(code),
            Self::Rust => rust::module_files(code),
            Self::Java | Self::Shell | Self::Plain => Vec::new(),
        }
    }

    /// What a driver with no `expects:` line wanted, as far as `log` and its source tell.
    pub(crate) fn missing_signature(self, draft: &Draft, log: &str) -> Option<String> {
        match self {
            Self::C | Self::Cpp => c::missing_signature(draft, log),
            Self::Java => java::missing_signature(draft, log),
            _ => None,
        }
    }
}
