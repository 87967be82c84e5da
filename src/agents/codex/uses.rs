//! Which skills and MCP servers a rollout shows in use.

use super::row::{Payload, Row};
use super::tools;
use crate::agents::event::{Event, Sink};
use crate::agents::json::{Body, Raw, fields};
use crate::agents::preamble::servers_in;
use crate::record::ItemKind;

const SKILL_FILE: &str = "SKILL.md";
/// What the names of the tools that list and read a server's resources have in common.
const RESOURCE_TOOL: &str = "_mcp_resource";

fields! {
    struct Part { text = "text": Raw<'a> }
}

pub(super) fn tell(Row { r#type, payload, .. }: &Row, emit: Sink) {
    match (r#type.word(), payload.r#type.word()) {
        ("response_item", "function_call" | "custom_tool_call") => tool_use(payload, emit),
        ("response_item", "message") if payload.role.word() != "assistant" => message(payload, emit),
        // A script may work out a tool's name, and then only the event of the call shows its server.
        ("event_msg", _) => {
            used(ItemKind::McpServer, payload.invocation.server.or(payload.item.server).word(), emit)
        }
        _ => {}
    }
}

fn used(kind: ItemKind, name: &str, emit: Sink) {
    if !name.is_empty() {
        emit(Event::Used(kind, name));
    }
}

/// A skill that the user names is put into a message, and so is the listing of all.
fn message(message: &Payload, emit: Sink) {
    for Part { text } in message.contents.parse::<Vec<Part>>() {
        if text.word().starts_with("<skill>") {
            let name = text.word().split_once("<name>").and_then(|(_, rest)| rest.split('<').next());
            used(ItemKind::Skill, name.unwrap_or_default(), emit);
        } else if memchr::memmem::find(text.word().as_bytes(), b"SKILL.md)").is_some() {
            listing(&Body::of(text).text(), emit);
        }
    }
}

/// An entry reads `- NAME: description (file: …/FOLDER/SKILL.md)`. A plugin's skill is called `PLUGIN:NAME`.
fn listing(text: &str, emit: Sink) {
    let mut name = "";
    for line in text.lines() {
        if let Some(entry) = line.strip_prefix("- ") {
            name = entry.split(": ").next().and_then(|label| label.split(" (").next()).unwrap_or_default();
        }
        let path = line.trim_end().strip_suffix(')').and_then(|line| line.strip_suffix(SKILL_FILE));
        if let Some(folder) = path.map(last_folder).filter(|folder| *folder != name) {
            emit(Event::SkillFolder { folder, name });
        }
    }
}

/// The model uses a skill by reading its file, or anything else in its folder.
fn tool_use(call: &Payload, emit: Sink) {
    let (name, arguments) = (call.name.word(), call.arguments.or(call.input));
    let input = arguments.spelling();
    for server in [name, call.namespace.word(), input].into_iter().flat_map(servers_in) {
        used(ItemKind::McpServer, server, emit);
    }
    if name.contains(RESOURCE_TOOL) || input.contains(RESOURCE_TOOL) {
        let text = arguments.text().unwrap_or(input.into());
        for call in text.split(RESOURCE_TOOL) {
            used(ItemKind::McpServer, &tools::field(call, "server").unwrap_or_default(), emit);
        }
    }
    for (at, _) in input.match_indices(SKILL_FILE) {
        used(ItemKind::Skill, last_folder(&input[..at]), emit);
    }
    for (at, word) in input.match_indices("skills") {
        if let Some(below) = input[at + word.len()..].strip_prefix(['/', '\\']) {
            // Codex's own skills lie one folder deeper.
            let folder =
                below.trim_start_matches('\\').trim_start_matches(".system/").split(ends_name).next();
            used(ItemKind::Skill, folder.unwrap_or_default(), emit);
        }
    }
}

/// The last name in a path that may stand within other text.
fn last_folder(path: &str) -> &str {
    path.trim_end_matches(['/', '\\', '"', '\'']).rsplit(ends_name).next().unwrap_or_default()
}

fn ends_name(character: char) -> bool {
    matches!(character, '/' | '\\' | ' ' | '"' | '\'' | '`' | ';')
}
