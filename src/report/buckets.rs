//! What the context holds. Sizes are estimates, from the bytes that the model saw.

use serde::{Deserialize, Serialize};

use crate::project::Inclusion;

/// The present segment's context, by where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Buckets {
    /// The project's root.
    pub project: Option<String>,
    /// The segment's first prompt; null before its first call.
    pub floor: Option<u64>,
    /// The rent paid on the floor.
    pub floor_rent: Option<f64>,
    /// The rent paid on the whole context in this segment, at the cache-read price.
    pub rent: Option<f64>,
    /// Files and skills, largest first.
    pub files: Vec<FileBucket>,
    /// The rest, by tool, largest first. It sums to `L − B`.
    pub residual: Vec<ResidualBucket>,
}

/// One file or skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FileBucket {
    /// The canonical path, or `skill:` and a name.
    pub path: String,
    /// The path within the project, or the whole path for a file outside it.
    pub name: String,
    /// It is a skill.
    pub is_skill: bool,
    /// The tokens that it holds.
    pub tokens: u64,
    /// It counts in `B_default`.
    pub included: bool,
    /// Why it does or does not.
    pub reason: Inclusion,
    /// Reads, searches, writes and edits.
    pub uses: u32,
    /// Reads of lines that were already held.
    pub rereads: u32,
    /// Writes and edits.
    pub edits: u32,
    /// Orders files by their latest use: larger is later.
    pub last_use: u64,
    /// The rent paid on it so far.
    pub rent: Option<f64>,
}

/// Context that no file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ResidualBucket {
    /// A tool's name, `conversation` or `earlier copies of files`.
    pub name: String,
    /// The tokens that it holds.
    pub tokens: u64,
    /// The tool's results.
    pub uses: u32,
    /// The rent paid on it so far.
    pub rent: Option<f64>,
}

impl ResidualBucket {
    /// Prompts, replies, reasoning and whatever else no tool accounts for.
    pub const CONVERSATION: &str = "conversation";
    /// Text that a later read or write of the same file replaced.
    pub const SUPERSEDED: &str = "earlier copies of files";
}
