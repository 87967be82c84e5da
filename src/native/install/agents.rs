//! What is installed, and where each agent keeps it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::extras::With;
use super::skill::{Skill, skill};
use crate::Result;
use crate::native::fs::places;
use crate::settings::Style;

/// The name of the MCP server, and so part of each tool's name.
pub const SERVER: &str = "carrycost";
pub const TOOLS: &[&str] = &["get_bucket_summary", "prepare_handoff", "load_handoff", "search_handoff"];

const HANDOFF: Skill = skill!("plugin/skills", "carrycost-handoff");
const LOAD: Skill = skill!("plugin/skills", "carrycost-load");
const EXPLAIN: Skill = skill!("plugin/skills", "carrycost-explain");

/// The skills of every install.
pub const SKILLS: &[Skill] = &[
    HANDOFF,
    LOAD,
    EXPLAIN,
    HANDOFF.called("sw-handoff"),
    LOAD.called("sw-load"),
    EXPLAIN.called("sw-explain"),
];

/// The parts of an install that can vary.
pub struct Kit {
    pub skills: Vec<Skill>,
    pub server_arguments: Vec<String>,
    /// The statusline's style, if the user has named one.
    pub style: Option<Style>,
}

impl Kit {
    pub fn new(with: &With, style: Option<Style>) -> Self {
        let names: Vec<&str> = with.chosen().map(|extra| extra.name).collect();
        let extras = (!names.is_empty()).then(|| ["--with".to_owned(), names.join(",")]);
        Self {
            skills: SKILLS.iter().copied().chain(with.chosen().filter_map(|extra| extra.skill)).collect(),
            style,
            server_arguments: ["mcp".to_owned()].into_iter().chain(extras.into_iter().flatten()).collect(),
        }
    }
}

pub struct Hook {
    pub event: &'static str,
    pub matcher: Option<&'static str>,
    /// Added to the agent's own arguments.
    pub flags: &'static str,
}

const fn on(event: &'static str) -> Hook {
    Hook { event, matcher: None, flags: "" }
}

/// Asked before each compaction. Only the autopilot installs it.
pub const PRE_COMPACT: Hook = on("PreCompact");
/// Tells the autopilot the model's real window, where `install` has not set up the whole hook.
pub const AFTER_TOOLS: Hook = Hook { flags: " --only autopilot", ..on("PostToolUse") };

/// The agent that a changed file belongs to.
#[derive(Clone)]
pub struct Owner {
    /// Names its folder among the backups.
    pub key: &'static str,
    pub name: &'static str,
    pub folder: PathBuf,
}

/// How a file lists MCP servers.
#[derive(Clone, Copy)]
pub enum ServerFormat {
    Json,
    Toml,
    /// JSON, with the program and its arguments in one list.
    OpenCode,
    /// The file is our own, and registers the server.
    PiExtension,
}

pub struct Agent {
    /// The value of `--agent`.
    pub key: &'static str,
    pub name: &'static str,
    pub folder: fn() -> Result<PathBuf>,
    /// The JSON file in the folder that holds the hooks and the statusline.
    pub settings_file: &'static str,
    /// A project's files that override it, weakest first.
    pub project_settings: &'static [&'static str],
    pub hooks: &'static [Hook],
    pub hook_arguments: &'static str,
    /// What a hook's entry has besides its type and command.
    pub hook_fields: fn() -> Value,
    pub servers_file: fn() -> Result<PathBuf>,
    pub server_format: ServerFormat,
    pub has_statusline: bool,
    /// What the user types before a skill's name.
    pub skill_sign: &'static str,
    pub has_old_skills: bool,
    /// What the user has to do that no file shows.
    pub reminder: Option<&'static str>,
}

pub static AGENTS: &[Agent] = &[
    Agent {
        key: "claude",
        name: "Claude Code",
        folder: || places::of(crate::agents::Agent::Claude),
        settings_file: "settings.json",
        project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
        hooks: &[
            on("SessionStart"),
            on("UserPromptSubmit"),
            // Tells the server which transcript is live, which changes at /clear.
            Hook { matcher: Some("mcp__carrycost__.*"), ..on("PreToolUse") },
            on("PostToolUse"),
            on("Stop"),
            on("StopFailure"),
            on("SessionEnd"),
        ],
        hook_arguments: "hook",
        hook_fields: || json!({"timeout": 5}),
        servers_file: || match places::from_env("CLAUDE_CONFIG_DIR") {
            Some(folder) => Ok(folder.join(".claude.json")),
            None => places::in_home(".claude.json"),
        },
        server_format: ServerFormat::Json,
        has_statusline: true,
        skill_sign: "/",
        has_old_skills: true,
        reminder: None,
    },
    Agent {
        key: "codex",
        name: "Codex",
        folder: || places::of(crate::agents::Agent::Codex),
        settings_file: "hooks.json",
        project_settings: &[],
        hooks: &[on("SessionStart"), on("UserPromptSubmit"), on("PostToolUse"), on("Stop"), on("SessionEnd")],
        hook_arguments: "hook --agent codex",
        hook_fields: || json!({"timeout": 3}),
        servers_file: || Ok(places::of(crate::agents::Agent::Codex)?.join("config.toml")),
        server_format: ServerFormat::Toml,
        has_statusline: false,
        skill_sign: "$",
        has_old_skills: false,
        reminder: Some("Codex skips hooks until you trust them: start codex and review them with /hooks."),
    },
    Agent {
        key: "opencode",
        name: "OpenCode",
        folder: || places::of(crate::agents::Agent::OpenCode),
        settings_file: "opencode.json",
        project_settings: &[],
        hooks: &[],
        hook_arguments: "",
        hook_fields: || json!({}),
        servers_file: || Ok(places::of(crate::agents::Agent::OpenCode)?.join("opencode.json")),
        server_format: ServerFormat::OpenCode,
        has_statusline: false,
        skill_sign: "/",
        has_old_skills: false,
        reminder: Some("OpenCode shows no statusline of ours: run `carrycost watch` beside it."),
    },
    Agent {
        key: "gemini",
        name: "Gemini CLI",
        folder: || places::of(crate::agents::Agent::Gemini),
        settings_file: "settings.json",
        project_settings: &[],
        hooks: &[
            on("SessionStart"),
            on("BeforeAgent"),
            Hook { matcher: Some("mcp_carrycost_.*"), ..on("BeforeTool") },
            on("AfterTool"),
            on("AfterAgent"),
            on("SessionEnd"),
        ],
        hook_arguments: "hook --agent gemini",
        // Without a name it prints the whole command behind each notice. Its timeouts are milliseconds.
        hook_fields: || json!({"name": SERVER, "timeout": 5_000}),
        servers_file: || Ok(places::of(crate::agents::Agent::Gemini)?.join("settings.json")),
        server_format: ServerFormat::Json,
        has_statusline: false,
        skill_sign: "/",
        has_old_skills: false,
        reminder: None,
    },
    Agent {
        key: "pi",
        name: "Pi",
        folder: || places::of(crate::agents::Agent::Pi),
        settings_file: "settings.json",
        project_settings: &[],
        hooks: &[],
        hook_arguments: "",
        hook_fields: || json!({}),
        servers_file: || Ok(places::of(crate::agents::Agent::Pi)?.join("extensions/carrycost.ts")),
        server_format: ServerFormat::PiExtension,
        has_statusline: false,
        skill_sign: "/skill:",
        has_old_skills: false,
        reminder: None,
    },
];

impl Agent {
    /// What the file of servers holds of ours, in words.
    pub fn server_name(&self) -> &'static str {
        if matches!(self.server_format, ServerFormat::PiExtension) { "extension" } else { "MCP server" }
    }

    pub fn owner(&self) -> Result<Owner> {
        Ok(Owner { key: self.key, name: self.name, folder: (self.folder)()? })
    }

    pub fn settings_path(&self) -> Result<PathBuf> {
        Ok((self.folder)()?.join(self.settings_file))
    }

    pub fn takes(&self, skill: &Skill) -> bool {
        self.has_old_skills || !skill.has_old_name()
    }

    /// The skill as the user invokes it.
    pub fn invocation(&self, skill: &Skill) -> String {
        format!("{}{}", self.skill_sign, skill.name)
    }

    pub fn skill_path(&self, skill: &Skill) -> Result<PathBuf> {
        Ok((self.folder)()?.join("skills").join(skill.name).join("SKILL.md"))
    }
}

pub fn claude() -> &'static Agent {
    &AGENTS[0]
}

/// The agent with this key; or else those whose folder exists, or Claude Code.
pub fn chosen(key: Option<&str>) -> Vec<&'static Agent> {
    let is_chosen = |agent: &&Agent| match key {
        Some(key) => agent.key.eq_ignore_ascii_case(key),
        None => (agent.folder)().is_ok_and(|folder| folder.is_dir()),
    };
    let found: Vec<_> = AGENTS.iter().filter(is_chosen).collect();
    if found.is_empty() { vec![claude()] } else { found }
}
