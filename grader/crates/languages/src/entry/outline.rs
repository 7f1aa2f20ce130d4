//! What one source file says about its place in a program.

use std::sync::Arc;

use heck::ToSnakeCase;

use crate::path;
use crate::registry::{Language, Pattern, Registry};
use crate::syntax::{Code, Syntax, java};

/// A source file or a header. It is parsed when a question first needs that.
#[derive(Clone, Debug)]
pub struct Outline {
    path: String,
    /// The language's code; empty for an executable.
    pub(super) language: String,
    pub(super) code: Arc<Code>,
    pub(super) is_incidental: bool,
    is_header: bool,
    /// Its place among the language's usual names for the file to start.
    entry_rank: Option<usize>,
    pub(super) has_entry_name: bool,
    entry_pattern: Option<Pattern>,
}

impl Outline {
    /// The file at `path`, which has `/` between its parts. `None` if it is neither a source nor a header.
    pub fn new(registry: &Registry, path: &str, bytes: &[u8]) -> Option<Self> {
        let language = registry.of_file(path).or_else(|| registry.of_header(path));
        let language =
            language.filter(|language| language.can_run() || !language.is_incidental())?;
        let text = salto_files::to_text(bytes);
        Some(Self::of(
            language,
            path,
            Arc::new(Code::new(text.into_bytes(), language.syntax)),
        ))
    }

    /// A binary, or a script with a `#!` line.
    pub fn of_executable(path: &str, bytes: &[u8]) -> Self {
        Self::of(
            &Language::default(),
            path,
            Arc::new(Code::new(bytes, Syntax::Plain)),
        )
    }

    pub(crate) fn of(language: &Language, path: &str, code: Arc<Code>) -> Self {
        Self {
            path: path.to_owned(),
            language: language.id.clone(),
            code,
            is_incidental: language.is_incidental(),
            is_header: language.has_header(path),
            entry_rank: (language.entry.iter())
                .position(|name| name.eq_ignore_ascii_case(path::name(path))),
            has_entry_name: language.is_entry_name(path),
            entry_pattern: language.entry_pattern.clone(),
        }
    }

    /// Its path, as given.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn stem(&self) -> &str {
        path::stem(&self.path)
    }

    pub(super) fn folder(&self) -> &str {
        path::folder(&self.path)
    }

    /// Whether it is a header.
    pub fn is_header(&self) -> bool {
        self.is_header
    }

    /// Whether the two can be parts of one program.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.language == other.language
            || self.code.syntax.is_c_family() && other.code.syntax.is_c_family()
    }

    /// The words of its name, in lower case: `MyTest2.java` gives `my` and `test`.
    pub(super) fn name_words(&self) -> Vec<String> {
        let name = self.stem().to_snake_case();
        let words = name.split(|letter: char| !letter.is_alphabetic());
        words
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// Whether its name or its folder says that it is a test or a build script.
    pub fn is_test(&self) -> bool {
        let is_test_word =
            |word: &String| ["test", "tests", "tester", "spec"].contains(&word.as_str());
        self.name_words().iter().any(is_test_word)
            || self
                .folder()
                .split('/')
                .any(|part| ["test", "tests"].contains(&part))
            || ["setup.py", "conftest.py", "build.rs"].contains(&path::name(&self.path))
    }

    /// Whether it is a test that needs a framework, and not a program that happens to be named so.
    pub fn is_unit_test(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "unittest", "pytest", "def test", "junit", "gtest", "#[test]",
        ];
        self.is_test() && SIGNS.iter().any(|sign| self.mentions(sign))
    }

    /// Whether `text` occurs outside its comments.
    pub fn mentions(&self, text: &str) -> bool {
        let mut places = memchr::memmem::find_iter(&self.code.source, text).peekable();
        if places.peek().is_none() {
            return false;
        }
        let mut comments: Vec<_> = self
            .code
            .nodes()
            .filter(|node| node.is_comment())
            .map(|node| node.range())
            .collect();
        comments.sort_by_key(|comment| comment.end);
        places.any(|place| {
            let next = comments.partition_point(|comment| comment.end <= place);
            !comments
                .get(next)
                .is_some_and(|comment| comment.contains(&place))
        })
    }

    /// Whether one of its strings ends with the file name `name`.
    pub fn names_file(&self, name: &str) -> bool {
        ['"', '\'']
            .iter()
            .any(|quote| self.mentions(&format!("{name}{quote}")))
    }

    /// Whether it includes, imports or uses `other`.
    pub fn imports(&self, other: &Self) -> bool {
        let package = path::name(other.folder().trim_end_matches('/'));
        let is_named = self.code.contains(other.stem());
        if !self.goes_with(other) || !is_named || self.path == other.path {
            return false;
        }
        match self.code.syntax {
            // A class of the same package needs no import.
            Syntax::Java => self.stem() != other.stem() && self.code.has_word(&[other.stem()]),
            // Without a grammar, any use of the name counts, unless it is as short as a variable's.
            Syntax::Plain | Syntax::Shell => {
                let text = String::from_utf8_lossy(&self.code.source);
                let mut words =
                    text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
                self.stem() != other.stem()
                    && other.stem().len() > 2
                    && words.any(|word| word == other.stem())
            }
            syntax => self.code.imported_paths().iter().any(|path| {
                // `from package import module`
                let is_in_package = syntax == Syntax::Python
                    && path::stem(path) == package
                    && self.code.has_word(&[other.stem()]);
                is_in_package
                    || path::name(path) == path::name(&other.path) && self.stem() != other.stem()
            }),
        }
    }

    /// Whether it has a `main`. Any script does.
    pub fn can_start(&self) -> bool {
        match self.code.syntax {
            _ if self.is_header => false,
            Syntax::C | Syntax::Cpp | Syntax::Java | Syntax::Rust => {
                self.code.main_function().is_some()
            }
            Syntax::Python => self.stem() != "__init__" && self.code.top_level().next().is_some(),
            Syntax::Javascript | Syntax::Shell | Syntax::Plain => (self.entry_pattern.as_ref())
                .is_none_or(|pattern| {
                    pattern.is_match(&String::from_utf8_lossy(&self.code.source))
                }),
        }
    }

    /// Whether it defines the `solution` that a problem's driver calls.
    pub fn defines_solution(&self) -> bool {
        !self.is_header && !self.code.definitions("solution").is_empty()
    }

    /// Orders files among which the rules do not decide, the likeliest first.
    pub(super) fn tie_break(&self) -> impl Ord {
        let has_main_class = self.code.syntax == Syntax::Java
            && java::top_classes(&self.code).any(|class| java::name(class) == "Main");
        (
            self.entry_rank.unwrap_or(usize::MAX),
            !(self.has_entry_name || has_main_class),
            self.folder().matches('/').count(),
            !self.code.has_word(&["__name__"]),
        )
    }
}
