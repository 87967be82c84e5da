//! Learns the allowance in the background, and stores it.

use crate::Result;
use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, log, versioned};
use crate::native::now;
use crate::native::process::background::Job;
use crate::replay::recovery::RECOVERY_CALLS;
use crate::report::Status;
use crate::state::allowance::FILE;
pub use crate::state::allowance::Learned;

/// However many restarts there are, the history is read no more often than this for them.
const LEARN_EVERY_MILLISECONDS: i64 = 6 * 3_600_000;

impl Learned {
    /// A damaged file counts as none, and is replaced by the next [`save`](Self::save).
    pub fn load() -> Self {
        FILE.read(&Machine).inspect_err(log::failure).unwrap_or_default()
    }

    pub fn save(&self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { versioned::write(&FILE.path(&Machine)?, FILE.version, self) }
    }
}

/// Starts `carrycost autopilot learn` in the background once `status` shows a restart that can be measured.
pub fn learn_if_due(status: &Status) {
    let has_restarted = status.segment > 0 || status.receipt.is_some();
    if !has_restarted || status.advice.habits.calls <= RECOVERY_CALLS as u64 {
        return;
    }
    let period = (now() / LEARN_EVERY_MILLISECONDS) as u64;
    if cache::is_first_to_mark(CacheKind::Learned, period)
        && let Err(error) = Job::Learn.ask("", None)
    {
        log::failure(&error);
    }
}
