//! Reads a class's download and roster, has the programs judged, and fills in the marks. Start at
//! [`Batch`].
//!
//! Internal to salto, with no stable API.

mod batch;
mod error;
mod intake;
mod limits;
mod names;
mod platform;
mod roster;
mod setup;
mod students;

pub use batch::{Batch, GradedProblem, Request};
pub use error::{DownloadError, Error};
pub use intake::{Deadline, Download, FileError, Intake, Upload};
pub use platform::{Layout, LayoutError};
pub use roster::{Member, Roster, RosterError, RosterFile, RosterOptions, Work};
