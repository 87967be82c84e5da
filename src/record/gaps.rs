//! What a session's files visibly lack, so that its cost is a lower bound.

use serde::{Deserialize, Serialize};

/// Counts of what could not be read. All are 0 for a session whose cost is whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Gaps {
    /// Lines that are damaged, too long, or look like a call in a form that is not known.
    pub skipped_lines: u64,
    /// The session's files that end in the middle of a line.
    pub cut_files: u64,
    /// Subagents that it ran, some or all of whose calls are in no file that was found.
    pub unknown_children: u64,
    /// Calls that were made, and whose usage the client did not record or has deleted. There may be more.
    pub unknown_calls: u64,
}

impl Gaps {
    /// Whether nothing is known to be missing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
