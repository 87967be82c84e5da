//! `carrycost hook`: reads one payload, says little, and always exits 0.

mod budgets;
mod capture;
mod guard;
mod handoffs;
mod history;
mod notices;
mod payload;
mod presence;
mod stages;
mod time_budget;

use std::process::ExitCode;

use payload::{Payload, agent_hooks, option};
use serde_json::{Value, json};

use super::fs::log;
use super::install::plugin;
use super::mcp;
use super::output::json;
use super::process::hosted;
use crate::agents::hooks::HookEvent;

/// Handle one hook event from an agent, given on standard input
#[derive(clap::Args)]
pub struct Arguments {
    /// The agent that runs the hook: claude, codex, gemini, pi, or another, whose work is unmeasured [default: claude]
    #[arg(long)]
    agent: Option<String>,
    /// For the Claude Code plugin: leave to the hooks that `install` has set up what they do
    #[arg(long)]
    plugin: bool,
}

pub fn main() -> ExitCode {
    hosted::survive_panics("");
    let hosted::Received { value: payload, is_abridged } =
        hosted::payload::<Payload>().inspect_err(log::failure).unwrap_or_default();
    let is_plugin = std::env::args_os().any(|word| word == "--plugin");
    // Settings that the earlier autopilot wrote may still run `hook --only autopilot`, which has no work left.
    if option("--only").is_some() || is_plugin && plugin::is_covered(&payload.hook_event_name) {
        return ExitCode::SUCCESS;
    }
    if let Some(reason) = guard::holds(&payload) {
        hosted::print(&(json::text(&json!({"decision": "block", "reason": reason})) + "\n"));
        return ExitCode::SUCCESS;
    }
    presence::note(&payload);
    capture::record(&payload);
    history::catch_up(&payload);
    stages::follow(&payload);
    let mut answer = serde_json::Map::new();
    let handoffs::Words { for_user, for_model } = handoffs::follow(&payload);
    // The client shows this to the user, and never to the model.
    if let Some(message) =
        for_user.into_iter().chain(notices::for_the_user(&payload)).reduce(|a, b| a + "\n" + &b)
    {
        answer.insert("systemMessage".to_owned(), message.into());
    }
    let context = for_model.map(|context| json!({"additionalContext": context}));
    // An abridged input must not take the place of the tool's real one.
    if let Some(mut specific) = context.or_else(|| live_transcript(&payload).filter(|_| !is_abridged)) {
        specific["hookEventName"] = payload.hook_event_name.as_str().into();
        answer.insert("hookSpecificOutput".to_owned(), specific);
    }
    if !answer.is_empty() {
        hosted::print(&(json::text(&answer) + "\n"));
    }
    ExitCode::SUCCESS
}

/// The MCP server outlives `/clear` and is never told of it, so each of its calls is given the live transcript.
fn live_transcript(payload: &Payload) -> Option<Value> {
    if payload.event() != Some(HookEvent::PreToolUse) || payload.our_tool().is_none() {
        return None;
    }
    let mut input = payload.tool_input.as_object().cloned().unwrap_or_default();
    input.insert(mcp::TRANSCRIPT_ARGUMENT.to_owned(), payload.transcript_path.as_deref()?.into());
    let field = agent_hooks().input_field;
    Some(json!({field: input}))
}
