//! The account, as every surface draws it. Money is in US dollars, and times are Unix milliseconds.

use serde::Serialize;

use crate::Tokens;
use crate::record::ItemKind;

/// Where the money of some calls went.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// What the calls that have a price cost. The parts add up to it.
    pub priced_cost: f64,
    /// How many calls have a price.
    pub priced_calls: u64,
    /// The main thread's cache reads over all segments: the parts `floor` and `carried` together.
    pub rent: f64,
    /// `floor`, `carried`, `misses`, `written`, `output`, `subagents` and `fees`; then `side_calls` and
    /// `unsplit`, if there are any.
    pub parts: Vec<Part>,
    /// The single results that paid the most rent, the dearest first.
    pub results: Vec<DearResult>,
    /// Each compaction, the earliest first.
    pub compactions: Vec<CompactionCost>,
    /// The calls that have no price, and are in no part.
    pub unpriced: Unpriced,
}

/// A share of the money. Its own parts, if it has any, add up to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Part {
    /// What tells it from its siblings: a fixed word, or the name of a file, command or tool.
    pub name: String,
    /// Its name for people to read.
    pub label: String,
    /// Set if it is one named file, command, tool or piece of the floor.
    pub kind: Option<ItemKind>,
    /// What it is or what to do about it, in a few words; empty if the label says all.
    pub note: String,
    /// Its dollars.
    pub cost: f64,
    /// Its share of the whole account, from 0 to 1.
    pub share: f64,
    /// How many results, segments, misses or calls it is made of; null where nothing is counted.
    pub count: Option<u64>,
    /// The mean size of one of those, which is an estimate.
    pub tokens: Option<u64>,
    /// The dearest first, and an unnamed rest last.
    pub parts: Vec<Part>,
}

/// One result that stayed in a context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DearResult {
    /// What it is.
    pub kind: ItemKind,
    /// Its file, command or tool.
    pub name: String,
    /// Its name for people to read.
    pub label: String,
    /// Its size, which is an estimate.
    pub tokens: u32,
    /// Its session's id.
    pub session: String,
    /// The first call that held it, counted from 1.
    pub call: u32,
    /// When that was.
    pub at: Option<i64>,
    /// How many calls read it again.
    pub carried_over: u32,
    /// What they paid for that.
    pub rent: f64,
}

/// What one compaction cost. Both costs are in the parts already.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CompactionCost {
    /// Its session's id.
    pub session: String,
    /// The segment that it started.
    pub segment: u32,
    /// That segment's first call, counted from 1.
    pub call: u32,
    /// When that was.
    pub at: Option<i64>,
    /// The context before it.
    pub before: u64,
    /// The context after it.
    pub after: u64,
    /// The call that wrote the summary; null if the client did not record it, or it has no price.
    pub summary_cost: Option<f64>,
    /// Writing the new context to the cache; null without a price.
    pub rewrite_cost: Option<f64>,
    /// The sizes and the costs, in words.
    pub words: String,
}

/// Calls that have no price.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Unpriced {
    /// How many there are.
    pub calls: u64,
    /// Their tokens.
    pub tokens: Tokens,
    /// Their models.
    pub models: Vec<String>,
}
