//! The types that every part of salto shares. This crate depends on no other of ours.
//!
//! Internal to salto, with no stable API.

mod blame;
pub mod class;
mod content;
mod diagnosis;
mod drawing;
mod end;
mod function;
mod generation;
mod hint;
mod judgement;
mod note;
mod problem;
mod progress;
pub mod search;
mod size;
mod tier;
mod unmet;
mod verdict;
mod verification;
mod vpl_number;
mod words;

pub use blame::Blame;
pub use content::Content;
pub use diagnosis::Diagnosis;
pub use drawing::{Drawing, Tile};
pub use end::End;
pub use function::*;
pub use generation::{Change, GeneratedCase, Generation, HASHES_FILE};
pub use hint::Hint;
pub use judgement::*;
pub use note::*;
pub use problem::*;
pub use progress::{Progress, Silent, Until};
pub use size::ByteSize;
pub use tier::{Tier, UnknownTier};
pub use unmet::{CallEnd, Mismatch, TestFailure, Unmet};
pub use verdict::Verdict;
pub use verification::{Check, CheckStatus, Part, Verification};
pub use vpl_number::VplNumber;
pub use words::{ShortList, count, natural_key, suggest};
