//! Runs the saved commands with payloads that change nothing.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::server_entry::Launch;
use crate::agents::Agent;
use crate::native::fs::files;
use crate::native::process::shell::{Job, Shell};
use crate::{Error, Result};

const TOOLS: &[&str] = &["get_bucket_summary", "prepare_handoff", "load_handoff", "search_handoff"];
const PATIENCE: Duration = Duration::from_secs(10);

pub fn statusline(agent: Agent, command: &str) -> Result<()> {
    let lines = run(agent, command, &json!({}))?;
    match lines.iter().find_map(|line| line.split_once("carrycost: ")) {
        Some((_, complaint)) => {
            Err(Error::Refused(format!("shows \"{}\"", anstream::adapter::strip_str(complaint))))
        }
        None if lines.is_empty() => Err(Error::Refused(format!("`{command}` prints nothing"))),
        None => Ok(()),
    }
}

pub fn hook(agent: Agent, command: &str) -> Result<()> {
    run(agent, command, &json!({"hook_event_name": "Doctor"})).map(drop)
}

/// The shell in which `agent` runs its commands.
pub fn shell_of(agent: Agent) -> Shell {
    Shell::here(agent.profile().hooks.takes_git_bash)
}

fn run(agent: Agent, command: &str, payload: &Value) -> Result<Vec<String>> {
    let shell = shell_of(agent);
    let mut job = shell.start(command, PATIENCE).map_err(files::failed("run", Path::new(command)))?;
    job.send_line(payload);
    job.close_input();
    let lines = job.lines().collect();
    match job.finish() {
        Some(status) if status.success() => Ok(lines),
        Some(status) => Err(Error::Refused(format!("`{command}` failed in {shell} with {status}"))),
        None => Err(Error::Refused(format!("`{command}` did not end in {} s", PATIENCE.as_secs()))),
    }
}

/// The names of the server's tools, which must include ours.
pub fn server(launch: &Launch) -> Result<Vec<String>> {
    let shown = format!("{} {}", launch.command, launch.args.join(" "));
    let job = Job::start(Command::new(&launch.command).args(&launch.args), PATIENCE)
        .map_err(files::failed("run", Path::new(&shown)))?;
    let ask = |id: u64, method: &str, params: Value| {
        job.send_line(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let mut replies = job.lines().filter_map(|line| serde_json::from_str::<Value>(&line).ok());
        let result = replies.find(|reply| reply["id"] == id).and_then(|reply| reply.get("result").cloned());
        result.ok_or_else(|| Error::Refused(format!("`{shown}` did not answer {method}")))
    };
    let client = json!({"name": "carrycost doctor", "version": env!("CARGO_PKG_VERSION")});
    ask(1, "initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}))?;
    job.send_line(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let listed = ask(2, "tools/list", json!({}))?;
    let tools = listed["tools"].as_array().into_iter().flatten();
    let names: Vec<_> = tools.filter_map(|tool| tool["name"].as_str()).map(str::to_owned).collect();
    match TOOLS.iter().find(|tool| !names.iter().any(|name| name == *tool)) {
        Some(tool) => Err(Error::Refused(format!("`{shown}` has no tool {tool}"))),
        None => Ok(names),
    }
}
