//! Tables whose rows name two elements of one dimension: edges, and ranges.

use std::collections::HashSet;
use std::ops::Range;

use super::document::{Dimension, Document};
use super::draft::{Draft, Picks};
use super::grammar::{Column, Place};

/// Above this, a number that others stay below is a bound and not a count of vertices.
pub(crate) const MOST_ELEMENTS: usize = 2_000_000;

/// An edge list.
pub(crate) struct Graph<'d> {
    /// The column of each edge's first end.
    pub column: Column,
    pub vertices: &'d Dimension,
    /// The same as `vertices` in a tree.
    pub table: &'d Dimension,
    pub base: i64,
    pub places: Vec<[Place; 2]>,
    /// From 0.
    pub edges: Vec<[usize; 2]>,
}

impl Document<'_> {
    pub fn graphs(&self) -> Vec<Graph<'_>> {
        let mut graphs = Vec::new();
        for pair in self.series.windows(2) {
            let [from, to] = pair else { continue };
            let paired = from.column.tag == 0
                && from.column.shape == to.column.shape
                && from.places.len() == to.places.len();
            let Some(&(table, _)) = self.rows.get(&from.places[0].line).filter(|_| paired) else {
                continue;
            };
            let base_in = |dimension: &Dimension, place| {
                dimension
                    .references
                    .iter()
                    .find(|r| r.place == place)
                    .map(|r| r.base)
            };
            let found = self.dimensions.iter().find_map(|vertices| {
                let base = base_in(vertices, from.places[0])?;
                (base_in(vertices, to.places[0]) == Some(base)).then_some((vertices, base))
            });
            let Some((vertices, base)) =
                found.filter(|(v, _)| v.len <= MOST_ELEMENTS && !v.is_square())
            else {
                continue;
            };
            let vertex = |place| {
                let index = usize::try_from(self.integer(place)?.checked_sub(base)?).ok()?;
                (index < vertices.len).then_some(index)
            };
            let places: Vec<_> = from
                .places
                .iter()
                .zip(&to.places)
                .map(|(&a, &b)| [a, b])
                .collect();
            let edges = places.iter().map(|&[a, b]| Some([vertex(a)?, vertex(b)?]));
            if let Some(edges) = edges.collect() {
                let table = &self.dimensions[table];
                graphs.push(Graph {
                    column: from.column,
                    vertices,
                    table,
                    base,
                    places,
                    edges,
                });
            }
        }
        graphs
    }
}

impl Graph<'_> {
    pub fn has_loops(&self) -> bool {
        self.edges.iter().any(|[a, b]| a == b)
    }

    pub fn has_repeats(&self, directed: bool) -> bool {
        let mut seen = HashSet::new();
        !self
            .edges
            .iter()
            .all(|&edge| seen.insert(identity(edge, directed)))
    }

    pub fn is_connected(&self) -> bool {
        let mut parts = Parts::new(self.vertices.len);
        self.edges.iter().filter(|&&edge| parts.join(edge)).count() + 1 >= self.vertices.len
    }

    /// Merges the ends of some edges, which keeps a tree a tree and a connected graph connected.
    pub fn contract(&self, document: &Document, edges: Range<usize>) -> Option<Vec<u8>> {
        let mut parts = Parts::new(self.vertices.len);
        for &edge in &self.edges[edges] {
            parts.join(edge);
        }
        let roots: Vec<_> = (0..self.vertices.len)
            .map(|vertex| parts.root(vertex))
            .collect();
        let vertices: Vec<_> = (0..roots.len())
            .filter(|&vertex| roots[vertex] == vertex)
            .collect();
        let mut seen = HashSet::new();
        let stays = |&index: &usize| {
            let [a, b] = self.edges[index].map(|end| roots[end]);
            a != b && seen.insert(identity([a, b], false))
        };
        let edges: Vec<_> = (0..self.edges.len()).filter(stays).collect();
        let mut draft = Draft::new(document);
        draft.renumber(self.vertices, |old, _| {
            roots
                .get(old)
                .map_or(0, |root| vertices.partition_point(|kept| kept < root))
        });
        let mut picks = Picks::of(&vertices);
        if std::ptr::eq(self.vertices, self.table) {
            picks.edges = Some((self.places[0][0].line, &edges));
        } else {
            draft.resize(self.table, Picks::of(&edges))?;
        }
        draft.resize(self.vertices, picks)?;
        Some(draft.render())
    }
}

/// What two edges share if one repeats the other.
pub(crate) fn identity([a, b]: [usize; 2], directed: bool) -> [usize; 2] {
    if directed {
        [a, b]
    } else {
        [a.min(b), a.max(b)]
    }
}

/// The connected parts of a graph, each known by its least vertex.
pub(crate) struct Parts(Vec<usize>);

impl Parts {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Whether the edge joined two parts.
    pub fn join(&mut self, [a, b]: [usize; 2]) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
