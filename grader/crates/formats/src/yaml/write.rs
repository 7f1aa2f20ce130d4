//! From a tree back to text.

use super::{Node, Value};

impl Node {
    /// The text of a file that holds this value.
    pub fn to_document(&self) -> String {
        match self.value() {
            Value::Map(entries) if !entries.is_empty() => {
                let line = |(key, value): &(String, Self)| {
                    format!("{}: {}\n", scalar(key, false), value.flow())
                };
                entries.iter().map(line).collect()
            }
            Value::Null => String::new(),
            _ => self.flow() + "\n",
        }
    }

    /// This value on one line.
    pub fn flow(&self) -> String {
        match self.value() {
            Value::Null => "null".into(),
            Value::Scalar { text, quoted } => scalar(text, *quoted),
            Value::List(items) => {
                format!(
                    "[{}]",
                    items.iter().map(Self::flow).collect::<Vec<_>>().join(", ")
                )
            }
            Value::Map(entries) => {
                let pair = |(key, value): &(String, Self)| {
                    format!("{}: {}", scalar(key, false), value.flow())
                };
                format!(
                    "{{{}}}",
                    entries.iter().map(pair).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

/// `text` as YAML, in quotes if asked for or needed.
pub(crate) fn scalar(text: &str, quoted: bool) -> String {
    let safe = |c: char| c.is_ascii_alphanumeric() || "_-+./=".contains(c);
    if !quoted && !matches!(text, "" | "-") && text.chars().all(safe) {
        return text.into();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// `texts` as a YAML list.
pub(crate) fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<String> = texts
        .into_iter()
        .map(|text| scalar(text.as_ref(), true))
        .collect();
    format!("[{}]", items.join(", "))
}
