//! Programs are built and run for real, in the best sandbox that this machine has.

mod at_home;
mod bench;
mod c_repairs;
mod custom_builds;
mod drivers;
mod entry;
mod executables;
mod faults;
mod functions;
mod java;
mod local_files;
mod memory;
mod scripting;
mod store;
mod table;
mod toolchains;
