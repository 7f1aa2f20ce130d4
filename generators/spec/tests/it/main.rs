//! Tests of input specs.

mod calls;
mod exporting;
mod generating;
mod inference;
mod layouts;
mod parsing;
mod shrinking;
mod specs;
mod suites;
mod validating;
