//! Two runs that talk to each other, and the order in which they end.

use std::time::Duration;

use salto_model::End;
use salto_sandbox::{Command, Interaction, Limit, interact};

use crate::rig::*;

fn each_time(
    times: usize,
    submission: &Command,
    interactor: &Command,
    check: impl Fn(Interaction),
) {
    for (mut first, mut second) in both_tiers().zip(both_tiers()) {
        for _ in 0..times {
            check(interact((&mut first, submission), (&mut second, interactor)).unwrap());
        }
    }
}

#[test]
fn each_side_reads_what_the_other_writes() {
    let submission = shell("read n < /dev/stdin; echo $((n * 2)) > /dev/stdout");
    let interactor = shell("echo 21; read answer; cat; exit $answer");
    each_time(1, &submission, &interactor, |result| {
        assert_eq!(
            (result.submission.end, result.interactor.end),
            (End::Exited(0), End::Exited(42))
        );
        assert!(!result.interactor_ended_first);
    });
}

#[test]
fn an_interactor_that_rejects_always_ends_before_the_broken_pipe() {
    each_time(
        50,
        &probe("flood 1 1000000000"),
        &probe("exit 43"),
        |result| {
            assert!(result.interactor_ended_first);
            assert_eq!(result.submission.end, End::Signaled(libc::SIGPIPE));
        },
    );
}

#[test]
fn writing_to_a_side_that_ended_well_neither_blocks_nor_kills() {
    let (writer, quitter) = (probe("flood 1 500000"), probe("exit 42"));
    each_time(10, &quitter, &writer, |result| {
        assert_eq!(result.interactor.end, End::Exited(0))
    });
    each_time(10, &writer, &quitter, |result| {
        assert_eq!(result.submission.end, End::Exited(0))
    });
}

#[test]
fn a_deadlock_ends_as_an_idle_submission() {
    let mut submission = shell("read reply");
    submission.limits.wall = Duration::from_millis(800);
    each_time(1, &submission, &shell("read query; exit 43"), |result| {
        assert_eq!(result.submission.exceeded, Some(Limit::Wall));
        assert!(result.submission.idle && !result.interactor_ended_first);
    });
}
