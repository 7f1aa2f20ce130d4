//! Asks a tool where it is installed, and remembers the answer in the store.
//!
//! Asking runs it outside the sandbox, so only the table's tools are asked, with the table's
//! arguments, in a folder that holds nobody's files.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use salto_files::Store;
use serde::Serialize;

use super::paths::{home_of, needed, on_path, real_path, stamp_of};
use super::{Tool, ToolError};
use crate::registry::ToolSpec;
use crate::stored;

/// Variables by which version managers choose what their shims start.
const SELECTING_VARIABLES: &[&str] = &[
    "PYENV_",
    "RUSTUP_",
    "ASDF_",
    "MISE_",
    "JENV_",
    "NODENV_",
    "RBENV_",
    "VOLTA_",
    "JAVA_HOME",
    "VIRTUAL_ENV",
];
/// Files by which they choose: the variable that names the folder, its default within the home, and the file.
const SELECTING_FILES: &[(&str, &str, &str)] = &[
    ("PYENV_ROOT", ".pyenv", "version"),
    ("RUSTUP_HOME", ".rustup", "settings.toml"),
    ("JENV_ROOT", ".jenv", "version"),
    ("NODENV_ROOT", ".nodenv", "version"),
    ("RBENV_ROOT", ".rbenv", "version"),
    ("VOLTA_HOME", ".volta", "tools/user/platform.json"),
    ("MISE_CONFIG_DIR", ".config/mise", "config.toml"),
    ("HOME", "", ".tool-versions"),
];
const USUAL_READS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];

/// The first of `spec.names` that is on `PATH` and works.
pub(super) fn locate(store: &Store, spec: &ToolSpec) -> Result<Tool, ToolError> {
    let selection = version_selection();
    let mut error = ToolError::NotOnPath(spec.names.clone());
    for found in spec.names.iter().flat_map(|name| on_path(name)) {
        let stated = spec
            .reads
            .iter()
            .flatten()
            .filter(|path| path.is_absolute());
        let present: Vec<bool> = stated.map(|path| path.exists()).collect();
        let key = stored::key(
            "tool",
            &(
                spec,
                found.as_os_str(),
                stamp_of(&found),
                present,
                &selection,
            ),
        );
        // A shim stays the same when the tool behind it is replaced.
        if let Some(tool) =
            stored::load_fact::<Tool>(store, key).filter(|tool| tool.stamp == stamp_of(&tool.path))
        {
            return Ok(tool);
        }
        match examine(&found, spec) {
            Ok(tool) => {
                stored::save_fact(store, key, &tool);
                return Ok(tool);
            }
            Err(cause) => error = cause,
        }
    }
    Err(match spec.install.clone() {
        Some(advice) => ToolError::WithAdvice {
            cause: Box::new(error),
            advice,
        },
        None => error,
    })
}

/// All that a version manager goes by.
fn version_selection() -> impl Serialize {
    let selects = |name: &[u8]| {
        SELECTING_VARIABLES
            .iter()
            .any(|start| name.starts_with(start.as_bytes()))
    };
    // Cargo sets `RUSTUP_TOOLCHAIN_SOURCE` anew for everything that it starts.
    let mut variables: Vec<_> = env::vars_os()
        .filter(|(name, _)| selects(name.as_encoded_bytes()) && name != "RUSTUP_TOOLCHAIN_SOURCE")
        .collect();
    variables.sort();
    let home = env::home_dir().unwrap_or_default();
    let stamp = |(variable, folder, file): &(&str, &str, &str)| {
        stamp_of(
            &env::var_os(variable)
                .map_or_else(|| home.join(folder), PathBuf::from)
                .join(file),
        )
    };
    (
        variables,
        SELECTING_FILES.iter().map(stamp).collect::<Vec<_>>(),
        env::var_os("PATH"),
    )
}

/// An interpreter that the table does not know, with the libraries beside it.
pub(super) fn without_starting(found: &Path) -> Tool {
    let path = real_path(found);
    let libraries = home_of(&path)
        .into_iter()
        .flat_map(|home| [home.join("lib"), home.join("lib64")]);
    let reads = needed(
        libraries
            .chain([path.clone()])
            .chain(fs::canonicalize(&path)),
    );
    Tool {
        stamp: stamp_of(&path),
        libraries: as_globs(&reads),
        path,
        reads,
        ..Tool::default()
    }
}

fn as_globs(paths: &[PathBuf]) -> Vec<String> {
    paths
        .iter()
        .map(|path| glob::Pattern::escape(&path.to_string_lossy()))
        .collect()
}

fn examine(found: &Path, spec: &ToolSpec) -> Result<Tool, ToolError> {
    let (path, mut homes) = installation(found, spec)?;
    let file = fs::canonicalize(&path).map_err(|_| ToolError::Absent(path.clone()))?;
    homes.extend(home_of(&path).into_iter().chain(home_of(&file)));
    let parts = spec
        .reads
        .clone()
        .unwrap_or_else(|| USUAL_READS.map(PathBuf::from).into());
    let (stated_reads, parts): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_absolute());
    let within = homes.iter().flat_map(|home| {
        parts
            .iter()
            .map(|part| home.join(part).components().collect())
    });
    let reads = needed(
        within
            .chain(stated_reads.clone())
            .chain([path.clone(), file]),
    );
    let mut libraries = match &spec.libraries {
        Some(globs) => {
            let below = |home: String| {
                globs
                    .iter()
                    .map(move |glob| Path::new(&home).join(glob).to_string_lossy().into_owned())
            };
            as_globs(&homes).into_iter().flat_map(below).collect()
        }
        None => as_globs(&reads),
    };
    libraries.sort();
    libraries.dedup();
    let arguments = spec.version.as_ref().map_or_else(
        || vec!["--version".to_owned()],
        |flags| flags.words().to_vec(),
    );
    let printed = output_of(&path, &arguments).ok();
    let version = printed
        .iter()
        .flat_map(|printed| printed.lines())
        .map(str::trim)
        .find(|line| !line.is_empty());
    Ok(Tool {
        stamp: stamp_of(&path),
        version: version.unwrap_or("unknown version").to_owned(),
        version_arguments: printed.is_some().then_some(arguments),
        path,
        reads,
        libraries,
        stated_reads,
    })
}

/// The real program behind `found`, which may be a shim, and the folders that it says it is installed in.
fn installation(found: &Path, spec: &ToolSpec) -> Result<(PathBuf, Vec<PathBuf>), ToolError> {
    let Some(arguments) = &spec.locate else {
        return Ok((real_path(found), Vec::new()));
    };
    let printed = output_of(found, arguments.words())?;
    let not_located = || ToolError::NotLocated(found.to_owned());
    if let Some(pattern) = &spec.home {
        let home = Path::new(
            printed
                .lines()
                .find_map(|line| pattern.capture(line))
                .ok_or_else(not_located)?,
        );
        let inside = home.join("bin").join(found.file_name().unwrap_or_default());
        return Ok((
            if inside.is_file() {
                inside
            } else {
                real_path(found)
            },
            vec![home.to_owned()],
        ));
    }
    let mut paths = printed
        .lines()
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let path = paths
        .next()
        .filter(|path| path.is_file())
        .ok_or_else(not_located)?;
    // A virtual environment is known by where its link lies, so that link is kept.
    let is_virtual = home_of(&path).is_some_and(|home| home.join("pyvenv.cfg").exists());
    Ok((
        if is_virtual { path } else { real_path(&path) },
        paths.collect(),
    ))
}

/// What `program` prints on both streams.
fn output_of(program: &Path, arguments: &[String]) -> Result<String, ToolError> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .env("RUSTUP_AUTO_INSTALL", "0");
    for noisy in [
        "JAVA_TOOL_OPTIONS",
        "_JAVA_OPTIONS",
        "NODE_OPTIONS",
        "PYENV_DIR",
    ] {
        command.env_remove(noisy);
    }
    let failure = |message| ToolError::Fails {
        path: program.to_owned(),
        message,
    };
    let output = command
        .output()
        .map_err(|cause| failure(cause.to_string()))?;
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        return Ok(printed);
    }
    Err(failure(
        printed
            .lines()
            .next()
            .map_or_else(|| output.status.to_string(), str::to_owned),
    ))
}
