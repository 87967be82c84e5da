//! How far each session's handoff has come. It is kept in the cache, so that the line opens no database.

use serde::{Deserialize, Serialize};

use crate::base::key::key_of;
use crate::host::{CacheKind, Host};
use crate::report::Status;

/// How far a handoff has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The user has asked for one, and the model is writing it.
    Writing,
    /// This session has stored one.
    Saved,
    /// This session is new, and can load one.
    Waiting,
    /// This session is new, and was given one.
    Loaded,
}

/// The stage of `session`, unless its work has gone on since. `status` is none while it has no transcript.
pub fn of(host: &dyn Host, session: &str, status: Option<&Status>) -> Option<Stage> {
    let (stage, most_calls): (Stage, u64) = CacheKind::Stage.read(key_of(session), host)?;
    (status.map_or(0, |status| status.main.spend.calls) <= most_calls).then_some(stage)
}
