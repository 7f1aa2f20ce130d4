//! The package formats. Each is a module that tells its packages by sight, and loads them.

pub(crate) mod icpc;
mod jutge;
pub(crate) mod plain;
mod polygon;

use std::path::Path;

use salto_model::Problem;

use crate::error::Result;
use crate::package::Package;

pub(crate) struct Format {
    recognises: fn(&Path) -> bool,
    pub load: fn(&Package) -> Result<Problem>,
}

/// The first to recognise a folder loads it.
const FORMATS: &[Format] = &[polygon::FORMAT, jutge::FORMAT, icpc::FORMAT];

/// The format of the package in `folder`; `None` leaves it to be a plain folder.
pub(crate) fn of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.recognises)(folder))
}
