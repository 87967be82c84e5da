//! The Claude Code plugin. It yields to whatever `install` has set up, so that nothing runs twice.

use std::path::Path;

use super::{server_entry, status_entry};
use crate::Result;
use crate::agents::Agent;
use crate::agents::hooks::Hook;
use crate::native::agent_config::hooks;
use crate::native::agent_config::json_file::{self, Object};
use crate::native::agent_config::program::Program;
use crate::native::fs::machine::Machine;
use crate::present::Skills;

/// What Claude Code puts before the name of each tool of the plugin's server.
pub const TOOL_PREFIX: &str = "mcp__plugin_carrycost_carrycost__";

/// Whether a hook in the user's settings does an event's work.
pub fn is_covered(event: &str) -> bool {
    let from_settings = || -> Result<bool> {
        let (settings, program) =
            (json_file::read(&Agent::Claude.profile().settings_path()?)?, Program::current()?);
        let works = |command: &&str| {
            !command.ends_with(hooks::RETIRED_FLAGS)
                && program.invocation(command, "hook").is_some_and(|it| can_run(&it.binary))
        };
        Ok(hooks::saved(&settings, event, &program).iter().any(works))
    };
    // At PreToolUse, each hook matches only the tools of its own server.
    event != Hook::BEFORE_TOOL.event && from_settings().unwrap_or(false)
}

pub fn has_own_server() -> bool {
    let launch = server_entry::of(Agent::Claude).ok().flatten();
    launch.is_some_and(|launch| can_run(launch.command.as_ref()))
}

fn can_run(binary: &Path) -> bool {
    !binary.is_absolute() || binary.exists()
}

/// Whether the plugin is on, and the agent's `settings` hold nothing of `install`.
pub fn is_alone(agent: Agent, settings: &Object, program: &Program) -> bool {
    agent == Agent::Claude
        && Skills::has_plugin(&Machine)
        && hooks::saved(settings, Hook::SESSION_START.event, program).is_empty()
        && status_entry::command(settings).and_then(|command| status_entry::ours(command, program)).is_none()
}
