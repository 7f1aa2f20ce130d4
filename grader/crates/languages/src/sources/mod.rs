//! The source files that are a submission's own work, and what they use.

mod uses;

use std::time::{Duration, Instant};

use salto_model::Diagnosis;

use crate::file::File;
use crate::inputs::read_program;
use crate::{Error, Registry, Request, Syntax, path, unit_tests};

/// A search can take time quadratic in the size of the source. One in an ordinary program takes
/// milliseconds.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);

/// A submission's sources, as UTF-8, without its copies of the teacher's files and its own tests.
pub struct Sources {
    syntax: Syntax,
    files: Vec<File>,
}

/// How sure it must be that code uses something. Without types, `a.sort()` may call the library or
/// the submission's own method, and the doubt always goes in the submission's favour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// For what is forbidden.
    Certain,
    /// For what is required.
    Possible,
}

/// Why a submission's source cannot be searched.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Unsearchable {
    #[error(
        "the submission has no source code in C, C++, Java, Python, JavaScript or Rust to check"
    )]
    NoGrammar,
    #[error("{0} is too large or too deeply nested to check")]
    TooLarge(String),
    #[error("searching the source for `{0}` took over {LONGEST_SEARCH:?}")]
    OutOfTime(String),
}

impl Sources {
    pub(crate) fn of(registry: &Registry, request: &Request) -> Result<Self, Error> {
        let (kind, mut files) = read_program(registry, request)?;
        let Some(language) = kind.language() else {
            return Ok(Self {
                syntax: Syntax::Plain,
                files: Vec::new(),
            });
        };
        let build = &request.suite.build;
        let tests = build.unit_tests.iter().flat_map(|tests| &tests.files);
        let teachers = build
            .files
            .iter()
            .chain(tests)
            .chain(request.suite.includes.values().flatten());
        let teachers: Vec<_> = teachers.map(|file| file.path.to_string_lossy()).collect();
        if files.len() > 1 {
            files.retain(|file| {
                let is_teachers = match build.unit_tests {
                    Some(_) => {
                        unit_tests::is_set_aside(file, false, teachers.iter().map(AsRef::as_ref))
                    }
                    None => build
                        .files
                        .iter()
                        .any(|own| own.path.ends_with(file.name())),
                };
                language.owns(&file.path) && !is_teachers
            });
        }
        for file in &mut files {
            file.set_bytes(salto_files::to_text(file.bytes()).into_bytes());
        }
        Ok(Self {
            syntax: language.syntax,
            files,
        })
    }

    /// The syntax of their language.
    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The path and the text of each.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|file| (file.path.as_str(), file.bytes()))
    }

    /// The path of the source that a compiler or a trace calls `name`.
    pub fn find(&self, name: &str) -> Option<&str> {
        let exact = self
            .files
            .iter()
            .find(|file| file.name() == path::name(name));
        // A lone file may have been built under the usual extension.
        let renamed = self.files.first().filter(|file| {
            self.files.len() == 1
                && file
                    .stem()
                    .trim_end_matches(&format!(".{}", path::extension(name)))
                    == path::stem(name)
        });
        exact.or(renamed).map(|file| file.path.as_str())
    }

    /// The text of a line of the source at `path`.
    pub fn line(&self, path: &str, line: usize) -> Option<String> {
        let file = self.files.iter().find(|file| file.path == path)?;
        String::from_utf8_lossy(file.bytes())
            .lines()
            .nth(line.checked_sub(1)?)
            .map(String::from)
    }

    /// `message`, about a line of the source at `path`.
    pub fn remark(&self, path: &str, line: usize, message: String) -> Diagnosis {
        Diagnosis {
            file: (self.files.len() > 1).then(|| path.to_owned()),
            line,
            message,
        }
    }

    /// The path and the line of the first use of `name`: a function, a type, an import, a keyword,
    /// `loop` or `recursion`.
    pub fn first_use(
        &self,
        name: &str,
        certainty: Use,
    ) -> Result<Option<(&str, usize)>, Unsearchable> {
        if self.files.is_empty() || !self.syntax.has_grammar() {
            return Err(Unsearchable::NoGrammar);
        }
        let codes: Vec<_> = self
            .files
            .iter()
            .map(|file| file.code(self.syntax))
            .collect();
        if let Some(index) = codes.iter().position(|code| !code.is_parsed()) {
            return Err(Unsearchable::TooLarge(self.files[index].path.clone()));
        }
        let deadline = Instant::now() + LONGEST_SEARCH;
        let place = uses::first(&codes, name, certainty, deadline);
        if Instant::now() >= deadline {
            return Err(Unsearchable::OutOfTime(name.to_owned()));
        }
        Ok(place.map(|(index, offset)| {
            let file = &self.files[index];
            (
                file.path.as_str(),
                1 + memchr::memchr_iter(b'\n', &file.bytes()[..offset]).count(),
            )
        }))
    }
}
