//! Notes when a handoff is asked for, and when the user goes on without one.

use super::payload::{Occasion, Payload};
use crate::agents::hooks::HookEvent;
use crate::native::handoff::stage;
use crate::present::statusline::signal::Stage;

const HANDOFF_SKILLS: [&str; 2] = ["carrycost-handoff", "sw-handoff"];

pub fn follow(payload: &Payload) {
    let Some(session) = payload.session_id.as_deref().filter(|_| payload.is_from_main_thread()) else {
        return;
    };
    match payload.event() {
        Some(HookEvent::UserPromptSubmit) if asks_for_handoff(&payload.prompt) => {
            stage::note(session, Stage::Writing, u64::MAX);
        }
        Some(HookEvent::UserPromptSubmit) => stage::clear(session),
        Some(HookEvent::SessionEnd)
            if payload.reason == Some(Occasion::Clear) && stage::of(session, None) == Some(Stage::Saved) =>
        {
            stage::expect_successor();
        }
        Some(HookEvent::Stop | HookEvent::StopFailure | HookEvent::SessionEnd)
            if stage::of(session, None) == Some(Stage::Writing) =>
        {
            stage::clear(session);
        }
        _ => {}
    }
}

/// A skill of the plugin may have the plugin's name in front, and one in Pi has `skill:`.
fn asks_for_handoff(prompt: &str) -> bool {
    let command = prompt.split_whitespace().next().and_then(|word| word.strip_prefix(['/', '$']));
    command.is_some_and(|command| {
        HANDOFF_SKILLS.contains(&command.trim_start_matches("carrycost:").trim_start_matches("skill:"))
    })
}
