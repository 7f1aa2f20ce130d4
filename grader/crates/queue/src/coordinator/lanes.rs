//! Sorts the open jobs by which workers can take them.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::Instant;

use crate::message::Lane;
use crate::profile::{Requirements, WorkerId};

/// A lane, and what the coordinator knows about it.
pub(super) struct LaneState {
    pub lane: Lane,
    /// What has kept workers from doing its jobs.
    obstacles: BTreeSet<String>,
    /// Its jobs that are yet to be sent.
    pub waiting: VecDeque<usize>,
    /// How many of its jobs have no result.
    pub open: usize,
    /// Since when no worker takes its jobs; `None` while one does.
    pub unserved: Option<Instant>,
    pub was_served: bool,
    /// The user knows that it has no worker.
    pub reported: bool,
}

#[derive(Default)]
pub(super) struct Lanes {
    /// By number.
    pub states: Vec<LaneState>,
    numbers: HashMap<(Requirements, BTreeSet<String>), usize>,
    /// The workers that have met each obstacle.
    blocked_workers: HashMap<String, BTreeSet<WorkerId>>,
}

impl Lanes {
    /// The number of the lane for fresh jobs with `needs`.
    pub fn for_needs(&mut self, needs: &Requirements) -> usize {
        self.find(needs.clone(), BTreeSet::new())
    }

    /// The number of the lane that is like `number`, but not for workers that meet `obstacle`, as
    /// `worker` has. Jobs with the same obstacle share it, so a worker that refuses one gets none of them.
    pub fn excluding(&mut self, number: usize, obstacle: String, worker: WorkerId) -> usize {
        let state = &self.states[number];
        let (needs, mut obstacles) = (state.lane.needs.clone(), state.obstacles.clone());
        obstacles.insert(obstacle.clone());
        self.blocked_workers
            .entry(obstacle)
            .or_default()
            .insert(worker);
        let number = self.find(needs, obstacles);
        for state in &mut self.states {
            let blocked_workers = state
                .obstacles
                .iter()
                .flat_map(|it| &self.blocked_workers[it]);
            state.lane.not_for = blocked_workers.copied().collect();
        }
        number
    }

    /// The lanes with open jobs.
    pub fn open(&self) -> impl Iterator<Item = &LaneState> {
        self.states.iter().filter(|state| state.open > 0)
    }

    fn find(&mut self, needs: Requirements, obstacles: BTreeSet<String>) -> usize {
        let key = (needs.clone(), obstacles.clone());
        *self.numbers.entry(key).or_insert_with(|| {
            let number = self.states.len();
            self.states.push(LaneState {
                lane: Lane {
                    number,
                    needs,
                    not_for: Vec::new(),
                },
                obstacles,
                waiting: VecDeque::new(),
                open: 0,
                unserved: Some(Instant::now()),
                was_served: false,
                reported: false,
            });
            number
        })
    }
}
