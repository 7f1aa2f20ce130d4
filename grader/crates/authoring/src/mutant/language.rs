//! The languages that can be mutated, and the little that differs between them.

use std::path::Path;

use tree_sitter::{Parser, Tree};

/// A language with a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C.
    C,
    /// C++.
    Cpp,
    /// Java.
    Java,
    /// JavaScript.
    JavaScript,
    /// Python.
    Python,
    /// Rust.
    Rust,
}

impl Language {
    /// By the code that a build reports.
    pub fn from_code(code: &str) -> Option<Self> {
        Some(match code {
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "java" => Self::Java,
            "javascript" => Self::JavaScript,
            "python3" | "python2" => Self::Python,
            "rust" => Self::Rust,
            _ => return None,
        })
    }

    /// Whether one of a program's files is source, and not data or a build script.
    pub(crate) fn owns(self, path: &Path) -> bool {
        let extensions: &[&str] = match self {
            Self::C => &["c", "h"],
            Self::Cpp => &["cpp", "cc", "cxx", "c++", "c", "h", "hpp"],
            Self::Java => &["java"],
            Self::JavaScript => &["js", "mjs", "cjs"],
            Self::Python => &["py", "py2", "py3"],
            Self::Rust => &["rs"],
        };
        path.extension().is_some_and(|own| {
            extensions
                .iter()
                .any(|known| own.eq_ignore_ascii_case(known))
        })
    }

    /// Its share of the mutants: the cheaper one is to build and run, the more it gets.
    pub(crate) fn share(self) -> f64 {
        match self {
            Self::C => 5.0,
            Self::Cpp | Self::Python => 2.0,
            Self::JavaScript | Self::Rust => 1.5,
            Self::Java => 1.0,
        }
    }

    pub(super) fn parse(self, source: &str) -> Option<Tree> {
        let grammar = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        parser.parse(source, None)
    }

    /// A condition that is always `value`, in a form that the compiler does not object to.
    pub(super) fn truth(self, value: bool) -> &'static str {
        match (self, value) {
            (Self::C, true) => "1",
            (Self::C, false) => "0",
            (Self::Python, true) => "True",
            (Self::Python, false) => "False",
            (_, true) => "true",
            (_, false) => "false",
        }
    }

    pub(super) fn empty_statement(self) -> &'static str {
        if self == Self::Python { "pass" } else { ";" }
    }

    /// The narrower types that a name could be mistaken for.
    pub(super) fn narrower(self, name: &str) -> &'static [&'static str] {
        match (self, name) {
            (
                Self::C | Self::Cpp,
                "long long" | "long long int" | "long" | "long int" | "int64_t",
            ) => &["int"],
            (Self::C | Self::Cpp, "unsigned long long" | "unsigned long" | "uint64_t") => {
                &["unsigned"]
            }
            (Self::C | Self::Cpp, "__int128" | "__int128_t") => &["long long"],
            (Self::C | Self::Cpp, "int" | "int32_t") => &["short", "signed char"],
            (Self::C | Self::Cpp, "short") => &["signed char"],
            (Self::C | Self::Cpp | Self::Java, "double" | "long double") => &["float"],
            (Self::Java, "long") => &["int"],
            (Self::Rust, "i128") => &["i64"],
            (Self::Rust, "u128") => &["u64"],
            (Self::Rust, "i64") => &["i32"],
            (Self::Rust, "u64") => &["u32"],
            (Self::Rust, "i32" | "isize") => &["i16", "i8"],
            (Self::Rust, "u32") => &["u16", "u8"],
            (Self::Rust, "f64") => &["f32"],
            (Self::JavaScript, "Int32Array") => &["Int16Array", "Int8Array"],
            (Self::JavaScript, "Uint32Array") => &["Uint16Array", "Uint8Array"],
            (Self::JavaScript, "Float64Array") => &["Int32Array"],
            (Self::JavaScript, "BigInt") => &["Number"],
            _ => &[],
        }
    }

    /// Whether numbers of different types do not mix, so that a type must change everywhere.
    pub(super) fn has_strict_numbers(self) -> bool {
        matches!(self, Self::Java | Self::Rust | Self::JavaScript)
    }
}
