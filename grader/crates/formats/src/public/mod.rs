//! A copy of a problem for students: its samples, and what a program needs to run on them.
//!
//! No folder and no settings file is ever copied. The copy is put together from the parts of the
//! problem that are known to be public, so a key or a file that this module has not heard of stays
//! out. Each file must then get past [`Secrets`] as well.

mod cases;
mod secrets;
mod settings;
mod unit_tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use salto_model::{Content, Problem, SourceFile, Suite};

use crate::LoadOptions;
use crate::bundle::Bundle;
use crate::error::{Error, Result};
use crate::package::Package;
use secrets::Secrets;

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "svg", "gif"];

/// What [`export_public`] wrote.
pub struct PublicCopy {
    /// The teacher's files in it, besides the samples' inputs and answers.
    pub files: Vec<PathBuf>,
    /// What it lacks, or does differently.
    pub notes: Vec<String>,
}

/// The copy while it is put together.
struct CopyBuilder<'a> {
    problem: &'a Problem,
    /// The problem's suite with all its data, and its time limit settled.
    suite: &'a Suite,
    source: Package<'a>,
    secrets: Secrets<'a>,
    /// The lines of its `salto.yaml`.
    yaml: Vec<String>,
    files: BTreeMap<PathBuf, SourceFile>,
    /// The paths that the teacher is told of.
    given: BTreeSet<PathBuf>,
    notes: Vec<String>,
}

/// Writes the public part of `problem` to the new folder or zip `out`. `suite` is its suite, ready
/// for judging.
pub fn export_public(problem: &Problem, suite: &Suite, out: &Path) -> Result<PublicCopy> {
    let options = LoadOptions::default();
    let source = Package::of(problem, &options);
    let keys = source.yaml(&problem.root.join(crate::settings::FILE))?;
    let mut copy = CopyBuilder {
        secrets: Secrets::new(problem, suite, &source, &keys)?,
        problem,
        suite,
        source,
        yaml: Vec::new(),
        files: BTreeMap::new(),
        given: BTreeSet::new(),
        notes: Vec::new(),
    };
    let accepts_all_answers = settings::add(&mut copy)?;
    copy.add_starter()?;
    let cases = cases::add(&mut copy, accepts_all_answers)?;
    let has_tests = unit_tests::add_tests(&mut copy, &keys)?;
    unit_tests::add_checks(&mut copy);
    if cases == 0 && !has_tests {
        let left_out: String = copy.notes.iter().map(|note| format!("; {note}")).collect();
        return Err(copy.refuse(format!(
            "no case is public; mark one with `sample: true`, or name its files \
             sample1.in and sample1.out{left_out}"
        )));
    }

    let mut bundle = Bundle::default();
    bundle.add_text(crate::settings::FILE, &(copy.yaml.join("\n") + "\n"));
    if !copy.files.contains_key(Path::new("README.md")) {
        bundle.add_text("README.md", &readme(problem, out));
    }
    bundle.add_files("", &Vec::from_iter(copy.files.into_values()));
    bundle.write(out)?;
    Ok(PublicCopy {
        files: copy.given.into_iter().collect(),
        notes: copy.notes,
    })
}

impl CopyBuilder<'_> {
    fn note(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }

    fn refuse(&self, cause: impl Into<String>) -> Error {
        Error::invalid(&self.problem.root, cause)
    }

    /// Adds `file` under `path`, and returns that as YAML.
    fn put(&mut self, path: PathBuf, file: SourceFile) -> Result<String> {
        let name = crate::yaml::scalar(&path.to_string_lossy(), false);
        match self.files.insert(
            path.clone(),
            SourceFile {
                path: path.clone(),
                ..file.clone()
            },
        ) {
            Some(other) if other.content != file.content => {
                Err(self.refuse(format!("two public files would both be {name}; rename one")))
            }
            _ => Ok(name),
        }
    }

    /// Adds those of the teacher's `files` that are no secret, below `folder`. Returns their paths as YAML.
    fn give(&mut self, folder: &Path, files: &[SourceFile]) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for file in files {
            let path = folder.join(&file.path);
            match self.secrets.reason(&file.content) {
                Some(reason) => self.note(format!("{} is left out: {reason}", path.display())),
                None => {
                    self.given.insert(path.clone());
                    names.push(self.put(path, file.clone())?);
                }
            }
        }
        Ok(names)
    }

    /// The starter files, the statement with its pictures, and an ICPC package's attachments.
    fn add_starter(&mut self) -> Result<()> {
        let problem = self.problem;
        let mut names = self.give(Path::new(""), &problem.starter)?;
        if let Some((path, folder)) =
            (problem.statement.as_deref()).and_then(|own| Some((own, own.parent()?)))
        {
            let text = Content::File(path.into()).read().unwrap_or_default();
            let text = String::from_utf8_lossy(&text);
            let mut files = self.source.files(folder)?;
            files.retain(|file| {
                let is_shown = crate::sources::has_extension(&file.path, PICTURES)
                    && text.contains(&*file.path.to_string_lossy());
                is_shown || file.content.path() == Some(path)
            });
            names.extend(self.give(Path::new("statement"), &files)?);
        }
        if self.source.is_icpc() {
            let files = self.source.files(&problem.root.join("attachments"))?;
            names.extend(self.give(Path::new("attachments"), &files)?);
        }
        if !names.is_empty() {
            self.yaml.push(format!("starter: [{}]", names.join(", ")));
        }
        Ok(())
    }
}

fn readme(problem: &Problem, out: &Path) -> String {
    let name = out.file_name().unwrap_or_default().to_string_lossy();
    let name = shlex::try_quote(&name).unwrap_or_default();
    format!(
        "# {}\n\n\
        Try your program on the public tests before you hand it in. From the folder \
        that holds this one:\n\n    \
        salto judge {name} YOUR_FILE_OR_FOLDER\n    \
        salto show {name}\n\n\
        Your mark may also rest on cases that are not here, so the score that you \
        see is not your mark.\n",
        problem.title,
    )
}
