//! Programs that come ready to run: binaries, `#!` scripts, and folders with `build` and `run`.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::builder::Tools;
use crate::compile::{Runner, Step};
use crate::detect::Kind;
use crate::draft::Repairs;
use crate::executable::Launch;
use crate::file::File;
use crate::registry::Registry;
use crate::store::{Product, Record};
use crate::toolchain::{self, Found};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// Only regular files come back from the sandbox, so a `run` that is a link is made into one.
const BUILD_THEN_UNLINK: &str =
    r#""$@" && if [ -L run ]; then cat run > run.file && rm run && mv run.file run; fi"#;
/// The last words of the common runtimes, since any of them may be inside.
const OUT_OF_MEMORY: &[&str] = &[
    "std::bad_alloc",
    "memory allocation of",
    "MemoryError",
    "JavaScript heap out of memory",
    "runtime: out of memory",
];

/// The interpreter of the script that starts, and every tool of the table that a script or
/// makefile names and this machine has. An error holds the interpreter's name, and the reason.
pub(crate) fn tools(
    table: &Registry,
    kind: Kind,
    files: &[File],
    find: impl Fn(&str) -> Found,
) -> Result<Tools, (String, String)> {
    let mut tools = Tools::new();
    for (index, file) in files.iter().enumerate() {
        let starts = match kind {
            Kind::Executable(main) => index == main,
            _ => matches!(file.path.as_str(), "build" | "run"),
        };
        let line = file.shebang();
        if let Some(words) = line
            .as_ref()
            .filter(|words| starts && !is_system_file(&words[0]))
        {
            let name = base_name(&words[0]);
            tools.insert(
                name.to_owned(),
                find(name).map_err(|reason| (name.to_owned(), reason))?,
            );
        }
        let is_shell = line.map_or(starts && !file.is_elf(), |words| words[0].ends_with("sh"));
        if is_shell || file.extension() == "sh" || file.name().eq_ignore_ascii_case("makefile") {
            let text = String::from_utf8_lossy(&file.bytes);
            let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "+_.-".contains(c)));
            let named = words.filter(|word| table.tools.contains_key(*word) || *word == "python");
            tools.extend(named.filter_map(|name| Some((name.to_owned(), find(name).ok()?))));
        }
    }
    Ok(tools)
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a `#!` line names a file that every run can start as it stands.
fn is_system_file(path: &str) -> bool {
    let in_system = |path: &Path| {
        path.parent()
            .is_some_and(|folder| folder == Path::new("/bin") || folder == Path::new("/usr/bin"))
    };
    in_system(Path::new(path))
        && std::fs::canonicalize(path).is_ok_and(|real| real.is_file() && in_system(&real))
}

/// A `PATH` on which a script finds `tools`.
pub(crate) fn search_path(tools: &Tools) -> (String, String) {
    let folders = tools
        .values()
        .filter_map(|tool| tool.path.parent()?.to_str());
    let mut folders: Vec<&str> = folders
        .filter(|folder| !SYSTEM_PATH.split(':').any(|system| system == *folder))
        .collect();
    folders.push(SYSTEM_PATH);
    ("PATH".into(), folders.join(":"))
}

/// What the sandbox must show for `tools` to work.
pub(crate) fn reads<'a>(
    tools: impl Iterator<Item = &'a std::sync::Arc<toolchain::Tool>>,
) -> Vec<PathBuf> {
    crate::paths::outermost(tools.flat_map(|tool| tool.reads.iter().cloned()))
}

/// The words that start `file`, which lies at `path`.
fn start(file: &File, path: String, tools: &Tools) -> Vec<String> {
    let mut words = file.shebang().unwrap_or_else(|| {
        if file.is_elf() {
            Vec::new()
        } else {
            vec!["/bin/sh".into()]
        }
    });
    if let Some(first) = words.first_mut().filter(|first| !is_system_file(first)) {
        match tools.get(base_name(first)) {
            Some(tool) => *first = tool.path.to_string_lossy().into_owned(),
            // A build script wrote this line, and chose from what it could see.
            None => words.insert(0, "/usr/bin/env".into()),
        }
    }
    words.push(path);
    words
}

pub(crate) fn executable(
    mut files: Vec<File>,
    main: usize,
    tools: &Tools,
    repairs: Repairs,
) -> Product {
    let mut notes = Vec::new();
    let file = &mut files[main];
    if file.is_elf() {
        if let Some(reason) = unfit_binary(&file.bytes) {
            return Product::refused(format!("{} cannot run here: {reason}.", file.path));
        }
    } else if repairs != Repairs::None {
        notes.extend(crate::encoding::clean_script(file));
    }
    file.executable = true;
    let launch = Launch {
        argv: start(file, format!("{{build}}/{}", file.path), tools),
        env: vec![search_path(tools)],
        reads: reads(tools.values()),
        data: Vec::new(),
        out_of_memory: OUT_OF_MEMORY.iter().map(|&words| words.into()).collect(),
    };
    Product {
        record: Record {
            notes,
            log: String::new(),
            launch: Some(launch),
        },
        files,
        doubtful: false,
    }
}

/// Why the kernel would refuse this ELF file, as far as its header tells.
fn unfit_binary(bytes: &[u8]) -> Option<&'static str> {
    let half = |at: usize| {
        bytes
            .get(at..at + 2)
            .map(|pair| u16::from_le_bytes([pair[0], pair[1]]))
    };
    let own_machine = match std::env::consts::ARCH {
        "x86_64" => 62,
        "aarch64" => 183,
        "riscv64" => 243,
        _ => return None,
    };
    let (Some(kind), Some(machine), Some(segments)) = (half(16), half(18), half(56)) else {
        return Some("it is cut short");
    };
    if machine != own_machine {
        Some("it was built for another kind of processor")
    } else if !matches!(kind, 2 | 3) {
        Some("it is an object file, not a linked program")
    } else {
        (bytes.len() < 64 + 56 * usize::from(segments)).then_some("it is cut short")
    }
}

/// Runs `build` in a copy of the folder. The `run` that it leaves is the program.
pub(crate) fn build(mut runner: Runner, mut files: Vec<File>) -> Result<Product, Error> {
    let mut argv: Vec<String> = ["/bin/sh", "-c", BUILD_THEN_UNLINK, "sh"]
        .map(String::from)
        .into();
    for file in &mut files {
        file.executable |= file.is_elf() || file.shebang().is_some();
        if file.path == "build" {
            crate::encoding::clean_script(file);
            argv.extend(start(file, "./build".into(), runner.tools));
        }
    }
    let attempt = runner.run(Step {
        argv,
        files: &files,
        keep: "",
        extra: None,
    })?;
    let mut product = match attempt.files.iter().position(|file| file.path == "run") {
        Some(run) if attempt.succeeded => {
            executable(attempt.files, run, runner.tools, Repairs::Packaging)
        }
        None if attempt.succeeded => {
            Product::refused("The `build` script left no file named `run`.\n".into())
        }
        // It may have called anything, so a missing program or a full disk cannot be ruled out.
        _ => Product {
            doubtful: true,
            ..Product::refused("The `build` script failed.\n".into())
        },
    };
    product.record.log += &crate::compile::capped(&attempt.log);
    Ok(product)
}
