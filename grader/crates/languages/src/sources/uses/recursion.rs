//! Finds recursion, as a cycle in the graph of calls among the submission's own functions.

use std::collections::{HashMap, HashSet};

use super::{Function, IsOwn, Place, Program, Use};
use crate::syntax::Node;

/// A call of one of the submission's functions.
struct Edge {
    /// The index of that function.
    callee: usize,
    /// Where the call stands in the caller's file.
    offset: usize,
}

impl<'a> Program<'a> {
    /// The first call that leads back to the function that makes it.
    pub(super) fn recursion(&self, certainty: Use) -> Option<Place> {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, function) in self.functions.iter().enumerate() {
            by_name.entry(&function.name).or_default().push(index);
        }
        let graph: Vec<Vec<Edge>> = (0..self.functions.len())
            .map(|caller| self.calls_made_by(caller, &by_name, certainty))
            .collect();
        graph.iter().enumerate().find_map(|(caller, edges)| {
            let edge = edges
                .iter()
                .take_while(|_| self.has_time())
                .find(|edge| leads_to(&graph, edge.callee, caller))?;
            Some((self.functions[caller].file, edge.offset))
        })
    }

    fn calls_made_by(
        &self,
        caller: usize,
        by_name: &HashMap<&str, Vec<usize>>,
        certainty: Use,
    ) -> Vec<Edge> {
        let least = match certainty {
            Use::Certain => IsOwn::Yes,
            Use::Possible => IsOwn::Perhaps,
        };
        let Function { file, node, .. } = self.functions[caller];
        // Functions are listed in the order of the source, so those nested in this one follow it.
        let nested: Vec<Node> = self.functions[caller + 1..]
            .iter()
            .take_while(|next| next.file == file && node.contains(next.node))
            .map(|next| next.node)
            .collect();
        let names = node
            .descendants()
            .filter(|word| word.is_word() && by_name.contains_key(&*word.text()))
            .take_while(|_| self.has_time())
            .filter(|word| nested.iter().all(|inner| !inner.contains(*word)));
        let mut edges = Vec::new();
        for call in names.filter_map(Node::as_callee) {
            let mut callees = by_name[&*call.name.text()].clone();
            callees.retain(|&callee| self.calls(&call, &self.functions[callee]) >= least);
            // Of overloads with as many parameters, only the types would tell which is called.
            if callees.len() == 1 || certainty == Use::Possible {
                let offset = call.name.range().start;
                edges.extend(callees.into_iter().map(|callee| Edge { callee, offset }));
            }
        }
        edges
    }
}

fn leads_to(graph: &[Vec<Edge>], start: usize, goal: usize) -> bool {
    let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(next) = pending.pop() {
        let callees = graph[next].iter().map(|edge| edge.callee);
        pending.extend(callees.filter(|callee| seen.insert(*callee)));
    }
    seen.contains(&goal)
}
