//! Programs are built and run for real, in the best sandbox that this machine has.

mod at_home;
mod bench;
mod c_repairs;
mod drivers;
mod entry;
mod executables;
mod faults;
mod java;
mod local_files;
mod memory;
mod scripting;
mod store;
mod table;
mod toolchains;
