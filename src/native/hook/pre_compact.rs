//! Reads a payload for the autopilot.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Payload, option};
use crate::native::autopilot::steer::{self, Answer, Ask};
use crate::native::fs::places;

/// What to print before a compaction. One that the user asked for is left alone, and so are its instructions.
pub fn answer(payload: &Payload) -> Option<String> {
    (payload.trigger == "auto" && is_from_claude()).then_some(())?;
    let project = places::from_env("CLAUDE_PROJECT_DIR").or_else(|| payload.cwd.as_str().map(PathBuf::from));
    let settings_file = option("--config");
    let ask = Ask {
        session: payload.session_id.as_str().unwrap_or_default(),
        transcript: payload.transcript()?,
        subagent: if payload.agent_id.is_null() { None } else { Some(payload.agent_id.as_str()?) },
        prompt: payload.prompt_id.as_str(),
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
    if let Some(session) =
        payload.session_id.as_str().filter(|_| payload.event() == "PostToolUse" && is_from_claude())
    {
        steer::note_tool(
            session,
            payload.agent_id.as_str(),
            payload.context_window["context_window_size"].as_u64(),
        );
    }
}

fn is_from_claude() -> bool {
    option("--agent").is_none_or(|agent| agent.eq_ignore_ascii_case("claude"))
}
