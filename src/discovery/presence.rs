//! What a session's hooks last told of its client. It is kept in the cache, and holds no name.

use serde::{Deserialize, Serialize};

use crate::base::key::{Key, key_of};
use crate::host::{CacheKind, Client, Host};

/// Whether a session's client still has it open.
#[derive(Clone, Serialize, Deserialize)]
pub struct Presence {
    /// When the hook ran, in Unix milliseconds.
    pub at: i64,
    pub state: PresenceState,
    /// None where the system does not show it.
    pub client: Option<Client>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum PresenceState {
    Open,
    /// The user has quit, or gone on to some older session.
    Left,
    Cleared {
        /// The key of the id of the session that took its place, once that has started.
        successor: Option<Key>,
    },
}

impl Presence {
    /// None for a session in which no hook of ours has run.
    pub fn of(session: &str, host: &dyn Host) -> Option<Self> {
        CacheKind::Presence.read(key_of(session), host)
    }
}
