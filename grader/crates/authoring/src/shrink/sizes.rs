//! Steps that drop cases, rows, columns, elements, vertices or edges, and correct what describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::{Step, stretches};
use crate::input::{Dimension, Document, Draft, Format, MOST_ELEMENTS, Picks};

/// Only the dimensions with the most bytes get steps, since a text may have one per word.
const MOST_DIMENSIONS: usize = 64;
const STRETCHES_PER_LENGTH: usize = 24;

/// What becomes of a number that names a dropped element.
#[derive(Clone, Copy, PartialEq)]
enum Orphans {
    /// It names the element before.
    Move,
    /// Its row goes too.
    Drop,
    /// It was only a value after all, so all such numbers stay as they are if they can.
    Stay,
}

/// The steps, those that promise most first.
pub(super) fn steps<'d>(_: &'d Format, document: &'d Document<'d>) -> Vec<Step<'d>> {
    let mut steps: Vec<(f64, Step)> = Vec::new();
    let mut dimensions: Vec<_> = document
        .dimensions
        .iter()
        .map(|d| (document.weight(d) as f64, d))
        .collect();
    dimensions.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (weight, dimension) in dimensions.into_iter().take(MOST_DIMENSIONS) {
        let len = dimension.len;
        // Dropping cases seldom loses the failure and makes every later run cheaper.
        let weight = if dimension.cases {
            weight * 1e3
        } else {
            weight
        };
        if !dimension.references.is_empty() {
            steps.push((weight, Box::new(move || only_named(document, dimension))));
        }
        if len > MOST_ELEMENTS {
            continue;
        }
        let is_square = dimension.is_square();
        let ways = ways(document, dimension);
        let all = stretches(len, STRETCHES_PER_LENGTH);
        for rows in &all {
            let gain = weight * rows.len() as f64 / len as f64;
            let alike = all
                .iter()
                .filter(|other| is_square && other.len() == rows.len() && *other != rows);
            let others = alike.filter(|other| len <= 8 || other.start == 0 || other.end == len);
            for (columns, gain) in [(rows, gain)]
                .into_iter()
                .chain(others.map(|other| (other, gain * 0.9)))
            {
                for &orphans in &ways {
                    let (rows, columns) = (rows.clone(), columns.clone());
                    steps.push((
                        gain,
                        Box::new(move || without(document, dimension, [&rows, &columns], orphans)),
                    ));
                }
            }
        }
    }
    for graph in document
        .graphs()
        .into_iter()
        .take(MOST_DIMENSIONS)
        .map(Rc::new)
    {
        let per_edge = document.weight(graph.table) as f64 / graph.edges.len() as f64;
        for edges in stretches(graph.edges.len(), STRETCHES_PER_LENGTH) {
            let graph = Rc::clone(&graph);
            steps.push((
                1.1 * per_edge * edges.len() as f64,
                Box::new(move || graph.contract(document, edges.clone())),
            ));
        }
    }
    steps.sort_by(|a, b| b.0.total_cmp(&a.0));
    steps.into_iter().map(|(_, step)| step).collect()
}

fn ways(document: &Document, dimension: &Dimension) -> Vec<Orphans> {
    let mut ways = vec![Orphans::Move];
    if dimension
        .references
        .iter()
        .any(|reference| document.rows.contains_key(&reference.place.line))
    {
        ways.insert(0, Orphans::Drop);
    }
    if !dimension.references.is_empty() && !dimension.is_square() {
        ways.push(Orphans::Stay);
    }
    ways
}

fn without(
    document: &Document,
    dimension: &Dimension,
    lost: [&Range<usize>; 2],
    orphans: Orphans,
) -> Option<Vec<u8>> {
    let [along, across] = lost.map(|lost| {
        (0..lost.start)
            .chain(lost.end..dimension.len)
            .collect::<Vec<_>>()
    });
    let picks = Picks {
        along: &along,
        across: &across,
        edges: None,
    };
    let mut draft = Draft::new(document);
    match orphans {
        Orphans::Stay => draft.renumber(dimension, |old, _| old.min(along.len().saturating_sub(1))),
        Orphans::Move | Orphans::Drop => draft.follow(dimension, picks),
    }
    let mut tables = BTreeMap::<usize, BTreeSet<usize>>::new();
    for reference in dimension
        .references
        .iter()
        .filter(|_| orphans == Orphans::Drop)
    {
        let index = usize::try_from(
            document
                .integer(reference.place)?
                .checked_sub(reference.base)?,
        )
        .ok()?;
        if let Some(&(table, row)) = document.rows.get(&reference.place.line)
            && lost[usize::from(reference.across)].contains(&index)
        {
            tables.entry(table).or_default().insert(row);
        }
    }
    for (table, rows) in tables {
        let table = &document.dimensions[table];
        if !std::ptr::eq(table, dimension) {
            let kept: Vec<_> = (0..table.len).filter(|row| !rows.contains(row)).collect();
            draft.resize(table, Picks::of(&kept))?;
        }
    }
    draft.resize(dimension, picks)?;
    Some(draft.render())
}

/// Keeps only the elements that some number names, and renumbers them.
fn only_named(document: &Document, dimension: &Dimension) -> Option<Vec<u8>> {
    let named = dimension.references.iter().filter_map(|reference| {
        usize::try_from(
            document
                .integer(reference.place)?
                .checked_sub(reference.base)?,
        )
        .ok()
    });
    let kept: Vec<_> = named.collect::<BTreeSet<_>>().into_iter().collect();
    let mut draft = Draft::new(document);
    draft.follow(dimension, Picks::of(&kept));
    draft.resize(dimension, Picks::of(&kept))?;
    Some(draft.render())
}
