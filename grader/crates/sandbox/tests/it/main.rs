//! The sandbox's promises, tested with real processes on every tier.

mod files;
mod hosts;
mod interaction;
mod isolation;
mod limits;
mod ordinary;
mod rig;
mod running;
