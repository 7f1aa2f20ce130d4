//! Downloads and rosters, read as `salto grade` reads them. Nothing is judged here.

mod archives;
mod fixture;
mod identity;
mod layouts;
mod platforms;
mod programs;
mod rosters;
