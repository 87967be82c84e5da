//! How far each session's handoff has come. It is kept in the cache, so that the line opens no database.

use std::fs;
use std::path::PathBuf;

use super::{cache, files, log, places};
use crate::key::key_of;
use crate::report::Status;
use crate::statusline::signal::Stage;
use crate::{Result, Session};

/// The agent ends its turn within this many calls of saving. After more, the work has gone on.
const CALLS_AFTER_SAVING: u64 = 3;
/// The stage does not depend on the build, so the file outlives an update.
const FINGERPRINT: u64 = 1;

fn file_of(session: &str) -> Result<PathBuf> {
    Ok(places::cache()?.join(format!("{:016x}.stage", key_of(session))))
}

/// The stage stands until the session has made more than `most_calls`, or until [`clear`].
pub fn note(session: &str, stage: Stage, most_calls: u64) {
    let write = || {
        files::create_private_folder(&places::cache()?)?;
        let content = postcard::to_stdvec(&(stage, most_calls)).unwrap_or_default();
        cache::swap_in(&file_of(session)?, &cache::sealed(&content, FINGERPRINT))
    };
    write().unwrap_or_else(|error| log::failure(&error));
}

pub fn note_saved(session: &Session) {
    if let Some(id) = session.id() {
        note(id, Stage::Saved, session.status().main.spend.calls + CALLS_AFTER_SAVING);
    }
}

pub fn clear(session: &str) {
    let _ = file_of(session).map(fs::remove_file);
}

/// `status` is none while the session has no transcript.
pub fn of(session: &str, status: Option<&Status>) -> Option<Stage> {
    let bytes = fs::read(file_of(session).ok()?).ok()?;
    let (stage, most_calls) = postcard::from_bytes(cache::unsealed(&bytes, FINGERPRINT)?).ok()?;
    (status.map_or(0, |status| status.main.spend.calls) <= most_calls).then_some(stage)
}
