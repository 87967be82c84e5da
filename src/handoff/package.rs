//! A stored handoff, as its writer and its reader are told of it.

use serde::{Deserialize, Serialize};

use crate::policy::{RelativePrices, Situation};
use crate::report::Status;

/// The calls that a note takes: one finds the tool, one writes the note, and one tells the user.
const NOTE_CALLS: f64 = 3.0;

/// A handoff that was just stored.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prepared {
    /// The name to load it by.
    pub load_token: String,
    /// The kept paths.
    pub paths: Vec<PreparedPath>,
    /// An estimate of the next session's baseline: the floor, the note, and what this session holds of the
    /// kept files and skills. Null without a session to measure.
    pub baseline: Option<u64>,
    /// The next session's context once the work is under way again, as the advice sizes it. Null without a reading.
    pub context: Option<u64>,
}

impl Prepared {
    /// The `context` after a draft, which is the one that the session's advice shows.
    pub fn context_after_draft(status: &Status) -> Option<u64> {
        Some(status.advice.away.as_ref()?.draft_context)
    }

    /// The `context` after a note that keeps `kept` tokens of files and skills.
    pub fn context_after_note(status: &Status, kept: u64) -> Option<u64> {
        let prices = RelativePrices::default();
        let now = Situation { context: status.context? as f64, prices, basis: status.advice.basis };
        Some(now.handoff_keeping((status.floor? + kept) as f64).fresh as u64)
    }
}

/// A kept path and its weight.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PreparedPath {
    /// From the project's root, or whole for a path outside it.
    pub path: String,
    /// The tokens that the session holds of it; null if it holds none.
    pub tokens: Option<u64>,
    /// Nothing is there; null for a path that was not opened.
    pub missing: Option<bool>,
    /// The named symbols that the file does not define.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_symbols: Vec<String>,
}

/// A handoff as the next session gets it. It holds no file content and no hash.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loaded {
    /// Its name.
    pub load_token: String,
    /// What was done and decided.
    pub summary: String,
    /// What to do now.
    pub next_task: String,
    /// The kept paths, as they are now.
    pub paths: Vec<LoadedPath>,
    /// The kept skills.
    pub skills: Vec<String>,
    /// The session that wrote it, if one was measured.
    pub origin: Option<Origin>,
}

/// A kept path now. Both flags are null for one that was not opened, as when it leaves the project.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LoadedPath {
    /// From the project's root, or whole for a path outside it.
    pub path: String,
    /// The named symbols.
    pub symbols: Vec<Symbol>,
    /// The content has changed since the handoff was prepared.
    pub stale: Option<bool>,
    /// Nothing is there.
    pub missing: Option<bool>,
}

/// A named definition now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Symbol {
    /// As the request spelled it.
    pub name: String,
    /// Its first line, counted from 1.
    pub line: Option<usize>,
    /// Its last line.
    pub end_line: Option<usize>,
    /// It is gone; null when the file was not parsed.
    pub missing: Option<bool>,
}

/// What a handoff left behind, and what writing it cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The preparing session's L.
    pub context: u64,
    /// An estimate in dollars; null when the model's prices are unknown.
    pub cost: Option<f64>,
}

impl Origin {
    /// For a note that the model wrote. Each of its calls reads the context from cache, and the note is
    /// written as output, and then once to the cache.
    pub fn of_note(status: &Status, note_tokens: u64) -> Option<Self> {
        let prices = status.rent_per_call.zip(status.rates);
        let cost = prices.map(|(read, rates)| {
            let write = rates.cache_read * status.c_ratio.unwrap_or(0.0);
            NOTE_CALLS * read + note_tokens as f64 * (rates.output + write) / 1e6
        });
        Some(Self { context: status.context?, cost })
    }

    /// For a draft, which takes no call.
    pub fn of_draft(status: &Status) -> Option<Self> {
        Some(Self { context: status.context?, cost: Some(0.0) })
    }
}

/// One of a project's handoffs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Listed {
    /// Its name.
    pub load_token: String,
    /// When it was prepared or last revised, in Unix milliseconds.
    pub created_at: i64,
    /// When it was first loaded since its last revision.
    pub delivered_at: Option<i64>,
    /// What the next session should do.
    pub next_task: String,
}
