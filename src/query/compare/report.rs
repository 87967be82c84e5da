//! What a comparison answers. Money is in US dollars.

use std::ops::Range;

use serde::Serialize;

use crate::agents::Agent;
use crate::query::Day;
use crate::record::Tier;

/// A period beside the one before it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// What the earlier period's priced calls cost.
    pub before: f64,
    /// What the period's own priced calls cost.
    pub after: f64,
    /// They add up to `after` less `before`. The largest is first, whatever its sign.
    pub causes: Vec<ComparisonCause>,
    /// The period before.
    pub earlier: ComparedPeriod,
    /// The period that was asked for.
    pub later: ComparedPeriod,
    /// The period has not ended, so only as much of the earlier one counts.
    pub is_running: bool,
    /// False when a short history or unknown prices may be all that makes the difference.
    pub is_fair: bool,
    /// The period's agents whose history begins after the earlier period does.
    pub late_starts: Vec<LateStart>,
    /// The five projects that moved most.
    pub projects: Vec<ComparisonMover>,
    /// The five sessions that moved most.
    pub sessions: Vec<ComparisonMover>,
    /// The comparison in sentences.
    pub words: ComparisonWords,
    #[serde(skip)]
    pub(crate) unfairness: Option<Unfairness>,
    /// What explains most of the mix.
    #[serde(skip)]
    pub(crate) model_shift: Option<ModelShift>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unfairness {
    ShortHistory,
    UnknownPrices,
}

/// One of the two periods of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ComparedPeriod {
    /// The first day.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub since: Day,
    /// The last day that counts, wholly or in part.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub until: Day,
    /// All its calls.
    pub calls: u64,
    /// The calls that have no price, and are in no cause.
    pub unpriced_calls: u64,
    /// Its files or the history are known to lack something, so its cost is a lower bound.
    pub is_incomplete: bool,
    #[serde(skip)]
    pub(crate) span: Range<i64>,
    #[serde(skip)]
    pub(crate) per_call: PerCall,
}

/// What a period's calls with a list price were like. Sizes are those of the main thread's average call.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PerCall {
    pub main_calls: u64,
    pub subagent_calls: u64,
    pub context: f64,
    /// The part of the context that was sent for the first time.
    pub new: f64,
    pub output: f64,
    pub misses: u64,
}

/// A model and tier, with its share of the main thread's calls in each period.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ModelShift {
    pub model: String,
    pub tier: Tier,
    pub before: f64,
    pub after: f64,
}

/// Why a cost changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    /// More or fewer calls on the main thread.
    Calls,
    /// The size of a call's prompt.
    Context,
    /// The mix of models, tiers and cache lifetimes.
    Mix,
    /// What the same tokens of the same model cost.
    Prices,
    /// What a call lost to cache misses.
    Misses,
    /// A call's output.
    Output,
    /// Subagents, teammates and reviews.
    Subagents,
    /// The main thread's compactions, cache pings and advisors.
    SideCalls,
    /// Web searches.
    Fees,
    /// Calls that only the client priced.
    Unsplit,
}

/// One cause of the difference.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ComparisonCause {
    /// Which cause it is.
    pub name: CauseKind,
    /// What it added; negative for what it took off.
    pub cost: f64,
    /// Its name for people, which tells the direction.
    pub label: String,
    /// The figures behind it, in a few words; may be empty.
    pub note: String,
}

/// A project or a session, with its priced cost in both periods.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ComparisonMover {
    /// A project's path, which is empty where the calls do not tell, or a session's id.
    pub key: String,
    /// A project's name, or a session's title or short id.
    pub label: String,
    /// The name of a session's project.
    pub project: Option<String>,
    /// That project's whole path, which tells it from its namesakes.
    #[serde(skip)]
    pub(crate) project_path: Option<String>,
    /// In the earlier period.
    pub before: f64,
    /// In the period that was asked for.
    pub after: f64,
}

/// An agent whose earlier calls, if it made any, are not known.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LateStart {
    /// Null for an agent that this release does not know.
    pub agent: Option<Agent>,
    /// The day of its first known call.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub since: Day,
}

/// A comparison's sentences.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ComparisonWords {
    /// The change and its largest cause, or why the periods cannot be compared.
    pub headline: String,
    /// Which days are set beside which.
    pub periods: String,
    /// What to know before trusting it, a sentence or two in each.
    pub notes: Vec<String>,
}
