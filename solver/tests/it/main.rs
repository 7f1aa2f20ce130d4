//! The solvers, held to their oracles, the official samples and unclean files.

mod binary;
mod oracles;
mod reading;
mod release;
mod routes;
mod rules;
