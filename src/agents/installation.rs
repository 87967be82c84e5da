//! Where an agent takes what `install` sets up, besides its hooks.
#![cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]

use std::path::{Path, PathBuf};

use crate::Result;
use crate::host::Places;

/// The name of the MCP server, and so part of each tool's name.
pub(crate) const SERVER: &str = "carrycost";
// What the servers stand under, in each format.
pub(crate) const JSON_KEY: &str = "mcpServers";
pub(crate) const COMMAND_LIST_KEY: &str = "mcp";
pub(crate) const TOML_KEY: &str = "mcp_servers";

/// How a file lists MCP servers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ServerFormat {
    Json,
    Toml,
    /// JSON, with the program and its arguments in one list.
    JsonCommandList,
    /// The file is an extension of ours, which registers the server.
    Extension,
}

/// An agent's places for carrycost. [`Installation::USUAL`] has the defaults.
pub(crate) struct Installation {
    /// The file with its MCP servers, given its own folder.
    pub servers_file: fn(&Path, Places) -> Result<PathBuf>,
    pub server_format: ServerFormat,
    pub has_statusline: bool,
    /// What the user types before a skill's name.
    pub skill_sign: &'static str,
    /// It also gets the skills whose names start with `sw-`.
    pub takes_sw_skills: bool,
    /// What the user has to do that no file shows.
    pub reminder: Option<&'static str>,
}

impl Installation {
    pub const USUAL: Self = Self {
        servers_file: |folder, _| Ok(folder.join("settings.json")),
        server_format: ServerFormat::Json,
        has_statusline: false,
        skill_sign: "/",
        takes_sw_skills: false,
        reminder: None,
    };
}
