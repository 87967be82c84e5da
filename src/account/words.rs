//! The account's parts in plain words.

use crate::base::text::{counted, dollars, printable, tokens};
use crate::record::{ItemKind, MissCause, ThreadKind};

/// A part's name in JSON, its label, and a note on it.
pub(super) type Heading = (&'static str, &'static str, &'static str);

pub(super) const FLOOR: Heading = ("floor", "Floor", "re-reading what a session starts with");
pub(super) const CARRIED: Heading = ("carried", "Carried", "re-reading what the work has added");
pub(super) const MISSES: Heading = ("misses", "Cache misses", "paying for a whole context again");
pub(super) const WRITTEN: Heading = ("written", "New input", "sending new text the first time");
pub(super) const OUTPUT: Heading = ("output", "Output", "replies, edits and reasoning");
pub(super) const SUBAGENTS: Heading = ("subagents", "Subagents", "calls beside the conversation");
pub(super) const FEES: Heading = ("fees", "Fees", "web searches");
pub(super) const UNSPLIT: Heading = ("unsplit", "Not split", "calls that only the client priced");

pub(super) const UNEXPLAINED: Heading = ("unexplained", "Unexplained", "not in the transcripts");
pub(super) const CONVERSATION: Heading = ("conversation", "The conversation", "replies and the rest");
pub(super) const STARTS: Heading = ("starts", "Starts", "first prompts, also after a compaction");
pub(super) const GROWTH: Heading = ("growth", "Growth", "what each later call added");

pub(super) fn group(kind: ItemKind) -> Heading {
    let (name, label) = match kind {
        ItemKind::SystemPrompt => ("system_prompt", "The system prompt"),
        ItemKind::Tools => ("tools", "Tool definitions"),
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
    (name, label, "")
}

/// One item, where no group stands above it.
pub(super) fn item_label(kind: ItemKind, name: &str) -> String {
    match kind {
        _ if name.is_empty() => group(kind).1.to_owned(),
        ItemKind::File | ItemKind::Instructions => name.to_owned(),
        ItemKind::Command => format!("$ {name}"),
        ItemKind::Output => format!("{name} result"),
        _ => format!("{}: {name}", group(kind).1),
    }
}

pub(super) fn thread(kind: ThreadKind) -> Heading {
    let label = match kind {
        ThreadKind::Main | ThreadKind::Subagent => "Subagents and teammates",
        ThreadKind::Review => "Reviews",
        ThreadKind::Compaction => "Compactions' summaries",
        ThreadKind::CacheWarming => "Keeping the cache warm",
        ThreadKind::Aside => "Advisors and other side calls",
    };
    (kind.key(), label, "")
}

/// The note is the remedy.
pub(crate) fn cause_of_miss(cause: MissCause) -> Heading {
    match cause {
        MissCause::Uncached => {
            ("uncached", "The provider cached nothing", "use a provider or gateway that passes caching on")
        }
        MissCause::Pause => (
            "pause",
            "A pause longer than the cache lasts",
            "compact before a break, or start afresh after it",
        ),
        MissCause::Model => {
            ("model", "A change of model", "change it at the start, or right after compacting")
        }
        MissCause::Effort => {
            ("effort", "A change of effort", "change it at the start, or right after compacting")
        }
        MissCause::Speed => {
            ("speed", "Fast mode switched on or off", "switch it at the start, or right after compacting")
        }
        MissCause::Tools => {
            ("tools", "The tools changed", "connect MCP servers and plugins before you start")
        }
        MissCause::System => {
            ("system", "The system prompt changed", "change settings or upgrade between sessions")
        }
        MissCause::Rewind => ("rewind", "A rewind", "go back soon, while that point is still cached"),
        MissCause::Edited => {
            ("edited", "The client rewrote earlier messages", "a smaller context makes each one cheaper")
        }
        MissCause::Unknown => {
            ("unknown", "No cause that the transcript shows", "a smaller context makes each one cheaper")
        }
    }
}

/// `summary` is none if no such call was recorded, and holds none if it has no price.
pub(super) fn compaction(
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

impl super::Unpriced {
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
