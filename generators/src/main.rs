//! `salto-generators PROBLEM FAMILY key=value…` prints an input; with less, it lists what there is.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;
use salto_generators::{Error, PROBLEMS, Problem};

/// Makes inputs for the bundled problems. Without a family, lists the families and their parameters.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example: salto-generators knight corridor rows=30 columns=60 seed=7"
)]
struct Arguments {
    /// A bundled problem
    problem: Option<String>,
    /// A family, then its settings as key=value. Every family takes seed=N
    #[arg(value_name = "FAMILY key=value")]
    words: Vec<String>,
    /// Make nothing; check the input on standard input, and exit with 1 if it is not legal
    #[arg(long, requires = "problem", conflicts_with_all = ["words", "out"])]
    validate: bool,
    /// Also hold the input to this group's limits
    #[arg(long, requires = "problem")]
    group: Option<String>,
    /// Write FAMILY-SEED.in into this folder for the seeds 1 to COUNT, in parallel
    #[arg(long, value_name = "DIR", requires = "words")]
    out: Option<PathBuf>,
    /// How many inputs to write into the folder
    #[arg(long, requires = "out", default_value_t = 1)]
    count: u32,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Generator(#[from] Error),
    #[error("cannot write {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Stream(#[from] io::Error),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Stream(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            eprintln!("error: {failure}");
            let illegal = matches!(
                failure,
                Failure::Generator(Error::Illegal(_) | Error::OutsideGroup { .. })
            );
            ExitCode::from(if illegal && arguments.validate { 1 } else { 2 })
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Some(name) = &arguments.problem else {
        return Ok(PROBLEMS.iter().try_for_each(list)?);
    };
    let problem = salto_generators::find_problem(name)?;
    let group = arguments.group.as_slice();
    if arguments.validate {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input)?;
        return Ok(salto_generators::validate(name, group, &input)?);
    }
    let Some(family) = arguments.words.first() else {
        return Ok(list(problem)?);
    };
    let make = |words: &[String]| {
        let input = salto_generators::generate(name, words)?;
        salto_generators::validate(name, group, input.as_bytes()).map(|()| input)
    };
    let Some(folder) = &arguments.out else {
        return Ok(io::stdout().write_all(make(&arguments.words)?.as_bytes())?);
    };
    if arguments.words.iter().any(|word| word.starts_with("seed=")) {
        return Err(Error::Usage("--out chooses the seeds; leave out `seed=`".to_owned()).into());
    }
    (1..=arguments.count).into_par_iter().try_for_each(|seed| {
        let input = make(&[&arguments.words[..], &[format!("seed={seed}")]].concat())?;
        save(folder, &format!("{family}-{seed}.in"), &input)
    })
}

fn save(folder: &Path, name: &str, input: &str) -> Result<(), Failure> {
    let path = folder.join(name);
    let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, input));
    written.map_err(|cause| Failure::File { path, cause })
}

fn list(problem: &Problem) -> io::Result<()> {
    write!(io::stdout(), "{problem}")
}
