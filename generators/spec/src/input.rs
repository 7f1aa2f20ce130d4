//! An input as values, and a position within it.

use std::ops::{ControlFlow, Range};

use crate::expr::{Expr, Values};
use crate::model::{Branch, FILE, Model, ScopeId, TotalId, VarId};

/// What a variable holds in a row whose `either` took another line.
pub(crate) const ABSENT: i128 = i128::MIN;

/// One input of a [`Spec`](crate::Spec), parsed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    /// For each variable, its value in each row of its scope, through the whole file.
    pub(crate) values: Vec<Vec<i128>>,
    /// For each scope and each row of its parent, where its rows end.
    pub(crate) ends: Vec<Vec<usize>>,
}

impl Input {
    pub(crate) fn empty(model: &Model) -> Self {
        let mut ends = vec![Vec::new(); model.scopes.len()];
        ends[FILE].push(1);
        Self {
            values: vec![Vec::new(); model.vars.len()],
            ends,
        }
    }

    /// The number of elements of its longest list, table or grid, added up over all its cases.
    pub fn size(&self) -> usize {
        (0..self.ends.len())
            .map(|scope| self.row_count(scope))
            .max()
            .unwrap_or(1)
    }

    /// How many rows the scope has in the whole file.
    pub(crate) fn row_count(&self, scope: ScopeId) -> usize {
        self.ends[scope].last().copied().unwrap_or(0)
    }

    /// The rows of `scope` in one row of its parent.
    pub(crate) fn rows(&self, scope: ScopeId, parent_row: usize) -> Range<usize> {
        self.rows_in(scope, parent_row..parent_row + 1)
    }

    /// The rows of `scope` in some rows of its parent.
    pub(crate) fn rows_in(&self, scope: ScopeId, parent_rows: Range<usize>) -> Range<usize> {
        let start = |row: usize| match row.min(self.ends[scope].len()) {
            0 => 0,
            row => self.ends[scope][row - 1],
        };
        start(parent_rows.start)..start(parent_rows.end)
    }

    /// The rows of `inner` in one row of the scope `outer` around it.
    pub(crate) fn rows_below(
        &self,
        model: &Model,
        outer: ScopeId,
        row: usize,
        inner: ScopeId,
    ) -> Range<usize> {
        match inner == outer {
            true => row..row + 1,
            false => self.rows_in(
                inner,
                self.rows_below(model, outer, row, model.scopes[inner].parent),
            ),
        }
    }

    /// The row of the parent of `scope` that holds `row`.
    pub(crate) fn parent_row(&self, scope: ScopeId, row: usize) -> usize {
        self.ends[scope].partition_point(|&end| end <= row)
    }

    /// Removes some rows of a scope, with all that is within them. Their count is left as it is.
    pub(crate) fn remove_rows(&mut self, model: &Model, scope: ScopeId, rows: Range<usize>) {
        for &var in &model.scopes[scope].vars {
            let values = &mut self.values[var];
            values.drain(rows.start.min(values.len())..rows.end.min(values.len()));
        }
        for &child in &model.scopes[scope].children {
            self.remove_rows(model, child, self.rows_in(child, rows.clone()));
            let ends = &mut self.ends[child];
            ends.drain(rows.start.min(ends.len())..rows.end.min(ends.len()));
        }
        for end in self.ends[scope]
            .iter_mut()
            .rev()
            .take_while(|end| **end > rows.start)
        {
            *end -= rows.end.min(*end) - rows.start;
        }
    }
}

/// The current row of each scope.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    pub model: &'a Model,
    pub input: &'a Input,
    /// For each total, its value in each row of its home.
    pub totals: &'a [Vec<i128>],
    pub rows: &'a [usize],
}

impl Cursor<'_> {
    pub fn is_in(&self, branch: Option<Branch>) -> bool {
        branch.is_none_or(|branch| branch.has(self.var(branch.choice)))
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        condition.eval(self) != 0
    }

    /// How many rows `scope` must have in the current row of its parent.
    pub fn count(&self, scope: ScopeId) -> i128 {
        let scope = &self.model.scopes[scope];
        if self.is_in(scope.branch) {
            scope.count.eval(self)
        } else {
            0
        }
    }

    /// The row of `var` at these positions within the current list or grid.
    pub fn row_at(&self, var: VarId, positions: impl IntoIterator<Item = i128>) -> Option<usize> {
        let outermost = self.model.outermost(var);
        let mut row = self.rows[self.model.scopes[outermost].parent];
        for (position, scope) in positions
            .into_iter()
            .zip([outermost, self.model.vars[var].scope])
        {
            row = self.input.rows(scope, row).nth(position.try_into().ok()?)?;
        }
        Some(row)
    }
}

impl Values for Cursor<'_> {
    fn var(&self, var: VarId) -> i128 {
        let row = self.rows[self.model.vars[var].scope];
        self.input.values[var].get(row).copied().unwrap_or(ABSENT)
    }

    fn total(&self, total: TotalId) -> i128 {
        self.totals[total][self.rows[self.model.home(total)]]
    }

    fn index(&self, scope: ScopeId) -> i128 {
        let first = self
            .input
            .rows(scope, self.rows[self.model.scopes[scope].parent])
            .start;
        self.rows[scope] as i128 - first as i128
    }

    fn element(&self, var: VarId, subscripts: &[Expr]) -> i128 {
        let row = self.row_at(var, subscripts.iter().map(|subscript| subscript.eval(self)));
        row.and_then(|row| self.input.values[var].get(row).copied())
            .unwrap_or(0)
    }
}

/// Goes through the rows of the last scope of `path`, within the current row of the first one's parent.
pub(crate) fn each_row<B>(
    model: &Model,
    input: &Input,
    path: &[ScopeId],
    rows: &mut [usize],
    visit: &mut impl FnMut(&[usize]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((&scope, below)) = path.split_first() else {
        return visit(rows);
    };
    for row in input.rows(scope, rows[model.scopes[scope].parent]) {
        rows[scope] = row;
        each_row(model, input, below, rows, visit)?;
    }
    ControlFlow::Continue(())
}

/// Makes `row` the current row of `scope`, and the rows that hold it those of the scopes around it.
pub(crate) fn seek(
    model: &Model,
    input: &Input,
    rows: &mut [usize],
    scope: ScopeId,
    mut row: usize,
) {
    for scope in model.upwards(scope) {
        rows[scope] = row;
        row = input.parent_row(scope, row);
    }
}
