//! Tests of input specs.

mod generating;
mod inference;
mod layouts;
mod shrinking;
mod specs;
