//! The workers that have answered, and how they differ.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use blake3::Hash;
use salto_model::Tier;

use crate::message::{ANNOUNCE_INTERVAL, Lane, VERSION, Versioned};
use crate::profile::{self, Profile, WorkerId};

/// A worker that has missed this many announcements has left.
const MISSED_ANNOUNCEMENTS: u32 = 4;
/// A run is stopped at 1.5 times its limit, so past this ratio even a clear timeout on one machine
/// may be accepted on another.
const MUCH_SLOWER: f64 = 1.5;

pub(super) struct Fleet {
    own_build: Option<Hash>,
    /// This machine's benchmark time, if a time limit was inferred here.
    own_benchmark_time: Option<Duration>,
    workers: BTreeMap<WorkerId, (Profile, Instant)>,
    /// The other versions of salto that have answered.
    other_versions: BTreeSet<String>,
    tiers: HashSet<Tier>,
    /// The topics that the user has been warned of.
    reported: HashSet<String>,
    /// Some job has already timed out waiting for a worker, so later ones need not wait as long.
    pub has_timed_out: bool,
}

impl Fleet {
    pub fn new(own_build: Option<Hash>) -> Self {
        Self {
            own_build,
            own_benchmark_time: None,
            workers: BTreeMap::new(),
            other_versions: BTreeSet::new(),
            tiers: HashSet::new(),
            reported: HashSet::new(),
            has_timed_out: false,
        }
    }

    /// Notes that a time limit was inferred from this machine's times.
    pub fn timed_here(&mut self) {
        self.own_benchmark_time
            .get_or_insert_with(profile::benchmark_time);
    }

    /// Forgets all workers, until they answer the next announcement.
    pub fn clear(&mut self) {
        self.workers.clear();
    }

    /// Records a reply to an announcement, and returns whether the worker is new.
    pub fn on_reply(&mut self, answer: Versioned<Option<Profile>>) -> bool {
        let Some(profile) = answer.body else {
            let Versioned { name, version, .. } = answer;
            return self.other_versions.insert(match version == VERSION {
                true => format!("{name} runs another build of salto {version}"),
                false => format!("{name} runs salto {version}"),
            });
        };
        let entry = (profile, Instant::now());
        self.workers.insert(entry.0.id, entry).is_none()
    }

    /// Forgets the workers that no longer answer.
    pub fn expire(&mut self) {
        let is_here = |heard: Instant| heard.elapsed() < ANNOUNCE_INTERVAL * MISSED_ANNOUNCEMENTS;
        self.workers.retain(|_, (_, heard)| is_here(*heard));
    }

    pub fn workers(&self) -> impl Iterator<Item = &Profile> + Clone {
        self.workers.values().map(|(profile, _)| profile)
    }

    /// The workers that take jobs from `lane`.
    pub fn serving<'a>(&'a self, lane: &'a Lane) -> impl Iterator<Item = &'a Profile> {
        self.workers().filter(|worker| lane.is_for(worker))
    }

    /// What to add to "no worker", where there are some of another version.
    pub fn other_version_note(&self) -> String {
        let note = |who| format!(" of salto {VERSION} ({who})");
        self.other_versions.first().map(note).unwrap_or_default()
    }

    /// Notes that a result was made in `tier`.
    pub fn used(&mut self, tier: Tier) {
        self.tiers.insert(tier);
    }

    pub fn weakest_tier(&self) -> Option<Tier> {
        Tier::ALL.into_iter().rfind(|it| self.tiers.contains(it))
    }

    /// What the user has not yet been told about the workers, for jobs in `languages`.
    pub fn warnings<'a>(&mut self, languages: impl Iterator<Item = &'a String>) -> Vec<String> {
        let mut found: Vec<(String, String)> = Vec::new();
        for who in &self.other_versions {
            let text = format!("the worker {who} and gets no jobs; this is salto {VERSION}");
            found.push((who.clone(), text));
        }
        if let Some(Profile { name, .. }) = self.workers().find(|it| it.tier == Tier::None) {
            let text = format!(
                "the worker {name} has no sandbox, so a submission can read the answers there"
            );
            found.push(("no sandbox".into(), text));
        }
        if let Some(Profile { name, .. }) = self.workers().find(|it| it.build != self.own_build) {
            let text = format!(
                "the worker {name} runs another build of salto {VERSION}, so its results may differ"
            );
            found.push(("build".into(), text));
        }
        found.extend(self.speeds().map(|text| ("speed".into(), text)));
        for id in languages {
            found.extend(
                self.versions(id)
                    .map(|text| (format!("language {id}"), text)),
            );
        }
        found.retain(|(topic, _)| self.reported.insert(topic.clone()));
        found.into_iter().map(|(_, text)| text).collect()
    }

    fn speeds(&self) -> Option<String> {
        let here = "this machine, which inferred the time limit";
        let times = self
            .workers()
            .map(|it| (it.benchmark_time, it.name.as_str()));
        let times = times.chain(self.own_benchmark_time.map(|time| (time, here)));
        let (fast, slow) = (times.clone().min()?, times.max()?);
        let ratio = slow.0.div_duration_f64(fast.0);
        (ratio > MUCH_SLOWER).then(|| {
            format!(
                "the machines differ in speed, so a verdict near the time limit depends on the machine: the slowest is {}, and takes {ratio:.1} times as long as {}",
                slow.1, fast.1
            )
        })
    }

    fn versions(&self, language: &str) -> Option<String> {
        let mut having = self
            .workers()
            .filter_map(|worker| Some((&worker.name, &worker.toolchains.get(language)?.version)));
        let (one, its) = having.next()?;
        let (other, others) = having.find(|&(_, version)| version != its)?;
        Some(format!(
            "the workers differ in their toolchain for {language}: {one} has {its}, and {other} has {others}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warnings(own: Option<u64>, times: &[u64]) -> Vec<String> {
        let mut fleet = Fleet::new(None);
        fleet.own_benchmark_time = own.map(Duration::from_millis);
        for (id, &benchmark_time) in (0..).zip(times) {
            let profile = Profile {
                id,
                name: format!("w{id}"),
                build: None,
                processor: String::new(),
                tier: Tier::Namespaces,
                sandbox: blake3::hash(b""),
                toolchains: BTreeMap::new(),
                benchmark_time: Duration::from_millis(benchmark_time),
            };
            fleet.on_reply(Versioned::read(&Versioned::write("", &profile)).unwrap());
        }
        let first = fleet.warnings([].iter());
        assert_eq!(fleet.warnings([].iter()), [""; 0], "each is reported once");
        first
    }

    #[test]
    fn only_a_large_difference_in_speed_is_warned_of() {
        assert_eq!(warnings(None, &[10, 14, 12]), [""; 0]);
        assert!(
            warnings(None, &[12, 25, 10])[0].ends_with("w1, and takes 2.5 times as long as w2")
        );
    }

    #[test]
    fn the_machine_that_inferred_the_time_limit_is_compared_too() {
        assert!(warnings(Some(5), &[10])[0].contains("2.0 times as long as this machine"));
    }
}
