//! `carrycost hook`: reads one payload, says little, and always exits 0.

mod budgets;
mod capture;
mod guard;
mod handoffs;
mod history;
mod notices;
mod pre_compact;
mod stages;
mod told;

use std::cell::OnceCell;
use std::path::Path;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::follow::{self, Extent, Pace, Progress};
use super::fs::log;
use super::install::plugin::{self, Covered};
use super::output::json;
use super::process::hosted;
use super::project::workspace;
use super::{config, mcp};
use crate::Settings;
use crate::base::surrogates;
use crate::project::path;
use crate::record::ThreadKind;
use crate::report::Status;

/// Handle one hook event from an agent, given on standard input
#[derive(clap::Args)]
pub struct Arguments {
    /// The agent that runs the hook: claude, codex, gemini, pi, or another, whose work is unmeasured [default: claude]
    #[arg(long)]
    agent: Option<String>,
    /// Do only this part's work: no notices, and nothing recorded
    #[arg(long, value_name = "PART", value_parser = ["autopilot"])]
    only: Option<String>,
    /// For the Claude Code plugin: leave to the hooks that `install` has set up what they do
    #[arg(long)]
    plugin: bool,
}

/// Each field may be absent or of any type. The tool's response, often large, is decoded only when needed.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    hook_event_name: Value,
    transcript_path: Value,
    cwd: Value,
    source: Value,
    reason: Value,
    agent_type: Value,
    tool_name: Value,
    tool_input: Value,
    session_id: Value,
    agent_id: Value,
    model: Value,
    stop_hook_active: Value,
    trigger: Value,
    prompt_id: Value,
    context_window: Value,
    prompt: Option<Box<RawValue>>,
    tool_response: Option<Box<RawValue>>,
    #[serde(skip)]
    settings: OnceCell<Settings>,
}

impl Payload {
    /// By Claude Code's name for it. Gemini CLI has its own.
    fn event(&self) -> &str {
        match self.hook_event_name.as_str().unwrap_or_default() {
            "BeforeAgent" => "UserPromptSubmit",
            "BeforeTool" => "PreToolUse",
            "AfterTool" => "PostToolUse",
            "AfterAgent" => "Stop",
            event => event,
        }
    }

    fn transcript(&self) -> Option<&Path> {
        self.transcript_path.as_str().map(Path::new)
    }

    /// The tool's own name, if it is one of our server's.
    fn our_tool(&self) -> Option<&str> {
        let name = self.tool_name.as_str()?;
        let prefixes = ["mcp__carrycost__", "mcp_carrycost_", plugin::TOOL_PREFIX];
        prefixes.into_iter().find_map(|prefix| name.strip_prefix(prefix))
    }

    fn prompt(&self) -> String {
        let decoded = |raw: &RawValue| serde_json::from_slice(&surrogates::mended(raw.get())).ok();
        self.prompt.as_deref().and_then(decoded).unwrap_or_default()
    }

    /// A bad setting is the statusline's to name, and here too the defaults apply.
    fn settings(&self) -> &Settings {
        self.settings
            .get_or_init(|| config::load(option("--config").as_deref().map(Path::new)).unwrap_or_default())
    }

    /// The session's status, if it can be read in time and a person sits at it.
    fn reading(&self, pace: Pace) -> Option<Status> {
        let refreshed = follow::refresh_cached(self.transcript()?, self.settings(), Extent::Reading, pace);
        let refreshed =
            refreshed.inspect_err(log::failure).ok().filter(|it| it.progress != Progress::Unfinished)?;
        // A review runs hooks of its own, with nothing in the payload to show that.
        Some(refreshed.follower.session.status()).filter(|status| status.thread == ThreadKind::Main)
    }

    fn project(&self) -> Option<String> {
        let directory = self.cwd.as_str().map(|cwd| path::canonical(cwd, ""));
        Some(workspace::project_of(&directory.or_else(|| workspace::current_directory().ok())?))
    }
}

pub fn main() -> ExitCode {
    hosted::survive_panics("");
    let hosted::Received { value: payload, is_abridged } =
        hosted::payload::<Payload>().inspect_err(log::failure).unwrap_or_default();
    if payload.event() == "PreCompact" {
        pre_compact::answer(&payload).into_iter().for_each(|answer| hosted::print(&(answer + "\n")));
        return ExitCode::SUCCESS;
    }
    let is_plugin = std::env::args_os().any(|word| word == "--plugin");
    let covered = if is_plugin { plugin::covered(payload.event()) } else { Covered::Nothing };
    if covered == Covered::Nothing {
        pre_compact::note_tool(&payload);
    }
    if option("--only").is_some() || covered == Covered::Everything {
        return ExitCode::SUCCESS;
    }
    if let Some(reason) = guard::holds(&payload) {
        hosted::print(&(json::text(&json!({"decision": "block", "reason": reason})) + "\n"));
        return ExitCode::SUCCESS;
    }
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
        specific["hookEventName"] = payload.hook_event_name.clone();
        answer.insert("hookSpecificOutput".to_owned(), specific);
    }
    if !answer.is_empty() {
        hosted::print(&(json::text(&answer) + "\n"));
    }
    ExitCode::SUCCESS
}

/// The value of an option. The hook has no parser, since a bad argument must not fail it.
fn option(name: &str) -> Option<String> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    loop {
        let word = words.next()?;
        match word.split_once('=') {
            Some((flag, value)) if flag.eq_ignore_ascii_case(name) => return Some(value.to_owned()),
            None if word.eq_ignore_ascii_case(name) => return words.next(),
            _ => {}
        }
    }
}

/// The MCP server outlives `/clear` and is never told of it, so each of its calls is given the live transcript.
fn live_transcript(payload: &Payload) -> Option<Value> {
    if payload.event() != "PreToolUse" || payload.our_tool().is_none() {
        return None;
    }
    let mut input = payload.tool_input.as_object().cloned().unwrap_or_default();
    input.insert(mcp::TRANSCRIPT_ARGUMENT.to_owned(), payload.transcript_path.as_str()?.into());
    let field = if payload.hook_event_name == "BeforeTool" { "tool_input" } else { "updatedInput" };
    Some(json!({field: input}))
}
