//! One billed call.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Note, Tier};
use crate::Tokens;

/// Names a call. It is the same in every file that holds the call, and on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CallId(pub u64);

impl fmt::Display for CallId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// What a line of calls is for. Only a main thread's calls carry the user's context.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ThreadKind {
    /// The conversation with the user.
    #[default]
    Main,
    /// An agent that the session started, a teammate included.
    Subagent,
    /// A review of the session's work, or of a command that it wants to run.
    Review,
    /// Writes a summary of the context.
    Compaction,
    /// Reads the context only to keep it cached.
    CacheWarming,
    /// Any other call beside the conversation: an advisor, a tool's own, or an attempt that was declined.
    Aside,
}

impl ThreadKind {
    /// Every kind, in the order of their numbers.
    pub const ALL: &[Self] =
        &[Self::Main, Self::Subagent, Self::Review, Self::Compaction, Self::CacheWarming, Self::Aside];

    /// The name in JSON and in the store.
    pub fn key(self) -> &'static str {
        if self == Self::CacheWarming { "cache_warming" } else { self.name() }
    }

    /// The kind in a word or two.
    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Subagent => "subagent",
            Self::Review => "review",
            Self::Compaction => "compaction",
            Self::CacheWarming => "cache warming",
            Self::Aside => "aside",
        }
    }
}

/// Where a call was allowed to run, as its usage tells. A cloud's regional profile is part of the model's id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Region {
    /// Anywhere.
    #[default]
    Global,
    /// In the United States only.
    Us,
}

impl Region {
    /// The name in JSON and in the store.
    pub fn key(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Us => "us",
        }
    }
}

/// All that a call's price depends on, besides its model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// When the call was made, in Unix milliseconds.
    pub at: Option<i64>,
    /// The call's input, cache reads, cache writes and output.
    pub tokens: Tokens,
    /// The size of the prompt. It is less than the prompt in `tokens` when a response took several passes.
    pub context: u64,
    /// How urgently it was served.
    pub tier: Tier,
    /// Where the call ran.
    pub region: Region,
    /// Web searches that the provider ran for it, each for a fee.
    pub searches: u16,
    /// The US dollars that the client recorded for it.
    pub recorded_cost: Option<f64>,
}

/// One billed call, on the main thread or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The call's id.
    pub id: CallId,
    /// The agent's key, such as `claude`.
    pub agent: &'static str,
    /// The id of the session that pays for it, which for a child's call is the parent's.
    pub session: Arc<str>,
    /// The id of the child that made it; empty in the session's own file.
    pub thread: Arc<str>,
    /// What the call was for.
    pub kind: ThreadKind,
    /// The session's repository, or else its folder.
    pub project: Option<Arc<str>>,
    /// The git branch at the time.
    pub branch: Option<Arc<str>>,
    /// The pull request that it belongs to, as `owner/name#42`. A session's records have none yet, since
    /// only all sessions together tell it.
    pub pr: Option<Arc<str>>,
    /// Whose call it is; none outside a team's exports.
    pub person: Option<Arc<str>>,
    /// The model, as the transcript writes it.
    pub model: Arc<str>,
    /// Who served it, by the client's id for them; none where the transcript does not tell.
    pub provider: Option<Arc<str>>,
    /// What the call is billed by.
    pub usage: Usage,
    /// The client's own reason for a cache miss.
    pub miss_reason: Option<Box<str>>,
    /// A fork's copy of a call that another session made, and pays for.
    pub is_inherited: bool,
    /// What the call's prompt was made of; none where the context was not followed.
    pub note: Option<Arc<Note>>,
}

impl Call {
    /// This call, with what a later record of it adds. It keeps its earliest time, and the session and thread that it
    /// was first found in, since a fork's copy looks like the fork's own once the parent is gone.
    /// A record that tells less, as from an older copy of the file, takes nothing away.
    pub fn completed_by(&self, later: &Self) -> Self {
        let fullness = |Usage { tokens, .. }: &Usage| (tokens.prompt() > 0, tokens.output);
        let is_from_same_place = (&self.session, &self.thread) == (&later.session, &later.thread);
        let mut call = self.clone();
        if fullness(&later.usage) > fullness(&self.usage)
            || (is_from_same_place && fullness(&later.usage) == fullness(&self.usage))
        {
            (call.usage, call.model) = (later.usage, later.model.clone());
            call.provider = later.provider.clone().or(call.provider);
            call.miss_reason = later.miss_reason.clone().or(call.miss_reason);
            // Only the end of a compaction shows what its call was, and an older copy may lack that.
            if is_from_same_place && self.kind != ThreadKind::Compaction {
                call.kind = later.kind;
            }
        }
        // A reader that was resumed in the middle of a child's call has only the rest of its uses.
        let fullness = |call: &Self| call.note.as_ref().map(|note| (note.number > 0, note.uses.len()));
        if is_from_same_place && fullness(later) >= fullness(self) {
            call.note.clone_from(&later.note);
        }
        call.usage.at = self.usage.at.into_iter().chain(later.usage.at).min();
        call
    }
}

/// The dollars that a client wrote for a call, if they can be believed. It writes 0 where it knows no price.
pub(crate) fn believable_cost(dollars: Option<f64>) -> Option<f64> {
    dollars.filter(|dollars| *dollars > 0.0 && *dollars < 1e6)
}
