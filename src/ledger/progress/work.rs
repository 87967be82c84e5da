//! Delegations, and where each one stands.

use super::Entry;

/// In `after`, this stands for an accepted plan.
pub(super) const PLAN: &str = "plan";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Planned,
    Running,
    /// Running, and the latest wait brought nothing.
    Quiet,
    /// There is evidence that the worker will not finish.
    Broken,
    /// The worker reported, but not that it was done.
    Short,
    Done,
    Stopped,
}

#[derive(Clone, Debug)]
pub(super) struct Work {
    pub delegation: Entry,
    pub stage: Stage,
    /// Since the worker's latest checkpoint.
    pub quiet_intervals: u32,
}

impl Work {
    pub fn is_running(&self) -> bool {
        matches!(self.stage, Stage::Running | Stage::Quiet)
    }
}

pub(super) fn needs(delegation: &Entry) -> impl Iterator<Item = &str> {
    delegation.after.split(',').map(str::trim).filter(|name| !name.is_empty())
}
