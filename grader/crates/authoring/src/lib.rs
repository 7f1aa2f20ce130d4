//! The problem setter's commands: `gen` and `verify`, and the searches behind `stress`, `--explain`
//! and `harden`. It knows no particular problem.
//!
//! Internal to salto, with no stable API.

mod baseline;
mod diagnose;
mod error;
mod explain;
mod generate;
pub mod harden;

mod measure_examples;
pub mod mutant;
mod prepare;
mod search;

mod stress;
mod tools;
mod unit_tests;
mod verify;

use rand::SeedableRng;

pub use baseline::update_baseline;
pub use diagnose::diagnose;
pub use error::{Error, Rejection};
pub use explain::explain;
pub use generate::{
    GenerateOptions, Selection, generate, generate_with_spec, list_families, loose_cases,
    write_copy, write_in_place, write_loose,
};
pub use unit_tests::{TestList, list_unit_tests};

pub use measure_examples::measure_examples;
pub use prepare::{prepare, prepare_for_search, supply_data};
pub use search::{Budget, Search, draft_spec};

pub use stress::stress;
pub use tools::RunPurpose;
pub use verify::Verifier;

type Random = rand::rngs::ChaCha8Rng;

/// A stream of its own for each seed and purpose, the same on every machine.
fn random(seed: u64, purpose: &[u8]) -> Random {
    let hash = blake3::Hasher::new()
        .update(&seed.to_le_bytes())
        .update(purpose)
        .finalize();
    Random::from_seed(hash.into())
}
