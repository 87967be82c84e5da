//! Claude Code's hooks, and its places for carrycost.

use serde_json::json;

use crate::agents::hooks::{Hook, Hooks};
use crate::agents::installation::Installation;

pub(super) const HOOKS: Hooks = Hooks {
    installed: &[
        Hook::SESSION_START,
        Hook::PROMPT,
        Hook::BEFORE_TOOL,
        Hook::AFTER_TOOL,
        Hook::STOP,
        Hook::STOP_FAILURE,
        Hook::SESSION_END,
    ],
    entry_fields: || json!({"timeout": 5}),
    takes_git_bash: true,
    times_turns: true,
    // It puts a held-back prompt into the input again, where the others keep it in their history.
    resend_keys: "Enter",
    clear_held_prompt: "empty the input and run /clear",
    ..Hooks::USUAL
};

pub(super) const INSTALLATION: Installation = Installation {
    servers_file: |_, places| match places.named_by("CLAUDE_CONFIG_DIR") {
        Some(folder) => Ok(folder.join(".claude.json")),
        None => places.in_home(".claude.json"),
    },
    has_statusline: true,
    takes_sw_skills: true,
    ..Installation::USUAL
};
