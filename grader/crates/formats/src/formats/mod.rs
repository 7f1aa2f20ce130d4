//! The package formats. Each is a module that recognises its packages and loads them.

pub(crate) mod icpc;
mod jutge;
pub(crate) mod plain;
mod polygon;

use std::path::Path;

use salto_model::Problem;

use crate::error::Result;
use crate::package::Package;

pub(crate) struct Format {
    pub name: &'static str,
    recognises: fn(&Path) -> bool,
    pub load: fn(&Package) -> Result<Problem>,
    /// Globs of the files that the format keeps for people or other tools. Any other file that
    /// the loader does not read is reported as unused.
    pub documentation: &'static [&'static str],
}

impl Format {
    pub fn is_package(&self) -> bool {
        self.name != plain::FORMAT.name
    }
}

/// The first to recognise a folder loads it.
const FORMATS: &[Format] = &[polygon::FORMAT, jutge::FORMAT, icpc::FORMAT];

/// The format of the problem in `folder`.
pub(crate) fn of(folder: &Path) -> &'static Format {
    let found = FORMATS.iter().find(|format| (format.recognises)(folder));
    found.unwrap_or(&plain::FORMAT)
}
