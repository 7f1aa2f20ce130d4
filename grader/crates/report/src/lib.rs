//! Shows results to people and to other programs, all from the one result model.
//!
//! Internal to salto, with no stable API.

mod counterexample;
mod diff;
mod disclosure;
pub mod drawing;
pub mod folder;
pub mod gradescope;
pub mod html;
mod invocation;
pub mod json;
pub mod junit;
mod preview;
mod progress;
mod reveal;
mod scoring;
pub mod search_json;
mod sum;
pub mod terminal;
mod words;

use counterexample::describe_counterexample;
pub use progress::Bar;
pub use reveal::Reveal;
pub use words::visible;
use words::{describe, duration, mark, points};
