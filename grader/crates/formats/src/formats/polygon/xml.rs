//! An element of `problem.xml`, whose errors name the file and the line.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, Node};
use salto_model::{Warning, WarningKind};

use crate::error::{Error, Result};
use crate::package::Place;

/// The parser recurses once per level.
const MAX_DEPTH: usize = 64;

pub(super) fn parse<'a>(text: &'a str, file: &Path) -> Result<Document<'a>> {
    if nests_too_deep(text) {
        return Err(Error::invalid(
            file,
            format!("nested more than {MAX_DEPTH} deep"),
        ));
    }
    Document::parse(text).map_err(|cause| Error::invalid(file, format!("not valid XML: {cause}")))
}

fn nests_too_deep(xml: &str) -> bool {
    // An attribute may hold a `>`, so the tag ends at the first one outside quotes.
    let is_empty = |tag: &str| {
        let mut outside = tag.split('"').step_by(2);
        outside
            .find_map(|part| part.split_once('>'))
            .is_some_and(|(before, _)| before.ends_with('/'))
    };
    let mut depth = 0usize;
    xml.split('<').skip(1).any(|tag| {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !is_empty(tag) {
            depth += 1;
        }
        depth > MAX_DEPTH
    })
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    pub node: Node<'a, 'a>,
    pub file: &'a Path,
}

impl<'a> Element<'a> {
    /// The elements at a path of names such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes
                .iter()
                .flat_map(Node::children)
                .filter(|child| child.has_tag_name(name))
                .collect()
        });
        nodes
            .into_iter()
            .map(|node| Self { node, ..self })
            .collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn child(self, path: &str) -> Result<Self> {
        self.first(path)
            .ok_or_else(|| self.error(format!("it has no <{path}>")))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An attribute that is not empty.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn attribute(self, name: &str) -> Result<&'a str> {
        self.get(name)
            .ok_or_else(|| self.error(format!("it has no `{name}`")))
    }

    pub fn parse<T: FromStr>(self, text: &str, is_sound: impl Fn(&T) -> bool) -> Result<T> {
        let value = text.parse().ok().filter(is_sound);
        value.ok_or_else(|| self.error(format!("`{text}` is not a number that fits here")))
    }

    fn line(self) -> Option<usize> {
        let position = self.node.document().text_pos_at(self.node.range().start);
        Some(position.row as usize)
    }

    pub fn error(self, cause: impl Display) -> Error {
        Error::Invalid {
            path: self.file.into(),
            line: self.line(),
            cause: format!("<{}>: {cause}", self.node.tag_name().name()),
        }
    }

    pub fn unsupported(self, feature: impl Into<String>) -> Error {
        Error::Unsupported {
            path: self.file.into(),
            feature: feature.into(),
        }
    }
}

impl Place for Element<'_> {
    fn warning(self, kind: WarningKind) -> Warning {
        Warning {
            line: self.line(),
            ..Warning::new(self.file, kind)
        }
    }
}
