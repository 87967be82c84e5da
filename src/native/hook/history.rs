//! Gets sessions into the history, from a process of its own that the client does not wait for.

use std::path::Path;

use super::payload::{Occasion, Payload, option};
use crate::Settings;
use crate::agents::hooks::HookEvent;
use crate::native::fs::log;
use crate::native::process::background::Job;
use crate::native::quota::budgets;

/// A session's start also makes up for an earlier one that was killed before its end.
pub fn catch_up(payload: &Payload) {
    let transcript = stored_transcript(payload);
    let is_due = match payload.event() {
        Some(HookEvent::SessionStart) => {
            payload.transcript().is_some() && payload.source == Some(Occasion::Startup)
        }
        Some(HookEvent::Stop | HookEvent::StopFailure | HookEvent::SessionEnd) => transcript.is_some(),
        _ => false,
    };
    if is_due {
        start(transcript);
    }
}

/// A day's budget can run out within one long turn, so with one set the history also catches up during turns.
pub fn catch_up_for_budgets(payload: &Payload, settings: &Settings) {
    if matches!(payload.event(), Some(HookEvent::UserPromptSubmit | HookEvent::PostToolUse))
        && budgets::claim_refresh(settings)
    {
        start(stored_transcript(payload));
    }
}

fn stored_transcript(payload: &Payload) -> Option<&Path> {
    payload.transcript().filter(|path| path.is_absolute() && path.is_file())
}

fn start(transcript: Option<&Path>) {
    let settings_file = option("--config").map(|file| format!("--config={file}"));
    let request = transcript.and_then(Path::to_str).unwrap_or_default();
    if let Err(error) = Job::CatchUp.ask(request, settings_file.as_deref()) {
        log::failure(&error);
    }
}
