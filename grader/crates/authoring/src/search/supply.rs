//! An endless supply of legal inputs: the plan's generators with fresh seeds, and mutations.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use blake3::Hash;
use rand::RngExt;
use rand::seq::IndexedRandom;
use salto_model::search::Origin;
use salto_model::{Case, PlannedCase};

use crate::Error;
use crate::search::{LARGEST_INPUT, size};
use crate::tools::Generators;
use crate::{Budget, Random, Search, Variation};

/// Inputs drawn per round.
const ROUND: u64 = 64;
const MOST_PARENTS: usize = 600;
/// With a validator, inputs may grow to this size even if all the cases are tiny.
const BOLD_BYTES: usize = 1 << 20;

/// A legal input with its answer.
#[derive(Clone)]
pub(crate) struct NewCase {
    pub case: Case,
    pub origin: Origin,
}

pub(crate) struct InputSupply<'l> {
    search: &'l Search<'l>,
    generators: Generators<'l>,
    seed: u64,
    rounds: u64,
    /// Smallest input first.
    recipes: Vec<&'l PlannedCase>,
    /// What mutations start from, smallest first.
    parents: Vec<Arc<[u8]>>,
    seen: HashSet<Hash>,
    /// How often each answer has been handed out.
    answers: HashMap<Hash, usize>,
    /// The different inputs that were made, and how many of them were illegal.
    pub made: usize,
    pub refused: usize,
    /// The rounds in a row that gave nothing new.
    barren: usize,
}

impl<'l> InputSupply<'l> {
    pub fn new(search: &'l Search<'l>, seed: u64) -> Self {
        let planned = search.problem.plan.iter().flat_map(|plan| &plan.cases);
        let mut recipes: Vec<_> = planned
            .filter(|planned| planned.recipe.is_seeded())
            .collect();
        recipes.sort_by_cached_key(|planned| size(&planned.case.input));
        let seen = search
            .stored
            .inputs
            .iter()
            .map(|input| blake3::hash(input))
            .collect();
        let parents = search.stored.inputs.clone();
        Self {
            search,
            generators: Generators::new(search.judge, search.problem),
            seed,
            rounds: 0,
            recipes,
            parents,
            seen,
            answers: HashMap::new(),
            made: 0,
            refused: 0,
            barren: 0,
        }
    }

    /// Whether new inputs have stopped coming, as they do when there are only a few.
    pub fn is_dry(&self) -> bool {
        self.barren >= 50
    }

    /// Some more, smallest first. They depend on the seed alone, unless time runs out.
    pub fn round(&mut self, budget: Budget) -> Result<Vec<NewCase>, Error> {
        let numbers: Vec<_> = (self.rounds * ROUND..).take(ROUND as usize).collect();
        let drawn = self.search.judge.map(&numbers, |&number| {
            (!budget.is_spent()).then(|| self.draw(number)).flatten()
        });
        self.rounds += 1;
        let mut drawn: Vec<_> = drawn
            .into_iter()
            .flatten()
            .filter(|(input, _)| self.seen.insert(blake3::hash(input)))
            .collect();
        drawn.sort_by_key(|(input, _)| input.len());
        self.barren = if drawn.is_empty() { self.barren + 1 } else { 0 };
        let admitted = self.search.judge.map(&drawn, |(input, _)| {
            (!budget.is_spent()).then(|| self.search.factory.make(input, None))
        });
        let mut probes = Vec::new();
        for ((input, origin), case) in drawn.into_iter().zip(admitted) {
            let Some(case) = case.transpose()? else {
                continue;
            };
            self.made += 1;
            let Some(case) = case else {
                self.refused += 1;
                continue;
            };
            // Most random inputs have the same dull answer, and those with a rare one breed better.
            let times = self
                .answers
                .entry(blake3::hash(&case.answer.read()?))
                .or_default();
            if *times < 3 && self.parents.len() < MOST_PARENTS && input.len() <= 64 << 10 {
                self.parents.insert(
                    self.parents
                        .partition_point(|parent| parent.len() <= input.len()),
                    input.clone(),
                );
            }
            if *times <= 4 + (self.made - self.refused) / 3 || size(&case.answer) == 0 {
                *times += 1;
                probes.push((input, NewCase { case, origin }));
            }
        }
        self.packed(probes)
    }

    /// Where a file may hold many cases, puts the small ones together, since a run costs more than a case.
    fn packed(&self, mut probes: Vec<(Arc<[u8]>, NewCase)>) -> Result<Vec<NewCase>, Error> {
        let small = probes.partition_point(|(input, _)| input.len() <= 2 * self.small());
        let inputs: Vec<_> = probes[..small]
            .iter()
            .skip(1)
            .map(|(input, _)| &input[..])
            .collect();
        let mut packs = Vec::new();
        for pack in self.search.format.pack(&inputs) {
            let pack = Arc::from(pack);
            packs.push(self.search.factory.make(&pack, None)?.map(|case| {
                (
                    pack,
                    NewCase {
                        case,
                        origin: Origin::Mutation,
                    },
                )
            }));
        }
        if !packs.is_empty() && packs.iter().all(Option::is_some) {
            probes.splice(1..small, packs.into_iter().flatten());
        }
        Ok(probes.into_iter().map(|(_, probe)| probe).collect())
    }

    /// The size up to which an input counts as small.
    fn small(&self) -> usize {
        (2 * self
            .search
            .stored
            .inputs
            .first()
            .map_or(0, |input| input.len()))
        .clamp(300, 2000)
    }

    fn draw(&self, number: u64) -> Option<(Arc<[u8]>, Origin)> {
        let random = &mut crate::random(self.seed, &number.to_le_bytes());
        if self.rounds > 0 && !self.recipes.is_empty() && number.is_multiple_of(32) {
            let lean = random.random_range(0.0..1.0f64).powi(2);
            let planned = self.recipes[(lean * self.recipes.len() as f64) as usize];
            // A generator may well give up on a seed that its author never tried.
            let input = self
                .search
                .read(&self.generators.generate(planned, random.random()).ok()?)
                .ok()?;
            return Some((input, Origin::Generator(planned.case.name.clone())));
        }
        let bold = self.search.is_validated();
        let bytes = self.aim(bold, random);
        let reach = if random.random_bool(0.7) {
            3 * bytes
        } else {
            (8 * bytes).max(8 << 10)
        };
        let near = self
            .parents
            .partition_point(|parent| parent.len() <= reach)
            .max(3)
            .min(self.parents.len());
        let from = if bytes > self.small() && random.random_bool(0.6) {
            near.saturating_sub(12)
        } else {
            0
        };
        let input = self.search.format.vary(
            self.parents[from..near].choose(random)?,
            Variation { bytes, bold },
            random.random(),
        )?;
        (input.len() <= LARGEST_INPUT && (bold || self.search.format.admits(&input)))
            .then(|| (input.into(), Origin::Mutation))
    }

    /// Mostly small sizes, since most faults show there and those runs are cheap.
    fn aim(&self, bold: bool, random: &mut Random) -> usize {
        let largest = self
            .search
            .stored
            .inputs
            .last()
            .map_or(0, |input| input.len());
        let small = self.small();
        let (least, most) = match if self.rounds == 0 {
            0
        } else {
            random.random_range(0..100)
        } {
            0..80 => (12, small),
            80..96 => (
                small,
                (16 * small).min(if bold { usize::MAX } else { largest }),
            ),
            96..99 => (largest / 2, largest * 3 / 2),
            _ => (
                largest,
                if bold {
                    BOLD_BYTES.max(2 * largest)
                } else {
                    largest
                },
            ),
        };
        let (least, most) = (least.max(8) as f64, most.max(least).max(8) as f64);
        (least * (most / least).powf(random.random_range(0.0..1.0))) as usize
    }
}
