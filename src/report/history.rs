//! The reading after each call.

use std::sync::Arc;

use serde::Serialize;

use super::{AlertKind, Depth};
use crate::Tokens;
use crate::account::Account;
use crate::agents::Agent;
use crate::policy::Verdict;
use crate::policy::geometry::Lamp;
use crate::pricing::{Lifetime, Rates};
use crate::record::{Gaps, MissCause, SegmentCause};

/// A session call by call.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct History {
    /// Who wrote the transcript.
    // The default makes it optional in TypeScript, where a program may put a history together itself.
    #[serde(default)]
    pub agent: Option<Agent>,
    /// The main-thread calls that had a prompt, in file order.
    pub calls: Vec<CallPoint>,
    /// The segments that have a call.
    pub segments: Vec<SegmentSpan>,
    /// Where the session's own money went, over all its segments and with its children. Null without a history.
    #[serde(default)]
    pub account: Option<Account>,
    /// What the session's files visibly lack, so that its money may be too low.
    #[serde(default)]
    pub gaps: Gaps,
}

/// One call and the reading after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CallPoint {
    /// A hash that is the same in every file holding this call.
    pub id: Option<u64>,
    /// The call's segment.
    pub segment: u32,
    /// When it was made.
    pub at: Option<i64>,
    /// The time since the previous call.
    pub idle_seconds: Option<u64>,
    /// A person typed something since the previous call.
    pub after_prompt: bool,
    /// A commit was made, or a to-do finished, since the previous call.
    pub after_milestone: bool,
    /// A fork's parent made it, so it costs the fork nothing.
    #[serde(default)]
    pub is_inherited: bool,
    /// The tokens of the project's files that its segment has read, which a handoff would read again.
    #[serde(default)]
    pub files_read: u64,
    /// Set on the first call after a handoff was loaded: the context of the session that handed off.
    pub handoff_from: Option<u64>,
    /// The tokens that it gained from reading files that the previous segment held.
    pub reread_tokens: u64,
    /// The previous call did nothing but read those.
    pub only_reread: bool,
    /// Its model.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub model: Arc<str>,
    /// Its tokens.
    pub tokens: Tokens,
    /// Its prices.
    pub rates: Option<Rates>,
    /// The lifetime of the latest cache write.
    pub cache_lifetime: Option<Lifetime>,
    /// Its cost.
    pub cost: Option<f64>,
    /// What the session has paid up to and with it. A fork pays nothing for its parent's calls.
    pub total_cost: Option<f64>,
    /// Its whole prompt.
    #[serde(rename = "L")]
    pub context: u64,
    /// The floor and every file and skill held.
    #[serde(rename = "B")]
    pub baseline: u64,
    /// The floor and the included files.
    #[serde(rename = "B_default")]
    pub default_baseline: u64,
    /// Mean growth per call, in tokens.
    #[serde(rename = "g")]
    pub growth: f64,
    /// Write price over read price.
    pub c_ratio: f64,
    /// The position: 1 at the sweet spot.
    pub u: f64,
    /// The bill premium.
    pub bp: Option<f64>,
    /// The lamp.
    pub lamp: Lamp,
    /// What to do.
    pub verdict: Verdict,
    /// The colour that goes with the verdict.
    pub signal: Lamp,
    /// The meter within its cycle.
    pub bill_progress: f64,
    /// The meter's whole cycles.
    pub bill_cycles: u64,
    /// The way to the next reminder.
    pub depth: Option<Depth>,
    /// The alert that this call raised.
    pub alert: Option<AlertKind>,
    /// Set when the call missed the cache.
    pub miss: Option<Box<CacheMiss>>,
}

/// A call that read under half of the previous context from cache.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CacheMiss {
    /// The part of the previous context that was not read.
    pub tokens: u64,
    /// What that part cost over reading it.
    pub cost: Option<f64>,
    /// The client's own reason.
    pub reason: Option<String>,
    /// The cause, as far as the transcript shows it.
    #[serde(default)]
    pub cause: Option<MissCause>,
    /// The cause in plain words.
    #[serde(default)]
    pub why: &'static str,
    /// The request differs from the one before in a way that no cache would have survived.
    #[serde(default)]
    pub is_unavoidable: bool,
}

/// A segment's place in the history.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SegmentSpan {
    /// Its number.
    pub segment: u32,
    /// What started it.
    pub cause: SegmentCause,
    /// Its floor.
    pub floor: u64,
    /// The index of its first call.
    pub first_call: usize,
    /// How many calls it has.
    pub calls: usize,
    /// Its largest context.
    #[serde(default)]
    pub peak: u64,
    /// What its calls cost, without those of a fork's parent; null if one has no price.
    #[serde(default)]
    pub cost: Option<f64>,
    /// The part of that which went on reading the cache.
    #[serde(default)]
    pub rent: Option<f64>,
}
