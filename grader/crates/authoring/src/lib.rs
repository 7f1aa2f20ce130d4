//! Finds and shrinks failing inputs, and measures a suite with mutants. It knows no problem: the
//! structure of the inputs is inferred from the cases, and their legality is up to the validators.
//!
//! Internal to salto, with no stable API.

mod budget;
mod explain;
mod generate;
pub mod harden;
mod input;
mod lab;
pub mod mutant;
mod prepare;
mod probes;
mod shrink;
mod stress;
mod suspect;
mod toolkit;
mod verify;

use rand::SeedableRng;

pub use budget::{Budget, Ending};
pub use generate::{draft, write_copy, write_draft};
pub use input::{Format, Variation};
pub use lab::Lab;
pub use prepare::{prepare, supply_data};
pub use probes::Origin;
pub use shrink::{Oracle, Shrinker};
pub use stress::{Finding, Stress};
pub use suspect::Failure;
pub use toolkit::{Attempt, Toolkit};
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
