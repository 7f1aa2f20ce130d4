//! The families, the validators and the `salto-generators` command.

mod binary;
mod families;
mod release;
mod shapes;
mod validation;

use salto_generators::Error;

/// Makes an input from `PROBLEM FAMILY key=value…`.
fn generate(command: &str) -> Result<String, Error> {
    let words: Vec<String> = command.split_whitespace().map(str::to_owned).collect();
    salto_generators::generate(&words[0], &words[1..])
}
