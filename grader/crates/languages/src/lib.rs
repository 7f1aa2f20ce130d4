//! Turns source files into something that runs. Internal to salto, with no stable API.
//!
//! A program's kind is read off its files (`detect`). Sources become a `draft`, which takes the
//! package's included files (`driver`) and its language's repairs (`dialect`), and is compiled in
//! the sandbox (`compile`) as the language `table` says. The result is kept in the `store`.

/// A regular expression over ASCII text that is compiled once, when it is first used.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&$crate::code::ascii_classes($text)).expect("a valid pattern")
        });
        &*PATTERN
    }};
}

mod builder;
pub mod charset;
mod code;
mod compile;
mod detect;
mod dialect;
mod draft;
mod driver;
mod encoding;
mod entry;
mod error;
mod executable;
mod file;
mod inputs;
mod path;
mod paths;
mod registry;
mod script;
mod store;
#[allow(dead_code, unused_imports)]
mod syntax;
mod toolchain;

pub use builder::{Build, Builder, Options, Request, Role, Toolchain};
pub use entry::{Entry, Outline, choose_entry, entry_points};
pub use error::Error;
pub use executable::Executable;
pub use registry::{Language, Registry, TableError, user_languages_file};
pub use syntax::Syntax;
