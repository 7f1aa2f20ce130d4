//! Packages made on the spot, loaded, and held to their format's rules.

mod archives;
mod cases;
mod course_tools;
mod ctd;
mod examples;
mod exports;
mod fixture;
mod icpc;
mod jutge;
mod plain;
mod plans;
mod polygon;
mod settings;
mod test_files;
mod testlib;
