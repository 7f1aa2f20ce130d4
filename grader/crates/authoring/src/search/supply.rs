//! An endless supply of new cases: the spec's families at every size, changed copies of earlier
//! inputs, and the plan's generators with fresh seeds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use blake3::Hash;
use rand::RngExt;
use rand::seq::IndexedRandom;
use salto_model::search::Origin;
use salto_model::{Case, PlannedCase, Progress};
use salto_spec::{Family, Input, Spec};

use super::large::LargeFamilies;
use super::model::Reach;
use super::{Budget, LARGEST_INPUT, Search, size};
use crate::tools::Generators;
use crate::{Error, Random};

/// At most so many inputs are kept to be mutated, each of at most so many bytes.
const MOST_PARENTS: usize = 600;
const LARGEST_PARENT: usize = 64 << 10;
const MOST_DEFERRED: usize = 1000;
/// The most elements of a small and of a medium input.
const SMALL: usize = 30;
pub(super) const MEDIUM: usize = 3000;
/// Inputs of at least this many bytes come only a few to a round.
const COSTLY_BYTES: usize = 256 << 10;
/// Costly families are first timed at this fraction of the largest size.
const PREVIEW_DIVISOR: usize = 10;
/// The supply has run dry after this many rounds in a row with nothing new.
const DRY_ROUNDS: usize = 16;
/// How many small inputs are put into one file, where a file may hold several cases.
const CASES_PER_FILE: usize = 8;

/// A legal input with its answer.
#[derive(Clone)]
pub(crate) struct NewCase<'s> {
    pub case: Case,
    pub origin: Origin,
    /// How to make it again at another size, if a family made it.
    pub shape: Option<Shape<'s>>,
}

/// One input of a family, at any size.
#[derive(Clone, Copy)]
pub(crate) struct Shape<'s> {
    pub family: &'s Family,
    pub seed: u64,
    /// The number of elements that it had.
    pub size: usize,
    /// It is a reduced copy of a large input that is still to come.
    pub is_preview: bool,
}

/// An input that the validators and the reference have not seen yet.
struct Candidate<'s> {
    text: Arc<[u8]>,
    origin: Origin,
    shape: Option<Shape<'s>>,
}

/// How large the inputs of a round are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Tiny,
    Small,
    Medium,
    Largest,
}

pub(crate) struct InputSupply<'s> {
    search: &'s Search<'s>,
    pub spec: &'s Spec,
    progress: &'s dyn Progress,
    generators: Generators<'s>,
    seed: u64,
    rounds: u64,
    /// The plan's seeded recipes, smallest input first.
    recipes: Vec<&'s PlannedCase>,
    large: LargeFamilies<'s>,
    /// The size for a round of previews, once the largest inputs have proved costly.
    preview_size: Option<usize>,
    wants_previews: bool,
    /// A limit on the elements of the largest inputs, while larger ones are being refused.
    ceiling: Option<usize>,
    /// What mutations start from, smallest first.
    parents: Vec<Input>,
    /// The case that later rounds try to outdo in time.
    slowest: Option<NewCase<'s>>,
    seen: HashSet<Hash>,
    /// How often each answer has been handed out.
    answers: HashMap<Hash, usize>,
    /// Cases with a common answer, which are handed out once nothing new comes.
    deferred: Vec<NewCase<'s>>,
    /// The different inputs that were made, and how many of them did not become cases.
    pub made: usize,
    pub refused: usize,
    largest_bytes: usize,
    rounds_with_nothing_new: usize,
}

impl<'s> InputSupply<'s> {
    pub fn new(
        search: &'s Search<'s>,
        seed: u64,
        budget: Budget,
        progress: &'s dyn Progress,
    ) -> Result<Self, Error> {
        let spec = search
            .model
            .widest(search, Reach::Medium, budget, progress)?;
        let planned = search.problem.plan.iter().flat_map(|plan| &plan.cases);
        let mut recipes: Vec<_> = planned
            .filter(|planned| planned.recipe.is_seeded())
            .collect();
        recipes.sort_by_cached_key(|planned| size(&planned.case.input));
        let stored = &search.stored.inputs;
        let small = stored
            .iter()
            .take(MOST_PARENTS / 2)
            .take_while(|input| input.len() <= LARGEST_PARENT);
        let mut parents: Vec<_> = small.filter_map(|input| spec.read_loosely(input)).collect();
        parents.sort_by_key(Input::size);
        Ok(Self {
            search,
            spec,
            progress,
            generators: Generators::new(search.judge, search.problem),
            seed,
            rounds: 0,
            recipes,
            large: LargeFamilies::new(spec, seed),
            preview_size: None,
            wants_previews: false,
            ceiling: None,
            parents,
            slowest: None,
            seen: stored.iter().map(|input| blake3::hash(input)).collect(),
            answers: HashMap::new(),
            deferred: Vec::new(),
            made: 0,
            refused: 0,
            largest_bytes: 0,
            rounds_with_nothing_new: 0,
        })
    }

    /// Whether new inputs have stopped coming, as they do when there are only a few legal ones.
    pub fn is_dry(&self) -> bool {
        self.rounds_with_nothing_new >= DRY_ROUNDS || !self.search.factory.takes_new_inputs()
    }

    /// Whether every family has been tried at the largest size.
    pub fn has_tried_every_family(&self) -> bool {
        self.large.untried() == 0
    }

    /// Asks for one round of every family at a reduced size, if the largest inputs are costly. A
    /// minute may allow only twenty of those, and their previews show which to try first.
    pub fn ask_for_previews(&mut self) {
        self.wants_previews = true;
    }

    /// Tries `family` at the largest size before those that slow a program down less.
    pub fn prefer(&mut self, family: &Family, slowdown: f64) {
        self.large.prefer(family, slowdown);
    }

    /// Makes half of the largest inputs from now on relatives of `slowest`.
    pub fn climb_from(&mut self, slowest: &NewCase<'s>) {
        self.slowest = Some(slowest.clone());
    }

    /// Some more cases, smallest first. Until [`Self::prefer`] or [`Self::climb_from`] is called
    /// they depend on the seed alone, unless time runs out for the search or for the reference.
    pub fn round(&mut self, budget: Budget) -> Result<Vec<NewCase<'s>>, Error> {
        if let Some(size) = self.preview_size.take().filter(|_| self.wants_previews) {
            return self.previews(size, budget);
        }
        // Most faults show on small inputs, whose runs are cheap, so those come first.
        let scale = match self.rounds {
            0 => Scale::Tiny,
            later => {
                [Scale::Largest, Scale::Small, Scale::Medium, Scale::Largest][later as usize % 4]
            }
        };
        if scale == Scale::Largest && self.large.tried == 0 {
            self.spec =
                self.search
                    .model
                    .widest(self.search, Reach::Full, budget, self.progress)?;
            self.large = LargeFamilies::new(self.spec, self.seed);
        }
        let count = match scale {
            Scale::Tiny | Scale::Small => 64,
            Scale::Largest if self.large.tried == 0 || self.largest_bytes >= COSTLY_BYTES => 4,
            Scale::Medium | Scale::Largest => 16,
        };
        let climbs = if scale == Scale::Largest && self.slowest.is_some() {
            count / 2
        } else {
            0
        };
        let numbers: Vec<usize> = (0..count).collect();
        let candidates = self.search.judge.map(&numbers, |&number| {
            let random =
                &mut crate::random(self.seed, &(self.rounds << 8 | number as u64).to_le_bytes());
            match scale {
                _ if budget.is_spent() => None,
                Scale::Largest if number >= count - climbs => self.near_slowest(random),
                Scale::Largest => {
                    let (family, seed) = self.large.upcoming(number)?;
                    self.of_family(family, self.ceiling, seed)
                }
                _ => self.at_most_medium(scale, number, random),
            }
        });
        self.rounds += 1;
        let candidates = self.unseen(candidates);
        if candidates.is_empty() && scale == Scale::Small && !self.deferred.is_empty() {
            return Ok(std::mem::take(&mut self.deferred));
        }
        self.rounds_with_nothing_new = if candidates.is_empty() {
            self.rounds_with_nothing_new + 1
        } else {
            0
        };
        let (offered, largest) = (
            candidates.len(),
            candidates
                .iter()
                .filter_map(|own| Some(own.shape?.size))
                .max(),
        );
        let cases = self.answer(candidates, budget)?;
        if scale == Scale::Largest && !budget.is_spent() {
            if self.large.tried == 0 && self.largest_bytes >= COSTLY_BYTES {
                self.preview_size = largest.map(|size| size / PREVIEW_DIVISOR);
            }
            self.large.tried += count - climbs;
            // An unknown limit of the validator, or a slow reference, may refuse all that is large.
            self.ceiling = match cases.len() {
                0 => largest.map(|size| (size / 4).max(SMALL)).or(self.ceiling),
                taken if taken == offered => self
                    .ceiling
                    .map(|size| 2 * size)
                    .filter(|&size| size < salto_spec::MOST_ELEMENTS),
                _ => self.ceiling,
            };
        }
        match scale {
            Scale::Tiny | Scale::Small => self.select(cases).and_then(|cases| self.pack(cases)),
            Scale::Medium | Scale::Largest => Ok(cases),
        }
    }

    /// The untried families, each with at most `size` elements.
    fn previews(&mut self, size: usize, budget: Budget) -> Result<Vec<NewCase<'s>>, Error> {
        let places: Vec<_> = (0..self.large.untried()).collect();
        let candidates = self.search.judge.map(&places, |&ahead| {
            let (family, seed) = self.large.upcoming(ahead).filter(|_| !budget.is_spent())?;
            let mut candidate = self.of_family(family, Some(size), seed)?;
            candidate.shape.as_mut()?.is_preview = true;
            Some(candidate)
        });
        let candidates = self.unseen(candidates);
        self.answer(candidates, budget)
    }

    /// The candidates that have not been made before, smallest first.
    fn unseen(&mut self, candidates: Vec<Option<Candidate<'s>>>) -> Vec<Candidate<'s>> {
        let mut unseen: Vec<_> = candidates
            .into_iter()
            .flatten()
            .filter(|own| self.seen.insert(blake3::hash(&own.text)))
            .collect();
        unseen.sort_by_key(|own| own.text.len());
        unseen
    }

    /// The candidates that the validators accept and the reference solves.
    fn answer(
        &mut self,
        candidates: Vec<Candidate<'s>>,
        budget: Budget,
    ) -> Result<Vec<NewCase<'s>>, Error> {
        let answered = self.search.judge.map(&candidates, |own| {
            (!budget.is_spent()).then(|| self.search.new_case(&own.text, None))
        });
        let mut cases = Vec::new();
        for (
            Candidate {
                text,
                origin,
                shape,
            },
            case,
        ) in candidates.into_iter().zip(answered)
        {
            let Some(case) = case.transpose()? else {
                continue;
            };
            self.made += 1;
            self.refused += usize::from(case.is_none());
            if let Some(case) = case {
                self.largest_bytes = self.largest_bytes.max(text.len());
                cases.push(NewCase {
                    case,
                    origin,
                    shape,
                });
            }
        }
        Ok(cases)
    }

    /// Most random inputs have the same answer, such as "no". This defers the excess of those, and
    /// keeps the inputs with a rare answer to be mutated.
    fn select(&mut self, cases: Vec<NewCase<'s>>) -> Result<Vec<NewCase<'s>>, Error> {
        let mut selected = Vec::new();
        for new in cases {
            let times = self
                .answers
                .entry(blake3::hash(&new.case.answer.read()?))
                .or_default();
            if *times < 3
                && self.parents.len() < MOST_PARENTS
                && size(&new.case.input) <= LARGEST_PARENT
                && let Some(input) = self.spec.read_loosely(&new.case.input.read()?)
            {
                self.parents.insert(
                    self.parents
                        .partition_point(|parent| parent.size() <= input.size()),
                    input,
                );
            }
            if *times <= 4 + (self.made - self.refused) / 3 || size(&new.case.answer) == 0 {
                *times += 1;
                selected.push(new);
            } else if self.deferred.len() < MOST_DEFERRED {
                self.deferred.push(new);
            }
        }
        Ok(selected)
    }

    /// Where a file may hold many cases, puts them together, since a run costs more than a case.
    fn pack(&self, cases: Vec<NewCase<'s>>) -> Result<Vec<NewCase<'s>>, Error> {
        let mut packed = Vec::from_iter(cases.first().cloned());
        for chunk in cases.get(1..).unwrap_or_default().chunks(CASES_PER_FILE) {
            let read = |new: &NewCase| self.spec.read_layout(&new.case.input.read().ok()?).ok();
            let inputs: Option<Vec<_>> = chunk.iter().map(read).collect();
            let joined =
                inputs.and_then(|inputs| self.spec.join(&inputs.iter().collect::<Vec<_>>()));
            match joined
                .map(|input| self.search.new_case(&self.spec.write(&input).into(), None))
                .transpose()?
                .flatten()
            {
                Some(case) => packed.push(NewCase {
                    case,
                    origin: Origin::Mutation,
                    shape: None,
                }),
                None => packed.extend_from_slice(chunk),
            }
        }
        Ok(packed)
    }

    fn at_most_medium(
        &self,
        scale: Scale,
        number: usize,
        random: &mut Random,
    ) -> Option<Candidate<'s>> {
        if scale != Scale::Tiny && number == 0 && !self.recipes.is_empty() {
            // Small recipes are chosen more often than large ones.
            let place = random.random_range(0.0..1.0f64).powi(2) * self.recipes.len() as f64;
            let planned = self.recipes[place as usize];
            // A generator may well fail on a seed that its author never tried.
            let text = self
                .search
                .read(&self.generators.generate(planned, random.random()).ok()?)
                .ok()?;
            return Some(Candidate {
                text,
                origin: Origin::Generator(planned.case.name.clone()),
                shape: None,
            });
        }
        let (least, most) = match scale {
            Scale::Tiny => (1.0, 10.0),
            Scale::Small => (3.0, SMALL as f64),
            Scale::Medium | Scale::Largest => (SMALL as f64, MEDIUM as f64),
        };
        let size = (least * (most / least).powf(random.random_range(0.0..1.0))) as usize;
        let near = self
            .parents
            .partition_point(|parent| parent.size() <= 4 * size)
            .max(3)
            .min(self.parents.len());
        let from = if scale == Scale::Medium {
            near.saturating_sub(12)
        } else {
            0
        };
        match self.parents[from..near]
            .choose(random)
            .filter(|_| number % 3 == 1)
        {
            Some(parent) => self.mutated(parent, random),
            None => self.of_family(
                self.spec.families().choose(random)?,
                Some(size),
                random.random(),
            ),
        }
    }

    /// Another input of the slowest one's family, or a changed copy of it.
    fn near_slowest(&self, random: &mut Random) -> Option<Candidate<'s>> {
        let slowest = self.slowest.as_ref()?;
        // One change hardly moves the time of a large input.
        let chance_of_change = if size(&slowest.case.input) < COSTLY_BYTES {
            0.7
        } else {
            0.2
        };
        match slowest
            .shape
            .filter(|_| !random.random_bool(chance_of_change))
        {
            Some(shape) => self.of_family(shape.family, self.ceiling, random.random()),
            None => self.mutated(
                &self.spec.read_loosely(&slowest.case.input.read().ok()?)?,
                random,
            ),
        }
    }

    fn mutated(&self, parent: &Input, random: &mut Random) -> Option<Candidate<'s>> {
        let text = self
            .spec
            .write(&self.spec.mutate(parent, random.random())?)
            .into();
        Some(Candidate {
            text,
            origin: Origin::Mutation,
            shape: None,
        })
    }

    fn of_family(
        &self,
        family: &'s Family,
        size: Option<usize>,
        seed: u64,
    ) -> Option<Candidate<'s>> {
        let input = self.spec.generate(family, size, seed)?;
        let (text, elements) = (self.spec.write(&input), input.size());
        if text.len() > LARGEST_INPUT {
            let smaller = elements / text.len().div_ceil(LARGEST_INPUT / 2);
            return size
                .is_none_or(|size| smaller < size)
                .then(|| self.of_family(family, Some(smaller), seed))?;
        }
        let shape = Some(Shape {
            family,
            seed,
            size: elements,
            is_preview: false,
        });
        Some(Candidate {
            text: text.into(),
            origin: Origin::Family(family.name.clone()),
            shape,
        })
    }
}
