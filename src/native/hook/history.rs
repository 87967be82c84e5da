//! Gets sessions into the history, from a process of its own that the client does not wait for.

use super::Payload;
use crate::native::{background, log};

/// A session's start also makes up for an earlier one that was killed before its end.
pub fn catch_up(payload: &Payload) {
    let transcript = payload.transcript().filter(|path| path.is_absolute() && path.is_file());
    let is_due = match payload.event() {
        "SessionStart" => payload.transcript().is_some() && payload.source == "startup",
        "Stop" | "StopFailure" | "SessionEnd" => transcript.is_some(),
        _ => false,
    };
    if is_due && let Err(error) = background::start(["usage", "catch-up"], transcript) {
        log::failure(&format!("cannot start to store the session: {error}"));
    }
}
