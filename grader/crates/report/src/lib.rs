//! Shows results to people and to other programs, all from the one result model.
//!
//! Internal to salto, with no stable API.

mod counterexample;
pub mod diff;
mod disclosure;
pub mod drawing;
pub mod folder;
pub mod gradescope;
pub mod html;
mod invocation;
pub mod json;
pub mod junit;
mod progress;
mod reveal;
mod scoring;
pub mod search_json;
mod sum;
pub mod terminal;
mod words;

pub use counterexample::tell;
pub use progress::Bar;
pub use reveal::Reveal;
use reveal::input_preview;
pub use words::{describe, duration, mark, points, visible};
