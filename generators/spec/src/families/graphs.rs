//! The families of trees and graphs.

use super::{Aspect, List};
use crate::Spec;
use crate::generate::style::Labels;
use crate::shapes::graph::GraphShape;
use crate::shapes::queries::Positions;
use crate::shapes::sequence::Pattern;
use crate::shapes::tree::Tree;

impl Spec {
    pub(super) fn graph_families(&self, list: &mut List) {
        use {GraphShape as G, Labels::*, Positions::Wide, Tree::*};
        let graphs = &self.model.graphs;
        let has_trees = !graphs.is_empty() || !self.roles.parents.is_empty();
        let any = graphs.iter().any(|graph| !graph.tree);
        let weighted = graphs.iter().any(|graph| {
            !graph.tree
                && self.model.scopes[self.model.vars[graph.ends[0]].scope]
                    .vars
                    .len()
                    > 2
        });
        let may_split = graphs.iter().any(|graph| !graph.connected);
        let repeats = graphs.iter().any(|graph| graph.has_repeats());
        let labelled = !graphs.is_empty();
        let shapes = [
            (
                has_trees,
                "path",
                "a path, numbered in order, to cause deep recursion",
                G::Tree(Path),
                Some(InOrder),
            ),
            (
                has_trees,
                "star",
                "one vertex joined to all others",
                G::Tree(Star),
                None,
            ),
            (
                weighted,
                "relaxed-hub",
                "a hub whose distance improves again and again",
                G::RelaxedHub,
                Some(InOrder),
            ),
            (
                weighted,
                "ladder",
                "a long grid that makes relaxation repeat",
                G::Ladder,
                Some(Shuffled),
            ),
            (
                any,
                "complete",
                "as dense as the limits allow",
                G::Complete,
                None,
            ),
            (
                any,
                "hubs",
                "a few vertices joined to all others",
                G::Hubs,
                None,
            ),
            (
                any,
                "layered",
                "layers with very many tied routes",
                G::Layered,
                None,
            ),
            (
                labelled,
                "path-backwards",
                "a path, listed from its far end",
                G::Tree(Path),
                Some(Backwards),
            ),
            (
                weighted,
                "detours",
                "detours of halving value, on which revisiting is exponential",
                G::Detours,
                None,
            ),
            (any, "cycle", "one long cycle", G::Cycle, None),
            (
                may_split,
                "disconnected",
                "several components, and vertex 1 alone",
                G::Disconnected,
                None,
            ),
            (
                has_trees,
                "caterpillar",
                "a path with a leaf on each vertex",
                G::Tree(Caterpillar),
                None,
            ),
            (any, "grid", "a square grid", G::Grid, None),
            (
                labelled,
                "path-shuffled",
                "a path with random labels",
                G::Tree(Path),
                Some(Shuffled),
            ),
            (
                has_trees,
                "broom",
                "a path that ends in a star",
                G::Tree(Broom),
                None,
            ),
            (
                has_trees,
                "binary-tree",
                "a complete binary tree",
                G::Tree(Binary),
                None,
            ),
            (
                weighted,
                "convex",
                "dense, and the shortest route visits every vertex",
                G::Convex,
                None,
            ),
            (
                has_trees,
                "deep-tree",
                "a random tree of great depth",
                G::Tree(Deep),
                None,
            ),
            (
                has_trees,
                "fork",
                "two long paths from the root",
                G::Tree(Fork),
                None,
            ),
            (
                repeats,
                "repeated-edges",
                "loops and parallel edges",
                G::Repeats,
                None,
            ),
            (
                any,
                "cactus",
                "small cycles and bridges in a row",
                G::Cactus,
                None,
            ),
            (
                any,
                "sparse-graph",
                "random, with as many edges as vertices",
                G::Sparse,
                None,
            ),
            (
                may_split,
                "no-edges",
                "as few edges as are allowed",
                G::Empty,
                None,
            ),
            (
                any,
                "bipartite",
                "random, without odd cycles",
                G::Bipartite,
                None,
            ),
            (
                has_trees,
                "shallow-tree",
                "a random tree of small depth",
                G::Tree(Shallow),
                None,
            ),
            (
                has_trees,
                "spider",
                "many long paths from the root",
                G::Tree(Spider),
                None,
            ),
        ];
        if weighted {
            let about = "dense, with the least weight on every edge, so that all routes tie";
            list.add(Aspect::Whole, "least-weights", about, |style| {
                (style.graph, style.numbers) = (Some(G::Complete), Some(Pattern::Least));
            });
        }
        for (_, name, about, shape, labels) in shapes.into_iter().filter(|shape| shape.0) {
            list.add(Aspect::Graph, name, about, |style| {
                (style.graph, style.labels) = (Some(shape), labels);
                style.positions = (shape == G::Tree(Fork)
                    || shape == G::Tree(Path) && labels != Some(Shuffled))
                .then_some(Wide);
            });
        }
    }
}
