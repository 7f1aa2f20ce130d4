//! Where one run's result is stored, and under which time limits it holds.

use std::time::Duration;

use blake3::Hash;
use salto_model::{CaseResult, Verdict};

use crate::case::WallLimit;
use salto_files::store::{self, Store};

/// A run that ended by itself gives the same result under any time limit that it fits in, so its key
/// leaves the limit out. A timeout is stored with its limit. So is a pass from the fast path, whose
/// time is only an estimate.
pub(super) struct Record {
    pub(super) key: Hash,
    pub(super) time_limit: Duration,
    /// Whether a pass from the fast path will do.
    pub(super) takes_warm: bool,
}

impl Record {
    pub(super) fn get(&self, store: &Store) -> Option<CaseResult> {
        self.fitting(store)
            .or_else(|| store.get(self.timeout_key()))
            .or_else(|| self.takes_warm.then(|| store.get(self.warm_key()))?)
    }

    pub(super) fn put(&self, store: &Store, result: &CaseResult) {
        match result.verdict {
            Verdict::Je => {}
            _ if result.warm => {
                store.put(self.warm_key(), result);
                // It outdates what a fresh run had given.
                for key in [self.key, self.timeout_key()] {
                    if store
                        .get::<CaseResult>(key)
                        .is_some_and(|old| old.verdict != Verdict::Ac || old.score != result.score)
                    {
                        store.put(key, &());
                    }
                }
            }
            // Memory can run out after the limit too, while the run has not been stopped yet.
            verdict if verdict == Verdict::Tle || !self.fits(result) => {
                store.put(self.timeout_key(), result);
                if self.fitting(store).is_some() {
                    // A fresh run outdates the stored one.
                    store.put(self.key, &());
                }
            }
            _ => store.put(self.key, result),
        }
    }

    fn fitting(&self, store: &Store) -> Option<CaseResult> {
        store.get(self.key).filter(|result| self.fits(result))
    }

    fn fits(&self, result: &CaseResult) -> bool {
        result.cpu <= self.time_limit
            && (result.rerun || result.wall <= WallLimit::Normal.duration(self.time_limit))
    }

    fn warm_key(&self) -> Hash {
        store::key("warm", &(self.key, self.time_limit))
    }

    fn timeout_key(&self) -> Hash {
        store::key("timeout", &(self.key, self.time_limit))
    }
}
