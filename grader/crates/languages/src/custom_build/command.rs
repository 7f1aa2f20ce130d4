//! Builds a submission with the problem's own command, such as `make`.

use salto_model::BuildCommand;

use super::{CustomBuild, check_teachers_part, is_makefile};
use crate::compile::{Runner, Step, capped};
use crate::detect::ProgramKind;
use crate::executable::Launch;
use crate::file::File;
use crate::inputs::Inputs;
use crate::refusal::Refusal;
use crate::stored::{Product, Record};
use crate::toolchain::{self, Finder, Tools};
use crate::{Error, Language, data_files, instrument, script};

/// The tools of the language table that the command, the program or a makefile names.
pub(crate) fn named_tools(finder: &Finder, custom: &CustomBuild, submitted: &[File]) -> Tools {
    let Some(BuildCommand { command, program }) = &custom.command else {
        return Tools::new();
    };
    let commands = File::generated("commands.sh", format!("{command}\n{}", program.join(" ")));
    script::named_tools(
        finder,
        ProgramKind::BuildScript,
        &[submitted, &custom.files, &[commands]].concat(),
    )
}

/// The file of the build that `program` starts, if it names one: `speller` for `./speller`.
fn started_file<'a>(program: &'a [String], files: &[File]) -> Option<&'a str> {
    let first = program.first()?;
    let is_path = first.contains('/') && !first.starts_with('/')
        || files.iter().any(|file| file.path == *first);
    is_path.then(|| first.trim_start_matches("./"))
}

/// The submission's tree with the teacher's files laid over it. What the student built at home is
/// left out, since `make` would take it for up to date.
fn tree(inputs: &Inputs, program: &[String]) -> Vec<File> {
    let started = started_file(program, &inputs.files);
    let is_built = |file: &File| {
        let is_stale_program = Some(file.path.as_str()) == started
            && file.extension().is_empty()
            && inputs.files.len() > 1;
        file.is_elf() || ["o", "class"].contains(&file.extension()) || is_stale_program
    };
    let own = inputs.files.iter().filter(|file| !is_built(file));
    let is_clear = |file: &&File| {
        !inputs.custom.files.iter().any(|other| {
            file.path.starts_with(&format!("{}/", other.path))
                || other.path.starts_with(&format!("{}/", file.path))
        })
    };
    let mut files: Vec<File> = own
        .filter(is_clear)
        .chain(&inputs.custom.files)
        .chain(&inputs.custom.libraries)
        .cloned()
        .collect();
    for file in &mut files {
        file.executable |= file.can_be_executed();
        if is_makefile(file) || file.shebang().is_some() {
            file.set_bytes(salto_files::to_text(file.bytes()).into_bytes());
        }
    }
    files
}

pub(crate) fn build(
    mut runner: Runner,
    inputs: &Inputs,
    BuildCommand { command, program }: &BuildCommand,
) -> Result<Product, Error> {
    let (mut files, language) = (tree(inputs, program), inputs.kind.language());
    let script = instrument::command(inputs.custom.instrumentation, command, &mut files);
    let argv = ["/bin/sh", "-c", &script].map(String::from).into();
    let attempt = runner.run(Step {
        argv,
        files: &files,
        keep: "",
        also_readable: None,
    })?;
    let started = started_file(program, &attempt.files);
    let absent = started.filter(|started| attempt.files.iter().all(|file| file.path != *started));
    let refusal = match absent {
        _ if !attempt.succeeded => {
            check_commands(inputs, command, &attempt.log)?;
            check_teachers_part(&mut runner, language, inputs, &attempt.log)?;
            Refusal::BuildCommandFailed(command.clone())
        }
        Some(path) if inputs.custom.files.iter().any(is_makefile) => {
            return Err(Error::ProgramNotBuilt {
                command: command.clone(),
                path: path.to_owned(),
            });
        }
        Some(path) => Refusal::ProgramNotBuilt {
            command: command.clone(),
            path: path.to_owned(),
        },
        None => {
            let mut launch = launch(inputs, language, program, &attempt.files);
            let mut files = attempt.files;
            for file in &mut files {
                file.executable |= Some(file.path.as_str()) == started;
            }
            inputs.custom.link(&mut launch, &mut files);
            return Ok(Product {
                record: Record {
                    log: capped(&attempt.log),
                    launch: Some(launch),
                    ..Record::default()
                },
                files,
                is_provisional: false,
            });
        }
    };
    // It may have called anything, so a missing program cannot be ruled out.
    let mut product = Product {
        is_provisional: true,
        ..refusal.into()
    };
    product.record.log += &capped(&attempt.log);
    Ok(product)
}

/// Fails if `log` says that a command which the teacher uses is not installed.
fn check_commands(inputs: &Inputs, command: &str, log: &str) -> Result<(), Error> {
    let not_found = regex!(
        r"(?m)^(?:make(?:\[\d+\])?|\S*sh: (?:line )?\d+): ([\w+.-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)"
    );
    let scripts = inputs
        .custom
        .files
        .iter()
        .filter(|file| is_makefile(file) || file.can_be_executed() || file.extension() == "sh");
    let texts: Vec<String> = scripts
        .map(|file| String::from_utf8_lossy(file.bytes()).into_owned())
        .chain([command.to_owned()])
        .collect();
    let is_teachers = |name: &str| {
        texts.iter().any(|text| {
            text.split(|letter: char| letter.is_whitespace() || "=;&|(@".contains(letter))
                .any(|word| word == name)
        })
    };
    match not_found
        .captures_iter(log)
        .find(|parts| is_teachers(&parts[1]))
    {
        Some(parts) => Err(Error::MissingBuildTool(parts[1].to_owned())),
        None => Ok(()),
    }
}

/// A run starts in an empty folder, so the words of `program` that name built files become paths into the build.
fn launch(
    inputs: &Inputs,
    language: Option<&Language>,
    program: &[String],
    built: &[File],
) -> Launch {
    let in_build = |part: &str| {
        let path = part.trim_start_matches("./").trim_end_matches(['*', '/']);
        let exists = part == "."
            || built
                .iter()
                .any(|file| file.path == path || file.path.starts_with(&format!("{path}/")));
        if exists && !part.starts_with('/') {
            format!("{{build}}/{part}")
        } else {
            part.to_owned()
        }
    };
    let mut argv: Vec<String> = program
        .iter()
        .map(|word| word.split(':').map(in_build).collect::<Vec<_>>().join(":"))
        .collect();
    if argv.first().is_some_and(|first| !first.contains('/')) {
        argv.insert(0, "/usr/bin/env".into());
    }
    let is_data = |file: &&File| {
        let is_code = language.is_some_and(|language| language.owns(&file.path))
            || is_makefile(file)
            || file.can_be_executed();
        !is_code
            && !inputs.case_extras.files.contains(&file.path)
            && built.iter().any(|kept| kept.path == file.path)
    };
    let (mut data, _) = data_files::within_limits(inputs.files.iter().filter(is_data).collect());
    data.extend(
        inputs
            .custom
            .files
            .iter()
            .filter(is_data)
            .map(|file| file.path.clone()),
    );
    Launch {
        argv,
        env: [
            toolchain::search_path(&inputs.tools),
            ("CLASSPATH".into(), "{build}".into()),
        ]
        .into_iter()
        .chain(
            language
                .into_iter()
                .flat_map(|language| language.env.clone()),
        )
        .collect(),
        reads: toolchain::readable(inputs.tools.values()),
        data,
        out_of_memory: script::OUT_OF_MEMORY
            .iter()
            .map(|&words| words.into())
            .collect(),
        ..Launch::default()
    }
}
