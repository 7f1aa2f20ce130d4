//! From the parser's events to a tree, within limits on its depth and size.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::{Node, Notation, Value};
use crate::error::Result;

const MAX_DEPTH: usize = 64;
/// Of the tree with every alias written out, where a node weighs its text and [`NODE_WEIGHT`].
const MAX_WEIGHT: usize = 32 << 20;
const NODE_WEIGHT: usize = 32;

/// A list or map whose end has not been read yet.
struct Unfinished {
    line: usize,
    anchor: usize,
    tag: Option<Rc<str>>,
    weight_before: usize,
    items: Vec<Node>,
    height: usize,
}

impl Node {
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let file: Rc<Path> = file.into();
        let at = |line, value| Self {
            file: file.clone(),
            line,
            value: Rc::new(value),
            notation: Notation::default(),
        };
        let refuse = |line, cause: &str| at(line, Value::Null).error(cause);
        let mut anchors: HashMap<usize, (Self, usize, usize)> = HashMap::new();
        let (mut open, mut root, mut weight) = (Vec::<Unfinished>::new(), None, 0);
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                let cause = format!(
                    "not valid YAML: {}{}",
                    error.info(),
                    no_break_space_hint(text)
                );
                refuse(error.marker().line(), &cause)
            })?;
            let line = span.start.line();
            let mut tag = match &event {
                Event::Scalar { tag, .. }
                | Event::SequenceStart { tag, .. }
                | Event::MappingStart { tag, .. } => tag.as_ref().map(|tag| Rc::from(tag.suffix())),
                _ => None,
            };
            let (mut node, anchor, weight_before, height) = match event {
                Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                    if open.len() == MAX_DEPTH {
                        return Err(refuse(line, &format!("nested more than {MAX_DEPTH} deep")));
                    }
                    let items = Vec::new();
                    open.push(Unfinished {
                        line,
                        anchor: anchor_id,
                        tag,
                        weight_before: weight,
                        items,
                        height: 0,
                    });
                    weight += NODE_WEIGHT;
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    let Some(done) = open.pop() else { continue };
                    tag = done.tag;
                    let value = match event {
                        Event::SequenceEnd { .. } => Value::List(done.items),
                        _ => Value::Map(pair_up(done.items)?),
                    };
                    (
                        at(done.line, value),
                        done.anchor,
                        done.weight_before,
                        done.height + 1,
                    )
                }
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    ..
                } => {
                    let before = weight;
                    weight += NODE_WEIGHT + value.len();
                    let quoted = !matches!(style, ScalarStyle::Plain { .. });
                    // For a value that is left out, the parser gives a `~` of its own.
                    let is_omitted = matches!(value, Cow::Borrowed("~"))
                        && !text.as_bytes().as_ptr_range().contains(&value.as_ptr());
                    let value = match &*value {
                        "" | "~" | "null" | "Null" | "NULL" if !quoted => Value::Null,
                        _ => Value::Scalar {
                            text: value.into_owned(),
                            quoted,
                        },
                    };
                    let mut node = at(line, value);
                    node.notation.is_omitted = is_omitted;
                    (node, anchor_id, before, 0)
                }
                Event::Alias { anchor_id, .. } => {
                    let Some((node, size, height)) = anchors.get(&anchor_id) else {
                        return Err(refuse(line, "an alias refers to a value that holds it"));
                    };
                    weight += size;
                    (node.clone(), 0, weight, *height)
                }
                _ => continue,
            };
            node.notation.tag = tag.or(node.notation.tag);
            if weight > MAX_WEIGHT {
                let cause = format!(
                    "too large: over {} MiB with its aliases written out",
                    MAX_WEIGHT >> 20
                );
                return Err(refuse(line, &cause));
            }
            if open.len() + height > MAX_DEPTH {
                return Err(refuse(line, &format!("nested more than {MAX_DEPTH} deep")));
            }
            if anchor != 0 {
                anchors.insert(anchor, (node.clone(), weight - weight_before, height));
            }
            match open.last_mut() {
                Some(parent) => {
                    parent.height = parent.height.max(height);
                    parent.items.push(node);
                }
                None if node.is_null() => {}
                None if root.is_some() => {
                    return Err(refuse(line, "a second YAML document; keep one"));
                }
                None => root = Some(node),
            }
        }
        Ok(root.unwrap_or_else(|| at(1, Value::Null)))
    }
}

/// Names the first no-break space, which looks like a plain one but is none to YAML.
pub(super) fn no_break_space_hint(text: &str) -> String {
    let line = (1..)
        .zip(text.lines())
        .find(|(_, line)| line.contains('\u{a0}'));
    line.map_or(String::new(), |(number, _)| {
        format!("; line {number} has a no-break space, which may need to be a plain one")
    })
}

/// A map's entries from its alternating keys and values, with those that `<<` merges in.
fn pair_up(items: Vec<Node>) -> Result<Vec<(String, Node)>> {
    let (mut entries, mut merged, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for pair in items.chunks_exact(2) {
        let key = if pair[0].is_null() {
            ""
        } else {
            pair[0].text()?
        };
        if key == "<<" {
            for map in pair[1].items() {
                merged.extend(map.entries()?);
            }
        } else if seen.insert(key) {
            // A block starts on the line after its key, which is the line that a reader looks for.
            let mut value = Node {
                line: pair[0].line,
                ..pair[1].clone()
            };
            value.notation.has_quoted_key =
                matches!(pair[0].value(), Value::Scalar { quoted: true, .. });
            entries.push((key.to_owned(), value));
        } else {
            return Err(pair[0].error(format!("the key `{key}` is given twice")));
        }
    }
    entries.extend(
        merged
            .into_iter()
            .filter(|(key, _)| seen.insert(key))
            .cloned(),
    );
    Ok(entries)
}
