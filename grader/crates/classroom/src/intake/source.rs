//! A student's source file, and whether a program starts in it.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use salto_languages::charset;

use crate::words::{stem_and_ending, words};

/// Which files can make one program together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// C and C++.
    Native,
    Header,
    Java,
    Python,
    JavaScript,
    Rust,
    /// Anything else that may be a program. The builder says whether it knows the language.
    Other,
}

impl Kind {
    pub fn of(name: &str) -> Option<Self> {
        Some(
            match stem_and_ending(name)
                .1
                .trim_start_matches('.')
                .to_lowercase()
                .as_str()
            {
                "c" | "cc" | "cpp" | "cxx" | "c++" | "cp" => Self::Native,
                "h" | "hh" | "hpp" | "hxx" | "h++" | "inl" | "tpp" | "ipp" => Self::Header,
                "java" => Self::Java,
                "py" | "py3" => Self::Python,
                "js" | "mjs" | "cjs" => Self::JavaScript,
                "rs" => Self::Rust,
                "go" | "cs" | "kt" | "rb" | "hs" | "swift" | "php" | "scala" | "pas" | "ml"
                | "lua" | "pl" | "jl" => Self::Other,
                _ => return None,
            },
        )
    }

    pub fn goes_with(self, other: Self) -> bool {
        let family = |kind| {
            if kind == Self::Header {
                Self::Native
            } else {
                kind
            }
        };
        family(self) == family(other)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SourceText {
    pub path: Vec<String>,
    pub bytes: Arc<[u8]>,
    pub executable: bool,
    pub kind: Kind,
    /// Without comments, as far as a glance can tell.
    pub code: Arc<str>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl SourceText {
    pub fn new(path: Vec<String>, bytes: Vec<u8>, executable: bool, kind: Kind) -> Self {
        static COMMENT: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^[ \t]*(?://.*|# .*|/\*(?s:.*?)(?:\*/|\z))"));
        let text = if bytes.starts_with(b"\x7fELF") {
            String::new()
        } else {
            charset::decode(&bytes, None).0
        };
        let code = COMMENT.replace_all(&text, "").into();
        Self {
            path,
            bytes: bytes.into(),
            executable,
            kind,
            code,
        }
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn stem(&self) -> &str {
        stem_and_ending(self.name()).0
    }

    pub fn label(&self) -> String {
        self.path.join("/")
    }

    pub fn folder(&self) -> &[String] {
        self.path.split_last().map_or(&[], |(_, folder)| folder)
    }

    /// The stems of the files that it imports or includes, among other words.
    pub fn imports(&self) -> Vec<&str> {
        static LINE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"(?m)^[ \t]*(?:import |from |#[ \t]*include[ \t]*"|(?:pub )?mod ).*|require\(.*|\bfrom ['"].*"#,
            )
        });
        let is_break = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        if self.kind == Kind::Java {
            // A class of the same package needs no import.
            return self
                .code
                .split(is_break)
                .filter(|word| !word.is_empty())
                .collect();
        }
        let lines = LINE.find_iter(&self.code).map(|line| line.as_str());
        // In `from heapq import main`, only `heapq` is a file.
        let lines = lines.map(|line| match line.split_once(" import ") {
            Some((module, _)) if !module.ends_with('.') => module,
            _ => line,
        });
        lines.flat_map(|line| line.split(is_break)).collect()
    }

    /// Whether it has a `main`, or the `solution` that a problem's driver calls. Any script may.
    pub fn can_start(&self) -> bool {
        static MAIN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?m)(?:^|(?-u:\b)(?:int|void|fn|signed|auto|int32_t)\s+)main\s*\(")
        });
        match self.kind {
            Kind::Header => false,
            Kind::Python => self.stem() != "__init__" && !self.code.trim().is_empty(),
            Kind::JavaScript | Kind::Other => true,
            Kind::Native | Kind::Java | Kind::Rust => MAIN.is_match(&self.code),
        }
    }

    pub fn defines_solution(&self) -> bool {
        static SOLUTION: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?-u:\b)(?:int|long|fn)\s+solution\s*\([^;]*?\{"));
        self.kind != Kind::Header && SOLUTION.is_match(&self.code)
    }
}

/// The files in which a program can start and that no other imports.
pub(crate) fn starts<'a>(files: &[&'a SourceText]) -> Vec<&'a SourceText> {
    if let [only] = files {
        return if only.kind == Kind::Header {
            Vec::new()
        } else {
            vec![only]
        };
    }
    let imports: Vec<_> = files
        .iter()
        .filter(|file| !is_test(file))
        .map(|file| (file, file.imports()))
        .collect();
    let is_imported = |file: &SourceText| {
        let by = |(other, imports): &(&&SourceText, Vec<&str>)| {
            other.kind == file.kind && other.stem() != file.stem() && imports.contains(&file.stem())
        };
        !file.stem().eq_ignore_ascii_case("main") && imports.iter().any(by)
    };
    let mut starts: Vec<&SourceText> = files
        .iter()
        .copied()
        .filter(|file| file.can_start() && !is_imported(file))
        .collect();
    if starts.iter().all(|file| is_test(file)) {
        starts.extend(
            files
                .iter()
                .filter(|file| !file.can_start() && file.defines_solution()),
        );
    }
    starts
}

/// Whether it is, by its name, a test or a build script.
pub(crate) fn is_test(file: &SourceText) -> bool {
    let words = words(file.stem());
    let is_word = |word: &String| ["test", "tests", "tester", "spec"].contains(&word.as_str());
    words.iter().any(is_word)
        || file
            .folder()
            .iter()
            .any(|part| ["test", "tests"].contains(&part.as_str()))
        || ["setup.py", "conftest.py", "build.rs"].contains(&file.name())
}

/// Whether it is a test that needs a framework, rather than a program that happens to be named so.
pub(crate) fn is_unit_test(file: &SourceText) -> bool {
    const SIGNS: [&str; 6] = [
        "unittest", "pytest", "def test", "junit", "gtest", "#[test]",
    ];
    is_test(file) && SIGNS.iter().any(|sign| file.code.contains(sign))
}
