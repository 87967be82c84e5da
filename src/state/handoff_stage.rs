//! How far each session's handoff has come. It is kept in the cache, so that the line opens no database.

use std::io::Read;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Result;
use crate::base::key::key_of;
use crate::host::{Host, Places};
use crate::report::Status;

/// Seeds the file's checksum. The stage does not depend on the build, so the file outlives an update.
pub const FINGERPRINT: u64 = 1;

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

pub fn file_of(host: &dyn Host, session: &str) -> Result<PathBuf> {
    Ok(Places(host).cache()?.join(format!("{:016x}.stage", key_of(session))))
}

/// The stage of `session`, unless its work has gone on since. `status` is none while it has no transcript.
pub fn of(host: &dyn Host, session: &str, status: Option<&Status>) -> Option<Stage> {
    let mut bytes = Vec::new();
    host.open(&file_of(host, session).ok()?).ok()?.read_to_end(&mut bytes).ok()?;
    let (checksum, content) = bytes.split_first_chunk()?;
    let (stage, most_calls): (Stage, u64) = postcard::from_bytes(content).ok()?;
    let is_whole = *checksum == xxh3_64_with_seed(content, FINGERPRINT).to_le_bytes();
    (is_whole && status.map_or(0, |status| status.main.spend.calls) <= most_calls).then_some(stage)
}
