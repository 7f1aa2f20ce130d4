//! Reads a class's download and roster, has the programs judged, and fills in the marks. Start at
//! [`Batch`].
//!
//! Internal to salto, with no stable API.

mod batch;
mod comment;
mod error;
mod identical;
mod intake;
mod limits;
mod names;
mod platform;
mod policy;
mod roster;
mod setup;
mod students;
mod time;

pub use batch::{Batch, GradedProblem, Request};
pub use error::{DownloadError, Error};
pub use intake::{Download, FileError, Intake, Upload};
pub use platform::{Layout, LayoutError};
pub use policy::{Policy, PolicyError};
pub use roster::{Member, Roster, RosterError, RosterFile, RosterOptions, Work};
pub use time::{Deadline, Moment, TimeError};
