//! Steps that drop cases, rows, columns, elements, vertices or edges, and correct what describes them.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::removal::{Dimension, Orphans, Removal};
use super::{Step, stretches};
use crate::components::Components;
use crate::expr::Expr;
use crate::input::Input;
use crate::model::{Graph, Model};

/// Only the dimensions with the most values get steps, since an input may have one per word.
const MOST_DIMENSIONS: usize = 64;
const STRETCHES_PER_LENGTH: usize = 24;

/// The steps, those that remove most first.
pub(super) fn steps<'d>(model: &'d Model, input: &'d Input) -> Vec<Step<'d, Input>> {
    let mut steps: Vec<(f64, Step<Input>)> = Vec::new();
    let mut dimensions: Vec<_> = Dimension::all(model, input)
        .into_iter()
        .map(|own| (own.weight(model, input), Rc::new(own)))
        .collect();
    dimensions.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (weight, dimension) in dimensions.into_iter().take(MOST_DIMENSIONS) {
        let len = dimension.len;
        if !dimension.positions.is_empty() {
            let dimension = Rc::clone(&dimension);
            steps.push((
                weight,
                Box::new(move || only_named(model, input, &dimension)),
            ));
        }
        let is_square = dimension.is_square(model);
        let ways: &[Orphans] = match dimension.positions.is_empty() {
            true => &[Orphans::Move],
            false => &[Orphans::Drop, Orphans::Move, Orphans::Stay],
        };
        let all = stretches(len, STRETCHES_PER_LENGTH);
        for rows in &all {
            let gain = weight * rows.len() as f64 / len as f64;
            // A square may lose other columns than rows.
            let alike = all
                .iter()
                .filter(|other| is_square && other.len() == rows.len() && *other != rows);
            let others = alike.filter(|other| len <= 8 || other.start == 0 || other.end == len);
            for (columns, gain) in [(rows, gain)]
                .into_iter()
                .chain(others.map(|other| (other, gain * 0.9)))
            {
                for &orphans in ways {
                    let (lost, dimension) =
                        ([rows.clone(), columns.clone()], Rc::clone(&dimension));
                    steps.push((
                        gain,
                        Box::new(move || {
                            let lost = lost
                                .clone()
                                .map(|lost| (0..len).map(|index| lost.contains(&index)).collect());
                            Removal::new(model, input, &dimension, lost).finish(orphans)
                        }),
                    ));
                }
            }
        }
        for graph in model
            .graphs
            .iter()
            .filter(|graph| graph.vertices == Expr::Var(dimension.size))
        {
            let edges = dimension.rows_of(model, input, model.vars[graph.ends[0]].scope);
            for merged in stretches(edges.len(), STRETCHES_PER_LENGTH) {
                let (gain, dimension) = (
                    1.1 * weight * merged.len() as f64 / edges.len() as f64,
                    Rc::clone(&dimension),
                );
                let merged = edges.start + merged.start..edges.start + merged.end;
                steps.push((
                    gain,
                    Box::new(move || contract(model, input, &dimension, graph, merged.clone())),
                ));
            }
        }
    }
    steps.sort_by(|a, b| b.0.total_cmp(&a.0));
    steps.into_iter().map(|(_, step)| step).collect()
}

/// Keeps only the elements that some position names.
fn only_named(model: &Model, input: &Input, dimension: &Dimension) -> Option<Input> {
    let mut named = BTreeSet::new();
    for position in &dimension.positions {
        let values = &input.values[position.var]
            [dimension.rows_of(model, input, model.vars[position.var].scope)];
        named.extend(values.iter().filter_map(|&value| position.index(value)));
    }
    let lost: Vec<_> = (0..dimension.len)
        .map(|index| !named.contains(&index))
        .collect();
    Removal::new(model, input, dimension, [lost.clone(), lost]).finish(Orphans::Move)
}

/// Merges the two ends of each edge in `merged`, which keeps a tree a tree and a graph connected.
fn contract(
    model: &Model,
    input: &Input,
    vertices: &Dimension,
    graph: &Graph,
    merged: Range<usize>,
) -> Option<Input> {
    let ends_of = |input: &Input, edge: usize| {
        let [u, v] = graph.ends.map(|end| {
            usize::try_from(input.values[end][edge] - graph.base)
                .ok()
                .filter(|&end| end < vertices.len)
        });
        u.zip(v)
    };
    let mut components = Components::new(vertices.len);
    for edge in merged.clone() {
        let (u, v) = ends_of(input, edge)?;
        components.join(u, v);
    }
    let mut joined = input.clone();
    for position in &vertices.positions {
        for value in &mut joined.values[position.var]
            [vertices.rows_of(model, input, model.vars[position.var].scope)]
        {
            if let Some(vertex) = position
                .index(*value)
                .filter(|&vertex| vertex < vertices.len)
            {
                *value = components.find(vertex) as i128 + position.base;
            }
        }
    }
    let (scope, mut seen, mut lost_edges) =
        (model.vars[graph.ends[0]].scope, HashSet::new(), Vec::new());
    for edge in vertices.rows_of(model, input, scope) {
        let ((old_u, old_v), (u, v)) = (ends_of(input, edge)?, ends_of(&joined, edge)?);
        let pair = if graph.directed {
            (u, v)
        } else {
            (u.min(v), u.max(v))
        };
        if merged.contains(&edge) || !graph.has_repeats() && (u == v || !seen.insert(pair)) {
            lost_edges.push(edge);
        } else if !graph.directed && old_u < old_v && u > v {
            // The smaller end may have to come first.
            joined.values[graph.ends[0]][edge] = v as i128 + graph.base;
            joined.values[graph.ends[1]][edge] = u as i128 + graph.base;
        }
    }
    let lost: Vec<_> = (0..vertices.len)
        .map(|vertex| components.find(vertex) != vertex)
        .collect();
    let mut removal = Removal::new(model, &joined, vertices, [lost.clone(), lost]);
    lost_edges
        .into_iter()
        .for_each(|edge| removal.drop_row(scope, edge));
    removal.finish(Orphans::Move)
}
