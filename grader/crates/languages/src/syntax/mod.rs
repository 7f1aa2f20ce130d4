//! Reads source code with tree-sitter.

mod code;
mod imports;
pub(crate) mod java;
mod node;

use std::ops::ControlFlow;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

pub(crate) use code::{Code, Edit, LARGEST_PARSED};
pub(crate) use imports::is_python_library;
pub(crate) use node::{Call, Node};

/// The parser reports progress every 100 steps. Counting the reports bounds its work on a
/// pathological file, with the same result on every machine.
const MOST_PROGRESS_REPORTS: u32 = 40_000;

/// The syntax of a language, which selects its grammar and its repairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    /// C.
    C,
    /// C++.
    Cpp,
    /// Java.
    Java,
    /// Python 2 or 3.
    Python,
    /// JavaScript.
    Javascript,
    /// Rust.
    Rust,
    /// A shell script, which may start other tools. It has no grammar.
    Shell,
    /// Any other language. It has no grammar, and only its encoding is repaired.
    #[default]
    Plain,
}

impl Syntax {
    fn grammar(self) -> Option<&'static tree_sitter::Language> {
        macro_rules! grammar {
            ($name:ident) => {{
                static GRAMMAR: LazyLock<tree_sitter::Language> =
                    LazyLock::new(|| $name::LANGUAGE.into());
                Some(&*GRAMMAR)
            }};
        }
        match self {
            Self::C => grammar!(tree_sitter_c),
            Self::Cpp => grammar!(tree_sitter_cpp),
            Self::Java => grammar!(tree_sitter_java),
            Self::Python => grammar!(tree_sitter_python),
            Self::Javascript => grammar!(tree_sitter_javascript),
            Self::Rust => grammar!(tree_sitter_rust),
            Self::Shell | Self::Plain => None,
        }
    }

    /// Whether [`Self::parse`] can read it.
    pub fn has_grammar(self) -> bool {
        self.grammar().is_some()
    }

    /// Whether it is C or C++.
    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// The syntax tree of `source`, which may hold errors. `None` if there is no grammar, or if
    /// parsing takes too much work.
    pub fn parse(self, source: &[u8]) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(self.grammar()?).ok()?;
        let mut reports = 0;
        let mut on_progress = |_: &ParseState| {
            reports += 1;
            if reports > MOST_PROGRESS_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        parser.parse_with_options(
            &mut |offset, _| source.get(offset..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut on_progress)),
        )
    }
}
