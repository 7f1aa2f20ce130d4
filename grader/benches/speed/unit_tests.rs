//! A class's different submissions under a test framework: salto, from an empty store, against a
//! loop with no sandbox on as many cores. `SALTO_BENCH_SOLUTIONS` says how many (300).

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};

use crate::rig::{Rig, succeed};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata/examples");
const JARS: &str = "junit-platform-console junit-platform-launcher junit-platform-reporting junit-platform-engine \
    junit-platform-commons junit-jupiter-api junit-jupiter-engine junit-jupiter-params opentest4j apiguardian-api picocli";

pub fn pytest() -> Result<()> {
    // A launcher such as pyenv's would slow the plain loop.
    let python = std::process::Command::new("python3")
        .args(["-c", "import sys; print(sys.executable)"])
        .output()?;
    let command = format!(
        "exec {} -m pytest -q",
        String::from_utf8(python.stdout)?.trim()
    );
    let vary = |text: &str, number: usize| text.replace("items", &format!("items{number}"));
    compare(
        "stack-pytest",
        ["model/stack.py", "test_stack.py"],
        &vary,
        &command,
    )
}

/// Every third submission adds a public method, so that the tests are compiled again for it.
pub fn junit() -> Result<()> {
    let jars: Vec<_> = JARS
        .split_whitespace()
        .map(|name| format!("/usr/share/java/{name}.jar"))
        .collect();
    let jars = jars.join(":");
    let command = format!(
        "javac -cp {jars} -d out *.java && exec java -cp {jars}:out org.junit.platform.console.ConsoleLauncher -c bank.AccountTest"
    );
    let vary = |text: &str, number: usize| {
        let access = if number.is_multiple_of(3) {
            "public"
        } else {
            "private"
        };
        text.replace(
            "private int balance;",
            &format!("private int balance; {access} void own{number}() {{}}"),
        )
    };
    compare(
        "account-junit",
        [
            "src/main/java/bank/Account.java",
            "src/test/java/bank/AccountTest.java",
        ],
        &vary,
        &command,
    )
}

fn compare(
    example: &str,
    [model, tests]: [&str; 2],
    vary: &dyn Fn(&str, usize) -> String,
    command: &str,
) -> Result<()> {
    let count = std::env::var("SALTO_BENCH_SOLUTIONS")
        .map_or(Ok(300), |count| count.parse())
        .context("SALTO_BENCH_SOLUTIONS")?;
    let (rig, cores) = (Rig::new()?, std::thread::available_parallelism()?.get());
    let read = |path: &str| fs::read_to_string(format!("{EXAMPLES}/{example}/{path}"));
    let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
    for number in 0..count {
        let own = vary(&read(model)?, number);
        rig.write(format!("s{number}/{}", name(model)), &own)?;
        rig.write(format!("plain{number}/{}", name(model)), &own)?;
        rig.write(format!("plain{number}/{}", name(tests)), read(tests)?)?;
    }

    let (start, next) = (Instant::now(), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let work = || {
            std::iter::from_fn(|| {
                Some(next.fetch_add(1, Ordering::Relaxed)).filter(|number| *number < count)
            })
            .try_for_each(|number| {
                succeed(
                    rig.command("sh")
                        .args(["-c", command])
                        .current_dir(rig.path(format!("plain{number}"))),
                )
                .map(drop)
            })
        };
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().ok().context("a worker panicked")?)
    })?;
    let plain = start.elapsed();
    // salto exits with 0 only if every submission is accepted.
    let mut judge = rig.salto(&format!("judge --jobs {cores}"));
    let took = succeed(
        judge
            .arg(format!("{EXAMPLES}/{example}"))
            .args((0..count).map(|number| format!("s{number}"))),
    )?;

    println!("  {count} submissions, {cores} cores");
    println!("  a plain loop        {:6.1} s", plain.as_secs_f64());
    println!("  salto, empty store  {:6.1} s", took.as_secs_f64());
    println!("  ratio               {:6.2}", took.div_duration_f64(plain));
    Ok(())
}
