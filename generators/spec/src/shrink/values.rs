//! Steps that lower numbers and make characters plainer.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::{Step, stretches};
use crate::expr::{Expr, Op};
use crate::infer::text::plainness;
use crate::input::{ABSENT, Input};
use crate::model::{Kind, Model, VarId};

/// The values of a variable are changed one at a time only when it has at most this many.
const FEW_CELLS: usize = 150;

/// Some values of an input, each as its variable and its row.
type Cells = Rc<[(VarId, usize)]>;

/// The steps: whole variables first, then stretches of them, then single values.
pub(super) fn steps<'d>(model: &'d Model, input: &'d Input) -> Vec<Step<'d, Input>> {
    let set = |cells: &Cells, range: Range<usize>, value: i128| {
        change(input, cells, range, move |_| value)
    };
    let (mut whole, mut parts, mut single) = (Vec::new(), Vec::new(), Vec::new());
    let mut numbers = Vec::new();
    for (var, own) in model.vars.iter().enumerate() {
        let plainest: Vec<i128> = match &own.kind {
            _ if model.is_count(var) => continue,
            Kind::Length | Kind::Choice { .. } => continue,
            Kind::Integer | Kind::Real { .. } => vec![nearest_to_zero(model, var)],
            Kind::Character { alphabet } => {
                let sorted: BTreeSet<_> = alphabet.iter().map(|&byte| plainness(byte)).collect();
                sorted
                    .into_iter()
                    .take(3)
                    .map(|(_, byte)| byte.into())
                    .collect()
            }
        };
        let values = &input.values[var];
        let is_counted = |value: i128| {
            model
                .totals
                .iter()
                .any(|total| total.counted == Some((var, vec![value])))
        };
        let rows = (0..values.len()).filter(|&row| values[row] != ABSENT);
        let cells: Cells = rows.map(|row| (var, row)).collect();
        // A value that a constraint counts, such as a start, would be lost if a stretch were set.
        let distinct: BTreeSet<_> = values
            .iter()
            .copied()
            .filter(|_| !model.totals.is_empty())
            .collect();
        let markers: Vec<_> = distinct
            .into_iter()
            .take(256)
            .filter(|&value| is_counted(value))
            .collect();
        for skipped in [&markers[..], &[]]
            .into_iter()
            .take(1 + usize::from(!markers.is_empty()))
        {
            let cells: Cells = cells
                .iter()
                .copied()
                .filter(|&(_, row)| !skipped.contains(&values[row]))
                .collect();
            whole.extend(
                plainest
                    .first()
                    .map(|&value| set(&cells, 0..cells.len(), value)),
            );
            parts.extend(
                stretches(cells.len(), 8)
                    .into_iter()
                    .filter_map(|stretch| Some(set(&cells, stretch, *plainest.first()?))),
            );
        }
        if let Kind::Character { .. } = own.kind {
            for (_, alike) in by_value(input, &cells) {
                whole.extend(
                    plainest
                        .iter()
                        .map(|&value| set(&alike, 0..alike.len(), value)),
                );
            }
        } else {
            whole.extend(scaled(input, &cells, plainest[0].max(0)));
            numbers.extend(
                cells
                    .iter()
                    .filter(|_| own.kind == Kind::Integer && !is_bounded_by_a_size(model, var)),
            );
        }
        for (index, &(_, row)) in cells
            .iter()
            .enumerate()
            .filter(|_| cells.len() <= FEW_CELLS)
        {
            let simpler = match own.kind {
                Kind::Character { .. } => plainest.clone(),
                _ => lower(values[row]),
            };
            single.extend(
                simpler
                    .into_iter()
                    .map(|value| set(&cells, index..index + 1, value)),
            );
        }
    }
    // Numbers that are equal, or in order, often have to stay so, wherever they stand.
    let mut steps = scaled(input, &Cells::from(&numbers[..]), 1);
    steps.extend(whole);
    for (value, alike) in by_value(input, &numbers).into_iter().take(24) {
        steps.extend(
            lower(value)
                .into_iter()
                .map(|value| set(&alike, 0..alike.len(), value)),
        );
    }
    steps.extend(parts);
    steps.extend(single);
    steps
}

/// The step that applies `function` to the cells in `range`.
fn change<'d>(
    input: &'d Input,
    cells: &Cells,
    range: Range<usize>,
    function: impl Fn(i128) -> i128 + 'd,
) -> Step<'d, Input> {
    let cells = Rc::clone(cells);
    Box::new(move || {
        let mut changed = input.clone();
        for &(var, row) in &cells[range.clone()] {
            changed.values[var][row] = function(input.values[var][row]);
        }
        (changed != *input).then_some(changed)
    })
}

/// The value nearest to 0 that the constant bounds of `var` allow.
fn nearest_to_zero(model: &Model, var: VarId) -> i128 {
    let comparisons = model
        .constraints
        .iter()
        .filter_map(|constraint| constraint.expr.as_binary());
    comparisons.fold(0, |value, comparison| match comparison {
        (op @ (Op::Le | Op::Lt), &Expr::Const(least), &Expr::Var(own)) if own == var => {
            value.max(least + i128::from(op == Op::Lt))
        }
        (op @ (Op::Le | Op::Lt), &Expr::Var(own), &Expr::Const(most)) if own == var => {
            value.min(most - i128::from(op == Op::Lt))
        }
        _ => value,
    })
}

fn is_bounded_by_a_size(model: &Model, var: VarId) -> bool {
    let constraints = model.constraints.iter();
    let mut ordered = constraints.filter_map(|constraint| constraint.expr.as_ordered_vars());
    ordered.any(|[own, size]| own == var && model.is_count(size))
}

/// The cells of each value that occurs more than once.
fn by_value(input: &Input, cells: &[(VarId, usize)]) -> Vec<(i128, Cells)> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for &(var, row) in cells {
        alike
            .entry(input.values[var][row])
            .or_default()
            .push((var, row));
    }
    let repeated = alike.into_iter().filter(|(_, cells)| cells.len() > 1);
    repeated
        .map(|(value, cells)| (value, cells.into()))
        .collect()
}

/// Steps that keep the order of some numbers: replacing them by their ranks, shifting, dividing.
fn scaled<'d>(input: &'d Input, cells: &Cells, floor: i128) -> Vec<Step<'d, Input>> {
    let mut values: Vec<_> = cells
        .iter()
        .map(|&(var, row)| input.values[var][row])
        .collect();
    values.sort_unstable();
    values.dedup();
    let Some(&least) = values.first() else {
        return Vec::new();
    };
    let negatives = values.partition_point(|&value| value < 0) as i128;
    let first_rank = if values.contains(&0) { 0 } else { floor };
    let rank = move |value: i128| {
        let rank = values.partition_point(|&other| other < value) as i128 - negatives;
        if value < 0 { rank } else { rank + first_rank }
    };
    let all = || 0..cells.len();
    vec![
        change(input, cells, all(), rank),
        change(input, cells, all(), move |value| {
            value.saturating_sub(least).saturating_add(floor)
        }),
        change(input, cells, all(), |value| {
            value / 1000 + (value % 1000).signum()
        }),
        change(input, cells, all(), |value| {
            value / 10 + (value % 10).signum()
        }),
        change(input, cells, all(), |value| value - value / 2),
    ]
}

/// Simpler numbers than `value`, simplest first. Only small ones go down by one: a large number's
/// last digits are not worth the runs.
fn lower(value: i128) -> Vec<i128> {
    let size = value.saturating_abs();
    let power = 10i128.pow(size.checked_ilog10().unwrap_or(0));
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
