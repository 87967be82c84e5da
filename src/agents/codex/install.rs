//! Codex's hooks, and its places for carrycost.

use serde_json::json;

use crate::agents::hooks::{Hook, Hooks};
use crate::agents::installation::{Installation, ServerFormat};

pub(super) const HOOKS: Hooks = Hooks {
    installed: &[Hook::SESSION_START, Hook::PROMPT, Hook::AFTER_TOOL, Hook::STOP, Hook::SESSION_END],
    entry_fields: || json!({"timeout": 3}),
    times_turns: true,
    ..Hooks::USUAL
};

pub(super) const INSTALLATION: Installation = Installation {
    servers_file: |folder, _| Ok(folder.join("config.toml")),
    server_format: ServerFormat::Toml,
    skill_sign: "$",
    reminder: Some("Codex skips hooks until you trust them: start codex and review them with /hooks."),
    ..Installation::USUAL
};
