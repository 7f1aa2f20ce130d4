//! Builds are made once, kept apart, and made again when damaged.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::bench::{Bench, one};

const SEVEN: &str = "#!/bin/sh\necho 7\n";

fn entry(bench: &Bench, program: &salto_model::Program) -> PathBuf {
    bench
        .store
        .dir()
        .join("builds")
        .join(bench.key(program).to_hex().as_str())
}

#[test]
fn the_key_covers_source_name_strictness_includes_and_table() {
    let (bench, program) = (Bench::new(), one("a.sh", "echo 7"));
    let mut keys = vec![
        bench.key(&program),
        bench.key(&one("a.sh", "echo 8")),
        bench.key(&one("b.sh", "echo 7")),
    ];
    let bench = bench.strict();
    keys.push(bench.key(&program));
    let bench = bench.including("bash", &[("data", "1")]);
    keys.push(bench.key(&program));
    keys.push(
        bench
            .with_table("languages: {bash: {run: 'bash -e {main}'}}")
            .key(&program),
    );
    assert_eq!(
        keys.iter().collect::<std::collections::HashSet<_>>().len(),
        keys.len()
    );
}

#[test]
fn a_stored_build_is_reused_and_a_damaged_one_is_made_again() {
    let (mut bench, program) = (Bench::new(), one("solve", SEVEN));
    bench.adds(&program);
    let stored = entry(&bench, &program).join("files/solve");
    let inode = || std::fs::metadata(&stored).unwrap().ino();
    let _held = std::fs::File::open(&stored).unwrap();
    let first = inode();
    bench.adds(&program);
    assert_eq!(inode(), first);
    for damage in [SEVEN.replace('7', "8"), String::new()] {
        std::fs::write(&stored, damage).unwrap();
        bench.adds(&program);
    }
    std::fs::remove_dir_all(bench.store.dir()).unwrap();
    bench.adds(&program);
}

#[test]
fn a_run_cannot_read_another_build() {
    let (mut bench, other) = (Bench::new(), one("solve", SEVEN));
    bench.adds(&other);
    let theirs = entry(&bench, &other).join("files/solve");
    assert!(theirs.is_file());
    bench.answers(
        &one(
            "spy",
            format!("#!/bin/sh\ncat {} || echo denied", theirs.display()),
        ),
        "",
        "denied",
    );
}

#[test]
fn many_builders_may_build_one_program_at_once() {
    let shared = Bench::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                Bench {
                    store: shared.store.clone(),
                    ..Bench::new()
                }
                .adds(&one("solve", SEVEN))
            });
        }
    });
    assert_eq!(
        std::fs::read_dir(shared.store.dir().join("builds"))
            .unwrap()
            .count(),
        1
    );
}
