//! Reads a payload for the work ledger.

use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Payload, option};
use crate::native::work::{self, Happening, Home, Report};

pub fn record(payload: &Payload) {
    let text;
    let stop = |event| Happening::Stop { event, is_continued: payload.stop_hook_active == true };
    let happening = match payload.event() {
        "PostToolUse" => match repository_command(&payload.tool_input) {
            Some(command) => {
                text = text_of(&payload.tool_response);
                Happening::Command { text: command, output: &text }
            }
            None => Happening::ToolCall,
        },
        // A subagent's turns are not the session's.
        _ if !payload.agent_id.is_null() => return,
        "SessionStart" if payload.source != "compact" => {
            Home::of(None).iter().for_each(work::tidy_if_due);
            Happening::Launch
        }
        "UserPromptSubmit" => {
            text = text_of(&payload.prompt);
            Happening::Prompt(&text)
        }
        "Stop" => stop("stop"),
        "StopFailure" => stop("stop-failure"),
        "SessionEnd" => Happening::Exit,
        _ => return,
    };
    work::capture(&Report {
        agent: &option("--agent").as_deref().unwrap_or("claude").to_ascii_lowercase(),
        session: payload.session_id.as_str().unwrap_or_default(),
        model: payload.model.as_str().unwrap_or_default(),
        directory: Path::new(payload.cwd.as_str().unwrap_or_default()),
        transcript: payload.transcript(),
        happening,
    });
}

/// A shell command that has finished, and may have run `git` or `gh`.
fn repository_command(input: &Value) -> Option<&str> {
    let command = input["command"].as_str().filter(|_| input["run_in_background"] != true)?;
    (command.contains("git ") || command.contains("gh ")).then_some(command)
}

/// A string's text, or what a command printed.
fn text_of(raw: &Option<Box<RawValue>>) -> String {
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
