//! A rule that inputs may follow, and its text in a spec.

use crate::input::Input;
use crate::model::{Model, VarId};

/// What a rule says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// `lesser < greater`, or `<=`.
    Order {
        lesser: VarId,
        greater: VarId,
        strict: bool,
    },
    Distinct(VarId),
    Unequal([VarId; 2]),
    /// Two values of a table are the ends of edges, between as many vertices as a third says.
    Graph {
        kind: GraphKind,
        vertices: VarId,
        ends: [VarId; 2],
    },
    /// Anything else, as a spec writes it.
    Other(String),
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum GraphKind {
    Multigraph,
    Digraph,
    Graph,
    Dag,
    Connected,
}

/// A constraint that all known inputs meet.
#[derive(Clone)]
pub(super) struct Rule {
    pub claim: Claim,
    /// Whether to believe it with no validator to ask.
    pub is_likely: bool,
    /// Its text, with the constraints that its meaning depends on.
    pub source: String,
    /// The layout with just that.
    pub model: Model,
}

impl Rule {
    pub fn holds(&self, input: &Input) -> bool {
        super::meets(&self.model, input)
    }
}

impl GraphKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Multigraph => "multigraph",
            Self::Digraph => "digraph",
            Self::Graph => "graph",
            Self::Dag => "dag",
            Self::Connected => "connected",
        }
    }
}

impl Claim {
    /// The lesser and the greater value, if it is an order.
    pub fn ordered(&self) -> Option<[VarId; 2]> {
        match *self {
            Self::Order {
                lesser, greater, ..
            } => Some([lesser, greater]),
            _ => None,
        }
    }

    /// The kind of graph and the ends of its edges, if it is a graph.
    pub fn graph(&self) -> Option<(GraphKind, [VarId; 2])> {
        match *self {
            Self::Graph { kind, ends, .. } => Some((kind, ends)),
            _ => None,
        }
    }

    pub fn text(&self, model: &Model) -> String {
        let name = |var: &VarId| &model.vars[*var].name;
        match self {
            Self::Order {
                lesser,
                greater,
                strict,
            } => {
                format!(
                    "{} {} {}",
                    name(lesser),
                    if *strict { "<" } else { "<=" },
                    name(greater)
                )
            }
            Self::Distinct(var) => format!("distinct({})", name(var)),
            Self::Graph {
                kind,
                vertices,
                ends: [u, v],
            } => format!(
                "{}({}, {}, {})",
                kind.name(),
                name(vertices),
                name(u),
                name(v)
            ),
            Self::Unequal([a, b]) => format!("{} != {}", name(a), name(b)),
            Self::Other(text) => text.clone(),
        }
    }
}
