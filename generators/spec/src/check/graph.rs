//! Checks that edges form the declared kind of graph.

use std::ops::Range;

use super::{Broken, Checker};
use crate::components::Components;
use crate::model::Graph;

impl Checker<'_> {
    pub(super) fn graph(&self, graph: &Graph) -> Option<Broken> {
        let scope = self.model.vars[graph.ends[0]].scope;
        let home = self.model.scopes[scope].parent;
        self.find(home, |at| {
            let rows = self.input.rows(scope, at.rows[home]);
            let last = rows.clone().last();
            let (row, facts) = self.graph_fault(graph, graph.vertices.eval(at), rows)?;
            let count = || {
                graph
                    .vertices
                    .vars()
                    .first()
                    .map(|&var| (var, at.rows[self.model.vars[var].scope]))
            };
            let place = row.or(last).map(|row| (graph.ends[0], row)).or_else(count);
            Some(Broken {
                place,
                facts,
                constraint: graph.source.text.clone(),
            })
        })
    }

    /// The row to blame, and what is wrong. The ends are known to be in range.
    fn graph_fault(
        &self,
        graph: &Graph,
        vertices: i128,
        rows: Range<usize>,
    ) -> Option<(Option<usize>, String)> {
        let ends = |row: usize| graph.ends.map(|end| self.input.values[end][row]);
        let blame = |row: usize, why: &str| {
            Some((
                Some(row),
                format!("the edge {} {} {why}", ends(row)[0], ends(row)[1]),
            ))
        };
        if !graph.has_repeats() {
            if let Some(row) = rows.clone().find(|&row| ends(row)[0] == ends(row)[1]) {
                return blame(row, "is a loop");
            }
            let key = |[u, v]: [i128; 2]| {
                if graph.directed || u < v {
                    [u, v]
                } else {
                    [v, u]
                }
            };
            // In a tree a repeated edge shows as a cycle, without sorting.
            let mut sorted: Vec<_> = rows
                .clone()
                .filter(|_| !graph.tree)
                .map(|row| (key(ends(row)), row))
                .collect();
            sorted.sort_unstable();
            if let Some(row) = sorted
                .windows(2)
                .filter(|pair| pair[0].0 == pair[1].0)
                .map(|pair| pair[1].1)
                .min()
            {
                return blame(row, "is repeated");
            }
        }
        let edges = rows.len() as i128;
        if graph.connected && edges < vertices - 1 || graph.tree && edges != vertices - 1 {
            return Some((
                None,
                format!("there are {edges} edges on {vertices} vertices"),
            ));
        }
        if graph.connected {
            let mut components = Components::new(vertices.max(0) as usize);
            for row in rows.clone() {
                let [u, v] = ends(row).map(|end| (end - graph.base) as usize);
                if !components.join(u, v) && graph.tree {
                    return blame(row, "closes a cycle");
                }
            }
            if components.count() > 1 {
                return Some((
                    None,
                    format!("the graph has {} components", components.count()),
                ));
            }
        }
        (graph.acyclic && has_cycle(rows.map(ends).collect()))
            .then(|| (None, "the graph has a cycle".to_owned()))
    }
}

/// Whether directed edges form a cycle. Only the vertices that edges start at take memory.
fn has_cycle(mut edges: Vec<[i128; 2]>) -> bool {
    edges.sort_unstable();
    let first_from = |vertex| {
        Some(edges.partition_point(|edge| edge[0] < vertex))
            .filter(|&at| edges.get(at).is_some_and(|edge| edge[0] == vertex))
    };
    let targets: Vec<_> = edges.iter().map(|edge| first_from(edge[1])).collect();
    let mut waiting = vec![0_usize; edges.len()];
    targets
        .iter()
        .flatten()
        .for_each(|&target| waiting[target] += 1);
    let mut ready: Vec<_> = (0..edges.len())
        .filter(|&at| waiting[at] == 0 && (at == 0 || edges[at - 1][0] != edges[at][0]))
        .collect();
    let mut removed = 0;
    while let Some(first) = ready.pop() {
        for at in (first..edges.len()).take_while(|&at| edges[at][0] == edges[first][0]) {
            removed += 1;
            if let Some(target) = targets[at] {
                waiting[target] -= 1;
                ready.extend((waiting[target] == 0).then_some(target));
            }
        }
    }
    removed < edges.len()
}
