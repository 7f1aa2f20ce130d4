//! Programs that come ready to run: binaries, `#!` scripts, and folders with `build` and `run`.

use salto_model::{BuildNote, FileChange};

use crate::compile::{Runner, Step, capped};
use crate::detect::ProgramKind;
use crate::executable::Launch;
use crate::file::File;
use crate::refusal::Refusal;
use crate::stored::{Product, Record};
use crate::toolchain::{self, Finder, Tools};
use crate::working_copy::Repairs;
use crate::{Difference, Error, Role, data_files, path, repair};

/// Only regular files come back from the sandbox, so a `run` that is a link is made into one.
const BUILD_THEN_UNLINK: &str =
    r#""$@" && if [ -L run ]; then cat run > run.file && rm run && mv run.file run; fi"#;
/// What the common runtimes print when memory runs out, since any of them may be inside.
pub(crate) const OUT_OF_MEMORY: &[&str] = &[
    "std::bad_alloc",
    "memory allocation of",
    "MemoryError",
    "JavaScript heap out of memory",
    "runtime: out of memory",
];

/// The files that salto itself starts.
fn started<'a>(kind: ProgramKind, files: &'a [File]) -> Vec<&'a File> {
    match kind {
        ProgramKind::Executable(main) => vec![&files[main]],
        _ => files
            .iter()
            .filter(|file| ["build", "run"].contains(&file.path.as_str()))
            .collect(),
    }
}

/// The interpreters of the scripts that salto starts, as their `#!` lines name them.
pub(crate) fn interpreters(kind: ProgramKind, files: &[File]) -> Vec<String> {
    started(kind, files)
        .into_iter()
        .filter_map(|file| file.shebang()?.into_iter().next())
        .collect()
}

/// Whether its `#!` line would start salto, whose built-in solvers would then do the work.
pub(crate) fn names_salto(file: &File) -> bool {
    let is_salto = |word: &String| {
        let name = path::name(word);
        ["salto", "salto-solver", "salto-generators", "--builtin"].contains(&name)
            || toolchain::is_own_binary(word)
    };
    file.shebang()
        .is_some_and(|words| words.iter().any(is_salto))
}

/// Every tool of the table that a shell script or a makefile names, and that this machine has.
pub(crate) fn named_tools(finder: &Finder, kind: ProgramKind, files: &[File]) -> Tools {
    let started = started(kind, files);
    let is_shell = |file: &&File| {
        let has_no_interpreter =
            || !file.is_elf() && started.iter().any(|own| own.path == file.path);
        file.shebang()
            .map_or_else(has_no_interpreter, |words| words[0].ends_with("sh"))
            || file.extension() == "sh"
            || file.name().eq_ignore_ascii_case("makefile")
    };
    let mut tools = Tools::new();
    for file in files.iter().filter(is_shell) {
        let text = String::from_utf8_lossy(file.bytes());
        let words =
            text.split(|letter: char| !(letter.is_ascii_alphanumeric() || "+_.-".contains(letter)));
        let named =
            words.filter(|word| finder.registry.tools.contains_key(*word) || *word == "python");
        tools.extend(named.filter_map(|name| {
            Some((
                name.to_owned(),
                finder.find_interpreter(name, Role::Submission).ok()?,
            ))
        }));
    }
    tools
}

/// Starts a teacher's shell `command`. Python is always at hand, since many linters are written in it.
pub(crate) fn shell(finder: &Finder, command: &str, code: &str) -> Launch {
    let mut tools = named_tools(
        finder,
        ProgramKind::BuildScript,
        &[File::generated("command.sh", command)],
    );
    for language in [code, "python3"]
        .into_iter()
        .filter_map(|code| finder.registry.by_code(code))
    {
        tools.extend(finder.tools_of(language).unwrap_or_default());
    }
    Launch {
        argv: ["/bin/sh", "-c", command].map(String::from).into(),
        // Otherwise `python3 -m TOOL` would start a submission's file of that name.
        env: vec![
            toolchain::search_path(&tools),
            ("PYTHONSAFEPATH".into(), "1".into()),
        ],
        reads: toolchain::readable(tools.values()),
        ..Launch::default()
    }
}

/// The command that starts `file`, which lies at `location`.
fn command(file: &File, location: String, tools: &Tools) -> Vec<String> {
    let mut words = file
        .shebang()
        .unwrap_or_else(|| Vec::from_iter((!file.is_elf()).then(|| "/bin/sh".into())));
    if let Some(first) = words
        .first_mut()
        .filter(|first| !toolchain::is_system_program(first))
    {
        match tools.get(path::name(first)) {
            Some(tool) => *first = tool.path.to_string_lossy().into_owned(),
            // A build script wrote this line, and chose from what it could see.
            None => words.insert(0, "/usr/bin/env".into()),
        }
    }
    words.push(location);
    words
}

pub(crate) fn executable(
    mut files: Vec<File>,
    main: usize,
    tools: &Tools,
    repairs: Repairs,
) -> Product {
    if let Some(refusal) = unusable_binary(&files[main]) {
        return refusal.into();
    }
    let mut record = Record::default();
    if repairs != Repairs::None && repair::convert_script(&mut files[main]) {
        record.notes.push(BuildNote::File {
            path: files[main].path.clone(),
            change: FileChange::ConvertedLineEnds,
        });
        record.difference = Difference::Noted;
    }
    files[main].executable = true;
    let file = &files[main];
    // A script looks for `./lib.sh` in the working folder.
    let is_named = |other: &&File| {
        let names = |script: &File| {
            script.shebang().is_some()
                && memchr::memmem::find(script.bytes(), other.name().as_bytes()).is_some()
        };
        other.path != file.path && !other.is_elf() && files.iter().any(names)
    };
    let (data, note) = data_files::within_limits(
        files
            .iter()
            .filter(is_named)
            .filter(|_| repairs != Repairs::Packaging)
            .collect(),
    );
    record.notes.extend(note);
    record.launch = Some(Launch {
        argv: command(file, format!("{{build}}/{}", file.path), tools),
        env: vec![toolchain::search_path(tools)],
        reads: toolchain::readable(tools.values()),
        data,
        out_of_memory: OUT_OF_MEMORY.iter().map(|&words| words.into()).collect(),
        ..Launch::default()
    });
    Product {
        record,
        files,
        is_provisional: false,
    }
}

/// Why the kernel would refuse this file, if it is an ELF file and its header tells.
fn unusable_binary(file: &File) -> Option<Refusal> {
    let own_machine = match std::env::consts::ARCH {
        _ if !file.is_elf() => return None,
        "x86_64" => 62,
        "aarch64" => 183,
        "riscv64" => 243,
        _ => return None,
    };
    let field = |offset: usize| {
        Some(u16::from_le_bytes(
            *file.bytes().get(offset..)?.first_chunk()?,
        ))
    };
    let refusal = match (field(16), field(18), field(56)) {
        (_, Some(machine), Some(_)) if machine != own_machine => Refusal::ForeignBinary,
        (Some(kind), _, Some(_)) if !matches!(kind, 2 | 3) => Refusal::ObjectFile,
        (.., Some(segments)) if file.bytes().len() >= 64 + 56 * usize::from(segments) => {
            return None;
        }
        _ => Refusal::TruncatedBinary,
    };
    Some(refusal(file.path.clone()))
}

/// Runs `build` in a copy of the folder. The `run` that it leaves is the program.
pub(crate) fn build(mut runner: Runner, mut files: Vec<File>) -> Result<Product, Error> {
    let mut argv: Vec<String> = ["/bin/sh", "-c", BUILD_THEN_UNLINK, "sh"]
        .map(String::from)
        .into();
    for file in &mut files {
        file.executable |= file.can_be_executed();
        if file.path == "build" {
            repair::convert_script(file);
            argv.extend(command(file, "./build".into(), runner.tools));
        }
    }
    let attempt = runner.run(Step {
        argv,
        files: &files,
        keep: "",
        also_readable: None,
    })?;
    let mut product = match attempt.files.iter().position(|file| file.path == "run") {
        Some(run) if attempt.succeeded => {
            executable(attempt.files, run, runner.tools, Repairs::Packaging)
        }
        None if attempt.succeeded => Refusal::NoRunFile.into(),
        _ => Refusal::BuildScriptFailed.into(),
    };
    // It may have called anything, so a missing program cannot be ruled out.
    product.is_provisional = product.record.launch.is_none();
    product.record.difference = Difference::None;
    product.record.log += &capped(&attempt.log);
    Ok(product)
}
