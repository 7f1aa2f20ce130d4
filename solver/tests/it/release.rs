//! The command still does what the released one did.

#[path = "../../../grader/tests/release/replay.rs"]
mod replay;

#[test]
fn the_command_gives_the_released_results() {
    replay::replay(env!("CARGO_BIN_EXE_salto-solver"), "solver");
}
