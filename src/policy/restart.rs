//! What each way to a smaller context leaves, and what it costs.

use serde::{Deserialize, Serialize};

use super::ALLOWANCE_TOKENS;
use crate::agents::Compaction;

/// The handoff note that the model writes.
const NOTE_TOKENS: f64 = 2_000.0;
/// The most tokens of files and skills that a handoff keeps, unless it is told which: each is read again.
pub(crate) const MOST_KEPT_TOKENS: u64 = 60_000;
/// What a fresh session reads on top when its note was drafted without the model.
const DRAFT_GAP_TOKENS: f64 = 10_000.0;
/// Output and uncached input over cache read on Claude models, taken when prices are unknown.
const ASSUMED_OUTPUT_PRICE: f64 = 50.0;
const ASSUMED_INPUT_PRICE: f64 = 10.0;

/// The prices of a token, as multiples of a cache read. They are known, or assumed, even when dollars are not.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct RelativePrices {
    pub write: f64,
    input: f64,
    output: f64,
}

impl RelativePrices {
    /// `input` and `output` are none where the model's prices do not give them.
    pub fn new(write: f64, input: Option<f64>, output: Option<f64>) -> Self {
        Self {
            write,
            input: input.unwrap_or(ASSUMED_INPUT_PRICE),
            output: output.unwrap_or(ASSUMED_OUTPUT_PRICE),
        }
    }
}

/// What the size and price of a restart are worked out from, in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Basis {
    /// The smallest context that any segment of the session began with.
    pub floor: f64,
    /// The context that this segment began with.
    pub opening: f64,
    /// How far above the floor a restarted context stands once the work is under way again.
    pub allowance: f64,
    /// The context that a log would leave, once the work is under way again.
    #[serde(default, rename = "afterLog")]
    pub after_log: f64,
    /// How the client compacts.
    pub compaction: Compaction,
}

impl Default for Basis {
    fn default() -> Self {
        Self {
            floor: 0.0,
            opening: 0.0,
            allowance: ALLOWANCE_TOKENS,
            after_log: 0.0,
            compaction: Compaction::of(None),
        }
    }
}

/// A context, and what it takes to price a restart of it.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub context: f64,
    pub prices: RelativePrices,
    pub basis: Basis,
}

/// A way to a smaller context.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Restart {
    /// The context afterwards, in tokens.
    pub fresh: f64,
    /// How much smaller that is than the present one.
    pub shed: f64,
    /// What it costs over carrying on, in units of one token read from cache.
    pub price: f64,
}

impl Situation {
    /// A compaction now. It is expected to leave no less than this segment began with, so a poor one puts off the next.
    pub fn compaction(&self) -> Restart {
        let Basis { floor, opening, allowance, compaction, .. } = self.basis;
        let input = compaction.uncached_input(self.context, floor) * self.prices.input;
        let uncached = if compaction.reads_cache { 0.0 } else { input - self.context };
        let fresh = (floor + compaction.kept + allowance).max(opening);
        self.restart(fresh, compaction.summary * self.prices.output + uncached.max(0.0))
    }

    /// A log now, which takes no model call.
    pub fn log(&self) -> Restart {
        self.restart(self.basis.after_log, 0.0)
    }

    /// A handoff now. `baseline` is the segment's floor and the included files, of which it keeps what fits.
    pub fn handoff(&self, baseline: f64) -> Restart {
        self.handoff_keeping(baseline.min(self.basis.opening + MOST_KEPT_TOKENS as f64))
    }

    /// A handoff that keeps all of `baseline`, which may outgrow the allowance.
    pub fn handoff_keeping(&self, baseline: f64) -> Restart {
        let fresh = (self.basis.floor + self.basis.allowance).max(baseline + NOTE_TOKENS);
        self.restart(fresh, NOTE_TOKENS * self.prices.output)
    }

    /// The compaction or the handoff, whichever pays back sooner.
    pub fn best(&self, baseline: f64) -> Restart {
        let (compaction, handoff) = (self.compaction(), self.handoff(baseline));
        if compaction.shed * handoff.price > handoff.shed * compaction.price { compaction } else { handoff }
    }

    /// The whole price of a handoff now whose fresh session starts when nothing is cached any more.
    pub fn handoff_before_break(&self, baseline: f64) -> f64 {
        self.context + self.stake(self.handoff(baseline))
    }

    /// A handoff that is drafted without the model.
    /// With a cold cache, carrying on writes the whole context, so a drafted handoff saves at once.
    pub fn draft(&self, baseline: f64) -> Restart {
        let fresh = self.handoff(baseline).fresh + DRAFT_GAP_TOKENS;
        let shed = self.context - fresh;
        Restart { fresh, shed, price: -shed * self.prices.write }
    }

    /// The most that `restart` can lose: its price if the work ends at once, and nothing was still cached.
    pub fn stake(&self, restart: Restart) -> f64 {
        restart.price + self.cached() * (self.prices.write - 1.0)
    }

    fn cached(&self) -> f64 {
        self.basis.compaction.stays_cached.min(self.basis.floor)
    }

    /// After the `summary` is paid for, the fresh context is written to cache, but for what is still there.
    fn restart(&self, fresh: f64, summary: f64) -> Restart {
        let cached = self.cached();
        Restart {
            fresh,
            shed: self.context - fresh,
            price: summary + cached + (fresh - cached) * self.prices.write,
        }
    }
}
