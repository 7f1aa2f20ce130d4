//! How an argument is laid out in lines, and what constraints call its parts.

use std::fmt::Write;
use std::str::Split;

use salto_model::{Type, Value};

use crate::model::{Kind, Model};

/// An argument or a part of one. The names are those of the layout.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// A line with a number, a truth value or a string.
    Scalar {
        name: String,
        ty: Type,
    },
    Tuple(Vec<Shape>),
    /// A line with the length, then the items. Numbers share one line.
    List {
        length: String,
        item: Box<Shape>,
    },
    /// Two lines with the height and the width, then a line for each row of numbers or characters.
    Grid {
        height: String,
        width: String,
        cell: Box<Shape>,
    },
    /// A list of (key, value) tuples.
    Map(Box<Shape>),
}

/// Pairs of what a teacher writes and what the layout calls it, such as `len(a)` and `len_a`.
pub(super) type Names = Vec<(String, String)>;

/// A part of an argument that is still to be given a shape.
pub(super) struct Part {
    /// As a teacher writes it without subscripts for lists: `edges`, `keys(ages)`. Empty within a tuple.
    pub bare: String,
    /// With them: `edges[i][0]`.
    pub path: String,
    /// What the layout calls its innermost values.
    pub name: String,
    /// How many lists it is in.
    pub depth: usize,
}

fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Long | Type::Float | Type::Bool)
}

impl Shape {
    /// A list of lists or strings is a grid if `is_grid` says so of its path.
    pub fn new(ty: &Type, part: Part, is_grid: &dyn Fn(&str) -> bool, names: &mut Names) -> Self {
        let Part {
            bare,
            path,
            name,
            depth,
        } = part;
        let length = format!("len_{name}{}", "_i".repeat(depth));
        let index = ["i", "j", "k"].get(depth).unwrap_or(&"l");
        let shape = match ty {
            Type::Tuple(items) => Self::Tuple(Vec::from_iter(items.iter().enumerate().map(
                |(position, item)| {
                    let path = format!("{path}[{position}]");
                    Self::new(
                        item,
                        Part {
                            bare: path.clone(),
                            path,
                            name: format!("{name}_{position}"),
                            depth,
                        },
                        is_grid,
                        names,
                    )
                },
            ))),
            Type::Map(key, item) => {
                let pair = [("keys", key), ("values", item)].map(|(side, ty)| {
                    let bare = format!("{side}({path})");
                    Self::new(
                        ty,
                        Part {
                            path: format!("{bare}[{index}]"),
                            bare,
                            name: format!("{name}_{side}"),
                            depth: depth + 1,
                        },
                        is_grid,
                        names,
                    )
                });
                names.push((format!("len({path})"), length.clone()));
                return Self::Map(
                    Self::List {
                        length,
                        item: Self::Tuple(pair.into()).into(),
                    }
                    .into(),
                );
            }
            Type::List(item) => {
                names.push((format!("len({path})"), length.clone()));
                let cell = match &**item {
                    Type::List(cell) if is_number(cell) => Some(&**cell),
                    Type::Str => Some(&Type::Str),
                    _ => None,
                };
                match cell.filter(|_| is_grid(&path)) {
                    Some(cell) => {
                        let width = format!("width_{name}");
                        names.extend(
                            ["0", index].map(|row| (format!("len({path}[{row}])"), width.clone())),
                        );
                        Self::Grid {
                            height: length,
                            width,
                            cell: Self::Scalar {
                                name,
                                ty: cell.clone(),
                            }
                            .into(),
                        }
                    }
                    None => {
                        let inner = Part {
                            bare: bare.clone(),
                            path: format!("{path}[{index}]"),
                            name,
                            depth: depth + 1,
                        };
                        Self::List {
                            length,
                            item: Self::new(item, inner, is_grid, names).into(),
                        }
                    }
                }
            }
            _ => {
                if *ty == Type::Str {
                    names.push((format!("len({path})"), format!("len({name})")));
                }
                Self::Scalar {
                    name,
                    ty: ty.clone(),
                }
            }
        };
        let scalars: Vec<&str> = shape.scalars().into_iter().map(|(name, _)| name).collect();
        names.push((bare, scalars.join(", ")));
        shape
    }

    /// The name and the type of each of its innermost values.
    pub fn scalars(&self) -> Vec<(&str, &Type)> {
        match self {
            Self::Scalar { name, ty } => vec![(name, ty)],
            Self::Tuple(items) => items.iter().flat_map(Self::scalars).collect(),
            Self::List { item: inner, .. } | Self::Grid { cell: inner, .. } | Self::Map(inner) => {
                inner.scalars()
            }
        }
    }

    /// The constraints that hold by its type alone.
    pub fn implied(&self) -> Vec<String> {
        match self {
            Self::Scalar {
                name,
                ty: Type::Bool,
            } => vec![format!("0 <= {name} <= 1")],
            Self::Scalar { .. } => Vec::new(),
            Self::Tuple(items) => items.iter().flat_map(Self::implied).collect(),
            Self::List { length, item } => {
                [vec![format!("0 <= {length}")], item.implied()].concat()
            }
            Self::Grid {
                height,
                width,
                cell,
            } => [vec![format!("0 <= {height}, {width}")], cell.implied()].concat(),
            Self::Map(entries) => {
                let keys = entries
                    .scalars()
                    .into_iter()
                    .take(entries.key_count())
                    .map(|(name, _)| name);
                [
                    vec![format!("distinct({})", keys.collect::<Vec<_>>().join(", "))],
                    entries.implied(),
                ]
                .concat()
            }
        }
    }

    /// How many of the innermost values of a map's entries belong to the key.
    fn key_count(&self) -> usize {
        match self {
            Self::List { item, .. } => item.key_count(),
            Self::Tuple(pair) => pair[0].scalars().len(),
            _ => 1,
        }
    }

    /// The name of its value, if that is a single number.
    fn number(&self) -> Option<&str> {
        match self {
            Self::Scalar { name, ty } if is_number(ty) => Some(name),
            _ => None,
        }
    }

    /// Its lines in a spec's `input`.
    pub fn layout(&self) -> Vec<String> {
        match self {
            Self::Scalar { name, .. } => vec![name.clone()],
            Self::Tuple(items) => items.iter().flat_map(Self::layout).collect(),
            Self::List { length, item } => match item.number() {
                Some(name) => vec![length.clone(), format!("{name}[{length}]")],
                None => [vec![length.clone()], repeated(length, item.layout())].concat(),
            },
            Self::Grid {
                height,
                width,
                cell,
            } => vec![
                height.clone(),
                width.clone(),
                format!("{}[{height}][{width}]", cell.layout().concat()),
            ],
            Self::Map(entries) => entries.layout(),
        }
    }

    /// Adds the lines of `value`, which is of its type, to `text`.
    pub fn write(&self, value: &Value, model: &Model, text: &mut String) {
        match (self, value) {
            (Self::Tuple(shapes), Value::Tuple(items)) => shapes
                .iter()
                .zip(items)
                .for_each(|(shape, item)| shape.write(item, model, text)),
            (Self::Map(list), Value::Dict(entries)) => {
                let pairs = entries
                    .iter()
                    .map(|(key, item)| Value::Tuple(vec![key.clone(), item.clone()]));
                list.write(&Value::List(pairs.collect()), model, text);
            }
            (Self::List { item, .. }, Value::List(items)) => {
                let _ = writeln!(text, "{}", items.len());
                match item.number() {
                    Some(_) => item.write_line(items, model, text),
                    None => items
                        .iter()
                        .for_each(|value| item.write(value, model, text)),
                }
            }
            (Self::Grid { cell, .. }, Value::List(rows)) => {
                let width = match rows.first() {
                    Some(Value::List(cells)) => cells.len(),
                    Some(Value::Str(cells)) => cells.len(),
                    _ => 1,
                };
                let _ = writeln!(text, "{}\n{width}", rows.len());
                rows.iter().for_each(|row| cell.write(row, model, text));
            }
            (_, Value::List(cells)) => self.write_line(cells, model, text),
            _ => self.write_line(std::slice::from_ref(value), model, text),
        }
    }

    fn write_line(&self, values: &[Value], model: &Model, text: &mut String) {
        let kind = model
            .vars
            .iter()
            .find(|var| Some(var.name.as_str()) == self.number())
            .map(|var| &var.kind);
        for (index, value) in values.iter().enumerate() {
            text.push_str(if index > 0 { " " } else { "" });
            let start = text.len();
            let _ = match value {
                Value::Bool(truth) => write!(text, "{}", u8::from(*truth)),
                Value::Float(number) => write!(text, "{}", number + 0.0),
                // No alphabet has this character, so a line end is refused in its own line.
                Value::Str(string) => text.write_str(&string.replace('\n', "\u{2424}")),
                other => write!(text, "{other}"),
            };
            if let Some(&Kind::Real {
                decimals: decimals @ 1..,
                padded: true,
            }) = kind
            {
                let written = text[start..]
                    .split_once('.')
                    .map(|(_, fraction)| fraction.len());
                text.push_str(if written.is_none() { "." } else { "" });
                text.push_str(
                    &"0".repeat((decimals as usize).saturating_sub(written.unwrap_or(0))),
                );
            }
        }
        text.push('\n');
    }

    /// The value that the next `lines` hold.
    pub fn read(&self, lines: &mut Split<char>) -> Option<Value> {
        let mut count = || lines.next()?.parse::<usize>().ok();
        Some(match self {
            Self::Scalar { .. } => self.read_word(lines.next()?)?,
            Self::Tuple(items) => Value::Tuple(
                items
                    .iter()
                    .map(|item| item.read(lines))
                    .collect::<Option<_>>()?,
            ),
            Self::List { item, .. } if item.number().is_some() => item.read_row(lines.nth(1)?)?,
            Self::List { item, .. } => Value::List(
                (0..count()?)
                    .map(|_| item.read(lines))
                    .collect::<Option<_>>()?,
            ),
            Self::Grid { cell, .. } => {
                let (height, _width) = (count()?, count()?);
                Value::List(
                    (0..height)
                        .map(|_| cell.read_row(lines.next()?))
                        .collect::<Option<_>>()?,
                )
            }
            Self::Map(list) => {
                let Value::List(pairs) = list.read(lines)? else {
                    return None;
                };
                let entry = |pair| match pair {
                    Value::Tuple(pair) => <[Value; 2]>::try_from(pair).ok().map(Into::into),
                    _ => None,
                };
                Value::Dict(pairs.into_iter().map(entry).collect::<Option<_>>()?)
            }
        })
    }

    fn read_row(&self, line: &str) -> Option<Value> {
        match self.number() {
            Some(_) => line
                .split_ascii_whitespace()
                .map(|word| self.read_word(word))
                .collect::<Option<_>>()
                .map(Value::List),
            None => self.read_word(line),
        }
    }

    fn read_word(&self, word: &str) -> Option<Value> {
        Some(match self {
            Self::Scalar { ty: Type::Str, .. } => Value::Str(word.to_owned()),
            Self::Scalar { ty: Type::Bool, .. } => Value::Bool(word != "0"),
            Self::Scalar {
                ty: Type::Float, ..
            } => Value::Float(word.parse().ok()?),
            _ => Value::Int(word.to_owned()),
        })
    }
}

/// `lines` within a `repeat`.
pub(super) fn repeated(count: &str, lines: Vec<String>) -> Vec<String> {
    let indented = lines.into_iter().map(|line| format!("  {line}"));
    [format!("repeat {count}:")]
        .into_iter()
        .chain(indented)
        .collect()
}
