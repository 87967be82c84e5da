//! What a rollout tells of the text that Codex adds to the context.

use serde::{Deserialize, Serialize};

use super::row::{Payload, Row};
use crate::agents::event::Sink;
use crate::agents::json::{Body, Raw, fields};
use crate::agents::preamble::{add, add_at_head, add_listing, owner_of};
use crate::record::ItemKind;

const INSTRUCTIONS_OPENING: &str = "# AGENTS.md instructions";
/// Stands between the user's own instructions and the project's.
const PROJECT_DOC: &str = "--- project-doc ---";

fields! {
    struct Part { text = "text": Body<'a> }

    /// Newer versions say what each part of a message is.
    struct Labels { kinds = "content_item_kinds": Vec<Raw<'a>> }
}

/// The sizes of what every request starts with, which a compaction keeps without logging it again.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Preamble {
    prompt: u64,
    tools: u64,
}

impl Preamble {
    /// Call it after the row's other events, so that a compaction's pieces fall in the new segment.
    pub fn read(&mut self, row: &Row, emit: Sink) {
        let payload = &row.payload;
        match (row.r#type.word(), payload.r#type.word()) {
            ("session_meta", _) => self.prompt(payload.contents.parse::<Part>().text.size().bytes, emit),
            ("compacted", _) => {
                add_at_head(ItemKind::SystemPrompt, "", self.prompt, emit);
                add_at_head(ItemKind::Tools, "", self.tools, emit);
                payload.contents.parse::<Vec<Payload>>().iter().for_each(|item| self.message(item, emit));
            }
            ("response_item", "additional_tools") if self.tools == 0 => {
                self.tools = payload.contents.spelling().len() as u64;
                add_at_head(ItemKind::Tools, "", self.tools, emit);
            }
            ("response_item", "message") => self.message(payload, emit),
            _ => {}
        }
    }

    fn prompt(&mut self, bytes: u64, emit: Sink) {
        if self.prompt == 0 {
            self.prompt = bytes;
            add_at_head(ItemKind::SystemPrompt, "", bytes, emit);
        }
    }

    fn message(&mut self, message: &Payload, emit: Sink) {
        let is_from_client = match message.role.word() {
            "developer" => true,
            "user" => false,
            _ => return,
        };
        let labels = message.labels.parse::<Labels>().kinds;
        for (index, Part { text }) in message.contents.parse::<Vec<Part>>().iter().enumerate() {
            let opens_with = |opening: &str| text.raw().word().starts_with(opening);
            let bytes = text.size().bytes;
            match labels.get(index).map_or("", |label| label.word()) {
                "model.base_instructions" => self.prompt(bytes, emit),
                label if label.starts_with("hooks.") => add(ItemKind::Hook, "", bytes, emit),
                _ if opens_with(INSTRUCTIONS_OPENING) => instructions(&text.text(), emit),
                _ if opens_with("<skills_instructions>") => skills(&text.text(), emit),
                _ if opens_with("<tools>") => deferred_tools(&text.text(), emit),
                _ if opens_with("<skill>") => {}
                _ if is_from_client || opens_with("<environment_context>") => {
                    add(ItemKind::Notes, "", bytes, emit)
                }
                _ => {}
            }
        }
    }
}

/// Codex joins all instruction files, and marks only where the user's own ends.
fn instructions(text: &str, emit: Sink) {
    let heading = text.lines().next().unwrap_or_default();
    let path =
        heading.split_once(" for ").map_or("AGENTS.md".to_owned(), |(_, dir)| format!("{dir}/AGENTS.md"));
    let own = text.find(PROJECT_DOC).unwrap_or(0);
    add(ItemKind::Instructions, "$CODEX_HOME/AGENTS.md", own as u64, emit);
    add(ItemKind::Instructions, &path, (text.len() - own) as u64, emit);
}

/// Other lists stand around the skills, but their labels are code or several words.
fn skills(text: &str, emit: Sink) {
    let end = text.find("### How to use").unwrap_or(text.len());
    add_listing(ItemKind::Skill, &text[..end], &|label| (!label.contains([' ', '`'])).then_some(label), emit);
    add(ItemKind::Skill, "", (text.len() - end) as u64, emit);
}

/// Each line is a group of tools: one server's, or Codex's own.
fn deferred_tools(text: &str, emit: Sink) {
    for line in text.split_inclusive('\n') {
        let label = line.strip_prefix("- ").and_then(|entry| entry.split([':', '\n']).next());
        let (kind, name) = owner_of(label.unwrap_or_default(), ItemKind::DeferredTools);
        add(kind, name, line.len() as u64, emit);
    }
}
