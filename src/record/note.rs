//! What a call's prompt was made of. It holds names and sizes, and no conversation text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A call's place in its conversation, and what its prompt gained. Sizes of items are estimates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// The call's place among the conversation's calls, from 1. A child's call has 0, and only its `uses` are noted.
    pub number: u32,
    /// The number of its segment, which is the stretch between two resets of the context.
    pub segment: u32,
    /// What started the segment, on the segment's first call.
    pub opening: Option<SegmentCause>,
    /// The segment's floor: the context of its first call, in tokens.
    pub floor: u64,
    /// The context of the call before it, also where that was in another segment.
    pub previous: u64,
    /// Why it missed the cache, if it did.
    pub miss: Option<MissCause>,
    /// A person typed something since the call before.
    pub after_prompt: bool,
    /// A commit was made, or a to-do finished, since then.
    pub after_milestone: bool,
    /// The conversation went back to an earlier point since then.
    pub after_rewind: bool,
    /// How hard the model was told to think, where that bears on the cache.
    pub effort: Option<Arc<str>>,
    /// The pieces of the floor that no earlier call of this session and segment has told.
    pub floor_pieces: Vec<Item>,
    /// What this call wrote to the cache, and the segment's later calls carry.
    pub gained: Vec<Item>,
    /// On a fork's first own call, what the copied calls of the segment had gained.
    pub inherited: Vec<Item>,
    /// The skills, agents, MCP servers and built-in tools that were used since the call before.
    pub uses: Vec<Item>,
    /// How the work went since the call before; none where an earlier carrycost stored the note.
    pub tools: Option<ToolTally>,
}

/// How the work went between two calls. The store goes by the order of its fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolTally {
    /// The tools' results.
    pub results: u16,
    /// The results that were errors.
    pub errors: u16,
    /// Reads of a file that the session had read or written before.
    pub repeated_reads: u16,
    /// The tokens from reading files that an earlier segment held.
    pub reread_tokens: u32,
    /// Every tool read such a file, and did nothing else.
    pub only_reread: bool,
    /// The user stopped the agent.
    pub was_interrupted: bool,
}

/// One tool's result, or one piece of text that the client added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What the item is.
    pub kind: ItemKind,
    /// Which one of its kind; empty if it has no name.
    pub name: Arc<str>,
    /// The item's size.
    pub tokens: u32,
}

/// Where a part of a prompt came from. The store goes by their order, so a new one comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    /// The client's system prompt.
    SystemPrompt,
    /// The definitions of the tools.
    Tools,
    /// An instruction file, by its path.
    Instructions,
    /// A skill's entry in the listing.
    Skill,
    /// An agent's entry in the listing.
    Agent,
    /// The listing of tools that are loaded on demand.
    DeferredTools,
    /// An MCP server's instructions and the names of its tools.
    McpServer,
    /// Text from a hook, by its event.
    Hook,
    /// The client's own remarks, such as the date and reminders.
    Notes,
    /// What a person typed.
    Prompt,
    /// Text that was read from a file or written to it, by its path. One inside the project is relative.
    File,
    /// The text of a skill that was launched.
    SkillText,
    /// A shell command's output, by program and subcommand.
    Command,
    /// Any other result, by its tool.
    Output,
    /// One of the client's own tools, by its name. In a floor it was given in full, and `Tools` counts its size too.
    BuiltInTool,
}

/// Why a call missed the cache: the first of these that holds. The store goes by their order, so a new one comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum MissCause {
    /// No call of the session has touched a cache.
    Uncached,
    /// The pause before it was longer than the cache lasts.
    Pause,
    /// The model changed.
    Model,
    /// The effort changed.
    Effort,
    /// Fast mode was switched on or off.
    Speed,
    /// The tools changed, as the client says.
    Tools,
    /// The system prompt changed, as the client says.
    System,
    /// The conversation went back to an earlier point.
    Rewind,
    /// Earlier messages changed: the client says so, or the context shrank.
    Edited,
    /// Nothing in the transcript explains it.
    Unknown,
}

/// What started a segment. The store goes by their order, so a new one comes last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum SegmentCause {
    /// The session began.
    #[default]
    Start,
    /// The agent compacted its context.
    Compaction,
    /// The conversation began again in the same file.
    NewRoot,
    /// The context fell by more than half with no marker.
    ContextFell,
    /// The autopilot put a log in place of the conversation, with no summary.
    Log,
}
