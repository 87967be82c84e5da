//! What calls can be grouped by.

use serde::{Deserialize, Serialize};

/// One way to group calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(rename = "UsageKey"))]
#[serde(rename_all = "lowercase")]
pub enum Key {
    /// The date.
    Day,
    /// The Monday of the week.
    Week,
    /// The month.
    Month,
    /// The repository with all its worktrees, or else the folder.
    Project,
    /// The git branch at the time.
    Branch,
    /// The model, as the transcript writes it.
    Model,
    /// The agent's key.
    Agent,
    /// The session that pays.
    Session,
    /// The kind of thread. Beside `Session`, each child gets a row of its own.
    Thread,
    /// The session's card in the work ledger.
    Card,
    /// The pull request, as `owner/name#42`.
    Pr,
    /// Whose calls they are, in a team's exports.
    Person,
}

impl Key {
    /// Every key.
    pub const ALL: &[Self] = &[
        Self::Day,
        Self::Week,
        Self::Month,
        Self::Project,
        Self::Branch,
        Self::Model,
        Self::Agent,
        Self::Session,
        Self::Thread,
        Self::Card,
        Self::Pr,
        Self::Person,
    ];

    /// Its name in flags and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Project => "project",
            Self::Branch => "branch",
            Self::Model => "model",
            Self::Agent => "agent",
            Self::Session => "session",
            Self::Thread => "thread",
            Self::Card => "card",
            Self::Pr => "pr",
            Self::Person => "person",
        }
    }

    /// The key that a word means, in any case and also as a plural.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.trim().to_ascii_lowercase();
        let word = match &*word {
            "daily" | "date" => "day",
            "weekly" => "week",
            "monthly" => "month",
            "branches" => "branch",
            "people" | "user" | "users" => "person",
            "pull-request" | "pull-requests" | "pull request" | "pull requests" | "mr" => "pr",
            "subagent" | "subagents" => "thread",
            word => word.strip_suffix('s').unwrap_or(word),
        };
        Self::ALL.iter().copied().find(|key| key.name() == word)
    }

    /// Whether it is a stretch of time.
    pub fn is_time(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Month)
    }
}
