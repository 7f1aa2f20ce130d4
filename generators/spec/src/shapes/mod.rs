//! Structures that are hard on solutions, each built directly in near-linear time. They know no spec.

pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod numbers;
pub(crate) mod queries;
pub(crate) mod sequence;
pub(crate) mod tree;
