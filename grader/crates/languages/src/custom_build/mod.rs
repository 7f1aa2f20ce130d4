//! What a problem adds to its submissions' builds: the teacher's files, flags and libraries, or a
//! `command` in place of the language's own.

mod blame;
pub(crate) mod command;

use salto_model::{BuildCommand, BuildNote, FileChange, Instrumentation, Suite};
use serde::Serialize;

pub(crate) use self::blame::check_teachers_part;
use crate::executable::Launch;
use crate::file::{File, Origin};
use crate::registry::Retry;
use crate::working_copy::WorkingCopy;
use crate::{Error, Language, Syntax, instrument, path};

/// [`salto_model::BuildSettings`], read into memory, for one language.
#[derive(Default, Serialize)]
pub(crate) struct CustomBuild {
    pub files: Vec<File>,
    pub flags: Vec<String>,
    pub libraries: Vec<File>,
    pub instrumentation: Option<Instrumentation>,
    pub command: Option<BuildCommand>,
    /// On the submission's files that were set aside, or are not used.
    pub notes: Vec<BuildNote>,
}

fn is_makefile(file: &File) -> bool {
    ["makefile", "gnumakefile"].contains(&file.name().to_ascii_lowercase().as_str())
}

impl CustomBuild {
    /// Also takes the copies of the teacher's files out of `submitted`.
    pub fn of(
        suite: &Suite,
        language: Option<&Language>,
        submitted: &mut Vec<File>,
    ) -> Result<Self, Error> {
        let settings = &suite.build;
        let mut build = Self {
            files: File::read_all(&suite.name, &settings.files, Origin::Package)?,
            flags: language
                .and_then(|language| settings.flags.get(&language.id))
                .cloned()
                .unwrap_or_default(),
            libraries: File::read_all(&suite.name, &settings.libraries, Origin::Generated)?,
            command: settings.command.clone(),
            instrumentation: settings.instrumentation,
            notes: Vec::new(),
        };
        // A lone file is the student's work, whatever it is called.
        let may_be_copy = submitted.len() > 1 && language.is_some() || build.command.is_some();
        submitted.retain(|file| {
            let original = build
                .files
                .iter()
                .chain(&build.libraries)
                .find(|original| may_be_copy && build.is_copy(file, original));
            let change = match original {
                Some(original) => {
                    (original.bytes() != file.bytes()).then_some(FileChange::ReplacedByTeachers)
                }
                None => (build.command.is_none() && language.is_some() && is_makefile(file))
                    .then_some(FileChange::UnusedMakefile),
            };
            build.notes.extend(change.map(|change| BuildNote::File {
                path: file.path.clone(),
                change,
            }));
            original.is_none()
        });
        Ok(build)
    }

    /// `make` would prefer a `GNUmakefile` or a `makefile` to the teacher's `Makefile`. Without a
    /// command all sources are compiled together, so a copy counts in any folder.
    fn is_copy(&self, file: &File, original: &File) -> bool {
        let ends_with =
            |long: &File, short: &File| long.path.ends_with(&format!("/{}", short.path));
        file.path == original.path
            || is_makefile(file) && is_makefile(original) && file.folder() == original.folder()
            || self.command.is_none()
                && file.name() != "__init__.py"
                && (ends_with(file, original) || ends_with(original, file))
    }

    fn libraries_with<'a>(&'a self, extensions: &'a [&str]) -> impl Iterator<Item = &'a str> {
        self.libraries
            .iter()
            .filter(|file| extensions.contains(&file.extension()))
            .map(|file| file.path.as_str())
    }

    /// Gives the compiler the libraries and the flags.
    pub fn add_to(&self, copy: &mut WorkingCopy) {
        copy.files.extend_from_slice(&self.libraries);
        let jars: Vec<&str> = self.libraries_with(&["jar"]).collect();
        match copy.language.syntax {
            Syntax::C | Syntax::Cpp => copy.flags.extend(
                self.libraries_with(&["a", "o", "so"])
                    .map(|path| format!("./{path}")),
            ),
            Syntax::Java if !jars.is_empty() => copy.flags.extend(["-cp".into(), jars.join(":")]),
            _ => {}
        }
        copy.flags.extend_from_slice(&self.flags);
        if let Some(instrumentation) = self.instrumentation {
            instrument::add_to(instrumentation, &mut copy.files, &mut copy.flags);
        }
        // A shared library is linked by its name, so that a run finds it in another folder.
        for flag in copy
            .flags
            .iter_mut()
            .filter(|flag| flag.ends_with(".so") && flag.starts_with("./"))
        {
            *flag = format!("-Wl,-L{},-l:{}", path::folder(flag), path::name(flag));
        }
    }

    /// Whether the flags make warnings errors. A compile error is then never repaired.
    pub fn forbids_warnings(flags: &[String]) -> bool {
        flags
            .iter()
            .any(|flag| flag.starts_with("-Werror") || flag == "-pedantic-errors")
    }

    /// Whether `retry` leaves what the teacher chose as it is.
    pub fn allows(flags: &[String], retry: &Retry) -> bool {
        let options = retry.options.words();
        !(options.iter().any(|option| Self::overrides(flags, option))
            || Self::forbids_warnings(flags) && retry.repair.is_some())
    }

    /// Whether `flags` set what one of the language table's options sets, or cannot go with it.
    pub fn overrides(flags: &[String], option: &str) -> bool {
        flags.iter().any(|flag| match option.split_once('=') {
            Some((name, _)) => {
                flag.split('=').next() == Some(name)
                    || name == "-std" && flag == "-ansi"
                    || name == "-ftrivial-auto-var-init" && flag == instrument::SHOWS_UNSET
            }
            None => {
                option == "-static"
                    && ["-fsanitize", "-l", "-Wl,-L"]
                        .iter()
                        .any(|start| flag.starts_with(start))
            }
        })
    }

    /// Keeps the libraries among the build's `files`, and lets its runs find them.
    pub fn link(&self, launch: &mut Launch, files: &mut Vec<File>) {
        files.retain(|file| {
            self.libraries
                .iter()
                .all(|library| library.path != file.path)
        });
        files.extend_from_slice(&self.libraries);
        let in_build = |paths: &mut dyn Iterator<Item = &str>| {
            paths
                .map(|path| format!(":{{build}}/{path}"))
                .collect::<String>()
        };
        let jars = in_build(&mut self.libraries_with(&["jar"]));
        for argv in [&mut launch.argv].into_iter().chain(&mut launch.call_argv) {
            if let Some(class_path) = argv.iter_mut().skip_while(|word| *word != "-cp").nth(1) {
                *class_path += &jars;
            }
        }
        let modules = in_build(&mut self.libraries_with(&["whl", "zip"]));
        let shared = in_build(&mut self.libraries_with(&["so"]).map(path::folder));
        for (name, added) in [
            ("CLASSPATH", jars),
            ("PYTHONPATH", modules),
            ("LD_LIBRARY_PATH", shared),
        ] {
            match launch.env.iter_mut().find(|(own, _)| own == name) {
                Some((_, value)) => *value += &added,
                None => launch.env.extend(
                    added
                        .strip_prefix(':')
                        .map(|value| (name.to_owned(), value.to_owned())),
                ),
            }
        }
    }
}
