//! Makes a failing input as small and plain as it can be while it still fails.

mod lines;
mod removal;
mod sizes;
mod values;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::Range;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::infer::text::{self, plainness};
use crate::model::Model;
use crate::{Draft, Input, Spec};

/// A random restart begins from an input of at most this many elements.
const LARGEST_RESTART: usize = 40;

/// Says which inputs still show the failure.
pub trait Oracle {
    /// The index of the first of `inputs` that is legal and fails in the same way.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize>;

    /// How many inputs it can try at once. The result does not depend on this.
    fn width(&self) -> usize {
        1
    }

    /// Whether there is still time for random restarts, which matter less than steps.
    fn may_restart(&self) -> bool {
        true
    }

    /// Whether time is up.
    fn is_spent(&self) -> bool {
        false
    }
}

impl<F: FnMut(&[u8]) -> bool> Oracle for F {
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize> {
        inputs.iter().position(|input| self(input))
    }
}

/// How to shrink.
#[derive(Clone, Copy)]
pub struct Shrinker<'a> {
    /// The spec of the problem's inputs.
    pub spec: &'a Spec,
    /// How far that can be trusted.
    pub trust: Trust,
    /// How many smaller random inputs to try once no single step helps.
    pub random_restarts: usize,
    /// What those are drawn with.
    pub seed: u64,
}

/// Which candidates are put to the oracle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Those that are legal by the spec.
    Constraints,
    /// Those that follow its layout. The constraints are a guess, and the oracle asks a validator.
    Layout,
    /// Also texts with lines or tokens dropped blindly, since even the layout may be wrong.
    Nothing,
}

/// One way to make an input simpler, not yet carried out.
type Step<'d, T> = Box<dyn Fn() -> Option<T> + 'd>;
/// Lists the steps of one kind for an input.
type Pass = for<'d> fn(&'d Model, &'d Input) -> Vec<Step<'d, Input>>;

impl Shrinker<'_> {
    /// The simplest input found that fails as `input` does.
    pub fn shrink(&self, input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
        let own;
        let mut settings = *self;
        if self.spec.read_loosely(input).is_none()
            && let Ok(spec) = Draft::infer(&[input]).spec()
        {
            own = spec;
            settings.spec = &own;
            settings.trust = if self.trust == Trust::Constraints {
                self.trust
            } else {
                Trust::Nothing
            };
        }
        let mut descent = Descent {
            settings,
            oracle,
            best: input.to_vec(),
            tried: HashSet::new(),
            restarts: 0,
        };
        descent.descend();
        while descent.restart() {
            descent.descend();
        }
        // A guess at a count has shown the layout to be wrong, so it is inferred anew.
        match settings.spec.read_loosely(&descent.best) {
            None if descent.best != input => self.shrink(&descent.best, descent.oracle),
            _ => descent.best,
        }
    }
}

/// `input` with some of its elements dropped, in many ways.
pub(crate) fn smaller_inputs<'d>(
    spec: &'d Spec,
    input: &'d Input,
) -> impl Iterator<Item = Input> + 'd {
    let mut steps = sizes::steps(&spec.model, input);
    let mut from_front = false;
    // The largest and the smallest changes take turns.
    let steps = std::iter::from_fn(move || {
        from_front = !from_front && !steps.is_empty();
        if from_front {
            Some(steps.remove(0))
        } else {
            steps.pop()
        }
    });
    steps.filter_map(|step| spec.read_layout(&spec.write(&step()?)).ok())
}

struct Descent<'a> {
    settings: Shrinker<'a>,
    oracle: &'a mut dyn Oracle,
    best: Vec<u8>,
    tried: HashSet<blake3::Hash>,
    /// The random restarts tried so far.
    restarts: usize,
}

impl Descent<'_> {
    fn descend(&mut self) {
        loop {
            while self.sweep(sizes::steps) {}
            let guessed = self.settings.trust == Trust::Nothing && self.drop_lines();
            if !guessed && !self.sweep(values::steps) {
                return;
            }
        }
    }

    /// Goes once through a pass's steps. After a success it goes on from the same place in the
    /// new list, since the steps before it have mostly just failed.
    fn sweep(&mut self, pass: Pass) -> bool {
        let spec = self.settings.spec;
        let (mut from, mut improved) = (0, false);
        while !self.oracle.is_spent()
            && let Some(input) = spec.read_loosely(&self.best)
        {
            let steps = pass(&spec.model, &input);
            let mut candidates = steps
                .iter()
                .enumerate()
                .skip(from)
                .map(|(index, step)| (index, step().map(|input| spec.write(&input))));
            let Some(index) = self.take_first(&mut candidates) else {
                break;
            };
            (from, improved) = (index, true);
        }
        improved
    }

    fn drop_lines(&mut self) -> bool {
        let best = self.best.clone();
        let text = text::lines(&best);
        self.take_first(&mut lines::steps(&text).iter().map(|step| step()).enumerate())
            .is_some()
    }

    /// Tries shorter random inputs, since the nearest small input is often not the smallest.
    fn restart(&mut self) -> bool {
        let Shrinker {
            spec,
            random_restarts,
            seed,
            ..
        } = self.settings;
        let (length, best) = (self.best.len(), spec.read_loosely(&self.best));
        let draw = |index: usize| {
            let random = &mut ChaCha8Rng::seed_from_u64(seed.rotate_left(32) ^ index as u64);
            let mut relatives =
                (0..8).filter_map(|_| Some(spec.write(&relative(spec, best.as_ref()?, random)?)));
            (index, relatives.find(|text| text.len() < length))
        };
        while self.restarts < random_restarts && self.oracle.may_restart() {
            let end = random_restarts.min(self.restarts + 16);
            let found = self.take_first(&mut (self.restarts..end).map(draw));
            self.restarts = found.map_or(end, |index| index + 1);
            if found.is_some() {
                return true;
            }
        }
        false
    }

    /// Makes the first candidate that is simpler and still fails the best, and returns its number.
    fn take_first(
        &mut self,
        candidates: &mut dyn Iterator<Item = (usize, Option<Vec<u8>>)>,
    ) -> Option<usize> {
        let Shrinker { spec, trust, .. } = self.settings;
        let is_trusted = |text: &[u8]| match trust {
            Trust::Constraints => spec.read(text).is_ok(),
            Trust::Layout => spec.read_layout(text).is_ok(),
            Trust::Nothing => true,
        };
        loop {
            let (mut numbers, mut batch) = (Vec::new(), Vec::new());
            while batch.len() < self.oracle.width() && !self.oracle.is_spent() {
                let Some((number, candidate)) = candidates.next() else {
                    break;
                };
                let Some(input) = candidate.filter(|input| is_simpler(input, &self.best)) else {
                    continue;
                };
                if self.tried.insert(blake3::hash(&input)) && is_trusted(&input) {
                    numbers.push(number);
                    batch.push(input);
                }
            }
            if batch.is_empty() {
                return None;
            }
            if let Some(index) = self.oracle.first_failing(&batch) {
                for unseen in &batch[index + 1..] {
                    self.tried.remove(&blake3::hash(unseen));
                }
                self.best = batch.swap_remove(index);
                return Some(numbers[index]);
            }
        }
    }
}

/// Shorter, or as long and plainer. Every step goes down in this order, so shrinking ends.
fn is_simpler(new: &[u8], old: &[u8]) -> bool {
    let plain = |text| <[u8]>::iter(text).copied().map(plainness);
    new.len()
        .cmp(&old.len())
        .then_with(|| plain(new).cmp(plain(old)))
        == Ordering::Less
}

/// Stretches of `len` things, long ones first: halves, quarters and so on, at most `most` of each
/// length, and always the two ends.
fn stretches(len: usize, most: usize) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut size = len.div_ceil(2);
    while size > 0 {
        let last = len - size;
        let step = if len <= 10 {
            1
        } else {
            size * len.div_ceil(size).div_ceil(most)
        };
        all.push(last..len);
        all.extend((0..last).step_by(step).map(|start| start..start + size));
        size = if size <= 3 {
            size - 1
        } else {
            size.div_ceil(2)
        };
    }
    all
}

/// A new input that is no larger than `input`, or a smaller copy of it with a few changes.
fn relative(spec: &Spec, input: &Input, random: &mut ChaCha8Rng) -> Option<Input> {
    if input.size() > 25 * LARGEST_RESTART || random.random_bool(0.4) {
        let most = input.size().min(LARGEST_RESTART);
        let size = random.random_range(most / 2..=most);
        return spec.generate(spec.families().choose(random)?, Some(size), random.random());
    }
    let steps = sizes::steps(&spec.model, input);
    // Most of the time, one of the steps that remove least.
    let from_end = (steps.len() as f64 * random.random_range(0.0..1.0f64).powi(2)) as usize;
    let smaller = steps
        .iter()
        .rev()
        .nth(from_end)
        .and_then(|step| step())
        .filter(|smaller| spec.is_legal(smaller))?;
    (0..random.random_range(1..=3))
        .try_fold(smaller, |input, _| spec.mutate(&input, random.random()))
}
