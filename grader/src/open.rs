//! From an argument that names a problem to the loaded problem.

use std::path::Path;
use std::sync::Arc;

use salto_files::Store;
use salto_formats::LoadOptions;
use salto_model::{ListedTest, Problem, count};

use crate::error::{Error, Result, refuse};
use crate::flags::Overrides;
use crate::status::Status;
use crate::{bundled, output};

/// A problem, and where it came from.
pub struct Opened {
    /// The problem.
    pub problem: Problem,
    /// It is a bundled problem or a zip, so its folder is a copy in the store.
    pub is_copy: bool,
    /// What the argument resolved to, in words.
    pub origin: String,
}

/// Whether a problem's data has to be there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It is to be read.
    Read,
    /// It is about to be written.
    Generate,
}

/// Loads problems under one command's flags.
pub struct Loader<'a> {
    /// Where zips and bundled problems are unpacked.
    pub store: &'a Store,
    /// The flags that override a problem's settings.
    pub overrides: &'a Overrides,
    /// The file that `--languages` names.
    pub languages_file: Option<&'a Path>,
    /// Whether the data has to be there.
    pub purpose: Purpose,
}

impl Loader<'_> {
    /// The options that these flags come to.
    pub fn options(&self) -> Result<LoadOptions> {
        Ok(LoadOptions {
            unpack_dir: self.store.dir().join("packages"),
            checker: self.overrides.checker()?,
            raw: self.overrides.raw,
            allow_missing_data: self.purpose == Purpose::Generate,
            languages: Arc::new(salto_languages::Registry::load(self.languages_file)?),
            named_by_user: std::env::args_os().skip(1).map(Into::into).collect(),
            unit_tests: None,
        })
    }

    /// Loads the problem that `argument` names: a path, or where there is none, a bundled problem.
    /// `unit_tests` are the problem's, if they have been listed.
    pub fn open(&self, argument: &Path, unit_tests: Option<Vec<ListedTest>>) -> Result<Opened> {
        let name = argument.to_string_lossy();
        let is_bundled = argument.symlink_metadata().is_err();
        let path = match is_bundled {
            false => argument.to_owned(),
            true => bundled::unpack(&name, self.store)?.ok_or_else(|| {
                let advice = bundled::advice(&name);
                Error::mistake(format!(
                    "{name}: no such file, folder or bundled problem; {advice}"
                ))
            })?,
        };
        let options = LoadOptions {
            unit_tests,
            ..self.options()?
        };
        let mut problem = match salto_formats::load(&path, &options) {
            Err(error) if !is_bundled && salto_testdata::names().any(|own| own == name) => refuse!(
                "{error}\n./{name} hides the bundled problem of that name; \
                to use that, rename it or work in another folder"
            ),
            loaded => loaded?,
        };
        self.overrides.apply(&mut problem)?;
        let place = match is_bundled {
            true => format!("the bundled problem {name}"),
            false => path.canonicalize()?.display().to_string(),
        };
        let cases = count(problem.suite.cases.len(), "case");
        Ok(Opened {
            is_copy: is_bundled || !path.is_dir(),
            origin: format!("{place} ({}, {cases})", problem.format),
            problem,
        })
    }
}

/// Runs `command` on the problem at `argument`, or on each problem if that is a folder of them, and
/// returns the worst status. In a folder, `command` also gets the problem's path within it, and an
/// error does not stop the others.
pub fn for_each_problem(
    argument: &Path,
    mut command: impl FnMut(&Path, Option<&Path>) -> Result<Status>,
) -> Result<Status> {
    let found = salto_formats::find_packages(argument);
    if found.is_empty() || found == [argument] {
        return command(argument, None);
    }
    let statuses = found.iter().map(|path| {
        command(path, path.strip_prefix(argument).ok())
            .unwrap_or_else(|error| output::error(&error))
    });
    Ok(statuses.fold(Status::Fine, Status::max))
}
