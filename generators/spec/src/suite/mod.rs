//! Chooses a suite: draws many more inputs than it keeps, and lets the reference's answers decide.
//!
//! Every budget is in steps, and every batch is put together before it runs. So the result depends
//! on the seed alone, and not on the machine or the number of jobs.

mod features;
mod large;
mod pool;

use std::collections::HashSet;

use features::{AnswerKinds, Covered, Feature, height};
use large::Recipe;

use crate::generate::style::{Cases, Style};
use crate::random::Random;
use crate::{Bound, Input, Spec};

/// Inputs of up to this many elements are cheap enough to draw by the hundred, and to climb on.
const CHEAP: usize = 2500;
/// How often a large case is drawn anew when a validator or a promise refuses it.
const LARGE_ROUNDS: usize = 7;

/// Runs what a spec cannot: the user's validators and the reference.
pub trait Runner: Sync {
    /// Why choosing has to stop.
    type Error: Send;

    /// The reference's output, or `None` if a validator refuses the input.
    fn answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>, Self::Error>;

    /// Applies `work` to each item, perhaps in parallel. The results are in the order of the items.
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R>;
}

/// What suite to make.
#[derive(Clone, Copy, Debug)]
pub struct SuiteOptions {
    /// The most cases to keep.
    pub cases: usize,
    /// How many small inputs to draw. Mutation and climbing run the reference about twice as often again.
    pub draws: usize,
    /// Decides all that is random.
    pub seed: u64,
}

/// A case of a suite.
#[derive(Clone, Debug)]
pub struct Chosen {
    /// What its shape is called. Several cases may have the same name.
    pub name: String,
    /// The input's text.
    pub input: Vec<u8>,
    /// The reference's output.
    pub answer: Vec<u8>,
}

#[derive(Clone)]
struct Candidate {
    case: Chosen,
    /// Kept only for cheap inputs.
    parsed: Option<Input>,
    size: usize,
    reached: Vec<bool>,
    /// Properties of the input, which also count together with the kind of the answer.
    properties: Vec<Feature>,
    features: Vec<Feature>,
}

impl Candidate {
    fn height(&self) -> f64 {
        height(&self.case.answer).unwrap_or(f64::MIN)
    }
}

impl Spec {
    /// The cases of a suite, smallest first. There are fewer than asked for only if no more legal ones were found.
    pub fn suite<R: Runner>(
        &self,
        options: SuiteOptions,
        runner: &R,
    ) -> Result<Vec<Chosen>, R::Error> {
        let mut chooser = Chooser {
            spec: self,
            runner,
            options,
            random: Random::new("suite", options.seed),
            bounds: self.bounds(),
            seen: HashSet::new(),
            kinds: AnswerKinds::learn(std::iter::empty()),
            covered: Covered::default(),
            pool: Vec::new(),
            kept: Vec::new(),
        };
        chooser.run()?;
        chooser
            .kept
            .sort_by_key(|kept| (kept.case.name != "smallest", kept.case.input.len()));
        Ok(chooser.kept.into_iter().map(|kept| kept.case).collect())
    }
}

struct Chooser<'a, R> {
    spec: &'a Spec,
    runner: &'a R,
    options: SuiteOptions,
    random: Random,
    bounds: Vec<Bound>,
    /// The keys of the inputs that have been tried.
    seen: HashSet<u64>,
    kinds: AnswerKinds,
    covered: Covered,
    /// Cheap inputs, of one case each, that may yet be kept.
    pool: Vec<Candidate>,
    kept: Vec<Candidate>,
}

impl<R: Runner> Chooser<'_, R> {
    fn run(&mut self) -> Result<(), R::Error> {
        let (spec, most) = (self.spec, self.options.cases);
        let single = Style {
            cases: Some(Cases::One),
            ..Style::default()
        };
        let largest = spec.greatest_size(single);
        self.draw_pool(single, largest)?;
        self.add_neighbours()?;
        let peaks = self.climb_all(largest)?;

        let whole = spec.greatest_size(Style::default());
        let share = match whole {
            0..=1 => 0,
            2..=300 => most / 5,
            _ if largest <= CHEAP => most * 2 / 5,
            _ => most * 13 / 20,
        };
        self.keep_large(
            large::recipes(&spec.families, share.max(2).min(most)),
            whole,
        )?;
        let smallest = self
            .pool
            .iter()
            .position(|candidate| candidate.case.name == "smallest");
        for candidate in smallest
            .map(|at| self.pool.remove(at))
            .into_iter()
            .chain(peaks)
        {
            self.keep(candidate);
        }
        self.add_bounds()?;
        let room = most - self.kept.len();
        let packs = if spec.roles.cases.is_some() {
            room / 2
        } else {
            0
        };
        self.keep_best(room - packs);
        self.keep_packs(packs)?;
        self.keep_best(most - self.kept.len());
        Ok(())
    }

    fn keep(&mut self, candidate: Candidate) {
        if self.kept.len() < self.options.cases {
            self.covered.add(&candidate.features);
            self.pool
                .retain(|other| other.case.input != candidate.case.input);
            self.kept.push(candidate);
        }
    }

    /// Makes an input from each item, and asks for its answer. An input that was tried before gives `None`.
    fn evaluate<T: Sync>(
        &mut self,
        items: &[T],
        make: impl Fn(&T) -> Option<(String, Input)> + Sync,
    ) -> Result<Vec<Option<Candidate>>, R::Error> {
        let (spec, runner, bounds) = (self.spec, self.runner, &self.bounds);
        let mut made = runner.map(items, |item| {
            let (name, input) = make(item)?;
            let (size, reached) = (input.size(), spec.reached(bounds, &input));
            let case = Chosen {
                name,
                input: spec.write(&input),
                answer: Vec::new(),
            };
            let properties = if size <= CHEAP {
                features::of_input(spec, &input)
            } else {
                Vec::new()
            };
            Some(Candidate {
                case,
                parsed: (size <= CHEAP).then_some(input),
                size,
                reached,
                properties,
                features: Vec::new(),
            })
        });
        for candidate in &mut made {
            candidate.take_if(|candidate| !self.seen.insert(features::key(&candidate.case.input)));
        }
        let answers = runner.map(&made, |candidate| {
            candidate
                .as_ref()
                .map_or(Ok(None), |own| runner.answer(&own.case.input))
        });
        let answered = made.into_iter().zip(answers).map(|(candidate, answer)| {
            Ok(candidate
                .zip(answer?.filter(|answer| spec.keeps_promises(answer)))
                .map(|(mut candidate, answer)| {
                    candidate.case.answer = answer;
                    candidate.features = self.features(&candidate);
                    candidate
                }))
        });
        answered.collect()
    }

    fn features(&self, candidate: &Candidate) -> Vec<Feature> {
        let kind = self.kinds.of(&candidate.case.answer);
        let reached = candidate
            .reached
            .iter()
            .enumerate()
            .filter(|(_, reached)| **reached);
        let mut features = vec![
            kind,
            Feature::new(5, format_args!("family {}", candidate.case.name)),
        ];
        features.push(Feature::new(9, format_args!("size {}", candidate.size.ilog2())).with(kind));
        features.extend(reached.map(|(at, _)| Feature::once(400, format_args!("bound {at}"))));
        features.extend(features::of_answer(&candidate.case.answer));
        features.extend(
            candidate
                .properties
                .iter()
                .flat_map(|&property| [property, property.with(kind)]),
        );
        features
    }

    /// Keeps one case for each recipe. What is refused is drawn anew: as one case, and then smaller.
    fn keep_large(&mut self, mut recipes: Vec<Recipe>, greatest: usize) -> Result<(), R::Error> {
        let spec = self.spec;
        for round in 0..LARGE_ROUNDS {
            let size = round
                .checked_sub(3)
                .map(|steps| (greatest >> (2 * steps + 1)).max(1));
            let draws = (self.options.draws * 600 / size.unwrap_or(greatest).max(1)).clamp(1, 4);
            let cases = (round > 0).then_some(Cases::One);
            let jobs: Vec<_> = recipes
                .iter()
                .flat_map(|recipe| vec![recipe; draws])
                .map(|recipe| (recipe, self.random.seed()))
                .collect();
            let mut drawn = self
                .evaluate(&jobs, |&(recipe, seed)| {
                    Some((
                        recipe.name.clone(),
                        spec.generate_styled(
                            Style {
                                cases,
                                ..Style::default()
                            }
                            .or(recipe.style),
                            size,
                            seed,
                        )?,
                    ))
                })?
                .into_iter();
            recipes.retain(|_| {
                let own = drawn.by_ref().take(draws).flatten();
                let best = own.max_by(|a, b| {
                    self.covered
                        .gain(&a.features)
                        .cmp(&self.covered.gain(&b.features))
                        .then(a.height().total_cmp(&b.height()))
                });
                best.map(|best| self.keep(best)).is_none() && greatest > 1
            });
        }
        Ok(())
    }

    /// Adds to the pool an input for each bound that nothing has reached.
    fn add_bounds(&mut self) -> Result<(), R::Error> {
        let spec = self.spec;
        for size in [8, 100] {
            let is_open = |at: &usize| {
                !self
                    .kept
                    .iter()
                    .chain(&self.pool)
                    .any(|candidate| candidate.reached[*at])
            };
            let open: Vec<_> = (0..self.bounds.len())
                .filter(is_open)
                .map(|at| self.bounds[at].clone())
                .collect();
            let jobs: Vec<_> = open
                .into_iter()
                .map(|bound| (bound, self.random.seed()))
                .collect();
            let drawn = self.evaluate(&jobs, |(bound, seed)| {
                Some((
                    "at-a-bound".to_owned(),
                    spec.at(bound)?
                        .generate_styled(Style::default(), Some(size), *seed)?,
                ))
            })?;
            self.pool.extend(drawn.into_iter().flatten());
        }
        Ok(())
    }

    /// Takes out of the pool the `count` candidates that add most.
    fn take_best(&mut self, count: usize) -> Vec<Candidate> {
        let features: Vec<_> = self
            .pool
            .iter()
            .map(|candidate| &candidate.features[..])
            .collect();
        let chosen = self.covered.choose(&features, count);
        let mut pool: Vec<_> = self.pool.drain(..).map(Some).collect();
        let taken = chosen
            .into_iter()
            .filter_map(|at| pool[at].take())
            .collect();
        self.pool = pool.into_iter().flatten().collect();
        taken
    }

    fn keep_best(&mut self, count: usize) {
        let best = self.take_best(count);
        self.kept.extend(best);
    }

    /// Puts the best of the pool into `count` files of as many cases as a file may hold.
    fn keep_packs(&mut self, count: usize) -> Result<(), R::Error> {
        let Some((_, counter)) = self.spec.roles.cases.filter(|_| count > 0) else {
            return Ok(());
        };
        let spec = self.spec;
        let each = (self.pool.len() / count).min(spec.finite.vars[counter].hi.min(1000) as usize);
        let best = self.take_best(if each > 1 { each * count } else { 0 });
        let inputs: Vec<_> = best
            .iter()
            .filter_map(|candidate| candidate.parsed.as_ref())
            .collect();
        let packs: Vec<_> = inputs.chunks(each.max(1)).collect();
        let packed = self.evaluate(&packs, |pack| {
            let mut lengths = std::iter::successors(Some(pack.len()), |&length| {
                (length > 1).then_some(length * 2 / 3)
            });
            Some((
                "varied-cases".to_owned(),
                lengths.find_map(|length| spec.join(&pack[..length]))?,
            ))
        })?;
        packed
            .into_iter()
            .flatten()
            .for_each(|pack| self.keep(pack));
        self.pool.extend(best);
        Ok(())
    }
}
