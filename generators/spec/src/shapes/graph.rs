//! Graphs with an exact number of edges. Routes are meant to lead from the first vertex to the last.

use std::collections::HashSet;

use super::tree::Tree;
use crate::components::Components;
use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GraphShape {
    /// A tree, and short cuts if more edges are needed.
    Tree(Tree),
    Random,
    /// Random, with about as many edges as vertices.
    Sparse,
    Empty,
    /// Several random components. The first vertex has no edge.
    Disconnected,
    Complete,
    Cycle,
    /// Small cycles in a row, joined by bridges or at a vertex.
    Cactus,
    Bipartite,
    Grid,
    /// A long grid with light rungs and heavy rails, on which queue-based Bellman-Ford is slow.
    Ladder,
    /// Layers with all edges between neighbours, and so very many tied routes.
    Layered,
    /// A few vertices are joined to all others.
    Hubs,
    /// A path of which each vertex gives a better route to one hub with many neighbours.
    RelaxedHub,
    /// Detours that halve in value, so that a search which revisits vertices takes exponential time.
    Detours,
    /// Each vertex has an edge to all later ones, and the shortest route visits them all.
    Convex,
    /// Loops and repeated edges, where they are allowed.
    Repeats,
}

/// What a shape wants of an edge's weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weight {
    Any,
    /// So much more than the least weight.
    Above(u64),
    Greatest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [usize; 2],
    pub weight: Weight,
}

/// What the graph must be like. The edge count is one that such a graph can have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demands {
    pub vertices: usize,
    pub edges: usize,
    /// An edge and its reverse are different edges.
    pub both_ways: bool,
    pub loops: bool,
    pub repeats: bool,
    pub connected: bool,
    /// The difference between the greatest weight and the least.
    pub weights: u64,
}

impl GraphShape {
    /// How many vertices and edges show the shape best, given the most that there may be.
    pub fn proportions(self, vertices: i128, edges: i128) -> (i128, i128) {
        let per_vertex = |halves: i128| {
            let vertices = vertices.min((edges * 2 / halves).max(4));
            (vertices, edges.min(vertices * halves / 2))
        };
        match self {
            Self::Tree(_) => (vertices.min(edges + 1), edges.min(vertices - 1)),
            Self::Empty => (vertices, 0),
            Self::Complete | Self::Convex => {
                (vertices.min((1 + (1 + 8 * edges).isqrt()) / 2), edges)
            }
            Self::Cycle | Self::Sparse => per_vertex(2),
            Self::Cactus | Self::RelaxedHub | Self::Detours => per_vertex(3),
            Self::Grid | Self::Ladder | Self::Layered => per_vertex(4),
            Self::Random | Self::Bipartite | Self::Disconnected | Self::Repeats | Self::Hubs => {
                (per_vertex(4).0, edges)
            }
        }
    }

    pub fn build(self, demands: Demands, random: &mut Random) -> Vec<Edge> {
        let mut builder = Builder {
            demands,
            edges: Vec::with_capacity(demands.edges),
            seen: HashSet::new(),
            components: Components::new(demands.vertices),
            random,
        };
        if demands.vertices > 0 {
            builder.outline(self);
            builder.connect();
            builder.fill(self);
        }
        builder.edges
    }
}

struct Builder<'a> {
    demands: Demands,
    edges: Vec<Edge>,
    seen: HashSet<[usize; 2]>,
    components: Components,
    random: &'a mut Random,
}

impl Builder<'_> {
    fn is_full(&self) -> bool {
        self.edges.len() >= self.demands.edges
    }

    /// Adds the edge if it is allowed, and leaves enough edges to connect the graph.
    fn add(&mut self, u: usize, v: usize, weight: Weight) {
        let Demands {
            vertices,
            both_ways,
            loops,
            repeats,
            connected,
            ..
        } = self.demands;
        if self.is_full() || u.max(v) >= vertices || u == v && !loops {
            return;
        }
        let spare = self.demands.edges - self.edges.len() >= self.components.count();
        if connected && !self.components.join(u, v) && !spare {
            return;
        }
        let is_tree = connected && self.demands.edges < vertices;
        if repeats
            || is_tree
            || self
                .seen
                .insert(if both_ways || u < v { [u, v] } else { [v, u] })
        {
            self.edges.push(Edge {
                ends: [u, v],
                weight,
            });
        }
    }

    fn outline(&mut self, shape: GraphShape) {
        let Demands {
            vertices: n,
            edges: m,
            weights,
            ..
        } = self.demands;
        match shape {
            GraphShape::Tree(tree) => {
                for vertex in 1..n {
                    let parent = tree.parent(vertex, n, self.random);
                    self.add(parent, vertex, Weight::Any);
                }
            }
            GraphShape::Cycle => {
                (0..n).for_each(|vertex| self.add(vertex, (vertex + 1) % n, Weight::Any))
            }
            GraphShape::Cactus => {
                let mut first = 0;
                while first + 1 < n {
                    let last = (first + 1 + self.random.below(4)).min(n - 1);
                    (first..last).for_each(|vertex| self.add(vertex, vertex + 1, Weight::Any));
                    if last > first + 1 {
                        self.add(last, first, Weight::Any);
                    }
                    first = last;
                }
            }
            GraphShape::Grid => self.grid(n.isqrt(), Weight::Any),
            GraphShape::Ladder => self.grid(
                n.isqrt().min(if self.demands.both_ways { 6 } else { 10 }),
                Weight::Above(0),
            ),
            GraphShape::Layered => {
                let width = (m / n).max(2);
                for from in 0..n - 1 {
                    let next = from.div_ceil(width) * width + 1;
                    (next..(next + width).min(n))
                        .for_each(|to| self.add(from, to, Weight::Above(1)));
                }
            }
            GraphShape::Hubs => {
                for hub in [n / 2, 0, n - 1].into_iter().chain(1..n).take(m / n + 1) {
                    for vertex in (0..n).filter(|&vertex| vertex != hub) {
                        self.add(vertex.min(hub), vertex.max(hub), Weight::Any);
                    }
                }
            }
            GraphShape::RelaxedHub => {
                let hub = (n / 2).min(weights as usize / 3 + 1);
                for vertex in 0..hub {
                    if vertex + 1 < hub {
                        self.add(vertex, vertex + 1, Weight::Above(0));
                    }
                    self.add(vertex, hub, Weight::Above(3 * (hub - vertex) as u64));
                }
                let last = n - 1;
                (hub + 1..last).for_each(|vertex| self.add(hub, vertex, Weight::Above(1)));
                self.add(last.saturating_sub(1), last, Weight::Greatest);
            }
            GraphShape::Detours => {
                let levels = weights.max(2).ilog2() as usize;
                for (step, first) in (0..n).step_by(2).enumerate() {
                    let value = weights >> (step % levels);
                    self.add(first, first + 2, Weight::Above(value));
                    self.add(first, first + 1, Weight::Above(value / 4));
                    self.add(first + 1, first + 2, Weight::Above(0));
                }
            }
            GraphShape::Convex => {
                let mut gaps = 1..n;
                while let Some(gap) = gaps.next().filter(|_| !self.is_full()) {
                    (gap..n).for_each(|to| {
                        self.add(to - gap, to, Weight::Above((gap * gap * 2 - 2) as u64))
                    });
                }
            }
            GraphShape::Disconnected | GraphShape::Bipartite | GraphShape::Repeats => {
                let parts = 2 + self.random.below(3);
                for _ in 0..2 * m {
                    let (u, v) = (self.random.below(n), self.random.below(n));
                    match (shape, self.edges.last()) {
                        (GraphShape::Bipartite, _) => self.add(u & !1, v | 1, Weight::Any),
                        (GraphShape::Disconnected, _) => self.add(
                            u.max(1),
                            (v / parts * parts + u.max(1) % parts).max(1),
                            Weight::Any,
                        ),
                        (_, Some(&Edge { ends: [a, b], .. })) => {
                            let [u, v] =
                                self.random.pick(&[[a, b], [b, a], [u, u], [u, v], [b, v]]);
                            self.add(u, v, Weight::Any);
                        }
                        _ => self.add(u, v, Weight::Any),
                    }
                }
            }
            GraphShape::Random | GraphShape::Sparse | GraphShape::Complete | GraphShape::Empty => {}
        }
    }

    /// A grid whose columns have `height` vertices.
    fn grid(&mut self, height: usize, rung: Weight) {
        for vertex in 0..self.demands.vertices {
            if !(vertex + 1).is_multiple_of(height) {
                self.add(vertex, vertex + 1, rung);
                if self.demands.both_ways && rung != Weight::Any {
                    self.add(vertex + 1, vertex, rung);
                }
            }
            self.add(vertex, vertex + height, Weight::Any);
        }
    }

    fn connect(&mut self) {
        for vertex in (1..self.demands.vertices)
            .filter(|_| self.demands.connected)
            .collect::<Vec<_>>()
        {
            if self.components.find(vertex) != 0 {
                let earlier = self.random.below(vertex);
                self.add(earlier, vertex, Weight::Any);
            }
        }
    }

    /// Adds the remaining edges: random ones, or else ones between near vertices, which keep long routes long.
    fn fill(&mut self, shape: GraphShape) {
        use GraphShape::{Bipartite, Complete, Disconnected, Empty, Hubs, Random, Repeats, Sparse};
        let Demands {
            vertices: n,
            edges: m,
            both_ways,
            ..
        } = self.demands;
        let is_random = matches!(
            shape,
            Random | Sparse | Empty | Disconnected | Bipartite | Repeats | Hubs
        );
        let weight = if is_random || matches!(shape, Complete | GraphShape::Tree(_)) {
            Weight::Any
        } else {
            Weight::Greatest
        };
        // A bounded number of draws, of which most succeed unless the graph is dense.
        for _ in 0..if is_random { 2 * m } else { 0 } {
            let (u, v) = (self.random.below(n), self.random.below(n));
            self.add(u, v, weight);
        }
        loop {
            let before = self.edges.len();
            let mut gaps = (1..n).chain([0]);
            while let Some(gap) = gaps.next().filter(|_| !self.is_full()) {
                for to in gap..n {
                    self.add(to - gap, to, weight);
                    if both_ways && gap > 0 {
                        self.add(to, to - gap, weight);
                    }
                }
            }
            if self.edges.len() == before {
                break;
            }
        }
    }
}
