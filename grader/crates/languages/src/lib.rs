//! Knows the languages, and turns source files into something that runs. Internal to salto, with
//! no stable API.
//!
//! The `registry` lists the languages, `syntax` reads their source, and `entry` chooses the file to
//! start. To build a program, `detect` tells its language. A `working_copy` of its sources takes
//! the package's included files (`driver`) and its language's `repair`s, and is compiled in the
//! sandbox (`compile`) with an installed `toolchain`. The result is kept in the store. A problem
//! may add its own files or command (`custom_build`), or have its cases call a `function`, or bring
//! `unit_tests`. Checks read a submission's `sources`, or `instrument` its build.

#[macro_use(regex)]
extern crate regex;

mod builder;
mod compile;
mod custom_build;
mod data_files;
mod detect;
mod driver;
mod entry;
mod error;
mod executable;
mod file;
mod function;
mod inputs;
mod instrument;
mod path;
mod python_versions;
mod refusal;
mod registry;
mod repair;
mod resident;
mod script;
mod sources;
mod stored;
mod syntax;
mod toolchain;
mod unit_tests;
mod working_copy;

pub use builder::{Build, Builder, Difference, Options, Request, Role, Toolchain};
pub use detect::DetectError;
pub use entry::{Entry, Outline, choose_entry, entry_points};
pub use error::Error;
pub use executable::Executable;
pub use function::{Starter, starter};
pub use registry::{Language, Registry, TableError, user_languages_file};
pub use sources::{Sources, Unsearchable, Use};
pub use syntax::Syntax;
pub use toolchain::ToolError;
pub use unit_tests::{framework_of, is_framework_file, is_test_file, read_test_list};
