//! The texts and files of a TESTed testcase: what it is given, and what it must print or write.

use std::path::{Path, PathBuf};

use salto_model::{Comparison, Content, Matcher, SourceFile, Tokens, Tolerance};

use super::refuse_custom_oracle;
use crate::error::Result;
use crate::listed::relative_path;
use crate::package::{Package, text_of};
use crate::patterns;
use crate::yaml::{Node, scalars};

/// Reads channels, with the settings that they inherit.
#[derive(Clone)]
pub(super) struct Channels<'a> {
    pub package: &'a Package<'a>,
    /// The suite's folder, where its paths start.
    pub folder: &'a Path,
    /// The `config` of each enclosing level, the innermost last.
    pub configs: Vec<&'a Node>,
}

impl<'a> Channels<'a> {
    pub fn within(&self, level: &'a Node) -> Self {
        let mut inner = self.clone();
        inner.configs.extend(level.get("config"));
        inner
    }

    fn resource(&self, path: &Node) -> Result<Content> {
        let file = self.folder.join(relative_path(path, path.text()?)?);
        self.package.file(&file).map_err(|cause| path.error(cause))
    }

    /// Text, or a map with a `content`, a `path` or both.
    pub fn data(&self, node: &Node) -> Result<Content> {
        match (node.get("content"), node.get("path")) {
            (Some(path), _) if path.tag() == Some("path") => self.resource(path),
            (Some(text), _) => Ok(with_line_end(text.text()?).as_str().into()),
            (None, Some(path)) => self.resource(path),
            (None, None) => Ok(with_line_end(node.text()?).as_str().into()),
        }
    }

    pub fn input_files(&self, testcase: &Node) -> Result<Vec<SourceFile>> {
        let file = |node: &Node| {
            Ok(SourceFile {
                path: path_in(node, "path")?,
                content: self.data(node)?,
                executable: false,
            })
        };
        testcase.items_of("input_files").iter().map(file).collect()
    }

    fn option<'n>(&'n self, channel: &str, own: Option<&'n Node>, name: &str) -> Option<&'n Node> {
        let inherited = self.configs.iter().filter_map(|config| config.get(channel));
        let levels = inherited.chain(own.and_then(|own| own.get("config")));
        levels.filter_map(|options| options.get(name)).next_back()
    }

    fn flag(&self, channel: &str, own: Option<&Node>, name: &str) -> Result<Option<bool>> {
        self.option(channel, own, name)
            .map(|node| node.read(scalars::flag))
            .transpose()
    }

    /// The text that `testcase` expects on `channel`, which is none unless it is stated.
    pub fn expected_text(&self, testcase: &Node, channel: &str) -> Result<String> {
        let Some(node) = testcase.get(channel) else {
            return Ok(String::new());
        };
        refuse_custom_oracle(node)?;
        let text = node.get("data").unwrap_or(node).text()?;
        Ok(
            match self.flag(channel, Some(node), "normalizeTrailingNewlines")? {
                Some(false) => text.into(),
                _ => with_line_end(text),
            },
        )
    }

    /// Compares with `expected`, by the options of `channel`. `own` is the channel's value in `testcase`.
    pub fn matcher(
        &self,
        testcase: &Node,
        channel: &str,
        own: Option<&Node>,
        expected: &str,
    ) -> Result<Matcher> {
        let is_set = |name| Ok::<_, crate::Error>(self.flag(channel, own, name)? == Some(true));
        let equals = |text: &str, comparison| Matcher::Equals {
            content: text.into(),
            comparison,
        };
        if let (true, Ok(number)) = (
            is_set("tryFloatingPoint")?,
            scalars::number(expected.trim()),
        ) {
            let places = self
                .option(channel, own, "roundTo")
                .map_or(Ok(3), |node| node.read(scalars::whole::<u8>))?;
            let (text, absolute) = match is_set("applyRounding")? {
                true => (
                    format!("{number:.*}", usize::from(places)),
                    Some(0.5 * 0.1_f64.powi(places.into())),
                ),
                false => (expected.to_owned(), None),
            };
            let tolerance = Some(Tolerance {
                absolute,
                relative: Some(1e-9),
                ..Tolerance::default()
            });
            return Ok(equals(
                &text,
                Some(Comparison::Tokens(Tokens {
                    tolerance,
                    ..Tokens::default()
                })),
            ));
        }
        let (ignores_end, ignores_case) = (is_set("ignoreWhitespace")?, is_set("caseInsensitive")?);
        if !ignores_end && !ignores_case {
            return Ok(equals(expected, None));
        }
        let (text, end) = if ignores_end {
            (expected.trim_end(), r"\s*")
        } else {
            (expected, "")
        };
        let regex = format!(
            r"{}\A{}{end}\z",
            if ignores_case { "(?i)" } else { "" },
            regex::escape(text)
        );
        let pattern = patterns::checked(
            regex,
            format!("{} and nothing else", patterns::quoted(text)),
        );
        pattern
            .map(Matcher::Contains)
            .map_err(|cause| testcase.error(cause))
    }

    pub fn output_files(&self, testcase: &Node) -> Result<Vec<(PathBuf, Matcher)>> {
        let Some(node) = testcase.get("output_files").or(testcase.get("file")) else {
            return Ok(Vec::new());
        };
        refuse_custom_oracle(node)?;
        let by_line = self
            .option("file", Some(node), "mode")
            .is_some_and(|mode| mode.text().is_ok_and(|mode| mode == "line"));
        let mut files = Vec::new();
        for file in node.get("data").unwrap_or(node).items() {
            let (path, content) = match (file.get("location"), file.get("content")) {
                (Some(_), Some(expected)) => (path_in(file, "location")?, self.resource(expected)?),
                _ => (path_in(file, "path")?, self.data(file)?),
            };
            let matcher = match by_line {
                true => {
                    let ignore_case =
                        self.flag("file", Some(node), "caseInsensitive")? == Some(true);
                    Matcher::Equals {
                        content,
                        comparison: Some(Comparison::Lines(Tokens {
                            ignore_case,
                            ..Tokens::default()
                        })),
                    }
                }
                false => self.matcher(testcase, "file", Some(node), &text_of(&content, &path)?)?,
            };
            files.push((path, matcher));
        }
        Ok(files)
    }
}

fn path_in(map: &Node, key: &str) -> Result<PathBuf> {
    let path = map
        .get(key)
        .ok_or_else(|| map.error(format!("`{key}` is missing")))?;
    relative_path(path, path.text()?)
}

fn with_line_end(text: &str) -> String {
    match text.is_empty() || text.ends_with('\n') {
        true => text.into(),
        false => format!("{text}\n"),
    }
}
