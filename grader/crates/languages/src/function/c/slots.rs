//! How a value is passed in C, which has no lists, maps or tuples: as several variables, its *slots*.
//!
//! A tuple is the slots of its items. A list is an array for each slot of its item, and a length. A
//! map is a list of (key, value) tuples. In a list the values come first and then the lengths, from
//! the outside in: `int **grid, int grid_length, int *grid_lengths`.

use salto_model::Type;

pub(in crate::function) struct Slot {
    /// The type of its innermost values; `None` if they are lengths.
    pub scalar: Option<Type>,
    /// How many arrays deep they lie.
    pub depth: usize,
    /// What a starter file adds to the value's name.
    pub suffix: String,
}

/// The item of a list or a map, with the brackets of its literal.
fn item_of(ty: &Type) -> Option<(Type, &'static str, &'static str)> {
    match ty {
        Type::List(item) => Some((Type::clone(item), "[", "]")),
        Type::Map(key, item) => Some((
            Type::Tuple(vec![Type::clone(key), Type::clone(item)]),
            "{",
            "}",
        )),
        _ => None,
    }
}

pub(in crate::function) fn slots(ty: &Type) -> Vec<Slot> {
    let named = |ty: &Type, name: String| {
        slots(ty).into_iter().map(move |slot| Slot {
            suffix: format!("{name}{}", slot.suffix),
            ..slot
        })
    };
    let inner: Vec<Slot> = match ty {
        Type::List(item) => slots(item),
        Type::Map(key, item) => named(key, "_keys".into())
            .chain(named(item, "_values".into()))
            .collect(),
        Type::Tuple(items) => {
            return items
                .iter()
                .zip(1..)
                .flat_map(|(item, number)| named(item, format!("_{number}")))
                .collect();
        }
        _ => {
            return vec![Slot {
                scalar: Some(ty.clone()),
                depth: 0,
                suffix: String::new(),
            }];
        }
    };
    let in_array = |slot: Slot| Slot {
        depth: slot.depth + 1,
        suffix: slot.suffix + if slot.scalar.is_none() { "s" } else { "" },
        scalar: slot.scalar,
    };
    let (values, lengths): (Vec<Slot>, Vec<Slot>) = inner
        .into_iter()
        .map(in_array)
        .partition(|slot| slot.scalar.is_some());
    values
        .into_iter()
        .chain([Slot {
            scalar: None,
            depth: 0,
            suffix: "_length".into(),
        }])
        .chain(lengths)
        .collect()
}

/// What `drivers/adapter.h` calls `ty`.
pub(super) fn shape(ty: &Type) -> String {
    match ty {
        Type::Int | Type::Long => "Int".into(),
        Type::Float => "Float".into(),
        Type::Bool => "Bool".into(),
        Type::Str => "Str".into(),
        Type::List(item) => format!("List<salto::{} >", shape(item)),
        Type::Map(key, item) => format!("Map<salto::{}, salto::{} >", shape(key), shape(item)),
        Type::Tuple(items) => {
            let end = format!("TupleEnd<{}>", items.len());
            items.iter().enumerate().rfold(end, |rest, (index, item)| {
                format!("Tuple<{index}, salto::{}, salto::{rest} >", shape(item))
            })
        }
    }
}

/// The expressions of a list's slots, taken apart.
struct ListPlaces<'a> {
    length: &'a str,
    /// In the order of the item's slots.
    arrays: Vec<&'a str>,
    /// A loop's counter that no outer loop has.
    counter: String,
}

impl<'a> ListPlaces<'a> {
    fn new(item: &Type, places: &'a [String]) -> Self {
        let inner = slots(item);
        let value_count = inner.iter().filter(|slot| slot.scalar.is_some()).count();
        let (mut values, mut lengths) = (
            places[..value_count].iter(),
            places[value_count + 1..].iter(),
        );
        let arrays = inner.iter().filter_map(|slot| {
            if slot.scalar.is_some() {
                values.next()
            } else {
                lengths.next()
            }
        });
        let length = &places[value_count];
        Self {
            length,
            arrays: arrays.map(String::as_str).collect(),
            counter: format!("salto_i{}", length.matches('[').count()),
        }
    }

    fn items(&self) -> Vec<String> {
        self.arrays
            .iter()
            .map(|array| format!("{array}[{}]", self.counter))
            .collect()
    }

    fn for_each(&self, body: &str) -> String {
        let Self {
            length, counter, ..
        } = self;
        format!(
            "{{ long {counter}; for ({counter} = 0; {counter} < (long)({length} | 0); {counter}++) {{\n{body}}} }}\n"
        )
    }
}

/// The code that `each` gives for every item of a tuple, whose slots are `places`.
fn for_items(
    items: &[Type],
    mut places: &[String],
    each: fn(&Type, &[String]) -> String,
) -> Vec<String> {
    let code = |item| {
        let own;
        (own, places) = places.split_at(slots(item).len());
        each(item, own)
    };
    items.iter().map(code).collect()
}

/// Statements that read an argument into `places`, an expression for each of its slots.
pub(super) fn read(ty: &Type, places: &[String]) -> String {
    match (ty, item_of(ty)) {
        (Type::Tuple(items), _) => for_items(items, places, read).concat(),
        (_, None) => format!("SALTO_READ_{}({});\n", shape(ty), places[0]),
        (_, Some((item, ..))) => {
            let list = ListPlaces::new(&item, places);
            let allocations: String = list
                .arrays
                .iter()
                .map(|array| format!("SALTO_ALLOCATE({array}, {});\n", list.length))
                .collect();
            format!(
                "SALTO_READ_Int({});\n{allocations}{}",
                list.length,
                list.for_each(&read(&item, &list.items()))
            )
        }
    }
}

/// Statements that write the result whose slots are `places`.
pub(super) fn write(ty: &Type, places: &[String]) -> String {
    let (open, body, close) = match (ty, item_of(ty)) {
        (Type::Tuple(items), _) => (
            "(",
            for_items(items, places, write).concat(),
            if items.len() == 1 { ",)" } else { ")" },
        ),
        (_, None) => return format!("SALTO_WRITE_{}({});\n", shape(ty), places[0]),
        (_, Some((item, open, close))) => {
            let list = ListPlaces::new(&item, places);
            let body = match (ty, &item) {
                (Type::Map(..), Type::Tuple(pair)) => {
                    for_items(pair, &list.items(), write).join("salto_write_colon();\n")
                }
                _ => write(&item, &list.items()),
            };
            (open, list.for_each(&body), close)
        }
    };
    format!("salto_open(\"{open}\");\n{body}salto_close(\"{close}\");\n")
}
