//! The `constants` of `problem.yaml`, and filling them in for `{{name}}`.

use std::collections::HashMap;

use salto_model::{Program, Source, SourceFile};

use crate::error::{At, Result};
use crate::yaml::Node;

/// Bounds the search for a name's end, which keeps filling linear.
const MAX_NAME: usize = 256;

/// Values by `name` and `name.variant`.
#[derive(Default)]
pub(crate) struct Constants(HashMap<Vec<u8>, String>);

impl Constants {
    pub fn read(node: &Node) -> Result<Self> {
        let mut values = HashMap::new();
        for (name, constant) in node.entries()? {
            let mut value = constant;
            if constant.is_map() {
                for (variant, text) in constant.entries()? {
                    values.insert(format!("{name}.{variant}").into(), text.text()?.into());
                }
                value = constant
                    .get("value")
                    .ok_or_else(|| constant.error(format!("`{name}` has no `value`")))?;
            }
            values.insert(format!("{name}.value").into(), value.text()?.into());
            values.insert(name.clone().into(), value.text()?.into());
        }
        Ok(Self(values))
    }

    /// Unknown names stay as they are written.
    fn fill(&self, text: &[u8]) -> Vec<u8> {
        let (mut filled, mut rest) = (Vec::with_capacity(text.len()), text);
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let after = &rest[start + 2..];
            let end = memchr::memmem::find(&after[..after.len().min(MAX_NAME)], b"}}");
            if let Some((value, end)) = end.and_then(|end| Some((self.0.get(&after[..end])?, end)))
            {
                filled.extend_from_slice(&rest[..start]);
                filled.extend_from_slice(value.as_bytes());
                rest = &after[end + 2..];
            } else {
                filled.extend_from_slice(&rest[..=start]);
                rest = &rest[start + 1..];
            }
        }
        filled.extend_from_slice(rest);
        filled
    }

    pub fn fill_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.fill(text.as_bytes())).into_owned()
    }

    pub fn fill_files(&self, files: &mut [SourceFile]) -> Result<()> {
        for file in files
            .iter_mut()
            .filter(|file| !self.0.is_empty() && file.content.size() <= crate::package::MAX_TEXT)
        {
            let text = file.content.read().at(&file.path)?;
            let filled = self.fill(&text);
            if filled != text {
                file.content = filled.into();
            }
        }
        Ok(())
    }

    pub fn fill_program(&self, mut program: Program) -> Result<Program> {
        if let Source::Files(files) = &mut program.source {
            self.fill_files(files)?;
        }
        Ok(program)
    }
}
