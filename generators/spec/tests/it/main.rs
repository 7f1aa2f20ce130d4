//! Tests of input specs.

mod generating;
mod specs;
