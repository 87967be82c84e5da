//! The hooks that an agent runs, and how it speaks to them.
#![cfg_attr(not(all(feature = "native", not(target_arch = "wasm32"))), allow(dead_code))]

/// When a hook runs. The variants have the names that most agents give these events.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HookEvent {
    SessionStart,
    UserPromptSubmit,
    /// Installed only for our own tools, to tell the server which transcript is live.
    PreToolUse,
    PostToolUse,
    Stop,
    StopFailure,
    SessionEnd,
}

/// One entry of ours among an agent's hooks.
pub(crate) struct Hook {
    pub kind: HookEvent,
    /// The agent's name for the event.
    pub event: &'static str,
}

impl Hook {
    pub const fn named(event: &'static str, kind: HookEvent) -> Self {
        Self { kind, event }
    }

    pub const SESSION_START: Self = Self::named("SessionStart", HookEvent::SessionStart);
    pub const PROMPT: Self = Self::named("UserPromptSubmit", HookEvent::UserPromptSubmit);
    pub const BEFORE_TOOL: Self = Self::named("PreToolUse", HookEvent::PreToolUse);
    pub const AFTER_TOOL: Self = Self::named("PostToolUse", HookEvent::PostToolUse);
    pub const STOP: Self = Self::named("Stop", HookEvent::Stop);
    pub const STOP_FAILURE: Self = Self::named("StopFailure", HookEvent::StopFailure);
    pub const SESSION_END: Self = Self::named("SessionEnd", HookEvent::SessionEnd);
}

/// An agent's hooks. [`Hooks::USUAL`] has the defaults.
pub(crate) struct Hooks {
    /// The entries that `install` makes; none if the agent takes no hook commands.
    pub installed: &'static [Hook],
    /// What an entry has besides its type and command.
    pub entry_fields: fn() -> serde_json::Value,
    /// What the agent puts before the name of each tool of our server.
    pub tool_prefix: &'static str,
    /// The field of a hook's answer that replaces a tool's input.
    pub input_field: &'static str,
    /// On Windows it runs commands in Git Bash, if there is one.
    pub takes_git_bash: bool,
    /// It drops what a hook tells the model at `/clear`, so a handoff goes with the first prompt instead.
    pub drops_context_at_clear: bool,
    /// Its hooks tell the start and end of every turn, so the work ledger can time them.
    pub times_turns: bool,
    /// The keys that send a held-back prompt after all.
    pub resend_keys: &'static str,
    /// What the user does to drop a held-back prompt and start afresh.
    pub clear_held_prompt: &'static str,
}

impl Hooks {
    pub const USUAL: Self = Self {
        installed: &[],
        entry_fields: || serde_json::Value::Null,
        tool_prefix: "mcp__carrycost__",
        input_field: "updatedInput",
        takes_git_bash: false,
        drops_context_at_clear: false,
        times_turns: false,
        resend_keys: "Up and Enter",
        clear_held_prompt: "run /clear",
    };
}
