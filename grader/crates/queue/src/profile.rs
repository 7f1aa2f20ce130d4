//! What a worker has, and what a job needs.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::time::{Duration, SystemTime};

use blake3::Hash;
use rustix::time::{ClockId, clock_gettime};
use salto_files::store;
use salto_judge::Judge;
use salto_model::{Content, Tier};
use serde::{Deserialize, Serialize};

/// Unique to a worker's process, unlike its name.
pub(crate) type WorkerId = u64;

/// A number that no other process picks.
pub(crate) fn unique() -> u64 {
    RandomState::new().hash_one((SystemTime::now(), std::process::id()))
}

/// What a job asks of a worker.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Requirements {
    /// The languages of the submission and of the problem's programs, each with the hash of its
    /// entry in the coordinator's language table, if that has commands for it.
    pub languages: BTreeMap<String, Option<Hash>>,
    /// The kind of processor, if one of those programs is a binary.
    pub processor: Option<String>,
}

/// A worker, as it describes itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub id: WorkerId,
    pub name: String,
    /// The hash of its salto binary.
    pub build: Option<Hash>,
    pub processor: String,
    pub tier: Tier,
    /// A hash of what its sandbox lets a run do.
    pub sandbox: Hash,
    pub toolchains: BTreeMap<String, Toolchain>,
    /// The CPU time of [`benchmark_time`].
    pub benchmark_time: Duration,
}

/// A language that a worker has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    pub version: String,
    /// The hash of its entry in the language table.
    pub recipe: Option<Hash>,
}

impl Profile {
    /// Describes this machine.
    pub fn of(judge: &Judge, name: String) -> Self {
        let builder = judge.builder();
        let found = builder.toolchains().into_iter().filter_map(|toolchain| {
            let (version, recipe) = (toolchain.version.ok()?, builder.recipe(&toolchain.id));
            Some((toolchain.id, Toolchain { version, recipe }))
        });
        Self {
            id: unique(),
            name,
            build: own_build(judge),
            processor: std::env::consts::ARCH.into(),
            tier: judge.tier(),
            sandbox: judge.sandbox_key(),
            toolchains: found.collect(),
            benchmark_time: benchmark_time(),
        }
    }

    /// The first of `needs` that it does not meet, in words.
    pub fn lacks(&self, needs: &Requirements) -> Option<String> {
        let language = |(id, recipe): (&String, &Option<Hash>)| match self.toolchains.get(id) {
            None => Some(id.clone()),
            Some(own) if recipe.is_some() && own.recipe != *recipe => {
                Some(format!("{id} as this machine's language table defines it"))
            }
            Some(_) => None,
        };
        let processor = needs.processor.as_ref();
        let processor = processor.filter(|&kind| *kind != self.processor);
        (needs.languages.iter().find_map(language))
            .or_else(|| processor.map(|kind| format!("a processor of the kind {kind}")))
    }

    /// A hash of all about it that can change the result of a job with `needs`.
    pub fn setup(&self, needs: &Requirements) -> Hash {
        let languages = needs.languages.keys();
        let toolchains: Vec<_> = languages.map(|id| self.toolchains.get(id)).collect();
        store::key(
            "setup",
            &(toolchains, &self.processor, self.sandbox, self.build),
        )
    }
}

/// The hash of the running binary.
pub(crate) fn own_build(judge: &Judge) -> Option<Hash> {
    let binary = Content::File("/proc/self/exe".into());
    judge.store().digest(&binary).ok()
}

/// The CPU time that this machine takes to sort some numbers. It is the least of several tries, so
/// that the machine's load hardly affects it.
pub(crate) fn benchmark_time() -> Duration {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let next = |number: &u64| Some(number.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let numbers: Vec<u64> = std::iter::successors(Some(1), next).take(1 << 15).collect();
    let time = |_| {
        let (mut numbers, start) = (numbers.clone(), now());
        black_box(&mut numbers).sort_unstable();
        now().saturating_sub(start)
    };
    (0..9).map(time).min().unwrap_or_default()
}
