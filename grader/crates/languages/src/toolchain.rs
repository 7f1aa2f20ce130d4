//! Finds the real compiler or interpreter behind a name on `PATH`, and remembers it on disk.
//!
//! Asking a tool where it lives runs it outside the sandbox, so only the table's tools are asked,
//! with the table's arguments, in a folder that holds nobody's files.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::paths::{home_of, needed, on_path, real_path};
use crate::registry::{Registry, ToolSpec};
use crate::store::Store;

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
const USUAL_READS: &[&str] = &["bin", "lib", "lib64", "libexec", "include"];
/// An installed compiler or interpreter.
#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub version: String,
    /// What the sandbox must show for it to work.
    pub reads: Vec<PathBuf>,
    /// Of its file. It changes when the tool is replaced.
    stamp: Option<Stamp>,
}

/// A file's inode, size and time of change.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Stamp(u64, u64, i64, i64);

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok()?;
        Some(Self(
            about.ino(),
            about.len(),
            about.mtime(),
            about.mtime_nsec(),
        ))
    }
}

/// A tool, or why there is none and how to get it.
pub(crate) type Found = Result<Arc<Tool>, String>;

#[derive(Default)]
pub(crate) struct Finder {
    known: Mutex<HashMap<String, Arc<OnceLock<Found>>>>,
}

impl Finder {
    /// The tool that a command of the table calls `name`.
    pub fn find(&self, table: &Registry, store: &Store, name: &str) -> Found {
        let mut spec = table.tools.get(name).cloned().unwrap_or_default();
        if let Some(other) = spec.beside.as_ref().filter(|_| spec.names.is_empty()) {
            let mut other_spec = table.tools.get(other).cloned().unwrap_or_default();
            if other_spec.names.is_empty() {
                other_spec.names.push(other.clone());
            }
            let other = self.remembered(store, other, &other_spec)?;
            let path = other.path.with_file_name(name);
            let stamp =
                Stamp::of(&path).ok_or_else(|| format!("there is no {}", path.display()))?;
            return Ok(Arc::new(Tool {
                path,
                version: other.version.clone(),
                reads: other.reads.clone(),
                stamp: Some(stamp),
            }));
        }
        if spec.names.is_empty() {
            spec.names.push(name.to_owned());
        }
        self.remembered(store, name, &spec)
    }

    /// The tool that a script calls `name`. A script chooses that name, so it is looked for on
    /// `PATH` alone, and not started unless it is a version of one of the table's.
    pub fn find_for_script(&self, table: &Registry, store: &Store, name: &str) -> Found {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_named = |(own, spec): &(&String, &ToolSpec)| {
            *own == name || spec.names.iter().any(|other| other == name)
        };
        let is_version =
            |(own, _): &(&String, &ToolSpec)| own.trim_end_matches(['2', '3']) == family;
        if table.tools.contains_key(name) {
            return self.find(table, store, name);
        }
        if let Some((_, spec)) = table
            .tools
            .iter()
            .find(is_named)
            .or_else(|| table.tools.iter().rfind(is_version))
        {
            return self.remembered(
                store,
                name,
                &ToolSpec {
                    names: vec![name.to_owned()],
                    ..spec.clone()
                },
            );
        }
        let path = real_path(
            &on_path(name)
                .next()
                .ok_or_else(|| format!("`{name}` is not on PATH"))?,
        );
        let libraries = home_of(&path)
            .into_iter()
            .flat_map(|home| [home.join("lib"), home.join("lib64")]);
        let reads = needed(
            libraries
                .chain([path.clone()])
                .chain(fs::canonicalize(&path)),
        );
        Ok(Arc::new(Tool {
            stamp: Stamp::of(&path),
            path,
            version: String::new(),
            reads,
        }))
    }

    fn remembered(&self, store: &Store, name: &str, spec: &ToolSpec) -> Found {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = known.entry(name.to_owned()).or_default().clone();
        drop(known);
        cell.get_or_init(|| resolve(store, spec)).clone()
    }
}

fn resolve(store: &Store, spec: &ToolSpec) -> Found {
    let variables = env::vars_os().filter(|(name, _)| {
        SELECTING_VARIABLES
            .iter()
            .any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    });
    // Cargo sets this one anew for everything that it starts.
    let mut variables: Vec<_> = variables
        .filter(|(name, _)| name != "RUSTUP_TOOLCHAIN_SOURCE")
        .collect();
    variables.sort();
    let home = env::home_dir().unwrap_or_default();
    let stamp = |(variable, folder, file): &(&str, &str, &str)| {
        Stamp::of(
            &env::var_os(variable)
                .map_or_else(|| home.join(folder), PathBuf::from)
                .join(file),
        )
    };
    let selection = (
        variables,
        SELECTING_FILES.iter().map(stamp).collect::<Vec<_>>(),
        env::var_os("PATH"),
    );

    let mut problem = format!("`{}` is not on PATH", spec.names.join("` or `"));
    for found in spec.names.iter().flat_map(|name| on_path(name)) {
        let key = crate::store::hash(&(
            crate::store::REVISION,
            spec,
            found.as_os_str(),
            Stamp::of(&found),
            &selection,
        ));
        let fresh = |tool: &Tool| tool.stamp.is_some() && tool.stamp == Stamp::of(&tool.path);
        if let Some(tool) = store.recall(&key).filter(fresh) {
            return Ok(Arc::new(tool));
        }
        match examine(&found, spec) {
            Ok(tool) => {
                store.remember(&key, &tool);
                return Ok(Arc::new(tool));
            }
            Err(reason) => problem = format!("{} does not work ({reason})", found.display()),
        }
    }
    Err(match &spec.install {
        Some(cure) => format!("{problem}: {cure}"),
        None => problem,
    })
}

fn examine(found: &Path, spec: &ToolSpec) -> Result<Tool, String> {
    let mut path = real_path(found);
    let mut homes = Vec::new();
    if let Some(locate) = &spec.locate {
        let said = ask(found, locate.words())?;
        if let Some(pattern) = &spec.home {
            let home = said
                .lines()
                .find_map(|line| pattern.capture(line))
                .ok_or("it does not say where it is installed")?;
            let inside = Path::new(home)
                .join("bin")
                .join(found.file_name().unwrap_or_default());
            if inside.is_file() {
                path = inside;
            }
            homes.push(PathBuf::from(home));
        } else {
            let mut paths = said
                .lines()
                .map(PathBuf::from)
                .filter(|path| path.is_absolute());
            path = paths
                .next()
                .filter(|path| path.is_file())
                .ok_or("it does not say where it is installed")?;
            // A virtual environment is known by where its link lies, so that link is kept.
            if !home_of(&path).is_some_and(|home| home.join("pyvenv.cfg").exists()) {
                path = real_path(&path);
            }
            homes.extend(paths);
        }
    }
    let file = fs::canonicalize(&path).map_err(|cause| cause.to_string())?;
    homes.extend(home_of(&path).into_iter().chain(home_of(&file)));

    let usual = || USUAL_READS.iter().map(PathBuf::from).collect();
    let parts = spec.reads.clone().unwrap_or_else(usual);
    let (absolute, parts): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_absolute());
    let reads: Vec<PathBuf> = homes
        .iter()
        .flat_map(|home| {
            parts
                .iter()
                .map(|part| home.join(part).components().collect())
        })
        .collect();
    let flags = spec.version.as_ref().map_or_else(
        || vec!["--version".to_owned()],
        |flags| flags.words().to_vec(),
    );
    let said = ask(&path, &flags).unwrap_or_default();
    let version = said
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or("unknown version")
        .trim()
        .to_owned();
    let reads = needed(
        reads
            .into_iter()
            .chain(absolute)
            .chain([path.clone(), file]),
    );
    Ok(Tool {
        stamp: Stamp::of(&path),
        path,
        version,
        reads,
    })
}

/// What `program` prints on both streams.
fn ask(program: &Path, arguments: &[String]) -> Result<String, String> {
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
    let output = command.output().map_err(|cause| cause.to_string())?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(said)
    } else {
        Err(said
            .lines()
            .next()
            .map_or_else(|| output.status.to_string(), str::to_owned))
    }
}
