//! Tests the rules that the examples suggest, by asking the validator about inputs that break them.

use std::collections::HashSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Knowledge;
use super::claim::{Claim, Rule};
use crate::Spec;
use crate::generate::style::Style;
use crate::input::{ABSENT, Input};
use crate::model::{FILE, Kind};

/// Edits are made to the examples with at most this many elements, or else to the smallest.
const SMALL_EXAMPLE: usize = 400;
/// How many edited inputs are made in each round.
const EDITS: usize = 400;
/// A round may disprove rules that kept others from being tested alone.
const ROUNDS: usize = 3;
/// A rule is believed once this many inputs that break it are refused.
const REFUSALS: usize = 4;
/// How many inputs a finished draft is tried with.
const FINAL_TRIALS: u64 = 16;

/// Drops each rule that some accepted input breaks. Those inputs become examples. Returns the
/// inputs that were refused.
pub(super) fn test_rules(
    knowledge: &mut Knowledge,
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Vec<Input> {
    // With the likely rules, the shrinker can drop elements and keep positions and trees intact.
    let likely = knowledge.rules.iter().filter(|rule| {
        rule.is_likely && matches!(rule.claim, Claim::Order { .. } | Claim::Graph { .. })
    });
    let likely: Vec<_> = likely.map(|rule| rule.source.as_str()).collect();
    let structure = knowledge
        .examples
        .layout_with(&likely.join("\n"))
        .unwrap_or_else(|_| knowledge.examples.spec.clone());
    let Knowledge {
        examples, rules, ..
    } = knowledge;
    let random = &mut ChaCha8Rng::seed_from_u64(0);
    let (mut asked, mut illegal) = (HashSet::new(), Vec::new());
    let mut holds = vec![true; rules.len()];
    // For each rule: the fewest rules that a refused input broke with it, and how many were refused.
    let mut refusals = vec![(usize::MAX, 0); rules.len()];
    for _ in 0..ROUNDS {
        let mut small: Vec<_> = examples
            .inputs
            .iter()
            .filter(|input| input.size() <= SMALL_EXAMPLE)
            .collect();
        small.extend(
            examples
                .inputs
                .first()
                .filter(|first| small.is_empty() && first.size() <= 100 * SMALL_EXAMPLE),
        );
        let mut edits: Vec<_> = (0..EDITS)
            .filter_map(|_| edit(&examples.spec, small.choose(random)?, random))
            .collect();
        for input in small.iter().rev().take(4) {
            edits.extend(crate::shrink::smaller_inputs(&structure, input).take(EDITS / 8));
        }
        let broken_by = |input: &Input| {
            (0..rules.len())
                .filter(|&rule| holds[rule] && !rules[rule].holds(input))
                .collect::<Vec<_>>()
        };
        let mut edits: Vec<_> = edits
            .into_iter()
            .map(|input| (broken_by(&input), input))
            .collect();
        let known = examples.inputs.len();
        for (rule, (fewest, refused)) in refusals.iter_mut().enumerate() {
            edits
                .iter_mut()
                .for_each(|(broken, _)| broken.retain(|&other| holds[other]));
            edits.sort_by_key(|(broken, _)| broken.len());
            for (broken, input) in edits.iter().filter(|(broken, _)| broken.contains(&rule)) {
                if broken.len() < *fewest {
                    (*fewest, *refused) = (broken.len(), 0);
                }
                if *refused >= REFUSALS {
                    break;
                }
                let text = examples.spec.write(input);
                let is_new = asked.insert(blake3::hash(&text));
                if is_new && accepts(&text) {
                    broken.iter().for_each(|&other| holds[other] = false);
                    examples.inputs.push(input.clone());
                    break;
                }
                illegal.extend(is_new.then(|| input.clone()));
                *refused += 1;
            }
        }
        if examples.inputs.len() == known {
            break;
        }
    }
    // A rule that no edit broke has not been tested.
    let mut verdicts = holds.into_iter().zip(refusals);
    rules.retain(|rule| {
        verdicts
            .next()
            .is_some_and(|(holds, (_, refused))| holds && (refused > 0 || rule.is_likely))
    });
    illegal
}

/// Drops each unlikely rule for which there is no evidence: other rules explain why each of the
/// `refused` inputs that break it is illegal. The least plausible kinds go first.
pub(super) fn drop_needless_rules(knowledge: &mut Knowledge, refused: &[Input]) {
    let rules = &knowledge.rules;
    let broken_by = |input: &Input| -> Vec<usize> {
        (0..rules.len())
            .filter(|&rule| !rules[rule].holds(input))
            .collect()
    };
    let broken: Vec<_> = refused.iter().map(broken_by).collect();
    let plausibility = |rule: &Rule| match rule.claim {
        _ if rule.is_likely => None,
        Claim::Other(_) => Some(0),
        Claim::Unequal(_) => Some(1),
        Claim::Order { strict, .. } => Some(2 + u8::from(strict)),
        Claim::Distinct(_) | Claim::Graph { .. } => None,
    };
    let mut doubtful: Vec<_> = (0..rules.len())
        .filter_map(|rule| Some((plausibility(&rules[rule])?, rule)))
        .collect();
    doubtful.sort_unstable();
    let mut is_kept = vec![true; rules.len()];
    for (_, rule) in doubtful {
        let is_only_cause =
            |broken: &Vec<usize>| broken.iter().filter(|&&other| is_kept[other]).eq(&[rule]);
        let bounded = |rule: usize| rules[rule].claim.ordered().map(|[lesser, _]| lesser);
        let mut others = (0..rules.len()).filter(|&other| other != rule && is_kept[other]);
        // Without it, the value could not grow with the input.
        let is_last_bound =
            bounded(rule).is_some() && others.all(|other| bounded(other) != bounded(rule));
        is_kept[rule] = is_last_bound || broken.iter().any(is_only_cause);
    }
    let mut is_kept = is_kept.into_iter();
    knowledge.rules.retain(|_| is_kept.next() == Some(true));
}

/// Whether the validator refuses one of a few small inputs that `spec` allows.
pub(super) fn refuses_any_input(spec: &Spec, accepts: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    let families = spec.families_by_priority().into_iter().zip(0..FINAL_TRIALS);
    families
        .filter_map(|(family, seed)| spec.generate(family, Some(4 + 2 * seed as usize), seed))
        .any(|input| !accepts(&spec.write(&input)))
}

/// Tests each remaining order, such as `m <= n`, with new inputs that are built to break it. An edit
/// cannot do that where it would have to change a count. Returns the inputs that were refused.
pub(super) fn test_orders(
    knowledge: &mut Knowledge,
    accepts: &mut dyn FnMut(&[u8]) -> bool,
) -> Vec<Input> {
    let mut illegal = Vec::new();
    let claims: Vec<_> = knowledge
        .rules
        .iter()
        .map(|rule| rule.claim.clone())
        .collect();
    for claim in claims {
        let Claim::Order {
            lesser,
            greater,
            strict,
        } = claim
        else {
            continue;
        };
        if !knowledge.has(&claim) {
            continue;
        }
        let mut bounds = knowledge.examples.bounds();
        for (&var, (least, most)) in &mut bounds {
            if knowledge.examples.model().is_count(var) {
                // The greater side stays small, so that the other has room to exceed it.
                let widened = if var == greater { 4 } else { 2 * *most + 2 };
                (*least, *most) = ((*least).min(2), widened);
            }
        }
        let all = knowledge.rules.clone();
        knowledge
            .rules
            .retain(|rule| rule.claim.ordered() != Some([lesser, greater]));
        let others = knowledge.constraints(&bounds);
        knowledge.rules = all;
        let [lesser, greater] =
            [lesser, greater].map(|var| &knowledge.examples.model().vars[var].name);
        let opposite = format!(
            "{others}{lesser} {} {greater}",
            if strict { "==" } else { ">" }
        );
        let Ok(spec) = knowledge.examples.layout_with(&opposite) else {
            continue;
        };
        let breaks = |input: &Input| {
            knowledge
                .rules
                .iter()
                .any(|rule| rule.claim == claim && !rule.holds(input))
        };
        let inputs =
            (0..20).filter_map(|seed| spec.generate_styled(Style::default(), Some(12), seed));
        let accepted = inputs.filter(breaks).take(REFUSALS).find(|input| {
            let is_legal = accepts(&spec.write(input));
            illegal.extend((!is_legal).then(|| input.clone()));
            is_legal
        });
        if let Some(input) = accepted {
            knowledge.rules.retain(|rule| rule.holds(&input));
            knowledge.examples.inputs.push(input);
        }
    }
    illegal
}

/// `input` with one small change that keeps its layout.
fn edit(spec: &Spec, input: &Input, random: &mut ChaCha8Rng) -> Option<Input> {
    let model = &spec.model;
    let is_editable = |&var: &usize| {
        !model.is_count(var) && !matches!(model.vars[var].kind, Kind::Length | Kind::Choice { .. })
    };
    let var = *(0..model.vars.len())
        .filter(is_editable)
        .collect::<Vec<_>>()
        .choose(random)?;
    let (own, values) = (&model.vars[var], &input.values[var]);
    let present: Vec<_> = (0..values.len())
        .filter(|&row| values[row] != ABSENT)
        .collect();
    let other = *present.choose(random)?;
    let row = *[
        present[0],
        *present.get(1).unwrap_or(&other),
        present[present.len() - 1],
        *present.choose(random)?,
        *present.choose(random)?,
    ]
    .choose(random)?;
    let mut edited = input.clone();
    let beside: Vec<_> = model.scopes[own.scope]
        .vars
        .iter()
        .copied()
        .filter(is_editable)
        .filter(|&var| input.values[var][row] != ABSENT && input.values[var][other] != ABSENT)
        .collect();
    let neighbour = *beside
        .choose(random)
        .filter(|&&other| model.vars[other].kind == own.kind)
        .unwrap_or(&var);
    match (random.random_range(0..8), &own.kind) {
        (0, _) => edited.values[var].swap(row, other),
        (1, _) => edited.values[var][row] = values[other],
        (_, Kind::Character { alphabet }) => {
            edited.values[var][row] = (*alphabet.choose(random)?).into()
        }
        (2, _) => {
            // A copy of another row, which may be reversed, as an edge can be.
            beside
                .iter()
                .for_each(|&var| edited.values[var][row] = input.values[var][other]);
            if random.random() {
                (edited.values[var][row], edited.values[neighbour][row]) =
                    (input.values[neighbour][other], values[other]);
            }
        }
        (3, _) => {
            (edited.values[var][row], edited.values[neighbour][row]) =
                (input.values[neighbour][row], values[row])
        }
        (4, _) => edited.values[var][row] = values[row] + [-1, 1].choose(random)?,
        _ => {
            // Equal to a value of its row or of a row around it, or next to that.
            let mut rows = vec![0; model.scopes.len()];
            crate::input::seek(model, input, &mut rows, own.scope, row);
            let scopes = model.upwards(own.scope).chain([FILE]);
            let around = scopes
                .flat_map(|scope| &model.scopes[scope].vars)
                .filter(|&&var| model.vars[var].kind == Kind::Integer);
            let near: Vec<_> = around
                .map(|&var| input.values[var][rows[model.vars[var].scope]])
                .filter(|&value| value != ABSENT)
                .collect();
            edited.values[var][row] = near.choose(random)? + [-1, 0, 0, 1].choose(random)?;
        }
    }
    (edited != *input).then_some(edited)
}
