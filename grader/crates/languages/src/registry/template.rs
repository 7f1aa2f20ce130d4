//! Command lines with `{placeholders}`, as the language table writes them.

use std::collections::BTreeMap;

use salto_model::ByteSize;
use serde::{Deserialize, Serialize};

/// The placeholders of a `compile` command, beside those for memory and tools.
pub(crate) const COMPILE_PLACEHOLDERS: &[&str] = &[
    "sources",
    "source",
    "main",
    "class",
    "out",
    "options",
    "prepared",
    "header_folders",
];
/// The placeholders of a `run` command, beside those for memory and tools.
pub(crate) const RUN_PLACEHOLDERS: &[&str] = &["build", "main", "class"];

/// The JVM refuses a larger stack.
const LARGEST_STACK_MIB: u64 = 1024;

/// What placeholders stand for: any number of words each.
pub(crate) type Values = BTreeMap<String, Vec<String>>;

/// A command, split into words as a shell would. No shell runs it.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String")]
pub(crate) struct Template(Vec<String>);

/// A mistake in a command.
#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("the command is empty")]
    Empty,
    #[error("a quote is not closed in `{0}`")]
    OpenQuote(String),
    #[error("unknown placeholder {{{name}}}; there are {{{}}}, {{memory}}, {{stack}} and {{tool:NAME}}", known.join("}, {"))]
    UnknownPlaceholder {
        name: String,
        known: &'static [&'static str],
    },
}

impl TryFrom<String> for Template {
    type Error = TemplateError;

    fn try_from(text: String) -> Result<Self, TemplateError> {
        match shlex::split(&text) {
            Some(words) if !words.is_empty() => Ok(Self(words)),
            Some(_) => Err(TemplateError::Empty),
            None => Err(TemplateError::OpenQuote(text)),
        }
    }
}

impl Template {
    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// The tools that it starts: its first word, and each `{tool:NAME}`.
    pub fn tools(&self) -> impl Iterator<Item = &str> {
        self.program()
            .into_iter()
            .chain(self.names().filter_map(|name| name.strip_prefix("tool:")))
    }

    fn program(&self) -> Option<&str> {
        self.0
            .first()
            .map(String::as_str)
            .filter(|word| !word.contains('{'))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|word| placeholders(word))
    }

    pub fn check(&self, known: &'static [&'static str]) -> Result<(), TemplateError> {
        let is_known = |name: &&str| {
            known.contains(name)
                || name.starts_with("tool:")
                || amount(name, ByteSize::mib(1), None).is_some()
        };
        match self.names().find(|name| !is_known(name)) {
            Some(name) => Err(TemplateError::UnknownPlaceholder {
                name: name.to_owned(),
                known,
            }),
            None => Ok(()),
        }
    }

    /// The words, with `values` filled in and other placeholders left for later. A word is
    /// repeated for each of its placeholder's values, and so is `-idirafter` or `-I` before it.
    pub fn expand(&self, values: &Values) -> Vec<String> {
        let mut words: Vec<String> = Vec::new();
        for word in &self.0 {
            let mut forms = vec![word.clone()];
            for name in placeholders(word) {
                if let Some(list) = values.get(name) {
                    let mark = format!("{{{name}}}");
                    forms = forms
                        .iter()
                        .flat_map(|form| list.iter().map(|value| form.replace(&mark, value)))
                        .collect();
                }
            }
            match words.pop_if(|last| word == "{header_folders}" && last.starts_with('-')) {
                Some(flag) => words.extend(forms.into_iter().flat_map(|form| [flag.clone(), form])),
                None => words.extend(forms),
            }
        }
        let path = self
            .program()
            .and_then(|name| values.get(&format!("tool:{name}"))?.first());
        if let Some((path, first)) = path.zip(words.first_mut()) {
            first.clone_from(path);
        }
        words
    }
}

fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    let is_name =
        |name: &&str| name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains(' ');
    word.split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .filter(is_name)
}

/// `word` with the placeholders for memory filled in. Unless a `stack` is stated, it may take all the memory.
pub(crate) fn with_memory(word: &str, memory: ByteSize, stack: Option<ByteSize>) -> String {
    let mut filled = word.to_owned();
    for name in placeholders(word) {
        if let Some(value) = amount(name, memory, stack) {
            filled = filled.replace(&format!("{{{name}}}"), &value.to_string());
        }
    }
    filled
}

/// The value of `stack`, `stack_bytes`, `main_stack_kib`, `memory`, `memory-N` (never less than half
/// the memory), `memory/N` or `memory*N`.
fn amount(name: &str, memory: ByteSize, stack: Option<ByteSize>) -> Option<u64> {
    let all = memory.as_mib();
    let stack = stack.unwrap_or(memory).as_mib().min(LARGEST_STACK_MIB);
    let value = match name {
        "stack" => stack,
        "stack_bytes" => stack << 20,
        "memory" => all,
        // A little is kept for the runtime's own frames.
        "main_stack_kib" => {
            let mib =
                salto_sandbox::stack_ceiling().map_or(stack, |ceiling| stack.min(ceiling.as_mib()));
            (mib * 1000).min((mib * 1024).saturating_sub(128))
        }
        _ => {
            let (operator, operand) = name.strip_prefix("memory")?.split_at_checked(1)?;
            let operand: u64 = operand.parse().ok()?;
            match operator {
                "-" => all.saturating_sub(operand).max(all / 2),
                "/" => all.checked_div(operand)?,
                "*" => all.saturating_mul(operand),
                _ => return None,
            }
        }
    };
    Some(value.max(1))
}
