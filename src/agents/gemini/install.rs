//! Gemini CLI's hooks.

use serde_json::json;

use crate::agents::hooks::{Hook, HookEvent, Hooks};
use crate::agents::installation::SERVER;

pub(super) const HOOKS: Hooks = Hooks {
    installed: &[
        Hook::SESSION_START,
        Hook::named("BeforeAgent", HookEvent::UserPromptSubmit),
        Hook::named("BeforeTool", HookEvent::PreToolUse),
        Hook::named("AfterTool", HookEvent::PostToolUse),
        Hook::named("AfterAgent", HookEvent::Stop),
        Hook::SESSION_END,
    ],
    // Without a name it prints the whole command behind each notice. Its timeouts are milliseconds.
    entry_fields: || json!({"name": SERVER, "timeout": 5_000}),
    tool_prefix: "mcp_carrycost_",
    input_field: "tool_input",
    drops_context_at_clear: true,
    ..Hooks::USUAL
};
