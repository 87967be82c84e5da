//! What the autopilot has done, as far as no transcript shows it.

use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::policy::autopilot::RestartKind;

/// All that tells the autopilot's doing from the user's and the client's.
#[derive(Default)]
pub struct Doings {
    /// What its plugins have reported.
    pub acts: Vec<Act>,
    /// The sizes that it has set.
    pub sizes: Vec<FixedSize>,
}

/// Something that a plugin did in a session.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Act {
    /// In Unix milliseconds.
    pub at: i64,
    /// The session's agent.
    pub agent: Agent,
    /// The session's id.
    pub session: String,
    /// What was done.
    #[serde(flatten)]
    pub deed: Deed,
}

/// What a plugin can do that a transcript does not put down to it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "deed", rename_all = "snake_case")]
pub enum Deed {
    /// From now on, each of the main thread's requests is smaller.
    Lightened {
        /// By how much.
        bytes: u64,
    },
    /// The main thread has just been restarted.
    Restarted {
        /// With what.
        kind: RestartKind,
        /// The client's own window, in tokens.
        window: Option<u64>,
    },
    /// The hook of an earlier carrycost let a compaction through.
    #[serde(skip)]
    HookPassed {
        /// The context at which the client would have compacted alone.
        ceiling: u64,
        /// For a subagent, the name of its transcript, which ends in its id.
        subagent: Option<String>,
    },
}

/// The size at which an agent has been set to compact.
pub struct FixedSize {
    /// The agent.
    pub agent: Agent,
    /// In tokens.
    pub size: u64,
    /// When it was set, in Unix milliseconds.
    pub since: i64,
    /// How far the client lets a context grow alone.
    pub ceiling: Option<u64>,
}
