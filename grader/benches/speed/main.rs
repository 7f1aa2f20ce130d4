//! Speed and memory, as figures measured side by side in one run.
//!
//! `cargo bench -p salto -- NAME...` runs the benchmarks so named, and with no name, all of them.

mod class;
mod compile;
mod mutants;
mod output;
mod overhead;
mod queue;
mod rig;
mod runtimes;
mod scaling;
mod shrink;
mod startup;
mod steadiness;
mod unit_tests;

use anyhow::{Result, bail};

type Benchmark = fn() -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("overhead", overhead::run),
    ("rivals", overhead::run_with_rivals),
    ("scaling", scaling::run),
    ("output", output::run),
    ("startup", startup::run),
    ("steadiness", steadiness::run),
    ("compile", compile::run),
    ("python", runtimes::python),
    ("java", runtimes::java),
    ("pytest", unit_tests::pytest),
    ("junit", unit_tests::junit),
    ("shrink", shrink::run),
    ("mutants", mutants::run),
    ("class", class::growth),
    ("regrade", class::regrade),
    ("queue", queue::class),
    ("queue-throughput", queue::throughput),
];

fn main() -> Result<()> {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` also starts this binary, but without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let known: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!(
            "there is no benchmark called `{name}`; there are {}",
            known.join(", ")
        );
    }
    for (name, run) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run()?;
        }
    }
    Ok(())
}
