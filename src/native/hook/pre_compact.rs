//! Reads a payload for the autopilot.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::payload::{Occasion, Payload, agent_key, option};
use crate::agents::Agent;
use crate::agents::control::Control;
use crate::agents::hooks::HookEvent;
use crate::native::autopilot::steer::{self, Answer, Ask};
use crate::native::fs::places;

/// What to print before a compaction. One that the user asked for is left alone, and so are its instructions.
pub fn answer(payload: &Payload) -> Option<String> {
    (payload.trigger == Some(Occasion::Auto) && can_hold_back()).then_some(())?;
    let project =
        places::from_env("CLAUDE_PROJECT_DIR").or_else(|| payload.cwd.as_deref().map(PathBuf::from));
    let settings_file = option("--config");
    let ask = Ask {
        session: payload.session_id.as_deref().unwrap_or_default(),
        transcript: payload.transcript()?,
        subagent: if payload.is_from_main_thread() { None } else { Some(payload.subagent()?) },
        prompt: payload.prompt_id.as_deref(),
        project: project.as_deref(),
        settings_file: settings_file.as_deref().map(Path::new),
    };
    match steer::answer(&ask) {
        Answer::HoldBack => Some(
            json!({"decision": "block", "reason": "carrycost: a compaction would not pay yet"}).to_string(),
        ),
        Answer::LetThrough(keep_list) => keep_list,
    }
}

pub fn note_tool(payload: &Payload) {
    if let Some(session) = payload
        .session_id
        .as_deref()
        .filter(|_| payload.event() == Some(HookEvent::PostToolUse) && can_hold_back())
    {
        steer::note_tool(session, payload.subagent(), payload.context_window.context_window_size);
    }
}

fn can_hold_back() -> bool {
    Agent::with_key(&agent_key()).is_some_and(|agent| matches!(agent.profile().control, Some(Control::Hook)))
}
