//! Fills the pool of small inputs that a suite chooses from: by drawing, mutating and climbing.

use super::features::{AnswerKinds, Covered, height};
use super::{CHEAP, Candidate, Chooser, Runner};
use crate::generate::style::Style;

/// How many mutations one step of a climb tries at once.
const CLIMB_WIDTH: usize = 6;

impl<R: Runner> Chooser<'_, R> {
    /// Draws the pool. It goes on for longer if most inputs are refused.
    pub(super) fn draw_pool(&mut self, single: Style, largest: usize) -> Result<(), R::Error> {
        let spec = self.spec;
        let has_grid = (0..spec.model.vars.len()).any(|var| spec.model.grid(var).is_some());
        let sizes: &[usize] = match has_grid {
            true => &[
                2, 4, 6, 9, 12, 16, 25, 25, 36, 36, 49, 64, 64, 80, 100, 100, 150, 225, 400, CHEAP,
            ],
            false => &[
                1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 16, 20, 33, 64, 130, 1000,
            ],
        };
        let mixed = spec.families.iter().find(|family| family.name == "mixed");
        let mut named = spec.families.iter().cycle();
        for round in 0..3 {
            let mut draws: Vec<_> = (0..self.options.draws)
                .filter_map(|at| {
                    let family = if at % 3 == 2 { mixed } else { named.next() }?;
                    Some((
                        family,
                        self.random.pick(sizes).min(largest),
                        self.random.seed(),
                    ))
                })
                .collect();
            // So the first input on which the reference fails is a small one.
            draws
                .sort_by_key(|&(family, size, _)| if family.name == "smallest" { 0 } else { size });
            let drawn = self.evaluate(&draws, |&(family, size, seed)| {
                Some((
                    family.name.clone(),
                    spec.generate_styled(single.or(family.style), Some(size), seed)?,
                ))
            })?;
            self.pool.extend(drawn.into_iter().flatten());
            if self.pool.len() >= self.options.draws / (2 + 2 * round) {
                break;
            }
        }
        self.kinds =
            AnswerKinds::learn(self.pool.iter().map(|candidate| &candidate.case.answer[..]));
        for at in 0..self.pool.len() {
            self.pool[at].features = self.features(&self.pool[at]);
        }
        Ok(())
    }

    /// Mutates the most varied inputs. Two near inputs with answers of different kinds mark a boundary.
    pub(super) fn add_neighbours(&mut self) -> Result<(), R::Error> {
        let small: Vec<_> = (0..self.pool.len())
            .filter(|&at| self.pool[at].size <= 150)
            .collect();
        let features: Vec<_> = small
            .iter()
            .map(|&at| &self.pool[at].features[..])
            .collect();
        let varied = Covered::default().choose(&features, self.options.draws / 8);
        let parents: Vec<_> = varied.iter().flat_map(|&at| [small[at]; 4]).collect();
        let inputs: Vec<_> = parents
            .iter()
            .map(|&at| (self.pool[at].parsed.clone(), self.random.seed()))
            .collect();
        let spec = self.spec;
        let children = self.evaluate(&inputs, |(input, seed)| {
            Some(("mutated".to_owned(), spec.mutate(input.as_ref()?, *seed)?))
        })?;
        for (parent, mut child) in parents
            .into_iter()
            .zip(children)
            .filter_map(|(parent, child)| Some((parent, child?)))
        {
            let (from, to) = (
                self.kinds.of(&self.pool[parent].case.answer),
                self.kinds.of(&child.case.answer),
            );
            if from != to {
                child.case.name = "borderline".to_owned();
                child.features.push(from.with(to));
            }
            self.pool.push(child);
        }
        Ok(())
    }

    /// The ends of climbs toward the greatest answer, from a small input and from a larger one.
    pub(super) fn climb_all(&mut self, largest: usize) -> Result<Vec<Candidate>, R::Error> {
        let mut peaks: Vec<Candidate> = Vec::new();
        let limits = if largest > 64 {
            vec![64, CHEAP]
        } else {
            vec![64]
        };
        for limit in limits {
            let starts = self.pool.iter().filter(|candidate| {
                candidate.size <= limit && height(&candidate.case.answer).is_some()
            });
            if let Some(start) = starts
                .rev()
                .max_by(|a, b| a.height().total_cmp(&b.height()))
                .cloned()
            {
                let peak = self.climb(start)?;
                if peaks.iter().all(|other| other.height() < peak.height()) {
                    peaks.push(peak);
                }
            }
        }
        Ok(peaks)
    }

    fn climb(&mut self, mut best: Candidate) -> Result<Candidate, R::Error> {
        let (spec, steps) = (self.spec, self.options.draws * 3 / 4 / CLIMB_WIDTH);
        let mut last_gain = 0;
        for step in 0..steps {
            let Some(input) = best
                .parsed
                .clone()
                .filter(|_| step - last_gain <= steps / 3)
            else {
                break;
            };
            let seeds = [(); CLIMB_WIDTH].map(|()| self.random.seed());
            let children = self.evaluate(&seeds, |&seed| {
                Some(("mutated".to_owned(), spec.mutate(&input, seed)?))
            })?;
            // An equal answer is taken too, which crosses plateaus.
            if let Some(child) = children
                .into_iter()
                .flatten()
                .max_by(|a, b| a.height().total_cmp(&b.height()))
                .filter(|child| child.height() >= best.height())
            {
                if child.height() > best.height() {
                    last_gain = step;
                    self.pool.push(child.clone());
                }
                best = child;
            }
        }
        best.case.name = "greatest-answer".to_owned();
        Ok(best)
    }
}
