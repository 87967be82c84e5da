//! Learns the allowance in the background, and stores it.

use std::fs::File;

use crate::Result;
use crate::base::key::{combine, key_of};
use crate::native::fs::{log, places, versioned};
use crate::native::now;
use crate::native::process::background::Job;
use crate::native::fs::machine::Machine;
use crate::state::allowance::FILE;
pub use crate::state::allowance::Learned;
use crate::report::Status;
use crate::restarts::RECOVERY_CALLS;

/// However many restarts there are, the history is read no more often than this for them.
const LEARN_EVERY_MILLISECONDS: i64 = 6 * 3_600_000;

impl Learned {
    /// A damaged file counts as none, and is replaced by the next [`save`](Self::save).
    pub fn load() -> Self {
        FILE.read(&Machine).inspect_err(log::failure).unwrap_or_default()
    }

    pub fn save(&self) -> Result<()> {
        if self.agents.is_empty() { Ok(()) } else { versioned::write(&FILE.path(&Machine)?, FILE.version, self) }
    }
}

/// Starts `carrycost autopilot learn` in the background once `status` shows a restart that can be measured.
pub fn learn_if_due(status: &Status) {
    let has_restarted = status.segment > 0 || status.receipt.is_some();
    if !has_restarted || status.advice.habits.calls <= RECOVERY_CALLS as u64 {
        return;
    }
    // Creating the mark is atomic, so one of all hooks and statuslines starts it.
    let period = combine(key_of("allowance"), (now() / LEARN_EVERY_MILLISECONDS) as u64);
    let is_first = places::cache()
        .is_ok_and(|cache| File::create_new(cache.join(format!("{period:016x}.learned"))).is_ok());
    if is_first && let Err(error) = Job::Learn.ask("", None) {
        log::failure(&error);
    }
}
