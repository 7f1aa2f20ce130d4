//! Drafts a spec from example inputs, and from what a validator says of new ones.

mod beam;
mod claim;
mod grammar;
mod layout;
mod limits;
mod quoting;
mod rules;
pub(crate) mod text;
mod validator;

use std::collections::{BTreeMap, BTreeSet};

use self::claim::{Claim, GraphKind, Rule};
use self::layout::Layout;
use crate::check::Checker;
use crate::expr::{Expr, Op};
use crate::input::{ABSENT, Input};
use crate::model::{Kind, Model, VarId};
use crate::{Spec, SpecError};

/// A spec is drafted from the smallest inputs up to this many bytes, and from the largest one.
const BYTES_TO_LEARN_FROM: usize = 1 << 20;
/// The largest is left out if it is larger than this.
const LARGEST_EXAMPLE: usize = 16 << 20;

/// The text of an inferred spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    /// Its layout.
    pub input: String,
    /// Its constraints, one to a line.
    pub constraints: String,
    /// Whether the layout may have missed a count: it leaves lines unexplained, or rests on few inputs.
    pub is_doubtful: bool,
    /// Whether the validator has refused an input that was made from it.
    pub allows_illegal_inputs: bool,
}

impl Draft {
    /// The spec of inputs that look like `inputs`: sizes and values lie between 1 (or the least
    /// seen) and the greatest seen, and only rules that are unlikely to be chance are kept.
    pub fn infer(inputs: &[impl AsRef<[u8]>]) -> Self {
        let examples = Examples::read(inputs, &mut |_| false);
        let mut rules = rules::find(&examples);
        rules.retain(|rule| rule.is_likely);
        let mut bounds = examples.bounds();
        for (&var, (least, most)) in &mut bounds {
            let model = examples.model();
            let is_fixed = least == most
                && model.vars[var].kind == Kind::Length
                && examples.values(var).count() >= 4;
            if !is_fixed {
                (*least, *most) = (
                    (*least).min(10_i128.pow(model.decimals(var))),
                    (*most).max(-1),
                );
            }
        }
        Knowledge {
            examples,
            rules,
            bounds,
            own_lower_bounds: BTreeSet::new(),
            totals: Vec::new(),
        }
        .draft()
    }

    /// The spec of the inputs that `validator` accepts, starting from the legal `inputs`. Each rule
    /// and bound is tested with new inputs, most of them small, a few hundred in all.
    ///
    /// No size above `largest_size` is tried. Once `validator` gives `None` it is asked no more, and the draft holds what is known by then.
    pub fn infer_with_validator(
        inputs: &[impl AsRef<[u8]>],
        largest_size: usize,
        validator: &mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Self {
        let mut has_stopped = false;
        let accepts = &mut |input: &[u8]| {
            let answer = if has_stopped { None } else { validator(input) };
            has_stopped = answer.is_none();
            answer == Some(true)
        };
        let examples = Examples::read(inputs, accepts);
        let mut knowledge = Knowledge {
            rules: rules::find(&examples),
            bounds: BTreeMap::new(),
            own_lower_bounds: BTreeSet::new(),
            totals: Vec::new(),
            examples,
        };
        let mut refused = validator::test_rules(&mut knowledge, accepts);
        refused.extend(validator::test_orders(&mut knowledge, accepts));
        validator::drop_needless_rules(&mut knowledge, &refused);
        knowledge.bounds = knowledge.examples.bounds();
        limits::find(&mut knowledge, largest_size, accepts);
        let draft = knowledge.draft();
        let is_refused = |spec: Spec| validator::refuses_any_input(&spec, accepts);
        Self {
            allows_illegal_inputs: draft.spec().is_ok_and(is_refused) && !has_stopped,
            ..draft
        }
    }

    /// The spec that it is the text of.
    pub fn spec(&self) -> Result<Spec, SpecError> {
        Spec::parse(&self.input, &[&self.constraints])
    }
}

/// Inputs that are known to be legal, with their layout.
struct Examples {
    layout: Layout,
    /// The layout with no constraints but the kinds of its values.
    spec: Spec,
    /// Smallest first, followed by those that the validator has accepted since.
    inputs: Vec<Input>,
    /// How many inputs the layout was inferred from.
    given: usize,
}

impl Examples {
    fn read(inputs: &[impl AsRef<[u8]>], accepts: &mut dyn FnMut(&[u8]) -> bool) -> Self {
        let mut all: Vec<&[u8]> = inputs.iter().map(AsRef::as_ref).collect();
        all.sort_by_key(|input| (input.len(), *input));
        all.dedup();
        let mut total = 0;
        let affordable = all.iter().take_while(|input| {
            total += input.len();
            total <= BYTES_TO_LEARN_FROM
        });
        let (small, large) = all.split_at(affordable.count().max(1).min(all.len()));
        let largest = large.iter().rfind(|input| input.len() <= LARGEST_EXAMPLE);
        let texts: Vec<_> = small.iter().chain(largest).copied().collect();
        let read = |layout: Layout| {
            let spec = Spec::parse(&layout.text, &[&layout.kinds()]).ok()?;
            let inputs: Vec<_> = texts
                .iter()
                .filter_map(|text| spec.read_loosely(text))
                .collect();
            Some(Self {
                layout,
                spec,
                given: inputs.len(),
                inputs,
            })
        };
        let inferred = read(Layout::infer(small, accepts))
            .filter(|examples| 2 * examples.inputs.len() > texts.len());
        inferred
            .or_else(|| read(Layout::of_lines(&texts)))
            .expect("the layout of lines is a valid spec for any alphabet")
    }

    /// The layout with just these constraints. Its variables and scopes are those of `self.spec`.
    fn layout_with(&self, constraints: &str) -> Result<Spec, SpecError> {
        Spec::parse(&self.layout.text, &[&self.layout.kinds(), constraints])
    }

    /// The same without what only generation needs, which is quicker.
    fn model_with(&self, constraints: &str) -> Result<Model, SpecError> {
        crate::parse::Text::new(&self.layout.text, &[&self.layout.kinds(), constraints])?.model()
    }

    fn model(&self) -> &Model {
        &self.spec.model
    }

    fn values(&self, var: VarId) -> impl Iterator<Item = i128> {
        let all = self.inputs.iter().flat_map(move |input| &input.values[var]);
        all.copied().filter(|&value| value != ABSENT)
    }

    /// The least and the greatest value of `var`.
    fn range(&self, var: VarId) -> Option<(i128, i128)> {
        self.values(var).min().zip(self.values(var).max())
    }

    /// The range of every number and length.
    fn bounds(&self) -> Bounds {
        let vars = self.model().vars.iter().enumerate();
        let numbers = vars
            .filter(|(_, var)| !var.name.is_empty() && !matches!(var.kind, Kind::Character { .. }));
        numbers
            .map(|(var, _)| (var, self.range(var).unwrap_or((1, 1))))
            .collect()
    }
}

/// The least and the greatest value of each number and length.
type Bounds = BTreeMap<VarId, (i128, i128)>;

/// All that is believed about a problem's inputs.
struct Knowledge {
    examples: Examples,
    rules: Vec<Rule>,
    bounds: Bounds,
    /// The values whose lower bound the validator has shown, by refusing the next one down.
    own_lower_bounds: BTreeSet<VarId>,
    /// Limits on sums and products of sizes, as a spec writes them.
    totals: Vec<String>,
}

impl Knowledge {
    fn has(&self, claim: &Claim) -> bool {
        self.rules.iter().any(|rule| rule.claim == *claim)
    }

    fn graphs(&self) -> impl Iterator<Item = (GraphKind, [VarId; 2])> {
        self.rules.iter().filter_map(|rule| rule.claim.graph())
    }

    /// Whether `var` counts something: the elements of a list, or the vertices of a graph.
    fn is_size(&self, var: VarId) -> bool {
        let counts_vertices =
            |rule: &Rule| matches!(rule.claim, Claim::Graph { vertices, .. } if vertices == var);
        self.examples.model().is_count(var) || self.rules.iter().any(counts_vertices)
    }

    /// The values that `var` never exceeds, each with whether it stays below it.
    fn upper_bounds(&self, var: VarId) -> BTreeMap<VarId, bool> {
        let mut bounds = BTreeMap::new();
        for rule in &self.rules {
            if let Claim::Order {
                lesser,
                greater,
                strict,
            } = rule.claim
                && lesser == var
            {
                *bounds.entry(greater).or_default() |= strict;
            }
        }
        bounds
    }

    /// The kinds of graph that `ends` are the edges of, without those that another one implies.
    fn graph_kinds(&self, vertices: VarId, ends: [VarId; 2]) -> Vec<&'static str> {
        let is = |kind| {
            self.has(&Claim::Graph {
                kind,
                vertices,
                ends,
            })
        };
        let model = self.examples.model();
        let edges = &model.scopes[model.vars[ends[0]].scope].count;
        let strongest = [
            GraphKind::Dag,
            GraphKind::Graph,
            GraphKind::Digraph,
            GraphKind::Multigraph,
        ]
        .into_iter()
        .find(|&kind| is(kind));
        let is_ordered = self.upper_bounds(ends[0]).contains_key(&ends[1]);
        match strongest {
            _ if is(GraphKind::Connected) && *edges == Op::Sub.of(Expr::Var(vertices), 1) => {
                vec!["tree"]
            }
            Some(GraphKind::Graph) if is(GraphKind::Connected) => vec!["connected"],
            Some(kind) if is(GraphKind::Connected) => vec![kind.name(), "connected"],
            // Ordered pairs with no other rule are ranges.
            Some(GraphKind::Multigraph) if is_ordered => Vec::new(),
            kind => kind.map(GraphKind::name).into_iter().collect(),
        }
    }

    /// The constraints under `bounds`, one to a line.
    fn constraints(&self, bounds: &Bounds) -> String {
        let model = self.examples.model();
        let mut lines = Vec::new();
        for (&var, &(least, most)) in bounds {
            let (own, upper) = (&model.vars[var], self.upper_bounds(var));
            // A value that lies above another, as the end of a range does, may be as low as that.
            let below = bounds.iter().filter(|&(&other, _)| {
                !self.is_size(var)
                    && !self.own_lower_bounds.contains(&var)
                    && model.vars[other].scope == own.scope
                    && self.upper_bounds(other).contains_key(&var)
            });
            let is_edge_with = |other: VarId| {
                self.graphs()
                    .any(|(_, ends)| ends == [var, other] || ends == [other, var])
            };
            let partner = bounds.iter().filter(|&(&other, _)| is_edge_with(other));
            let least = below
                .chain(partner)
                .map(|(_, &(least, _))| least)
                .fold(least, i128::min);
            let mut limits: Vec<_> = upper
                .iter()
                .map(|(&other, &strict)| {
                    format!(
                        "{} {}",
                        if strict { "<" } else { "<=" },
                        model.vars[other].name
                    )
                })
                .collect();
            let is_bounded = upper
                .keys()
                .any(|&other| !self.upper_bounds(other).contains_key(&var));
            if !is_bounded || self.is_size(var) {
                limits.insert(0, format!("<= {}", round_number(most, &own.kind)));
            }
            let mut parts = limits
                .iter()
                .map(|limit| format!("{} {limit}", own.name))
                .collect::<Vec<_>>();
            parts[0].insert_str(0, &format!("{} <= ", round_number(least, &own.kind)));
            lines.push(parts.join("; "));
        }
        lines.extend(self.examples.layout.declarations());
        lines.extend(self.totals.iter().cloned());
        let is_below = |lesser, greater| self.upper_bounds(lesser).get(&greater) == Some(&true);
        for rule in &self.rules {
            let name = |var: VarId| &model.vars[var].name;
            match rule.claim {
                Claim::Order { .. } => {}
                Claim::Unequal(ends)
                    if self
                        .graphs()
                        .any(|graph| graph == (GraphKind::Digraph, ends)) => {}
                Claim::Unequal([a, b]) if is_below(a, b) || is_below(b, a) => {}
                Claim::Graph { vertices, ends, .. } => {
                    let kinds = self.graph_kinds(vertices, ends).into_iter();
                    lines.extend(kinds.map(|kind| {
                        format!(
                            "{kind}({}, {}, {})",
                            name(vertices),
                            name(ends[0]),
                            name(ends[1])
                        )
                    }));
                }
                Claim::Distinct(var) if self.is_permutation(var, bounds) => {
                    lines.push(format!("permutation({})", name(var)))
                }
                _ => lines.push(rule.claim.text(model)),
            }
        }
        let mut seen = BTreeSet::new();
        lines
            .into_iter()
            .filter(|line| seen.insert(line.clone()))
            .map(|line| line + "\n")
            .collect()
    }

    /// Whether `var`, which is distinct, has exactly as many possible values as elements.
    fn is_permutation(&self, var: VarId, bounds: &Bounds) -> bool {
        let model = self.examples.model();
        let Expr::Var(count) = model.scopes[model.vars[var].scope].count else {
            return false;
        };
        self.upper_bounds(var)
            .get(&count)
            .is_some_and(|&strict| bounds[&var].0 == i128::from(!strict))
    }

    fn draft(mut self) -> Draft {
        if self
            .examples
            .layout_with(&self.constraints(&self.bounds))
            .is_err()
        {
            // Each rule makes sense alone, but they need not together.
            self.rules.clear();
        }
        Draft {
            constraints: self.constraints(&self.bounds),
            is_doubtful: self.examples.layout.is_loose || self.examples.given < 3,
            allows_illegal_inputs: false,
            input: self.examples.layout.text,
        }
    }
}

fn meets(model: &Model, input: &Input) -> bool {
    Checker::new(model, input).first_broken().is_none()
}

/// `value` as a statement would write it: `2e5`.
fn round_number(value: i128, kind: &Kind) -> String {
    let text = crate::write::number(value, kind);
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. if !text.contains('.') => format!("{digits}e{zeros}"),
        _ => text,
    }
}
