//! Where `install` has told the agents that the binary is.

use std::path::PathBuf;

use serde_json::Value;

use super::plugin_setup;
use super::settings_file::SettingsHost;
use super::stored::text_if_present;
use crate::agents::Agent;
use crate::agents::installation::{COMMAND_LIST_KEY, JSON_KEY, SERVER, ServerFormat, TOML_KEY};
use crate::host::Places;

/// The program that each agent starts as carrycost's MCP server. Only the user's own settings count, never a project's.
pub fn installed(host: &dyn SettingsHost) -> Vec<PathBuf> {
    Agent::ALL.iter().filter_map(|&agent| server_of(agent, host)).collect()
}

fn server_of(agent: Agent, host: &dyn SettingsHost) -> Option<PathBuf> {
    let (profile, places) = (agent.profile(), Places(host));
    let file = (profile.installation.servers_file)(&profile.folder(places).ok()?, places).ok()?;
    let text = text_if_present(host, &file).ok()??;
    let command_under =
        |key: &str| Some(host.parse_settings(&file, &text).ok()??[key][SERVER]["command"].clone());
    let command = match profile.installation.server_format {
        ServerFormat::Json => command_under(JSON_KEY)?,
        ServerFormat::Toml => command_under(TOML_KEY)?,
        ServerFormat::JsonCommandList => command_under(COMMAND_LIST_KEY)?[0].clone(),
        ServerFormat::Extension => plugin_setup::read::<Value>(&text)?["command"].clone(),
    };
    command.as_str().map(PathBuf::from)
}
