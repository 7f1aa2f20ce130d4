//! Steps that lower numbers and make characters plainer.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Step, stretches};
use crate::input::text::{integer, spell};
use crate::input::{Cell, Document, Draft, Format, Kind};

/// Cells are changed one at a time only when there are at most this many.
const FEW_CELLS: usize = 150;

type Cells = Rc<[Cell]>;

/// The steps: whole series first, then stretches of them, then single values.
pub(super) fn steps<'d>(format: &'d Format, document: &'d Document<'d>) -> Vec<Step<'d>> {
    let set = |cells: &Cells, range: std::ops::Range<usize>, value: Vec<u8>| -> Step<'d> {
        let cells = Rc::clone(cells);
        Box::new(move || {
            let mut draft = Draft::new(document);
            cells[range.clone()]
                .iter()
                .for_each(|&cell| draft.set(cell, &value));
            draft.is_changed().then(|| draft.render())
        })
    };
    let (mut whole, mut parts, mut single) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers = Vec::new();
    for series in document.series.iter().take(FEW_CELLS) {
        let habit = format.habit(series.column);
        let mut cells = format.sheet(document, series).cells;
        cells.retain(|&cell| {
            !habit
                .markers
                .iter()
                .any(|m| m.unique && [m.letter] == document.cell(cell))
        });
        let cells = Cells::from(cells);
        let range = habit.range();
        let plainest = match habit.kind {
            Kind::Integer => vec![spell(0.clamp(*range.start(), *range.end()))],
            Kind::Decimal | Kind::Letters | Kind::Keyword => {
                habit.values.iter().take(1).cloned().collect()
            }
        };
        for value in plainest {
            whole.push(set(&cells, 0..cells.len(), value.clone()));
            parts.extend(
                stretches(cells.len(), 8)
                    .into_iter()
                    .map(|stretch| set(&cells, stretch, value.clone())),
            );
        }
        if habit.kind == Kind::Integer {
            whole.extend(scaled(document, &cells, (*range.start()).max(0)));
            numbers.extend(cells.iter().filter(|_| habit.refers.is_none()));
        }
        for (index, &cell) in cells
            .iter()
            .enumerate()
            .filter(|_| cells.len() <= FEW_CELLS)
        {
            let old = document.cell(cell);
            let simpler = match (habit.kind, integer(old)) {
                (Kind::Integer | Kind::Decimal, Some(value)) => {
                    lower(value).into_iter().map(spell).collect()
                }
                (Kind::Decimal, None) => rounder(old),
                _ => habit.values.iter().take(3).cloned().collect(),
            };
            single.extend(
                simpler
                    .into_iter()
                    .map(|value| set(&cells, index..index + 1, value)),
            );
        }
        if habit.kind == Kind::Letters {
            for (_, alike) in by_value(document, &cells) {
                whole.extend(
                    habit
                        .values
                        .iter()
                        .take(3)
                        .map(|value| set(&alike, 0..alike.len(), value.clone())),
                );
            }
        }
    }
    // Numbers that are equal, or in order, often have to stay so, wherever they stand.
    let mut steps = scaled(document, &Cells::from(&numbers[..]), 1);
    steps.extend(whole);
    for (value, alike) in by_value(document, &numbers).into_iter().take(24) {
        let lower = integer(value).map(lower).unwrap_or_default();
        steps.extend(
            lower
                .into_iter()
                .map(|value| set(&alike, 0..alike.len(), spell(value))),
        );
    }
    steps.extend(parts);
    steps.extend(single);
    steps
}

/// The cells of each value that occurs more than once.
fn by_value<'d>(document: &Document<'d>, cells: &[Cell]) -> Vec<(&'d [u8], Cells)> {
    let mut alike = BTreeMap::<_, Vec<Cell>>::new();
    for &cell in cells {
        alike.entry(document.cell(cell)).or_default().push(cell);
    }
    alike
        .into_iter()
        .filter(|(_, cells)| cells.len() > 1)
        .map(|(value, cells)| (value, cells.into()))
        .collect()
}

/// Steps that keep the order of some numbers: replacing them by their ranks, shifting, dividing.
fn scaled<'d>(document: &'d Document<'d>, cells: &Cells, floor: i64) -> Vec<Step<'d>> {
    let values = cells
        .iter()
        .filter_map(|&cell| integer(document.cell(cell)));
    let values: Vec<_> = values.collect::<BTreeSet<_>>().into_iter().collect();
    let Some(&least) = values.first() else {
        return Vec::new();
    };
    let negatives = values.partition_point(|&value| value < 0) as i64;
    let first_rank = if values.contains(&0) { 0 } else { floor };
    let rank = move |value: i64| {
        let rank = values.partition_point(|&other| other < value) as i64 - negatives;
        if value < 0 { rank } else { rank + first_rank }
    };
    let changes: [Box<dyn Fn(i64) -> i64>; 5] = [
        Box::new(rank),
        Box::new(move |value| value.saturating_sub(least).saturating_add(floor)),
        Box::new(|value| value / 1000 + (value % 1000).signum()),
        Box::new(|value| value / 10 + (value % 10).signum()),
        Box::new(|value| value - value / 2),
    ];
    let step = |change: Box<dyn Fn(i64) -> i64>| -> Step<'d> {
        let cells = Rc::clone(cells);
        Box::new(move || {
            let mut draft = Draft::new(document);
            for &cell in cells.iter() {
                draft.set(cell, &spell(change(integer(document.cell(cell))?)));
            }
            draft.is_changed().then(|| draft.render())
        })
    };
    changes.into_iter().map(step).collect()
}

/// Simpler numbers than `value`, simplest first. Only small ones go down by one: a large number's
/// last digits are not worth the runs.
fn lower(value: i64) -> Vec<i64> {
    let size = value.saturating_abs();
    let power = 10i64.pow(size.checked_ilog10().unwrap_or(0));
    let mut sizes = vec![
        0,
        1,
        2,
        size / 1000,
        size / 10,
        power - 1,
        power,
        size / 2,
        size / power * power,
    ];
    sizes.extend([size - size / 4, if size <= 100 { size - 1 } else { size }]);
    let sizes: BTreeSet<_> = sizes
        .into_iter()
        .filter(|smaller| (0..size).contains(smaller))
        .collect();
    let positive = [1, size].into_iter().filter(|_| value < 0);
    positive
        .chain(sizes.into_iter().map(|size| size * value.signum()))
        .collect()
}

/// A decimal without its fraction, with a shorter one, or with less before the point.
fn rounder(decimal: &[u8]) -> Vec<Vec<u8>> {
    let point = decimal
        .iter()
        .position(|&byte| byte == b'.')
        .unwrap_or(decimal.len());
    let (whole, fraction) = decimal.split_at(point);
    let mut simpler = vec![
        whole.to_vec(),
        decimal[..decimal.len().min(point + 2)].to_vec(),
    ];
    simpler.extend(
        integer(whole)
            .map(lower)
            .unwrap_or_default()
            .into_iter()
            .map(|v| [&spell(v), fraction].concat()),
    );
    simpler.push([whole, b".", &b"0".repeat(fraction.len().saturating_sub(1))].concat());
    simpler.retain(|value| !value.ends_with(b".") && value != b"-0");
    simpler
}
