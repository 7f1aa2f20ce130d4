//! The sandboxes under test, and the probe program that runs in them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, process};

use salto_model::{ByteSize, Tier};
use salto_sandbox::{Blob, Command, Config, Limits, Outcome, Sandbox};

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(25),
    memory: ByteSize::mib(256),
    output: ByteSize::mib(4),
    disk: ByteSize::mib(8),
    processes: 16,
};

/// Names a probe that is compiled already, for tests that start this binary again.
pub const PROBE_VARIABLE: &str = "SALTO_TEST_PROBE";

pub static PROBE: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(path) = env::var_os(PROBE_VARIABLE) {
        return path.into();
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sandbox-probe");
    let fresh = path.with_extension(process::id().to_string());
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/probe.c");
    // Rust itself links with `cc`, so it is there.
    let status = process::Command::new("cc")
        .args(["-pthread", source, "-o"])
        .arg(&fresh)
        .status();
    assert!(status.unwrap().success());
    fs::rename(fresh, &path).unwrap();
    path
});

/// Says that a test is skipped; in CI, nothing may be.
pub fn skip(reason: &str) {
    assert!(env::var("CI").as_deref() != Ok("true"), "{reason}");
    eprintln!("skipped: {reason}");
}

/// Both tiers, and Landlock as on Linux 5.13 and 6.8. Each is named as it comes, for failures.
pub fn confined() -> impl Iterator<Item = Sandbox> {
    let variants = [
        (Tier::Namespaces, None),
        (Tier::Landlock, None),
        (Tier::Landlock, Some(1)),
        (Tier::Landlock, Some(4)),
    ];
    variants.into_iter().filter_map(|(tier, landlock_abi_cap)| {
        eprintln!("{tier}, ABI cap {landlock_abi_cap:?}");
        let config = Config {
            landlock_abi_cap,
            ..Config::new(tier)
        };
        Sandbox::new(&config)
            .inspect_err(|error| skip(&error.to_string()))
            .ok()
    })
}

/// Both tiers, for costly tests of what no version of Landlock has a part in.
pub fn both_tiers() -> impl Iterator<Item = Sandbox> {
    confined().take(2)
}

pub fn unconfined() -> Sandbox {
    Sandbox::new(&Config::new(Tier::None)).unwrap()
}

/// The probe with the words of `line` as its arguments.
pub fn probe(line: &str) -> Command {
    let words = line.split(' ').map(OsStr::new);
    let mut command = Command::new([PROBE.as_os_str()].into_iter().chain(words), LIMITS);
    command.readable.push(PROBE.clone());
    command
}

pub fn shell(script: &str) -> Command {
    Command::new(["/bin/sh", "-c", script], LIMITS)
}

pub fn text(blob: &Blob) -> String {
    String::from_utf8_lossy(&blob.to_vec().unwrap()).into_owned()
}

pub fn printed(sandbox: &mut Sandbox, command: &Command) -> String {
    let Outcome { stdout, stderr, .. } = sandbox.run(command).unwrap();
    (text(&stdout) + &text(&stderr)).trim_end().to_owned()
}

/// Asserts that every sandbox denies the attempt, and that it gets through without one.
pub fn assert_denied(attempt: &Command) {
    for mut sandbox in confined() {
        assert_eq!(
            printed(&mut sandbox, attempt),
            "denied",
            "{:?}",
            attempt.argv
        );
    }
    assert_eq!(
        printed(&mut unconfined(), attempt),
        "through",
        "{:?}",
        attempt.argv
    );
}

/// The live processes that have `word` among their arguments.
pub fn processes_with(word: &str) -> Vec<i32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let found = entries.filter(|entry| {
        let arguments = fs::read(entry.path().join("cmdline")).unwrap_or_default();
        arguments
            .split(|byte| *byte == 0)
            .any(|argument| argument == word.as_bytes())
    });
    found
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(
            start.elapsed() < Duration::from_secs(15),
            "never true: {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
