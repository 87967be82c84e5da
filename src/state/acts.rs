//! What the autopilot's plugins have done, as far as no transcript shows it.

use serde::{Deserialize, Serialize};

use super::stored::StoredJson;
use crate::agents::Agent;
use crate::policy::autopilot::RestartKind;

/// Each line is an [`Act`], with a version of its own.
pub const LOG: StoredJson = StoredJson { name: "autopilot/acts.jsonl", version: 1 };

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Act {
    /// In Unix milliseconds.
    pub at: i64,
    pub agent: Agent,
    pub session: String,
    #[serde(flatten)]
    pub deed: Deed,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "deed", rename_all = "snake_case")]
pub enum Deed {
    /// From now on, each of the main thread's requests has so many bytes less.
    Lightened { bytes: u64 },
    /// The main thread has just been restarted. `window` is the client's own, in tokens.
    Restarted { kind: RestartKind, window: Option<u64> },
}
