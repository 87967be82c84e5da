//! Notes how far each session's handoff has come.

use std::fs;
use std::time::Duration;

use crate::Session;
use crate::base::key::key_of;
use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, files, log};
use crate::native::now;
use crate::report::Status;
use crate::state::handoff_stage::{self, Stage};

/// The agent ends its turn within this many calls of saving. After more, the work has gone on.
const CALLS_AFTER_SAVING: u64 = 3;
/// Stands for the session that a `/clear` is about to start, whose id is not known yet.
const SUCCESSOR: &str = "the next session";
/// How long after that `/clear` the line waits for the hook to load the handoff.
const LOADING_MS: i64 = 2_000;

/// The stage stands until the session has made more than `most_calls`, or until [`clear`].
pub fn note(session: &str, stage: Stage, most_calls: u64) {
    cache::write(CacheKind::Stage, key_of(session), &(stage, most_calls))
        .unwrap_or_else(|error| log::failure(&error));
}

pub fn note_saved(session: &Session) {
    if let Some(id) = session.id() {
        note(id, Stage::Saved, session.status().main.spend.calls + CALLS_AFTER_SAVING);
    }
}

pub fn clear(session: &str) {
    let _ = cache::path(CacheKind::Stage, key_of(session)).map(fs::remove_file);
}

/// A session that has saved a handoff is being cleared.
pub fn expect_successor() {
    note(SUCCESSOR, Stage::Waiting, 0);
}

/// For a session with no call yet. Claude Code draws its line beside the hook that loads a handoff, and not again after it.
pub fn once_started(session: &str) -> Option<Stage> {
    let cleared_at = cache::path(CacheKind::Stage, key_of(SUCCESSOR))
        .ok()
        .and_then(|file| files::stamp_at(&file))
        .map(|it| it.modified_at());
    loop {
        match of(session, None) {
            None if cleared_at.is_some_and(|at| (now() - at).abs() < LOADING_MS) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            stage => return stage,
        }
    }
}

/// `status` is none while the session has no transcript.
pub fn of(session: &str, status: Option<&Status>) -> Option<Stage> {
    handoff_stage::of(&Machine, session, status)
}
