//! Reads a payload for the work ledger.

use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use super::payload::{Occasion, Payload, agent_key};
use crate::agents::hooks::HookEvent;
use crate::native::work::{self, Happening, Home, Report};

pub fn record(payload: &Payload) {
    let text;
    let stop = |event| Happening::Stop { event, is_continued: payload.stop_hook_active };
    let happening = match payload.event() {
        Some(HookEvent::PostToolUse) => match repository_command(&payload.tool_input) {
            Some(command) => {
                text = output_of(&payload.tool_response);
                Happening::Command { text: command, output: &text }
            }
            None => Happening::ToolCall,
        },
        // A subagent's turns are not the session's.
        _ if !payload.is_from_main_thread() => return,
        Some(HookEvent::SessionStart) if payload.source != Some(Occasion::Compact) => {
            if let Ok(home) = Home::of(None) {
                work::tidy_if_due(&home);
            }
            Happening::Launch
        }
        Some(HookEvent::UserPromptSubmit) => Happening::Prompt(&payload.prompt),
        Some(HookEvent::Stop) => stop("stop"),
        Some(HookEvent::StopFailure) => stop("stop-failure"),
        Some(HookEvent::SessionEnd) => Happening::Exit,
        _ => return,
    };
    work::capture(&Report {
        agent: &agent_key(),
        session: payload.session_id.as_deref().unwrap_or_default(),
        model: payload.model.as_deref().unwrap_or_default(),
        directory: Path::new(payload.cwd.as_deref().unwrap_or_default()),
        transcript: payload.transcript(),
        happening,
    });
}

/// A shell command that has finished, and may have run `git` or `gh`.
fn repository_command(input: &Value) -> Option<&str> {
    let command = input["command"].as_str().filter(|_| input["run_in_background"] != true)?;
    (command.contains("git ") || command.contains("gh ")).then_some(command)
}

/// What a command printed, which is one text or one for each stream.
fn output_of(raw: &Option<Box<RawValue>>) -> String {
    let spelling = raw.as_deref().map_or("", RawValue::get);
    match serde_json::from_str(spelling) {
        Ok(Value::String(text)) => text,
        Ok(streams) => Vec::from_iter(
            ["stdout", "stderr", "llmContent"].iter().filter_map(|name| streams[name].as_str()),
        )
        .join("\n"),
        Err(_) => String::new(),
    }
}
