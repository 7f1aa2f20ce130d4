//! The `build` key of `salto.yaml`.

use salto_languages::Syntax;
use salto_model::{BuildCommand, BuildSettings, SourceFile};

use super::error_at;
use super::schema::{BuildKeys, Located, Texts};
use crate::error::Result;
use crate::package::{Package, path_within};
use crate::sources::has_extension;

const LIBRARY_EXTENSIONS: &[&str] = &["jar", "a", "o", "so", "whl", "zip"];

pub(super) fn read(package: &Package, keys: &BuildKeys) -> Result<BuildSettings> {
    let mut build = BuildSettings {
        files: files(package, keys.files.as_ref())?,
        libraries: files(package, keys.libraries.as_ref())?,
        ..BuildSettings::default()
    };
    if let Some((value, other)) = keys.libraries.as_ref().zip(
        build
            .libraries
            .iter()
            .find(|file| !has_extension(&file.path, LIBRARY_EXTENSIONS)),
    ) {
        let cause = format!(
            "{} is not a library (.{}); sources go in `files`, and `-lNAME` in `flags`",
            other.path.display(),
            LIBRARY_EXTENSIONS.join(", .")
        );
        return Err(error_at(package, value, cause));
    }
    for (name, flags) in keys.flags.iter().flatten() {
        let registry = &package.options.languages;
        let Some(language) = registry.by_code(name) else {
            let advice = registry
                .closest_code(name)
                .map(|meant| format!("; did you mean `{meant}`?"));
            return Err(error_at(
                package,
                flags,
                format!(
                    "no language is called `{name}`{}",
                    advice.unwrap_or_default()
                ),
            ));
        };
        if matches!(
            language.syntax,
            Syntax::Python | Syntax::Javascript | Syntax::Shell
        ) {
            return Err(error_at(
                package,
                flags,
                format!("{} has no compiler to take flags", language.name),
            ));
        }
        if keys.command.is_some() {
            return Err(error_at(
                package,
                flags,
                "with a `command`, the flags belong in the command or its Makefile",
            ));
        }
        build
            .flags
            .entry(language.id.clone())
            .or_default()
            .extend(words(package, flags)?);
    }
    build.command = match (&keys.command, &keys.program) {
        (Some(command), Some(program)) => Some(BuildCommand {
            command: command.value.clone(),
            program: words(package, program)?,
        }),
        (Some(command), None) => {
            return Err(error_at(
                package,
                command,
                "`command` needs `program`, which starts what it builds: `program: ./main`",
            ));
        }
        (None, Some(program)) => {
            return Err(error_at(
                package,
                program,
                "`program` needs `command`, which builds it",
            ));
        }
        (None, None) => None,
    };
    Ok(build)
}

fn words(package: &Package, texts: &Located<Texts>) -> Result<Vec<String>> {
    let words = shlex::split(&texts.value.items().join(" "))
        .ok_or_else(|| error_at(package, texts, "a quote is not closed"))?;
    Some(words)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| error_at(package, texts, "it is empty"))
}

/// The files at and below `paths`, each under its path in the problem.
pub(super) fn files(package: &Package, paths: Option<&Located<Texts>>) -> Result<Vec<SourceFile>> {
    let Some(paths) = paths else {
        return Ok(Vec::new());
    };
    let mut files = Vec::new();
    for written in paths.value.items() {
        let within = path_within(written).map_err(|cause| error_at(package, paths, cause))?;
        files.extend(
            package
                .files_at(&within)
                .map_err(|cause| error_at(package, paths, cause))?,
        );
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}
