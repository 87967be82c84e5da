//! When a restart is worth its price. The statusline and the backtest both run this.

use serde::{Deserialize, Serialize};

use crate::geometry::Position;
use crate::pricing::Rates;

/// The handoff note that the model writes.
pub(super) const NOTE_TOKENS: f64 = 2_000.0;
/// What a fresh session reads to find its feet. With only a drafted note it reads twice as much.
pub const ALLOWANCE_TOKENS: f64 = 10_000.0;
/// A compaction's summary: about the median of real ones.
const SUMMARY_TOKENS: f64 = 4_000.0;
/// Output over cache read on Claude models, taken when prices are unknown.
const ASSUMED_OUTPUT_RATIO: f64 = 50.0;
/// No restart is advised until this many calls have followed a segment's first.
pub(super) const SETTLING_CALLS: f64 = 5.0;
/// Advice stands until the case for it has fallen to this share, so that it does not flap.
const WITHDRAW_BELOW: f64 = 0.5;
/// Calls taken to have hit the cache before the first, so that one early miss is not a habit.
const ASSUMED_HITS: f64 = 20.0;

/// The policy's free parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tuning {
    /// Scales the calls within which a restart must pay back.
    pub horizon: f64,
    /// How much of a usual turn is added to them, since the next chance comes only at its end.
    pub turn_share: f64,
    /// A restart must shed at least this many tokens.
    pub least_shed: f64,
}

impl Tuning {
    /// The tuning for a user's `reluctance`: at 1 the cheapest, and above it with fewer restarts.
    pub fn with_reluctance(reluctance: f64) -> Self {
        Self { horizon: 1.0 / reluctance, turn_share: 0.5 / reluctance, least_shed: 10_000.0 * reluctance }
    }
}

/// How the segment has gone so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Habits {
    /// Main-thread calls.
    pub calls: u64,
    /// Those that followed a prompt.
    pub prompts: u64,
    /// Those that missed the cache.
    pub misses: u64,
}

/// All that the policy may look at.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub position: Position,
    /// Calls since the first of this context.
    pub age: f64,
    pub rates: Option<Rates>,
}

/// A way to a smaller context. Its price is in cache-read tokens, over carrying on.
#[derive(Clone, Copy)]
pub(super) struct Restart {
    pub fresh: f64,
    pub shed: f64,
    pub price: f64,
}

impl Situation {
    /// A call reads the context to write `summary` tokens, and the fresh context is written to cache.
    fn summarised(&self, summary: f64) -> Restart {
        let output_ratio =
            self.rates.map(|rates| rates.output / rates.cache_read).filter(|ratio| ratio.is_finite());
        let fresh = self.position.baseline + summary + ALLOWANCE_TOKENS;
        let price = summary * output_ratio.unwrap_or(ASSUMED_OUTPUT_RATIO) + fresh * self.position.c_ratio;
        Restart { fresh, shed: self.position.context - fresh, price }
    }

    pub(super) fn handoff(&self) -> Restart {
        self.summarised(NOTE_TOKENS)
    }

    pub(super) fn compaction(&self) -> Restart {
        self.summarised(SUMMARY_TOKENS)
    }

    /// With a cold cache, carrying on writes the whole context, so a drafted handoff saves at once.
    pub(super) fn draft(&self) -> Restart {
        let fresh = self.position.baseline + NOTE_TOKENS + 2.0 * ALLOWANCE_TOKENS;
        let shed = self.position.context - fresh;
        Restart { fresh, shed, price: -shed * self.position.c_ratio }
    }
}

/// Follows one segment and holds the verdict.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Advisor {
    pub habits: Habits,
    pub advises_handoff: bool,
}

impl Advisor {
    /// Takes in one call and the situation after it.
    pub fn observe(&mut self, after_prompt: bool, missed: bool, situation: &Situation, tuning: Tuning) {
        self.habits.calls += 1;
        self.habits.prompts += u64::from(after_prompt);
        self.habits.misses += u64::from(missed);
        self.judge(situation, tuning);
    }

    pub fn judge(&mut self, situation: &Situation, tuning: Tuning) {
        let needed = if self.advises_handoff { WITHDRAW_BELOW } else { 1.0 };
        self.advises_handoff =
            situation.age >= SETTLING_CALLS && self.case_for_handoff(situation, tuning) >= needed;
    }

    /// Whether to start afresh once the cache is cold.
    pub fn advises_draft(&self, situation: &Situation, tuning: Tuning) -> bool {
        let least = if self.advises_handoff { 0.0 } else { tuning.least_shed };
        situation.age >= SETTLING_CALLS && situation.draft().shed > least
    }

    /// At 1 a handoff just pays back within the horizon, and sheds enough to be worth the bother.
    fn case_for_handoff(&self, situation: &Situation, tuning: Tuning) -> f64 {
        let Habits { calls, prompts, misses } = self.habits;
        let Restart { shed, price, .. } = situation.handoff();
        // A miss writes the whole context again, so a session that often misses pays a higher rent.
        let rent =
            1.0 + misses as f64 / (calls as f64 + ASSUMED_HITS) * (situation.position.c_ratio - 1.0).max(0.0);
        // At the economic order quantity, a restart pays back in half a cycle.
        let half_cycle = (price / (2.0 * rent * situation.position.growth)).sqrt();
        let horizon = tuning.horizon * half_cycle + tuning.turn_share * calls as f64 / prompts.max(1) as f64;
        (shed * rent * horizon / price).min(shed / tuning.least_shed)
    }
}
