//! The programs that packages name as `builtin:…`. salto runs them by executing itself again, in
//! the sandbox like any other program.

use std::io::{self, Read, Write};
use std::process::ExitCode;

use salto_generators::Error::{Illegal, OutsideGroup};

const LEGAL: u8 = 42;
const ILLEGAL: u8 = 43;

/// If the command line is `--builtin NAME ARGS…`, runs that program.
pub fn run_if_asked() -> Option<ExitCode> {
    let mut args = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned());
    args.next().filter(|first| first == "--builtin")?;
    let name = args.next()?;
    Some(run(&name, &args.collect::<Vec<_>>()).unwrap_or_else(|error| fail(&error, 1)))
}

fn fail(error: &dyn std::fmt::Display, status: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "{error}");
    status.into()
}

fn run(name: &str, args: &[String]) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let input = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let output = match name.rsplit_once('-') {
        Some((problem, "solver")) => salto_solver::solve(problem, &input()?)?,
        Some((problem, "generator")) => salto_generators::generate(problem, args)?,
        Some((problem, "validator")) => {
            return match salto_generators::validate(problem, args, &input()?) {
                Ok(()) => Ok(LEGAL.into()),
                Err(why @ (Illegal(_) | OutsideGroup { .. })) => Ok(fail(&why, ILLEGAL)),
                Err(error) => Err(error.into()),
            };
        }
        _ => {
            let known = "PROBLEM-solver, PROBLEM-generator and PROBLEM-validator";
            let why =
                format!("there is no built-in called {name}; each bundled problem has {known}");
            return Err(why.into());
        }
    };
    io::stdout().write_all(output.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
