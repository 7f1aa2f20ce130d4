//! Makes a failing input as small and plain as it can be while it still fails.

mod blind;
mod sizes;
mod values;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::Range;

use rand::RngExt;

use crate::input::text::plainness;
use crate::input::{Document, Format, Variation};

/// Says which inputs still show the failure.
pub trait Oracle {
    /// The index of the first of `inputs` that is legal and fails in the same way.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> Option<usize>;

    /// How many inputs it can try at once. The result does not depend on this.
    fn width(&self) -> usize {
        1
    }

    /// Whether there is still time for leaps, which matter less than steps.
    fn may_leap(&self) -> bool {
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
    /// The format of the problem's inputs.
    pub format: &'a Format,
    /// Whether the oracle refuses illegal inputs. If not, only those that the format admits are tried.
    pub validated: bool,
    /// How many smaller random inputs to try once no single step helps.
    pub leaps: usize,
    /// What those are drawn with.
    pub seed: u64,
}

/// One way to make a document simpler, not yet carried out.
type Step<'d> = Box<dyn Fn() -> Option<Vec<u8>> + 'd>;
type Pass = for<'d> fn(&'d Format, &'d Document<'d>) -> Vec<Step<'d>>;

impl Shrinker<'_> {
    /// The simplest input found that fails as `input` does.
    pub fn shrink(&self, input: &[u8], oracle: &mut dyn Oracle) -> Vec<u8> {
        let own;
        let mut settings = *self;
        if self.format.read(input).is_none() {
            own = Format::learn(&[input]);
            settings.format = &own;
        }
        let mut descent = Descent {
            settings,
            oracle,
            best: input.to_vec(),
            tried: HashSet::new(),
            drawn: 0,
        };
        descent.descend();
        while descent.leap() {
            descent.descend();
        }
        // A guess at a count has shown the grammar to be wrong, so it is inferred anew.
        match settings.format.read(&descent.best) {
            None if descent.best != input => self.shrink(&descent.best, descent.oracle),
            _ => descent.best,
        }
    }
}

struct Descent<'a> {
    settings: Shrinker<'a>,
    oracle: &'a mut dyn Oracle,
    best: Vec<u8>,
    tried: HashSet<blake3::Hash>,
    /// The leaps tried so far.
    drawn: usize,
}

impl Descent<'_> {
    fn descend(&mut self) {
        loop {
            while self.sweep(sizes::steps) {}
            // Guessing at counts needs a validator to say which guess is right.
            let guessed = self.settings.validated
                && self.settings.format.is_doubtful()
                && self.sweep(blind::steps);
            if !guessed && !self.sweep(values::steps) {
                return;
            }
        }
    }

    /// Goes once through a pass's steps. After a success it goes on from the same place in the
    /// new list, since the steps before it have mostly just failed.
    fn sweep(&mut self, pass: Pass) -> bool {
        let Shrinker {
            format, validated, ..
        } = self.settings;
        let (mut from, mut improved) = (0, false);
        while !self.oracle.is_spent() {
            let best = self.best.clone();
            let Some(document) = format.read(&best) else {
                break;
            };
            let steps = pass(format, &document);
            let mut candidates = steps
                .iter()
                .enumerate()
                .skip(from)
                .flat_map(|(index, step)| {
                    let raw = step();
                    let mended = raw.as_ref().and_then(|raw| format.mend(raw));
                    let raw = raw.filter(|raw| validated && Some(raw) != mended.as_ref());
                    [(index, mended), (index, raw)]
                });
            let Some(index) = self.take_first(&mut candidates) else {
                break;
            };
            (from, improved) = (index, true);
        }
        improved
    }

    /// Tries random relatives that are shorter, to get out of a dead end.
    fn leap(&mut self) -> bool {
        let Shrinker {
            format,
            leaps,
            seed,
            ..
        } = self.settings;
        let best = self.best.clone();
        let leap = |index: usize| {
            let random = &mut crate::random(seed, &index.to_le_bytes());
            let shorter = (0..8).find_map(|_| {
                let bytes = (best.len() as f64 * random.random_range(0.5..1.0)) as usize;
                let bytes = if bytes > 200 {
                    random.random_range(20..200)
                } else {
                    bytes
                };
                let relative =
                    format.vary(&best, Variation { bytes, bold: false }, random.random());
                relative.filter(|relative| relative.len() < best.len())
            });
            (index, shorter)
        };
        while self.drawn < leaps && self.oracle.may_leap() {
            let end = leaps.min(self.drawn + 16);
            let found = self.take_first(&mut (self.drawn..end).map(leap));
            self.drawn = found.map_or(end, |index| index + 1);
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
        let Shrinker {
            format, validated, ..
        } = self.settings;
        loop {
            let (mut numbers, mut batch) = (Vec::new(), Vec::new());
            while batch.len() < self.oracle.width() && !self.oracle.is_spent() {
                let Some((number, candidate)) = candidates.next() else {
                    break;
                };
                let Some(input) = candidate.filter(|input| is_simpler(input, &self.best)) else {
                    continue;
                };
                if (validated || format.admits(&input)) && self.tried.insert(blake3::hash(&input)) {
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
