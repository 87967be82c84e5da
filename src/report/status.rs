//! The present reading and the totals.

use serde::{Deserialize, Serialize};

use super::{Advice, ChildSpend, Grounds, Inherited, MainSpend, Receipt, Spend};
use crate::agents::Agent;
use crate::policy::Situation;
use crate::policy::autopilot::Outlook;
use crate::policy::budget::Budget;
use crate::policy::geometry::{Lamp, Position};
use crate::pricing;
use crate::pricing::{Lifetime, Rates};
use crate::record::{Gaps, QuotaReading, ThreadKind};

/// A session now. The geometry is null while `reliable` is false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// Who wrote the transcript.
    pub agent: Option<Agent>,
    /// The agent's id for the session.
    pub session_id: Option<String>,
    /// The repository, or else the folder, that the session started in. All its worktrees have this one name.
    pub project: Option<String>,
    /// The root of the checkout that it started in.
    #[serde(default)]
    pub worktree: Option<String>,
    /// The git branch that it is on.
    #[serde(default)]
    pub branch: Option<String>,
    /// `main`, unless another session started this one.
    #[serde(default)]
    pub thread: ThreadKind,
    /// The id of the session that started it.
    #[serde(default)]
    pub parent: Option<String>,
    /// The id of the session that it is a fork of.
    #[serde(default)]
    pub forked_from: Option<String>,
    /// The calls that a fork took over from that session. `main` and `subagents` hold them, and `cost` does not.
    #[serde(default)]
    pub inherited: Option<Inherited>,
    /// The latest main-thread call's model.
    pub model: Option<String>,
    /// When that call was made.
    pub last_call_at: Option<i64>,
    /// Whether the present segment has a call to measure.
    pub reliable: bool,
    /// Why the lamp is white.
    pub reason: Option<Reason>,
    /// The lamp.
    pub lamp: Lamp,
    /// What to do.
    pub advice: Advice,
    /// What the handoff that this session loaded has come to.
    pub receipt: Option<Receipt>,
    /// The present segment, counted from 0.
    pub segment: u32,
    /// The whole prompt of the latest main-thread call.
    #[serde(rename = "L")]
    pub context: Option<u64>,
    /// The floor and every file and skill held.
    #[serde(rename = "B")]
    pub baseline: Option<u64>,
    /// The floor and the included files: what a restart would write again.
    #[serde(rename = "B_default")]
    pub default_baseline: Option<u64>,
    /// The segment's first prompt.
    pub floor: Option<u64>,
    /// `L − B`.
    pub residual: Option<u64>,
    /// Mean growth per call, in tokens.
    #[serde(rename = "g")]
    pub growth: Option<f64>,
    /// The calls that `g` is the mean of.
    #[serde(rename = "n")]
    pub calls_after_first: Option<f64>,
    /// Write price over read price.
    pub c_ratio: Option<f64>,
    /// The model's prices are unknown, so `cRatio` is a guess.
    pub c_ratio_assumed: bool,
    /// The latest call's prices.
    pub rates: Option<Rates>,
    /// The lifetime of the latest cache write.
    pub cache_lifetime: Option<Lifetime>,
    /// How long the cache lasts without a read, which some providers fix whatever was written.
    #[serde(default)]
    pub cache_seconds: Option<u64>,
    /// The model that the client asked for in the latest call, where it records that.
    #[serde(default)]
    pub requested_model: Option<String>,
    /// That call's reasoning effort, where another would void the cache.
    #[serde(default)]
    pub effort: Option<String>,
    /// The model or the effort has been changed since, so the next call finds nothing cached.
    #[serde(default)]
    pub cache_voided: bool,
    /// What the next call pays to read the context from cache.
    pub rent_per_call: Option<f64>,
    /// The context in baselines.
    pub x: Option<f64>,
    /// The growth, in baselines, after which a restart is cheapest.
    pub dhat: Option<f64>,
    /// The cheapest context to restart at, in baselines.
    pub x_sweet: Option<f64>,
    /// The position: 0 at the baseline, 1 at the sweet spot.
    pub u: Option<f64>,
    /// The positional penalty.
    pub pp: Option<f64>,
    /// The share of the bill that timing can move.
    pub mf: Option<f64>,
    /// The bill premium over restarting at the sweet spot.
    pub bp: Option<f64>,
    /// Avoidable rent per call, in restarts.
    pub rent_rate: Option<f64>,
    /// The context, in baselines, at which one call's rent equals a restart.
    pub wall_p: Option<f64>,
    /// Avoidable rent in this cycle, from 0 up to one restart.
    pub bill_progress: f64,
    /// Restarts' worth of avoidable rent paid in this segment.
    pub bill_cycles: u64,
    /// The way to the next reminder; null before the gate.
    pub depth: Option<Depth>,
    /// The alert on show until the user's next prompt.
    pub alert: Option<Alert>,
    /// Its own calls that read under half of the previous context from cache.
    pub cache_misses: u64,
    /// Lines that could not be read.
    pub skipped_lines: u64,
    /// Its files that end in the middle of a line.
    #[serde(default)]
    pub cut_files: u64,
    /// Subagents that it ran, some or all of whose calls were not found.
    #[serde(default)]
    pub unknown_children: u64,
    /// Calls whose usage the client did not record or has deleted.
    #[serde(default)]
    pub unknown_calls: u64,
    /// The cost of the session's own calls, on the main thread and off it. Null when any has no known price.
    pub cost: Option<f64>,
    /// The cost of those that have a price.
    #[serde(default)]
    pub priced_cost: f64,
    /// The calls that have no price.
    #[serde(default)]
    pub unpriced_calls: u64,
    /// The client's own total, where it records one. It may hold calls that leave no row.
    #[serde(default)]
    pub client_cost: Option<f64>,
    /// The main thread's spend.
    pub main: MainSpend,
    /// The spend of all other calls: those of subagents, and the side calls.
    pub subagents: Spend,
    /// The part of `subagents` that is the main thread's own compactions, cache pings and asides; null if none is.
    #[serde(default)]
    pub side_calls: Option<super::SideSpend>,
    /// The part of `subagents` that each child has spent.
    #[serde(default)]
    pub children: Vec<ChildSpend>,
    /// The latest reading of each quota window, where the transcript has them.
    #[serde(default)]
    pub quota: Vec<QuotaReading>,
    /// The US dollars of a `(budget: $5)` in the first prompt.
    #[serde(default)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | null"))]
    pub budget: Option<Budget>,
    /// That prompt has a budget which is no sum in US dollars.
    #[serde(default)]
    pub is_budget_unreadable: bool,
}

impl Status {
    /// What the session's files visibly lack, so that `cost` may be too low.
    pub fn gaps(&self) -> Gaps {
        let Self { skipped_lines, cut_files, unknown_children, unknown_calls, .. } = *self;
        Gaps { skipped_lines, cut_files, unknown_children, unknown_calls }
    }

    /// Whether calls were made, and the client recorded the context of none.
    pub(crate) fn lacks_context(&self) -> bool {
        self.main.peak_context == 0 && self.main.spend.calls + self.unknown_calls > 0
    }
}

impl Status {
    /// When the autopilot would restart it; none with no reading, or where a context is free to read.
    pub fn outlook(&self) -> Option<Outlook> {
        let Advice { habits, tuning, basis, .. } = &self.advice;
        let pays_rent = self.rates.is_none_or(|rates| rates.cache_read > 0.0);
        let context = self.context.filter(|_| self.reliable && pays_rent)? as f64;
        let prices = pricing::in_reads(self.rates, self.c_ratio?);
        Some(Outlook::of(habits, &Situation { context, prices, basis: *basis }, *tuning))
    }
}

impl Advice {
    /// The advice if `status` stood at another position, as after a change of baseline or price ratio.
    pub fn supposing(status: &Status, position: Position) -> Self {
        let Self { verdict, habits, tuning, basis, overstay, ref away, .. } = status.advice;
        let expires_at = away.as_ref().and_then(|away| away.expires_at);
        Self::at(position, Grounds { verdict, habits, tuning, basis, overstay }, status.rates, expires_at)
    }
}

/// Why the lamp is white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// No row of a transcript has been read.
    NoTranscript,
    /// The segment has no call yet.
    InsufficientData,
    /// The context has hardly grown.
    LowPressure,
}

/// Meter cycles in deep water.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Depth {
    /// Cycles since the last alert.
    #[serde(rename = "n")]
    pub wraps: u32,
    /// Cycles from one alert to the next.
    #[serde(rename = "N")]
    pub interval: u32,
}

/// An alert, and the call that raised it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Alert {
    /// Which alert.
    pub kind: AlertKind,
    /// The call's index in the history.
    pub call: u64,
}

/// The two alerts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum AlertKind {
    /// The segment's first: it has stayed past its sweet spot.
    Gate,
    /// A reminder after N more cycles.
    Backstop,
}
