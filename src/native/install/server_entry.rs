//! Our entry in an agent's list of MCP servers.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::{Array, Item, Table};

use super::pi_extension;
use crate::agents::Agent;
use crate::agents::installation::{COMMAND_LIST_KEY, JSON_KEY, SERVER, ServerFormat, TOML_KEY};
use crate::native::agent_config::program::Program;
use crate::native::agent_config::{json_file, toml_file};
use crate::native::fs::files;
use crate::state::plugin_setup;
use crate::{Error, Result};

/// Codex gives a server only the variables that it names, and these say where our files are.
const FORWARDED: [&str; 5] =
    ["CODEX_HOME", "CARRYCOST_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"];

/// How a server is started.
#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Launch {
    pub command: String,
    pub args: Vec<String>,
}

/// What the agent's file of servers holds of ours, in words.
pub fn noun(agent: Agent) -> &'static str {
    if agent.profile().installation.server_format == ServerFormat::Extension {
        "extension"
    } else {
        "MCP server"
    }
}

/// The server of our name in the agent's own list.
pub fn of(agent: Agent) -> Result<Option<Launch>> {
    let path = agent.profile().servers_path()?;
    saved(
        agent.profile().installation.server_format,
        &path,
        &files::read_if_present(&path)?.unwrap_or_default(),
    )
}

/// The server that has our name, whoever put it there.
fn saved(format: ServerFormat, path: &Path, text: &str) -> Result<Option<Launch>> {
    Ok(match format {
        ServerFormat::Json => {
            let settings = json_file::parse(path, text)?;
            let entry = settings.get(JSON_KEY).and_then(|servers| servers.get(SERVER));
            entry.map(|entry| Launch::deserialize(entry).unwrap_or_default())
        }
        ServerFormat::JsonCommandList => {
            let settings = json_file::parse(path, text)?;
            settings.get(COMMAND_LIST_KEY).and_then(|servers| servers.get(SERVER)).map(|entry| {
                let mut words = Vec::<String>::deserialize(&entry["command"]).unwrap_or_default().into_iter();
                Launch { command: words.next().unwrap_or_default(), args: words.collect() }
            })
        }
        ServerFormat::Extension => plugin_setup::read::<pi_extension::Setup>(text)
            .map(|setup| Launch { command: setup.command, args: setup.args }),
        ServerFormat::Toml => {
            let document = toml_file::parse(path, text)?;
            document.get(TOML_KEY).and_then(|servers| servers.get(SERVER)).map(|entry| {
                let args = entry.get("args").and_then(Item::as_array).into_iter().flatten();
                Launch {
                    command: entry.get("command").and_then(Item::as_str).unwrap_or_default().to_owned(),
                    args: args.filter_map(|word| word.as_str()).map(str::to_owned).collect(),
                }
            })
        }
    })
}

/// The text with our server set to `wanted`, or taken out.
pub fn set(
    format: ServerFormat,
    path: &Path,
    text: &str,
    wanted: Option<&Launch>,
    program: &Program,
) -> Result<String> {
    let present = saved(format, path, text)?;
    let is_foreign = present.as_ref().is_some_and(|launch| !program.is_named_by(&launch.command));
    if is_foreign && wanted.is_some() {
        let file = path.display();
        return Err(Error::Refused(format!(
            "{file}: another MCP server is named {SERVER}; rename or remove it"
        )));
    }
    if is_foreign || present.as_ref() == wanted {
        return Ok(text.to_owned());
    }
    match format {
        // That file is written whole, by `pi_extension::set`.
        ServerFormat::Extension => Ok(text.to_owned()),
        ServerFormat::Json => set_in_json(
            path,
            text,
            (JSON_KEY, "stdio"),
            wanted.map(|launch| vec![("command", json!(launch.command)), ("args", json!(launch.args))]),
        ),
        ServerFormat::JsonCommandList => set_in_json(
            path,
            text,
            (COMMAND_LIST_KEY, "local"),
            wanted.map(|launch| {
                vec![("command", [&launch.command].into_iter().chain(&launch.args).cloned().collect())]
            }),
        ),
        ServerFormat::Toml => set_in_toml(path, text, wanted),
    }
}

/// The servers are under `key`, and `kind` is the agent's word for one that it starts itself.
fn set_in_json(
    path: &Path,
    text: &str,
    (key, kind): (&str, &str),
    wanted: Option<Vec<(&str, Value)>>,
) -> Result<String> {
    json_file::edit(path, text, |settings| {
        let servers = json_file::object_at(settings, key)?;
        if let Some(fields) = wanted {
            let entry = servers.entry(SERVER).or_insert(json!({"type": kind}));
            for (name, value) in fields {
                entry[name] = value;
            }
        } else if servers.remove(SERVER).is_some() && servers.is_empty() {
            settings.remove(key);
        }
        Ok(())
    })
}

fn set_in_toml(path: &Path, text: &str, wanted: Option<&Launch>) -> Result<String> {
    let mut document = toml_file::parse(path, text)?;
    let mut headless = Table::new();
    headless.set_implicit(true);
    let servers = document.entry(TOML_KEY).or_insert(headless.into()).as_table_like_mut();
    let servers = servers
        .ok_or_else(|| Error::Refused(format!("{}: expected {TOML_KEY} to be a table", path.display())))?;
    if let Some(launch) = wanted {
        if !servers.contains_key(SERVER) {
            servers.insert(SERVER, toml_edit::table());
        }
        let entry = &mut document[TOML_KEY][SERVER];
        entry["command"] = toml_edit::value(&launch.command);
        entry["args"] = toml_edit::value(Array::from_iter(&launch.args));
        entry["env_vars"].or_insert(toml_edit::value(Array::from_iter(FORWARDED)));
    } else {
        toml_file::remove(servers, SERVER);
    }
    Ok(toml_file::text_like(text, &document))
}
