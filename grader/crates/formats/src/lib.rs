//! Reads a problem in any package format, and writes one in the ICPC formats.
//!
//! Internal to salto, with no stable API.

mod archive;
mod bundle;
mod checks;
mod ctd;
mod error;
mod export;
mod formats;
mod groups;
mod listed;
mod load;
mod package;
mod patterns;
mod public;
mod scaffold;
mod settings;
mod sources;
mod test_files;
mod testlib;
mod unit_tests;
mod unused;
mod yaml;

pub use bundle::check_vacant;
pub use ctd::{CtdError, IllegalInput, check_ctd};
pub use error::Error;
pub use export::{ExportFormat, UnknownFormat, export};
pub use formats::icpc::plan::edit::{PlannedInput, with_planned_case};
pub use formats::plain::answer_path;
pub use load::{LoadOptions, find_packages, load};
pub use public::{PublicCopy, export_public};
pub use scaffold::{Judging, Template, scaffold};
pub use settings::add_validator;
pub use sources::{read_program, read_tool, read_validator};
pub use yaml::{parse as parse_yaml, read as read_yaml};
