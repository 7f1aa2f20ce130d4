//! Reports, made from fixed results.

mod class;
mod fixture;
mod judgement;
