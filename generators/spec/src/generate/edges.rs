//! Writes a tree or a graph into the rows of its scope.

use std::ops::Range;

use super::style::Labels;
use super::{Builder, MOST_ELEMENTS};
use crate::domains::Domains;
use crate::expr::{Expr, Op, Values};
use crate::input::ABSENT;
use crate::model::{Graph, Kind, VarId};
use crate::shapes::graph::{Demands, Edge, GraphShape, Weight};
use crate::shapes::tree::end_to_end;

impl<'a> Builder<'a> {
    pub(super) fn draw_edges(
        &mut self,
        graph: &'a Graph,
        rows: Range<usize>,
        domains: &Domains,
    ) -> Option<()> {
        use GraphShape::{Cactus, Cycle, Disconnected, Hubs, Random, Repeats};
        let (model, count) = (self.model, graph.vertices.eval(&self.cursor()));
        let shape = match self.style.graph {
            _ if graph.tree => GraphShape::Tree(self.tree()),
            Some(shape) => shape,
            None => {
                let tree = GraphShape::Tree(self.tree());
                self.choices.pick(&[
                    Random,
                    Random,
                    Random,
                    Random,
                    tree,
                    Cactus,
                    Cycle,
                    Disconnected,
                    Hubs,
                    Repeats,
                ])
            }
        };
        let is_weight = |&var: &VarId| {
            let is_number = matches!(model.vars[var].kind, Kind::Integer | Kind::Real { .. });
            is_number
                && !graph.ends.contains(&var)
                && !self.spec.roles.sizes.contains(&var)
                && self.input.values[var].len() == rows.start
        };
        let weight = model.scopes[model.vars[graph.ends[0]].scope]
            .vars
            .iter()
            .copied()
            .find(is_weight);
        let [u, v] = graph.ends;
        let demands_that = |op: Op, a: VarId, b: VarId| {
            model
                .constraints
                .iter()
                .any(|c| c.expr == op.of(Expr::Var(a), Expr::Var(b)))
        };
        let [ascending, descending] =
            [(u, v), (v, u)].map(|(a, b)| demands_that(Op::Lt, a, b) || demands_that(Op::Le, a, b));
        let differ = [Op::Ne, Op::Lt]
            .iter()
            .any(|&op| demands_that(op, u, v) || demands_that(op, v, u));
        // Vertices beyond those that the edges could touch get no place in the shape.
        let vertices = if count <= MOST_ELEMENTS as i128 {
            count
        } else {
            count.min(2 * rows.len() as i128)
        };
        let demands = Demands {
            vertices: vertices.try_into().ok()?,
            edges: rows.len(),
            both_ways: graph.directed && !graph.acyclic && !ascending && !descending,
            loops: graph.has_repeats() && !graph.acyclic && !differ,
            repeats: graph.has_repeats(),
            connected: graph.connected,
            weights: weight.map_or(0, |weight| domains.vars[weight].width().min(1 << 60) as u64),
        };
        let mut edges = shape.build(demands, &mut self.random);
        (edges.len() == rows.len()).then_some(())?;

        let style = self.style.labels.unwrap_or_else(|| {
            self.choices.pick(&[
                Labels::Shuffled,
                Labels::Shuffled,
                Labels::InOrder,
                Labels::Backwards,
            ])
        });
        let keeps_order = graph.directed && (ascending || descending);
        let labels = self.labels(
            graph,
            demands.vertices,
            count,
            style == Labels::Shuffled && !keeps_order,
        );
        let order = match shape {
            GraphShape::Tree(_) if edges.len() + 1 >= labels.len() => end_to_end(
                &[0].into_iter()
                    .chain(edges.iter().map(|edge| edge.ends[0]))
                    .take(labels.len())
                    .collect::<Vec<_>>(),
            ),
            _ => (0..labels.len()).collect(),
        };
        self.vertices = Some((
            &graph.vertices,
            order.into_iter().map(|vertex| labels[vertex]).collect(),
        ));
        match style {
            Labels::InOrder => {}
            Labels::Backwards => edges.reverse(),
            Labels::Shuffled => self.random.shuffle(&mut edges),
        }
        // A `multigraph` may well be directed, so only edges that are certainly undirected are turned round.
        let may_turn = !graph.directed && !graph.has_repeats();
        for &Edge { ends: [a, b], .. } in &edges {
            let [a, b] = if graph.acyclic {
                [a.min(b), a.max(b)]
            } else {
                [a, b]
            }
            .map(|end| labels[end]);
            let turned = match style {
                _ if ascending || descending => (a > b) == ascending,
                Labels::Backwards => may_turn,
                Labels::Shuffled => may_turn && self.random.percent(50),
                Labels::InOrder => false,
            };
            self.input.values[u].push(if turned { b } else { a });
            self.input.values[v].push(if turned { a } else { b });
        }
        if let Some(weight) = weight.filter(|_| edges.iter().any(|edge| edge.weight != Weight::Any))
        {
            let range = domains.vars[weight];
            let value = |edge: &Edge| match edge.weight {
                Weight::Any => self.random.within(range),
                Weight::Above(extra) => range.clamp(range.clamp(0) + i128::from(extra)),
                Weight::Greatest => range.hi,
            };
            self.input.values[weight].extend(edges.iter().map(value));
        }
        Some(())
    }

    /// The number of each vertex of a shape. Its first and last vertices get those that the input
    /// names outside the edges, as a source and a target, or else the first and last numbers.
    fn labels(&mut self, graph: &Graph, vertices: usize, count: i128, shuffled: bool) -> Vec<i128> {
        let (model, step) = (self.model, count / vertices.max(1) as i128);
        let mut labels: Vec<_> = (0..vertices as i128)
            .map(|vertex| graph.base + vertex * step)
            .collect();
        let last = graph.base + count - 1;
        if let Some(label) = labels.last_mut() {
            *label = last;
        }
        if shuffled {
            self.random.shuffle(&mut labels);
        }
        let around = model.scopes[model.vars[graph.ends[0]].scope].parent;
        let is_vertex = |var: &&VarId| {
            self.spec.roles.bounded_by[**var].is_some_and(|size| graph.vertices == Expr::Var(size))
        };
        let at = self.cursor();
        let mut named: Vec<_> = model.scopes[around]
            .vars
            .iter()
            .filter(is_vertex)
            .map(|&var| at.var(var))
            .filter(|&value| value != ABSENT)
            .collect();
        if named.is_empty() && self.choices.percent(75) {
            named = vec![graph.base, last];
        }
        named.dedup();
        for (place, label) in [0, vertices.saturating_sub(1)]
            .into_iter()
            .zip(named)
            .filter(|_| !graph.acyclic || shuffled)
        {
            if let Some(at) = labels.iter().position(|&own| own == label) {
                labels.swap(place, at);
            }
        }
        labels
    }
}
