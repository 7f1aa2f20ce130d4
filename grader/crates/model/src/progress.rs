//! How long work reports its progress.

use crate::Judgement;

/// Hears how the work is going.
pub trait Progress: Sync {
    /// A stage begins.
    fn start(&self, what: &str, steps: u64);
    /// Some of its steps are done or skipped.
    fn advance(&self, steps: u64);
    /// A job is done.
    fn judged(&self, judgement: &Judgement);
    /// Something deserves the user's attention.
    fn warn(&self, message: &str);
    /// Whether the results are no longer wanted. Cases that have not begun then get JE.
    fn is_called_off(&self) -> bool {
        false
    }
}

/// Progress that nobody follows.
pub struct Silent;

impl Progress for Silent {
    fn start(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
    fn judged(&self, _: &Judgement) {}
    fn warn(&self, _: &str) {}
}

/// Progress that nobody follows, on work that is called off once the function says so.
pub struct Until<F>(pub F);

impl<F: Fn() -> bool + Sync> Progress for Until<F> {
    fn start(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
    fn judged(&self, _: &Judgement) {}
    fn warn(&self, _: &str) {}
    fn is_called_off(&self) -> bool {
        self.0()
    }
}
