//! The autopilot's two ways to restart.

use serde::{Deserialize, Serialize};

/// How a context is made small again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RestartKind {
    /// The model writes a summary.
    Summary,
    /// The conversation is replaced by a record of what was said, with no model call.
    Log,
}
