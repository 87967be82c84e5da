//! What Claude Code's attachments tell of the text that it adds to the context, and which of it gets used.

use serde::{Deserialize, Serialize};

use super::row::{Block, Row};
use crate::agents::event::{Event, Sink};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::preamble::{add, add_at_head, add_listing, owner_of, server_of};
use crate::record::ItemKind;

/// The agents that come with the client, for the versions that do not say which those are.
const BUILT_IN_AGENTS: [&str; 6] =
    ["claude", "claude-code-guide", "Explore", "general-purpose", "Plan", "statusline-setup"];

fields! {
    /// An instruction file, a tool, or a text as it was sent.
    struct Entry {
        name = "path" | "name": Raw<'a>,
        content = "content": Body<'a>,
        schema = "schema": Raw<'a>,
        is_deferred = "defer_loading": Raw<'a>,
    }
}

/// The client logs its prompt again and again, and each part counts once between two compactions.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Preamble {
    has_told_prompt: bool,
    has_told_tools: bool,
}

impl Preamble {
    pub fn attachment(&mut self, row: &Row, emit: Sink) {
        let attachment = &row.attachment;
        // Newer versions log the very text that was sent. What it holds beyond the named pieces is their frame.
        let sent: u64 = entries(row.rendered).iter().map(|text| text.content.size().bytes).sum();
        let mut named = 0;
        let tell = &mut |event: Event| {
            if let Event::Piece(piece) = &event {
                named += piece.bytes;
            }
            emit(event);
        };
        let (names, texts) = (attachment.names.parse::<Vec<Raw>>(), attachment.entries.parse::<Vec<Body>>());
        let lines = names.iter().map(|name| name.word()).zip(texts.iter().map(|text| text.size().bytes + 1));
        let hook = attachment.detail.word();
        let (frame, frame_name) = match attachment.r#type.word() {
            "prompt_snapshot" => return self.snapshot(&texts, attachment.detail, emit),
            // These are the work's own files and prompts.
            "file" | "nested_memory" | "edited_text_file" | "queued_command" | "invoked_skills" => return,
            "instructions" => {
                for file in entries(attachment.entries) {
                    let path = file.name.text().unwrap_or_default();
                    add(ItemKind::Instructions, &path, file.content.size().bytes, tell);
                }
                (ItemKind::Notes, "")
            }
            "skill_listing" => {
                let is_skill = |label: &str| match names.is_empty() {
                    true => !label.contains(' '),
                    false => names.iter().any(|name| name.word() == label),
                };
                let listing = attachment.content.text().unwrap_or_default();
                add_listing(ItemKind::Skill, &listing, &|label| is_skill(label).then_some(label), tell);
                (ItemKind::Skill, "")
            }
            "agent_listing_delta" => {
                let built_in = attachment.detail.parse::<Vec<Raw>>();
                for (name, bytes) in lines {
                    let is_built_in =
                        BUILT_IN_AGENTS.contains(&name) || built_in.iter().any(|agent| agent.word() == name);
                    add(ItemKind::Agent, if is_built_in { "" } else { name }, bytes, tell);
                }
                (ItemKind::Agent, "")
            }
            "deferred_tools_delta" => {
                for (tool, bytes) in lines {
                    let (kind, name) = owner_of(tool, ItemKind::DeferredTools);
                    add(kind, name, bytes, tell);
                }
                (ItemKind::DeferredTools, "")
            }
            "mcp_instructions_delta" => {
                lines.for_each(|(server, bytes)| add(ItemKind::McpServer, server, bytes, tell));
                (ItemKind::Notes, "")
            }
            "hook_additional_context" => {
                let texts = attachment.content.parse::<Vec<Body>>();
                add(ItemKind::Hook, hook, texts.iter().map(|text| text.size().bytes).sum(), tell);
                (ItemKind::Hook, hook)
            }
            // Only on these two events does a hook's plain output reach the model.
            "hook_success" if matches!(hook, "SessionStart" | "UserPromptSubmit") => {
                add(ItemKind::Hook, hook, attachment.content.parse::<Body>().size().bytes, tell);
                (ItemKind::Hook, hook)
            }
            kind if kind.contains("hook_") => (ItemKind::Hook, hook),
            _ => (ItemKind::Notes, ""),
        };
        add(frame, frame_name, sent.saturating_sub(named), emit);
    }

    fn snapshot(&mut self, prompt: &[Body], tools: Raw, emit: Sink) {
        if !std::mem::replace(&mut self.has_told_prompt, true) {
            add_at_head(ItemKind::SystemPrompt, "", prompt.iter().map(|part| part.size().bytes).sum(), emit);
        }
        if tools.is_set() && !std::mem::replace(&mut self.has_told_tools, true) {
            for tool in entries(tools) {
                let (kind, name) = owner_of(tool.name.word(), ItemKind::Tools);
                let bytes = tool.schema.spelling().len() as u64;
                add_at_head(kind, name, bytes, emit);
                if kind == ItemKind::Tools && !tool.schema.parse::<Entry>().is_deferred.is_true() {
                    add_at_head(ItemKind::BuiltInTool, tool.name.word(), bytes, emit);
                }
            }
        }
    }
}

fn entries(list: Raw) -> Vec<Entry> {
    list.parse()
}

/// Tells which built-in tool, skill, agent or server a tool call uses.
pub(super) fn tool_use(block: &Block, emit: Sink) {
    fields! {
        struct Input { chosen = "skill" | "command" | "subagent_type" | "server": Raw<'a> }
    }
    let chosen = || block.input.parse::<Input>().chosen.word();
    let tool = block.name.word();
    if !tool.is_empty() && server_of(tool).is_none() {
        emit(Event::Used(ItemKind::BuiltInTool, tool));
    }
    let (kind, name) = match tool {
        "Skill" => (ItemKind::Skill, chosen().trim_start_matches('/')),
        "Agent" | "Task" => (ItemKind::Agent, chosen()),
        "ReadMcpResourceTool" | "ListMcpResourcesTool" => (ItemKind::McpServer, chosen()),
        tool => (ItemKind::McpServer, server_of(tool).unwrap_or_default()),
    };
    if !name.is_empty() {
        emit(Event::Used(kind, name));
    }
}

/// Tells which servers the hooks that ran have called. Such a hook is logged as `SERVER/TOOL`.
pub(super) fn hooks(list: Raw, emit: Sink) {
    fields! {
        struct Hook { command = "command": Raw<'a> }
    }
    for hook in list.parse::<Vec<Hook>>() {
        if let Some((server, tool)) = hook.command.word().split_once('/')
            && server.starts_with(char::is_alphanumeric)
            && !tool.contains(['/', ' '])
        {
            emit(Event::Used(ItemKind::McpServer, server));
        }
    }
}

/// Tells which skill, or which server's prompt, a slash command uses. A skill that a subagent preloads reads the same.
pub(super) fn prompt(text: &str, emit: Sink) {
    let command = text.starts_with("<command-").then(|| text.split_once("<command-name>")).flatten();
    if let Some((name, _)) = command.and_then(|(_, rest)| rest.split_once('<')) {
        let name = name.trim_start_matches('/');
        emit(
            server_of(name).map_or(Event::Used(ItemKind::Skill, name), |server| {
                Event::Used(ItemKind::McpServer, server)
            }),
        );
    }
}
