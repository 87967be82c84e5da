//! What the autopilot keeps about one session in which its plugin runs. Without it, the autopilot is only more careful.

use serde::{Deserialize, Serialize};

use crate::base::key::{Key, key_of};
use crate::host::{CacheKind, Host};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SteeredSession {
    /// What its floor lacks, once that has been chosen. A change would void the cache.
    pub floor: Option<LighterFloor>,
    /// No restart is asked for until the main thread has made this many calls.
    pub quiet_until_call: u64,
    /// When the cache expires after the latest ping, in Unix milliseconds. The client's own clock ignores pings.
    pub warm_until: Option<i64>,
    /// The segment for which no log could be made, as one with the user's images.
    pub unloggable_segment: Option<u32>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LighterFloor {
    pub defer: Vec<String>,
    pub shorten: Vec<String>,
}

impl SteeredSession {
    pub fn key(session: &str) -> Key {
        key_of(session)
    }

    /// None until the plugin has asked about the session.
    pub fn read(host: &dyn Host, session: &str) -> Option<Self> {
        CacheKind::Steered.read(Self::key(session), host)
    }
}
