//! What a spec says, in the form that reading, checking and generating share.
//!
//! Everything that repeats is a [`Scope`]: a `repeat`, a list, the rows of a grid, the cells of a row,
//! the characters of a string. Every value is a [`Var`] that has one number in each row of its scope.

use crate::error::Source;
use crate::expr::Expr;

/// An index into [`Model::vars`].
pub(crate) type VarId = usize;
/// An index into [`Model::scopes`]. A scope's id is greater than its parent's.
pub(crate) type ScopeId = usize;
/// An index into [`Model::totals`].
pub(crate) type TotalId = usize;

/// The scope that has one row: the whole input.
pub(crate) const FILE: ScopeId = 0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub vars: Vec<Var>,
    pub scopes: Vec<Scope>,
    pub layout: Vec<Node>,
    pub totals: Vec<Total>,
    pub constraints: Vec<Constraint>,
    pub distinct: Vec<Distinct>,
    pub unequal_strings: Vec<UnequalStrings>,
    pub graphs: Vec<Graph>,
    pub promises: Vec<Promise>,
}

#[derive(Clone, Debug)]
pub(crate) struct Var {
    pub name: String,
    pub kind: Kind,
    pub scope: ScopeId,
    /// The outermost scope of the list, grid or string that the name stands for. `None` for a single value.
    pub collection: Option<ScopeId>,
    pub branch: Option<Branch>,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Integer,
    /// Held as an integer, multiplied by ten to the power of `decimals`.
    Real {
        decimals: u32,
        /// Whether trailing zeros are written.
        padded: bool,
    },
    /// Held as a byte. The alphabet is in the order that the user wrote it.
    Character {
        alphabet: Vec<u8>,
    },
    /// The length of a string, or the count of a `repeat until`. It is not written.
    Length,
    /// Which line of an `either` a row has, from 0.
    Choice {
        lines: usize,
    },
}

/// The lines of an `either` that something belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    pub choice: VarId,
    /// One bit for each line.
    pub lines: u64,
}

impl Branch {
    pub fn has(self, choice: i128) -> bool {
        (0..64).contains(&choice) && self.lines >> choice & 1 == 1
    }
}

/// Lists and repeats with the same parent and the same count share one scope.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// The file is its own parent.
    pub parent: ScopeId,
    /// How many rows it has in each row of its parent.
    pub count: Expr,
    pub vars: Vec<VarId>,
    pub children: Vec<ScopeId>,
    /// In the other lines of the `either` it has no rows.
    pub branch: Option<Branch>,
}

/// A part of the text.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    Line(Vec<Item>),
    Repeat {
        scope: ScopeId,
        until: Option<Until>,
        body: Vec<Node>,
    },
    /// Each line starts with a literal.
    Either {
        choice: VarId,
        lines: Vec<Vec<Item>>,
    },
}

/// What ends a repeat whose count is not written. Its scope's count is a [`Kind::Length`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    Line(Vec<u8>),
    End,
}

/// A part of a line.
#[derive(Clone, Debug)]
pub(crate) enum Item {
    Literal(Vec<u8>),
    Number(VarId),
    /// The characters of a variable, without spaces between them.
    Text {
        var: VarId,
        /// Set if the string gives its own length.
        length: Option<VarId>,
        /// It is alone on its line, and so may hold spaces.
        whole_line: bool,
    },
    List {
        scope: ScopeId,
        item: Box<Item>,
        /// Set if the list runs to the end of the line, and so gives its own length.
        length: Option<VarId>,
    },
}

/// A sum, least or greatest value. There is one in each row of the parent of `over`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Total {
    pub fold: Fold,
    pub term: Expr,
    /// The outermost scope that it runs over.
    pub over: ScopeId,
    /// The scope in which `term` is evaluated: `over`, or one within it.
    pub inner: ScopeId,
    pub branch: Option<Branch>,
    /// Set if it counts the elements of a variable that have one of these values.
    pub counted: Option<(VarId, Vec<i128>)>,
    /// How many decimals its value has.
    pub decimals: u32,
    /// As the user would write it.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Min,
    Max,
}

/// A condition that holds in each row of a scope.
#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub expr: Expr,
    pub scope: ScopeId,
    pub branch: Option<Branch>,
    pub origin: Origin,
    /// The part of the source that it stands for, such as one link of a chain.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The user wrote this comparison.
    Stated,
    /// It is part of the meaning of something stated, as the range of a permutation is.
    Implied,
    /// It follows from the other rules. It guides generation, and is not checked.
    Derived,
}

/// No two rows have the same values in these variables.
#[derive(Clone, Debug)]
pub(crate) struct Distinct {
    pub vars: Vec<VarId>,
    pub over: ScopeId,
    /// Whole strings are compared, one for each row of `over`.
    pub strings: bool,
    pub source: Source,
}

/// Two strings differ as wholes.
#[derive(Clone, Debug)]
pub(crate) struct UnequalStrings {
    pub vars: [VarId; 2],
    /// They are compared in each row of this scope.
    pub scope: ScopeId,
    /// The constraint as it was written.
    pub text: String,
}

/// The rows of a scope are edges.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub vertices: Expr,
    pub ends: [VarId; 2],
    /// The number of the first vertex, 0 or 1.
    pub base: i128,
    pub directed: bool,
    /// It is declared a `multigraph`.
    pub multi: bool,
    /// It is declared a `graph` or a `tree`, which a group may do with a `multigraph`.
    pub simple: bool,
    pub connected: bool,
    pub acyclic: bool,
    pub tree: bool,
    pub source: Source,
}

impl Graph {
    /// Whether it may have loops and repeated edges.
    pub fn has_repeats(&self) -> bool {
        self.multi && !self.simple
    }
}

/// Something that holds for the reference's output.
#[derive(Clone, Debug)]
pub(crate) enum Promise {
    /// Every number `x` in it has `x.cmp(value)` among `allowed`.
    Number {
        value: f64,
        /// The value, if it is an integer.
        exact: Option<i128>,
        allowed: Vec<std::cmp::Ordering>,
    },
    /// Every line is this text, or no line is.
    Line { text: Vec<u8>, equal: bool },
}

impl Model {
    /// Whether the number of rows of some scope depends on `var`.
    pub fn is_count(&self, var: VarId) -> bool {
        self.scopes
            .iter()
            .any(|scope| scope.count.vars().contains(&var))
    }

    /// The scopes from just below `top` down to `bottom`, which lies within `top`.
    pub fn path(&self, top: ScopeId, bottom: ScopeId) -> Vec<ScopeId> {
        let mut path: Vec<_> = self.upwards(bottom).take_while(|&s| s != top).collect();
        path.reverse();
        path
    }

    /// `scope` and the scopes around it, without the file.
    pub fn upwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&s| Some(self.scopes[s].parent))
            .take_while(|&s| s != FILE)
    }

    /// Whether `inner` is `outer` or lies within it.
    pub fn is_within(&self, inner: ScopeId, outer: ScopeId) -> bool {
        outer == FILE || self.upwards(inner).any(|scope| scope == outer)
    }

    /// The scope that has one value of the total in each row.
    pub fn home(&self, total: TotalId) -> ScopeId {
        self.scopes[self.totals[total].over].parent
    }

    /// The outermost scope that a variable's subscripts run over.
    pub fn outermost(&self, var: VarId) -> ScopeId {
        self.vars[var].collection.unwrap_or(self.vars[var].scope)
    }

    /// The scopes of the rows and of the cells, if `var` is a grid.
    pub fn grid(&self, var: VarId) -> Option<[ScopeId; 2]> {
        let (rows, cells) = (self.vars[var].collection?, self.vars[var].scope);
        let even = |var: &VarId| self.vars[*var].scope != rows;
        (rows != cells && self.scopes[cells].count.vars().iter().all(even)).then_some([rows, cells])
    }

    /// How many decimals the variable's values are scaled by.
    pub fn decimals(&self, var: VarId) -> u32 {
        match self.vars[var].kind {
            Kind::Real { decimals, .. } => decimals,
            _ => 0,
        }
    }
}

impl Item {
    /// The literals that a line starts with, as they are written.
    pub fn prefix(line: &[Self]) -> Vec<u8> {
        let literals = line.iter().map_while(|item| match item {
            Self::Literal(text) => Some(&text[..]),
            _ => None,
        });
        literals.collect::<Vec<_>>().join(&b' ')
    }
}
