//! Finds the real bounds of sizes, values and alphabets, by asking the validator.

use std::collections::BTreeSet;

use super::text::plainness;
use super::{Bounds, Knowledge};
use crate::expr::{Expr, Values};
use crate::generate::style::{Sizes, Style};
use crate::input::{ABSENT, Input};
use crate::model::{Kind, ScopeId, TotalId, VarId};

/// A validator that accepts a value this large sets no bound on it.
const HUGE_VALUE: i128 = 10_i128.pow(20);
/// The bound that such a value gets.
const VALUE_IF_UNBOUNDED: i128 = 1_000_000_000;
/// The same for sizes.
const HUGE_SIZE: i128 = 2_000_001;
const SIZE_IF_UNBOUNDED: i128 = 1_000_000;

/// A bound that is no round number is narrowed down by at most this many halvings.
const HALVINGS_OF_A_VALUE: usize = 32;
/// A greater size is only rounded down, since each question about it needs a large input.
const LARGEST_EXACT_SIZE: i128 = 20_000;

/// An input is long if a size is about half of this or more.
const LONG_INPUT: i128 = 40;

/// Widens the bounds and alphabets of `knowledge` as far as the validator accepts.
pub(super) fn find(
    knowledge: &mut Knowledge,
    largest_size: usize,
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) {
    let mut prober = Prober {
        knowledge,
        accepts,
        largest_size: HUGE_SIZE.min(largest_size as i128),
        was_too_large: false,
        takes_least_values: false,
    };
    let (sizes, values): (Vec<_>, Vec<_>) = prober
        .knowledge
        .bounds
        .keys()
        .partition(|&&var| prober.knowledge.is_size(var));
    values.iter().for_each(|&var| prober.widen_value(var));
    prober.widen_alphabets();
    sizes.iter().for_each(|&var| prober.lower_size(var));
    sizes.iter().for_each(|&var| prober.raise_size(var));
    for scope in 0..prober.knowledge.examples.model().scopes.len() {
        prober.find_total(scope);
    }
}

struct Prober<'p> {
    knowledge: &'p mut Knowledge,
    accepts: &'p mut dyn FnMut(&[u8]) -> bool,
    largest_size: i128,
    /// Some input was not made because of its size, so a refusal may not be the validator's.
    was_too_large: bool,
    /// The validator has accepted a long input of the least values, so no others need be tried.
    takes_least_values: bool,
}

impl Prober<'_> {
    /// No input with more elements than this is made.
    fn most_elements(&self) -> i128 {
        self.largest_size * 21 / 10
    }

    fn widen_value(&mut self, var: VarId) {
        let (least, most) = self.knowledge.bounds[&var];
        let unit = 10_i128.pow(self.knowledge.examples.model().decimals(var));
        let is_position = self
            .knowledge
            .upper_bounds(var)
            .keys()
            .any(|&other| self.knowledge.is_size(other));
        let has_upper_bound = !self.knowledge.upper_bounds(var).is_empty();
        let mut furthest = |known: i128, sign: i128| {
            let start = (sign * known).div_euclid(unit);
            let found = greatest(start, HUGE_VALUE, HUGE_VALUE, |value| {
                self.accepts_value(var, sign * value * unit, sign) == Some(true)
            });
            let found = if found == HUGE_VALUE {
                VALUE_IF_UNBOUNDED
            } else {
                found
            };
            sign * (found * unit).max(sign * known)
        };
        let least = furthest(if is_position { least.min(1) } else { least }, -1);
        let most = if has_upper_bound {
            most
        } else {
            furthest(most, 1)
        };
        // Only whole numbers were tried so far, and a real number may have to be positive.
        let above_zero = (unit > 1 && 1 < least && least <= unit).then_some(1);
        let least = above_zero
            .filter(|&value| self.accepts_value(var, value, -1) == Some(true))
            .unwrap_or(least);
        if self.accepts_value(var, least - 1, -1) == Some(false) {
            self.knowledge.own_lower_bounds.insert(var);
        }
        self.knowledge.bounds.insert(var, (least, most));
    }

    /// Whether the validator accepts an example whose greatest value of `var` (its least, if `sign`
    /// is negative) is replaced by `value`. `None` if that breaks a known rule in every example.
    fn accepts_value(&mut self, var: VarId, value: i128, sign: i128) -> Option<bool> {
        let Knowledge {
            examples, rules, ..
        } = &*self.knowledge;
        let edit = |input: &Input| {
            let present = input.values[var]
                .iter()
                .enumerate()
                .filter(|(_, own)| **own != ABSENT);
            let (row, _) = present.max_by_key(|&(row, own)| (sign * own, sign * row as i128))?;
            let mut edited = input.clone();
            edited.values[var][row] = value;
            rules
                .iter()
                .all(|rule| rule.holds(&edited))
                .then_some(edited)
        };
        let mut edited = examples
            .inputs
            .iter()
            .take(8)
            .filter_map(edit)
            .take(2)
            .peekable();
        edited.peek()?;
        Some(edited.any(|input| (self.accepts)(&examples.spec.write(&input))))
    }

    /// Adds the letters or digits that are legal, of the classes that the examples use.
    fn widen_alphabets(&mut self) {
        let examples = &mut self.knowledge.examples;
        for (name, alphabet) in &mut examples.layout.alphabets {
            let var = examples
                .spec
                .model
                .vars
                .iter()
                .position(|var| var.name == *name);
            let is_text = alphabet
                .iter()
                .all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ');
            let Some((var, input)) = var.filter(|_| is_text).and_then(|var| {
                Some((
                    var,
                    examples
                        .inputs
                        .iter()
                        .find(|input| !input.values[var].is_empty())?,
                ))
            }) else {
                continue;
            };
            let mut is_legal = |character: &u8| {
                let mut edited = input.clone();
                edited.values[var][0] = (*character).into();
                (self.accepts)(&examples.spec.write(&edited))
            };
            for class in [b'0'..=b'9', b'a'..=b'z', b'A'..=b'Z'] {
                if alphabet.iter().any(|character| class.contains(character)) {
                    let missing: Vec<_> = class
                        .filter(|character| !alphabet.contains(character))
                        .collect();
                    let takes_all = missing.iter().rev().step_by(8).all(&mut is_legal);
                    alphabet.extend(
                        missing
                            .iter()
                            .take_while(|character| takes_all || is_legal(character)),
                    );
                }
            }
            alphabet.sort_by_key(|&character| plainness(character));
        }
    }

    fn lower_size(&mut self, var: VarId) {
        let (least, most) = self.knowledge.bounds[&var];
        let least = -greatest(-least, 0, HUGE_VALUE, |size| {
            self.accepts_sizes(&[(var, -size)])
        });
        self.knowledge.bounds.insert(var, (least, most));
    }

    fn raise_size(&mut self, var: VarId) {
        let (least, seen) = self.knowledge.bounds[&var];
        let found = greatest(seen, self.largest_size, LARGEST_EXACT_SIZE, |size| {
            self.accepts_sizes(&[(var, size)])
        });
        let most = if found == HUGE_SIZE {
            SIZE_IF_UNBOUNDED.max(seen)
        } else {
            found
        };
        self.knowledge.bounds.insert(var, (least, most));
    }

    /// Finds a limit on all the rows of `scope` together, such as `sum(n) <= 2e5` or `n * m <= 1e6`.
    fn find_total(&mut self, scope: ScopeId) {
        let (model, bounds) = (self.knowledge.examples.model(), &self.knowledge.bounds);
        let (&Expr::Var(inner), &Expr::Var(outer)) = (
            &model.scopes[scope].count,
            &model.scopes[model.scopes[scope].parent].count,
        ) else {
            return;
        };
        let (Some(&(_, each)), Some(&(least, most)), true) =
            (bounds.get(&inner), bounds.get(&outer), inner != outer)
        else {
            return;
        };
        let total = match [inner, outer].map(|var| &model.vars[var]) {
            [inner, outer] if inner.scope == outer.scope => {
                format!("{} * {}", outer.name, inner.name)
            }
            [inner, _] => format!("sum({})", inner.name),
        };
        self.was_too_large = false;
        if self.accepts_sizes(&[(inner, each), (outer, most)]) {
            return;
        }
        self.was_too_large = false;
        let times = greatest(least.max(1), most, 0, |times| {
            self.accepts_sizes(&[(inner, each), (outer, times)])
        });
        let ends_at_our_limit = self.was_too_large && 2 * times * each > self.most_elements();
        let limit = format!(
            "{total} <= {}",
            super::round_number(times * each, &Kind::Integer)
        );
        let examples = &self.knowledge.examples;
        let holds = |model| {
            examples
                .inputs
                .iter()
                .all(|input| super::meets(&model, input))
        };
        if times < most && !ends_at_our_limit && examples.model_with(&limit).is_ok_and(holds) {
            self.knowledge.totals.push(limit);
        }
    }

    /// Whether the validator accepts an input with these sizes, whose other sizes are as small as they can be.
    fn accepts_sizes(&mut self, fixed: &[(VarId, i128)]) -> bool {
        let mut bounds = self.knowledge.bounds.clone();
        // Another size may have to grow with these, as the vertices of a graph do with its edges.
        let room = fixed
            .iter()
            .map(|(_, size)| 2 * size + 2)
            .max()
            .unwrap_or(0);
        for (_, (least, most)) in bounds
            .iter_mut()
            .filter(|(var, _)| self.knowledge.is_size(**var))
        {
            *most = room.max(*most);
            // Or it may have to fall with them.
            *least = if fixed
                .iter()
                .any(|&(var, size)| size < self.knowledge.bounds[&var].0)
            {
                0
            } else {
                *least
            };
        }
        bounds.extend(fixed.iter().map(|&(var, size)| (var, (size, size))));
        let model = self.knowledge.examples.model();
        let rows = |scope| {
            model
                .upwards(scope)
                .map(|scope| model.scopes[scope].count.eval(&Least(&bounds)).max(1))
                .fold(1, i128::saturating_mul)
        };
        if (0..model.scopes.len()).map(rows).max() > Some(self.most_elements()) {
            self.was_too_large = true;
            return false;
        }
        let mut kept = bounds.clone();
        for (var, (least, _)) in kept
            .iter_mut()
            .filter(|(var, _)| fixed.iter().all(|(own, _)| own != *var))
        {
            *least = self.knowledge.bounds[var].0;
        }
        let is_long = room > LONG_INPUT;
        let mut attempts = vec![(&kept, 0)];
        attempts.extend((!is_long || !self.takes_least_values).then_some((&kept, 1)));
        attempts.extend((kept != bounds).then_some((&bounds, 0)));
        attempts.into_iter().any(|(bounds, attempt)| {
            let Ok(spec) = self
                .knowledge
                .examples
                .layout_with(&self.knowledge.constraints(bounds))
            else {
                return false;
            };
            // The least values make the shortest text. The validator may want more usual ones.
            let style = if attempt == 0 {
                spec.families[0].style
            } else {
                Style {
                    sizes: Sizes::Least,
                    ..Style::default()
                }
            };
            let is_accepted = spec
                .generate_styled(style, None, attempt)
                .is_some_and(|input| (self.accepts)(&spec.write(&input)));
            self.takes_least_values |= is_accepted && is_long && attempt == 0;
            is_accepted
        })
    }
}

/// Gives each variable its lower bound.
struct Least<'b>(&'b Bounds);

impl Values for Least<'_> {
    fn var(&self, var: VarId) -> i128 {
        self.0.get(&var).map_or(1, |&(least, _)| least)
    }

    fn total(&self, _: TotalId) -> i128 {
        0
    }

    fn index(&self, _: ScopeId) -> i128 {
        0
    }

    fn element(&self, _: VarId, _: &[Expr]) -> i128 {
        0
    }
}

/// The numbers that statements use as bounds, of both signs.
fn round_numbers() -> BTreeSet<i128> {
    let decimal = (0..20)
        .flat_map(|zeros| [1, 2, 3, 4, 5, 6, 8, 15, 25].map(|digits| digits * 10_i128.pow(zeros)));
    let binary = (4..=64).flat_map(|bits| [(1 << bits) - 1, 1 << bits]);
    let below_moduli = [998_244_352, 999_999_999, 1_000_000_006];
    decimal
        .chain(binary)
        .chain(below_moduli)
        .chain([0])
        .flat_map(|number| [number, -number])
        .collect()
}

/// The greatest number up to `limit` that passes `test`, if `known` does and all between them do.
/// Beyond `exact_up_to` it is rounded down. Small numbers are tried first, since they are cheaper.
fn greatest(
    known: i128,
    limit: i128,
    exact_up_to: i128,
    mut test: impl FnMut(i128) -> bool,
) -> i128 {
    if known >= limit {
        return known;
    }
    let candidates: Vec<_> = round_numbers()
        .range(known + 1..limit)
        .copied()
        .chain([limit])
        .collect();
    // All before `passed` pass, and all from `failed` on fail. The stride doubles until one fails.
    let (mut passed, mut failed, mut stride) = (0, candidates.len(), 1);
    while passed < failed {
        let index = if failed == candidates.len() {
            (passed + stride - 1).min(failed - 1)
        } else {
            (passed + failed) / 2
        };
        // Where questions are costly, it stays short.
        let next_stride = match candidates[index] {
            _ if exact_up_to >= limit => 4 * stride,
            size if size < exact_up_to => (2 * stride + 2).min(12),
            _ => 5,
        };
        match test(candidates[index]) {
            true => (passed, stride) = (index + 1, next_stride),
            false => failed = index,
        }
    }
    let mut good = passed.checked_sub(1).map_or(known, |last| candidates[last]);
    let Some(mut bad) = candidates
        .get(passed)
        .copied()
        .filter(|&bad| good + 1 < bad && good < exact_up_to && test(good + 1))
    else {
        return good;
    };
    good += 1;
    for middle in std::iter::once(Some(bad - 1)).chain([None; HALVINGS_OF_A_VALUE]) {
        let middle = middle.unwrap_or(good.midpoint(bad));
        if good < middle && middle < bad {
            if test(middle) {
                good = middle
            } else {
                bad = middle
            }
        }
    }
    good
}
