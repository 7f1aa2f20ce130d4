//! From the parser's events to a tree, within limits on its depth and size.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::{Node, Value};
use crate::error::{Error, Result};

const MAX_DEPTH: usize = 64;
/// Of the tree with every alias written out, where a node weighs its text and [`NODE_WEIGHT`].
const MAX_WEIGHT: usize = 32 << 20;
const NODE_WEIGHT: usize = 32;

/// A list or map whose end has not been read yet.
struct Unfinished {
    /// Its line and tag, with no value yet.
    node: Node,
    anchor: usize,
    weight_before: usize,
    items: Vec<Node>,
    height: usize,
}

/// A value that has been read to its end.
#[derive(Clone)]
struct Finished {
    node: Node,
    weight: usize,
    /// How many levels of lists and maps it has.
    height: usize,
}

#[derive(Default)]
struct TreeBuilder {
    open: Vec<Unfinished>,
    anchors: HashMap<usize, Finished>,
    root: Option<Node>,
    /// Of all that has been read.
    weight: usize,
}

impl Node {
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let (null, mut builder) = (Self::null(file), TreeBuilder::default());
        for event in Parser::new_from_str(text) {
            let (event, span) = event.map_err(|error| {
                let cause = format!(
                    "not valid YAML: {}{}",
                    error.info(),
                    no_break_space_hint(text)
                );
                Error::at_line(file, error.marker().line(), cause)
            })?;
            let line = span.start.line();
            builder.read(
                event,
                Self {
                    line,
                    ..null.clone()
                },
                text,
            )?;
        }
        Ok(builder.root.unwrap_or(null))
    }
}

impl TreeBuilder {
    /// Takes in one event of `text`. `node` is a null on the event's line.
    fn read(&mut self, event: Event, mut node: Node, text: &str) -> Result<()> {
        if let Event::Scalar { tag, .. }
        | Event::SequenceStart { tag, .. }
        | Event::MappingStart { tag, .. } = &event
        {
            node.notation.tag = tag.as_ref().map(|tag| Rc::from(tag.suffix()));
        }
        match event {
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                self.check_limits(&node, 1)?;
                self.open.push(Unfinished {
                    node,
                    anchor: anchor_id,
                    weight_before: self.weight,
                    items: Vec::new(),
                    height: 0,
                });
                self.weight += NODE_WEIGHT;
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(done) = self.open.pop() else {
                    return Ok(());
                };
                let value = Rc::new(match event {
                    Event::SequenceEnd { .. } => Value::List(done.items),
                    _ => Value::Map(pair_up(done.items)?),
                });
                let finished = Finished {
                    node: Node { value, ..done.node },
                    weight: self.weight - done.weight_before,
                    height: done.height + 1,
                };
                self.add(finished, done.anchor)
            }
            Event::Scalar {
                value,
                style,
                anchor_id,
                ..
            } => {
                let weight = NODE_WEIGHT + value.len();
                let quoted = !matches!(style, ScalarStyle::Plain { .. });
                // For a value that is left out, the parser gives a `~` of its own.
                node.notation.is_omitted = matches!(value, Cow::Borrowed("~"))
                    && !text.as_bytes().as_ptr_range().contains(&value.as_ptr());
                if quoted || !matches!(&*value, "" | "~" | "null" | "Null" | "NULL") {
                    let text = value.into_owned();
                    node.value = Rc::new(Value::Scalar { text, quoted });
                }
                self.weight += weight;
                self.check_limits(&node, 0)?;
                self.add(
                    Finished {
                        node,
                        weight,
                        height: 0,
                    },
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => {
                let Some(target) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(node.error("an alias refers to a value that holds it"));
                };
                self.weight += target.weight;
                self.check_limits(&node, target.height)?;
                self.add(target, 0)
            }
            _ => Ok(()),
        }
    }

    /// Checks the weight so far, and that a value of this `height` may stand at `place`.
    fn check_limits(&self, place: &Node, height: usize) -> Result<()> {
        if self.weight > MAX_WEIGHT {
            let most = MAX_WEIGHT >> 20;
            return Err(place.error(format!(
                "too large: over {most} MiB with its aliases written out"
            )));
        }
        if self.open.len() + height > MAX_DEPTH {
            return Err(place.error(format!("nested more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    /// Puts `value` in its parent. `anchor` is 0 if it has none.
    fn add(&mut self, value: Finished, anchor: usize) -> Result<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.height = parent.height.max(value.height);
                parent.items.push(value.node);
            }
            None if value.node.is_null() => {}
            None if self.root.is_some() => {
                return Err(value.node.error("a second YAML document; keep one"));
            }
            None => self.root = Some(value.node),
        }
        Ok(())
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
