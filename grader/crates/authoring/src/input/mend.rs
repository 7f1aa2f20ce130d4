//! Restores the habits that a change to an input has broken, changing as little as it can.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::Draft;
use super::grammar::Place;
use super::graph::{Graph, Parts, identity};
use super::habit::{Habit, Wiring};
use super::sheet::{Cell, Sheet};
use super::text::{integer, spell};
use super::{Document, Format};
use crate::Random;

impl Format {
    /// `input` with its habits restored. `None` if it does not follow the grammar or cannot be mended.
    pub(crate) fn mend(&self, input: &[u8]) -> Option<Vec<u8>> {
        let document = self.read(input)?;
        let mut draft = Draft::new(&document);
        for dimension in document
            .dimensions
            .iter()
            .filter(|dimension| dimension.len > 0)
        {
            draft.renumber(dimension, |old, _| old % dimension.len);
        }
        let named = draft.is_changed().then(|| draft.render());
        let input = named.as_deref().unwrap_or(input);
        let document = if named.is_some() {
            self.read(input)?
        } else {
            document
        };
        let draft = self.mended(&document, &mut crate::random(0, input))?;
        Some(if draft.is_changed() {
            draft.render()
        } else {
            input.to_vec()
        })
    }

    pub(super) fn mended<'d, 'a>(
        &self,
        document: &'d Document<'a>,
        random: &mut Random,
    ) -> Option<Draft<'d, 'a>> {
        let mut draft = Draft::new(document);
        for graph in document.graphs() {
            if let Some(wiring) = self.habit(graph.column).wiring {
                rewire(&mut draft, &graph, wiring, random)?;
            }
        }
        for series in &document.series {
            let habit = self.habit(series.column);
            let is_grid = habit.symmetric || !habit.pinned.is_empty() || !habit.markers.is_empty();
            if is_grid || habit.sorted || habit.distinct {
                let sheet = self.sheet(document, series);
                order(&mut draft, &sheet, habit)?;
                pin(&mut draft, &sheet, habit, random)?;
            }
            for &place in series.places.iter().filter(|_| habit.below_next) {
                let next = Place {
                    token: place.token + 1,
                    ..place
                };
                if next.token < document.lines[place.line].tokens.len()
                    && integer(draft.get(place.into())) > integer(draft.get(next.into()))
                {
                    draft.swap(place.into(), next.into());
                }
            }
        }
        Some(draft)
    }
}

fn order(draft: &mut Draft, sheet: &Sheet, habit: &Habit) -> Option<()> {
    if !habit.sorted && !habit.distinct {
        return Some(());
    }
    let values = sheet
        .cells
        .iter()
        .enumerate()
        .map(|(at, &cell)| Some((integer(draft.get(cell))?, at)));
    let mut ranked: Vec<_> = values.collect::<Option<_>>()?;
    ranked.sort_unstable();
    let mut floor = i64::MIN;
    for (rank, (value, at)) in ranked.into_iter().enumerate() {
        let value = habit
            .permutation
            .map_or(value.max(floor), |base| base.saturating_add(rank as i64));
        floor = value.saturating_add(habit.distinct.into());
        draft.set(
            sheet.cells[if habit.sorted { rank } else { at }],
            &spell(value),
        );
    }
    Some(())
}

fn pin(draft: &mut Draft, sheet: &Sheet, habit: &Habit, random: &mut Random) -> Option<()> {
    let mut fixed = HashSet::new();
    for (region, value) in &habit.pinned {
        for cell in sheet.region(*region) {
            draft.set(cell, value);
            fixed.insert((cell.place, cell.letter));
        }
    }
    let is_free = |cell: &Cell| !fixed.contains(&(cell.place, cell.letter));
    for marker in &habit.markers {
        let marked: Vec<_> = sheet
            .cells
            .iter()
            .filter(|&&cell| draft.get(cell) == [marker.letter])
            .collect();
        if marked.is_empty() {
            let free = sheet
                .cells
                .iter()
                .filter(|cell| is_free(cell) && !habit.is_marker(draft.get(**cell)));
            let cell = **free.collect::<Vec<_>>().choose(random)?;
            draft.set(cell, &[marker.letter]);
        }
        let kept = marked.iter().find(|cell| !is_free(cell)).or(marked.first());
        for cell in marked
            .iter()
            .filter(|&cell| marker.unique && Some(cell) != kept)
        {
            draft.set(**cell, habit.values.first()?);
        }
    }
    for (above, below) in sheet.mirrored().filter(|_| habit.symmetric) {
        let value = draft.get(above).to_vec();
        draft.set(below, &value);
    }
    Some(())
}

/// Spends spare edges on joining the parts, then moves the loops and repeats elsewhere.
fn rewire(draft: &mut Draft, graph: &Graph, wiring: Wiring, random: &mut Random) -> Option<()> {
    let count = graph.vertices.len;
    let mut edges = graph.edges.clone();
    let mut parts = Parts::new(count);
    let mut spare: Vec<_> = (0..edges.len())
        .filter(|&index| !parts.join(edges[index]))
        .collect();
    for vertex in (1..count).filter(|&vertex| wiring.connected && parts.root(vertex) == vertex) {
        edges[spare.pop()?] = [random.random_range(0..vertex), vertex];
    }
    let mut seen = HashSet::new();
    let mut is_new = |edge: [usize; 2]| {
        (wiring.loops || edge[0] != edge[1])
            && (wiring.repeats || seen.insert(identity(edge, wiring.directed)))
    };
    let bad: Vec<_> = (0..edges.len())
        .filter(|&index| !is_new(edges[index]))
        .collect();
    for index in bad {
        let mut tries =
            (0..30).map(|_| [random.random_range(0..count), random.random_range(0..count)]);
        edges[index] = tries.find(|&edge| is_new(edge))?;
    }
    for (places, edge) in graph.places.iter().zip(edges) {
        for (&place, end) in places.iter().zip(edge) {
            draft.set(place, &spell(end as i64 + graph.base));
        }
    }
    Some(())
}
