//! Time, memory, processes, output and disk are capped over the whole run, and measured truly.

use std::time::Duration;

use salto_model::{ByteSize, End};
use salto_sandbox::{Command, Limit, Limits, Outcome};

use crate::rig::*;

fn within(line: &str, change: impl Fn(&mut Limits)) -> Command {
    let mut command = probe(line);
    change(&mut command.limits);
    command
}

/// Runs `command` on both tiers, and asserts which limit it passes.
fn passes(limit: Option<Limit>, command: &Command) -> Vec<Outcome> {
    let outcomes: Vec<_> = both_tiers()
        .map(|mut sandbox| sandbox.run(command).unwrap())
        .collect();
    for outcome in &outcomes {
        assert_eq!(
            outcome.exceeded, limit,
            "{:?}: {:?}",
            command.argv, outcome.end
        );
    }
    outcomes
}

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn small_memory(limits: &mut Limits) {
    limits.memory = ByteSize::mib(32);
}

#[test]
fn a_busy_program_is_stopped_at_the_cpu_limit() {
    for outcome in passes(
        Some(Limit::Cpu),
        &within("spin 5000", |it| it.cpu = ms(100)),
    ) {
        assert!(
            (ms(100)..ms(900)).contains(&outcome.cpu),
            "{:?}",
            outcome.cpu
        );
    }
}

#[test]
fn time_asleep_is_not_cpu_time() {
    for outcome in passes(None, &within("sleep 300", |it| it.cpu = ms(200))) {
        assert!(outcome.wall >= ms(300) && outcome.cpu < ms(100));
    }
}

#[test]
fn the_wall_limit_tells_a_sleeping_program_from_a_busy_one() {
    let asleep = passes(
        Some(Limit::Wall),
        &within("sleep 20000", |it| it.wall = ms(800)),
    );
    assert!(asleep.iter().all(|outcome| outcome.idle));
    let waiting = passes(Some(Limit::Wall), &within("vfork", |it| it.wall = ms(800)));
    assert!(waiting.iter().all(|outcome| outcome.idle));
    let busy = passes(
        Some(Limit::Wall),
        &within("spin 9000", |it| it.wall = ms(150)),
    );
    assert!(busy.iter().all(|outcome| !outcome.idle));
}

#[test]
fn children_that_nobody_waits_for_are_charged() {
    passes(
        Some(Limit::Cpu),
        &within("spin-unwaited 100 30", |it| it.cpu = ms(150)),
    );
}

#[test]
fn a_tiny_program_is_small_however_large_the_caller_is() {
    let ballast = std::hint::black_box(vec![1u8; 64 << 20]);
    for outcome in passes(None, &probe("nothing")) {
        assert!(outcome.memory < ByteSize::mib(4), "{}", outcome.memory);
    }
    drop(ballast);
}

#[test]
fn memory_is_the_resident_peak() {
    for outcome in passes(None, &within("touch 20", small_memory)) {
        assert!(
            (20..26).contains(&outcome.memory.as_mib()),
            "{}",
            outcome.memory
        );
    }
    for outcome in passes(None, &within("reserve 8000", small_memory)) {
        assert_eq!(text(&outcome.stdout), "through\n");
    }
}

#[test]
fn too_much_memory_is_noticed_however_it_is_held() {
    for way in [
        "touch 34",
        "touch 200 9000",
        "touch-in-children 12 4",
        "touch-without-main 48",
        "touch-and-hide 8 8",
        "recurse 100000000",
    ] {
        for outcome in passes(Some(Limit::Memory), &within(way, small_memory)) {
            assert!(outcome.wall < ms(4500), "{way} was not stopped");
        }
    }
}

#[test]
fn a_program_that_times_out_while_filling_too_much_memory_has_passed_the_memory_limit() {
    let short = |limits: &mut Limits| (limits.cpu, limits.memory) = (ms(60), ByteSize::mib(32));
    passes(Some(Limit::Memory), &within("fill-slowly 64 8", short));
    passes(Some(Limit::Cpu), &within("fill-slowly 24 8", short));
    // It would take far too long to get there.
    passes(Some(Limit::Cpu), &within("fill-slowly 64 2000", short));
}

#[test]
fn shared_memory_that_was_freed_no_longer_counts() {
    passes(None, &within("share-and-free 8 10", small_memory));
}

#[test]
fn memory_that_children_share_counts_once() {
    passes(None, &within("share-with-children 16 5", small_memory));
}

#[test]
fn scratch_files_count_as_memory() {
    passes(
        Some(Limit::Memory),
        &within("files 6 7", |it| {
            (it.memory, it.disk) = (ByteSize::mib(32), ByteSize::mib(64))
        }),
    );
}

#[test]
fn the_stack_may_take_the_whole_memory_limit() {
    for outcome in passes(None, &probe("recurse 500000")) {
        assert_eq!(text(&outcome.stdout), "500000\n");
        assert!(outcome.memory > ByteSize::mib(32));
    }
}

#[test]
fn processes_and_threads_are_capped_per_run() {
    for kind in ["forks 40", "threads 40"] {
        for mut sandbox in confined() {
            for _ in 0..2 {
                assert_eq!(printed(&mut sandbox, &probe(kind)), "15");
            }
        }
        assert_eq!(printed(&mut unconfined(), &probe(kind)), "40");
    }
}

#[test]
fn processes_that_have_ended_do_not_count_and_forking_never_fails_by_chance() {
    let script = "i=0; while [ $i -lt 150 ]; do : | : | : | :; i=$((i+1)); done; echo done";
    for mut sandbox in both_tiers() {
        assert_eq!(printed(&mut sandbox, &shell(script)), "done");
    }
}

#[test]
fn output_is_cut_exactly_at_the_limit() {
    for limit in [10, 300_000] {
        let flood = |fd, size| {
            within(&format!("flood {fd} {size}"), |it| {
                it.output = ByteSize(limit)
            })
        };
        for outcome in passes(None, &flood(1, limit)) {
            assert_eq!(outcome.stdout.len(), limit);
        }
        for size in [limit + 1, 1 << 30] {
            assert!(
                passes(Some(Limit::Output), &flood(1, size))
                    .iter()
                    .all(|it| it.stdout.len() == limit)
            );
            assert!(
                passes(Some(Limit::Output), &flood(2, size))
                    .iter()
                    .all(|it| it.stderr.len() == limit)
            );
        }
    }
}

#[test]
fn the_scratch_folder_is_capped_however_it_is_filled() {
    for outcome in passes(None, &probe("files 4 2")) {
        assert_eq!(outcome.end, End::Exited(0));
    }
    for way in [
        "files 40 1",
        "files 3 10",
        "nameless-files 3 10",
        "mapped-files 3 10",
        "files 0 10500",
    ] {
        passes(Some(Limit::Disk), &probe(way));
    }
    let spread = "for f in a /tmp/b /dev/shm/c; do head -c 3000000 /dev/zero > $f; done";
    passes(Some(Limit::Disk), &shell(spread));
}
