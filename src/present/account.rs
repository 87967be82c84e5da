//! The account's parts in plain words.

use crate::account::{CompactionCost, Heading, Unpriced};
use crate::base::text::{counted, dollars, printable, tokens};
use crate::record::{ItemKind, MissCause, ThreadKind};

impl Heading<'static> {
    pub(crate) const FLOOR: Self = Self("floor", "Floor", "re-reading what a session starts with");
    pub(crate) const CARRIED: Self = Self("carried", "Carried", "re-reading what the work has added");
    pub(crate) const MISSES: Self = Self("misses", "Cache misses", "paying for a whole context again");
    pub(crate) const WRITTEN: Self = Self("written", "New input", "sending new text the first time");
    pub(crate) const OUTPUT: Self = Self("output", "Output", "replies, edits and reasoning");
    pub(crate) const SUBAGENTS: Self = Self("subagents", "Subagents", "work handed to other agents");
    pub(crate) const SIDE_CALLS: Self =
        Self("side_calls", "Side calls", "compactions, cache pings and advisors");
    pub(crate) const FEES: Self = Self("fees", "Fees", "web searches");
    pub(crate) const UNSPLIT: Self = Self("unsplit", "Not split", "calls that only the client priced");

    pub(crate) const UNEXPLAINED: Self = Self("unexplained", "Unexplained", "not in the transcripts");
    pub(crate) const CONVERSATION: Self = Self("conversation", "The conversation", "replies and the rest");
    pub(crate) const STARTS: Self = Self("starts", "Starts", "first prompts, also after a compaction");
    pub(crate) const GROWTH: Self = Self("growth", "Growth", "what each later call added");

    pub(crate) fn of_group(kind: ItemKind) -> Self {
        let (name, label) = match kind {
            ItemKind::SystemPrompt => ("system_prompt", "The system prompt"),
            ItemKind::Tools | ItemKind::BuiltInTool => ("tools", "Tool definitions"),
            ItemKind::Instructions => ("instructions", "Instruction files"),
            ItemKind::Skill => ("skill", "The list of skills"),
            ItemKind::Agent => ("agent", "The list of agents"),
            ItemKind::DeferredTools => ("deferred_tools", "The list of deferred tools"),
            ItemKind::McpServer => ("mcp_server", "MCP servers"),
            ItemKind::Hook => ("hook", "Text from hooks"),
            ItemKind::Notes => ("notes", "The client's reminders"),
            ItemKind::Prompt => ("prompt", "What you typed"),
            ItemKind::File => ("file", "Files"),
            ItemKind::SkillText => ("skill_text", "Launched skills"),
            ItemKind::Command => ("command", "Shell output"),
            ItemKind::Output => ("output", "Other tools' results"),
        };
        Self(name, label, "")
    }

    pub(crate) fn of_thread(kind: ThreadKind) -> Self {
        let label = match kind {
            ThreadKind::Main | ThreadKind::Subagent => "Subagents and teammates",
            ThreadKind::Review => "Reviews",
            ThreadKind::Compaction => "Compactions' summaries",
            ThreadKind::CacheWarming => "Keeping the cache warm",
            ThreadKind::Aside => "Advisors and other side calls",
        };
        Self(kind.key(), label, "")
    }

    /// A cache miss's cause, with the remedy as its note.
    pub(crate) fn of_miss(cause: MissCause) -> Self {
        match cause {
            MissCause::Uncached => Self(
                "uncached",
                "The provider cached nothing",
                "use a provider or gateway that passes caching on",
            ),
            MissCause::Pause => Self(
                "pause",
                "A pause longer than the cache lasts",
                "compact before a break, or start afresh after it",
            ),
            MissCause::Model => {
                Self("model", "A change of model", "change it at the start, or right after compacting")
            }
            MissCause::Effort => {
                Self("effort", "A change of effort", "change it at the start, or right after compacting")
            }
            MissCause::Speed => Self(
                "speed",
                "Fast mode switched on or off",
                "switch it at the start, or right after compacting",
            ),
            MissCause::Tools => {
                Self("tools", "The tools changed", "connect MCP servers and plugins before you start")
            }
            MissCause::System => {
                Self("system", "The system prompt changed", "change settings or upgrade between sessions")
            }
            MissCause::Rewind => Self("rewind", "A rewind", "go back soon, while that point is still cached"),
            MissCause::Edited => Self(
                "edited",
                "The client rewrote earlier messages",
                "a smaller context makes each one cheaper",
            ),
            MissCause::Unknown => Self(
                "unknown",
                "No cause that the transcript shows",
                "a smaller context makes each one cheaper",
            ),
        }
    }

    /// The label of one item, where no group stands above it.
    pub(crate) fn item_label(kind: ItemKind, name: &str) -> String {
        match kind {
            _ if name.is_empty() => Self::of_group(kind).1.to_owned(),
            ItemKind::File | ItemKind::Instructions => name.to_owned(),
            ItemKind::Command => format!("$ {name}"),
            ItemKind::Output => format!("{name} result"),
            _ => format!("{}: {name}", Self::of_group(kind).1),
        }
    }
}

impl CompactionCost {
    /// `summary` is none if no such call was recorded, and holds none if it has no price.
    pub(crate) fn describe(
        (before, after): (u64, u64),
        summary: Option<Option<f64>>,
        rewrite: Option<f64>,
    ) -> String {
        let summary = match summary {
            Some(Some(cost)) => format!("{} for the summary", dollars(cost)),
            Some(None) => "the summary has no price".to_owned(),
            None => "the summary's cost was not recorded".to_owned(),
        };
        let rewrite = rewrite.map(|cost| format!("{} to cache it anew, ", dollars(cost))).unwrap_or_default();
        format!("{} to {}: {rewrite}{summary}", tokens(before as f64), tokens(after as f64))
    }
}

impl Unpriced {
    /// How many calls have no price, and what to do about it; none if all have one.
    pub fn words(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let names =
            Vec::from_iter(self.models.iter().take(MOST_NAMED).map(|model| printable(model))).join(", ");
        let more = if self.models.len() > MOST_NAMED { " and more" } else { "" };
        (self.calls > 0).then(|| {
            format!(
                "Left out: {}, with {} tokens in and {} out. Add a price for {names}{more} under `models` in the settings.",
                counted(self.calls, "unpriced call"),
                tokens(self.tokens.prompt() as f64),
                tokens(self.tokens.output as f64),
            )
        })
    }
}
