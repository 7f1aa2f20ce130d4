//! What benchmarks share: a folder to work in, programs and cases to judge, and a fair stopwatch.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use salto_model::Tier;
use salto_sandbox::{Config, Sandbox};
use tempfile::TempDir;

pub const SUM: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 1; printf("%ld\n", a + b); }"#;

/// A temporary folder, with a store of its own.
pub struct Rig(TempDir);

impl Rig {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file and its folders.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("no folder")?)?;
        Ok(fs::write(path, content)?)
    }

    /// Compiles C `source` to the static executable `name`.
    pub fn compile(&self, name: &str, source: &str) -> Result<PathBuf> {
        let file = format!("{name}.c");
        self.write(&file, source)?;
        succeed(
            self.command("cc")
                .args(["-O2", "-static", &file, "-o", name]),
        )?;
        Ok(self.path(name))
    }

    /// Writes `count` different cases for [`SUM`] into `folder`.
    pub fn sums(&self, folder: &str, count: usize) -> Result<()> {
        (0..count).try_for_each(|case| {
            self.write(format!("{folder}/{case:05}.in"), format!("{case} 7\n"))?;
            self.write(format!("{folder}/{case:05}.ans"), format!("{}\n", case + 7))
        })
    }

    /// `program`, to be started in the folder, with its output discarded.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        // Cargo's search path would slow the start of every dynamically linked program.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// salto with the words of `line` as its arguments.
    pub fn salto(&self, line: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_salto"));
        command
            .args(line.split(' '))
            .env("SALTO_CACHE_DIR", self.path("store"));
        command
    }
}

/// The confining tiers that work on this machine.
pub fn tiers() -> impl Iterator<Item = Tier> {
    [Tier::Namespaces, Tier::Landlock]
        .into_iter()
        .filter(|tier| {
            Sandbox::new(&Config::new(*tier))
                .inspect_err(|error| println!("  skipped: {error}"))
                .is_ok()
        })
}

/// Runs `command`, which must exit with status 0, and returns how long it took.
pub fn succeed(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    let took = start.elapsed();
    ensure!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(took)
}

/// The median time of each command. They take turns, so that a busy moment is shared among them.
pub fn medians(rounds: usize, commands: &mut [Command]) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); commands.len()];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            times.push(succeed(command)?);
        }
    }
    Ok(times
        .into_iter()
        .map(|mut times| *times.select_nth_unstable(rounds / 2).1)
        .collect())
}

/// Waits for `salto` to end, and returns the peak of its own resident memory.
pub fn peak_kib(salto: &mut Child) -> Result<u64> {
    let mut peak = 0;
    while salto.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", salto.id())).unwrap_or_default();
        let now = status
            .split_once("VmHWM:")
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        peak = peak.max(now.unwrap_or(0));
        sleep(Duration::from_millis(2));
    }
    Ok(peak)
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
