//! The parts that need no sandbox, against predicates in this process. The commands are tested with the binary.

mod mutants;
