//! What users of the release rely on still works: flags, exit statuses, JSON and their files.

#[path = "../release/replay.rs"]
mod replay;

use crate::workspace::have;

const SALTO: &str = env!("CARGO_BIN_EXE_salto");

#[test]
fn every_released_flag_is_still_accepted() {
    replay::replay(SALTO, "flags");
}

#[test]
fn judge_and_grade_give_the_released_results() {
    if have("python3") && have("awk") {
        replay::replay(SALTO, "judging");
    }
}

#[test]
fn the_authoring_commands_give_the_released_results() {
    if have("python3") {
        replay::replay(SALTO, "authoring");
    }
}
