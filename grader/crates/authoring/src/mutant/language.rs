//! The languages that can be mutated, and the little that differs between them.

use salto_languages::Syntax;

/// A syntax that there are mutation rules for.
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
    /// The language whose source has this syntax, if it can be mutated.
    pub(crate) fn of(syntax: Syntax) -> Option<Self> {
        let all = [
            Self::C,
            Self::Cpp,
            Self::Java,
            Self::JavaScript,
            Self::Python,
            Self::Rust,
        ];
        all.into_iter().find(|language| language.syntax() == syntax)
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

    pub(super) fn syntax(self) -> Syntax {
        match self {
            Self::C => Syntax::C,
            Self::Cpp => Syntax::Cpp,
            Self::Java => Syntax::Java,
            Self::JavaScript => Syntax::Javascript,
            Self::Python => Syntax::Python,
            Self::Rust => Syntax::Rust,
        }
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
