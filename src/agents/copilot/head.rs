//! What stands before all messages: the system prompt, which holds the skills and the instruction files, and the tools.

use serde::{Deserialize, Serialize};

use super::row::Usage;
use crate::agents::event::Sink;
use crate::agents::preamble;
use crate::base::text::clipped;
use crate::record::ItemKind;

const MAX_SKILLS: usize = 1_000;
/// The client gives the tools' size only in tokens, and a piece is measured in bytes.
const TOOL_BYTES_PER_TOKEN: u64 = 4;

/// The client writes its prompt at each resume and not after each compaction, so the sizes are kept.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Head {
    pieces: Vec<(ItemKind, String, u64)>,
    /// The open segment has been told of it.
    pub is_told: bool,
}

impl Head {
    pub fn measure(&mut self, prompt: &str) {
        self.pieces.clear();
        let listing = within(prompt, "<available_skills>", "</available_skills>").next().unwrap_or_default();
        for skill in within(listing, "<skill>", "</skill>").take(MAX_SKILLS) {
            let name = within(skill, "<name>", "</name>").next().unwrap_or_default();
            self.pieces.push((ItemKind::Skill, clipped(name, 200).into(), skill.len() as u64));
        }
        // The prompt does not say which file each came from.
        let instructions: usize =
            within(prompt, "<custom_instruction>", "</custom_instruction>").map(str::len).sum();
        self.pieces.push((ItemKind::Instructions, String::new(), instructions as u64));
        let named = self.pieces.iter().map(|(.., bytes)| bytes).sum();
        self.pieces.push((
            ItemKind::SystemPrompt,
            String::new(),
            (prompt.len() as u64).saturating_sub(named),
        ));
    }

    /// Tells of it before a segment's first call, which has this `usage`.
    pub fn tell(&mut self, usage: &Usage, emit: Sink) {
        if std::mem::replace(&mut self.is_told, true) {
            return;
        }
        for (kind, name, bytes) in &self.pieces {
            preamble::add_at_head(*kind, name, *bytes, emit);
        }
        let tools = usage.tool_tokens.count().unwrap_or(0) * TOOL_BYTES_PER_TOKEN;
        preamble::add_at_head(ItemKind::Tools, "", tools, emit);
    }
}

fn within<'a>(text: &'a str, opening: &'a str, closing: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(opening).skip(1).filter_map(move |rest| Some(rest.split_once(closing)?.0))
}
