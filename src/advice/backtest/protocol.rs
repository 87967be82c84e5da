//! What a call costs in the simulation, with and without a restart before it.
//! Published figures compare only while this stays as it is.

use serde::Deserialize;

use crate::Tokens;
use crate::advice::Verdict;
use crate::advice::policy::NOTE_TOKENS;
use crate::pricing::{Lifetime, Rates};
use crate::report::CallPoint;

/// What the backtest needs of one real call. It deserialises from a history's call.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub(super) id: Option<u64>,
    pub(super) segment: u32,
    pub(super) after_prompt: bool,
    idle_seconds: Option<u64>,
    #[serde(rename = "L")]
    pub(super) context: f64,
    #[serde(rename = "B_default")]
    pub(super) baseline: f64,
    pub(super) c_ratio: f64,
    tokens: Tokens,
    pub(super) rates: Option<Rates>,
    pub(super) cache_lifetime: Option<Lifetime>,
    pub(super) verdict: Verdict,
    /// Another file replays this call, so here it is context only.
    #[serde(skip)]
    pub(super) is_shared: bool,
}

impl From<&CallPoint> for Step {
    fn from(call: &CallPoint) -> Self {
        let CallPoint {
            id,
            segment,
            after_prompt,
            idle_seconds,
            c_ratio,
            tokens,
            rates,
            cache_lifetime,
            verdict,
            ..
        } = *call;
        let (context, baseline) = (call.context as f64, call.default_baseline as f64);
        Self {
            id,
            segment,
            after_prompt,
            idle_seconds,
            context,
            baseline,
            c_ratio,
            tokens,
            rates,
            cache_lifetime,
            verdict,
            is_shared: false,
        }
    }
}

/// A simulated call.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub context: f64,
    pub cost: f64,
}

impl Step {
    pub(super) fn allows_restart(&self) -> bool {
        self.after_prompt && !self.is_shared
    }

    pub(super) fn finds_cache_cold(&self, previous: &Self) -> bool {
        self.idle_seconds > Some(previous.cache_lifetime.unwrap_or_default().seconds())
    }

    pub(super) fn missed_cache(&self, previous: &Self) -> bool {
        self.tokens.cache_read as f64 * 2.0 < previous.context
    }

    fn priced(&self, microdollars: impl Fn(Rates) -> f64) -> f64 {
        let with_output =
            |rates: Rates| (microdollars(rates) + self.tokens.output as f64 * rates.output) / 1e6;
        self.rates.filter(|_| !self.is_shared).map_or(0.0, with_output)
    }

    /// The call with `shed` tokens less context. It writes what it really wrote, and reads the rest.
    pub(super) fn carried(&self, shed: f64) -> Outcome {
        let context = (self.context - shed).max(self.baseline);
        let unread = Tokens { cache_read: 0, output: 0, ..self.tokens };
        let written = (unread.prompt() as f64).min(context);
        // A call of several iterations read its context more than once.
        let passes =
            (self.tokens.prompt() as f64 - unread.prompt() as f64) / (self.context - unread.prompt() as f64);
        let read = (context - written) * if passes.is_finite() { passes.max(1.0) } else { 1.0 };
        let write_price = |rates: Rates| rates.cost(&unread) * 1e6 / unread.prompt().max(1) as f64;
        Outcome { context, cost: self.priced(|rates| written * write_price(rates) + read * rates.cache_read) }
    }

    /// The call as the first of a fresh context, with the note written from the `carried` one.
    pub(super) fn restarted(&self, previous: &Self, carried: f64, allowance: f64) -> Outcome {
        let is_cold = self.finds_cache_cold(previous);
        let growth = (self.context - previous.context).max(0.0);
        let allowance = if is_cold { 2.0 * allowance } else { allowance };
        let context = (previous.baseline + NOTE_TOKENS + allowance + growth).min(self.context);
        let note = |rates: Rates| {
            if is_cold { 0.0 } else { carried * rates.cache_read + NOTE_TOKENS * rates.output }
        };
        let lifetime = self.cache_lifetime.unwrap_or_default();
        Outcome { context, cost: self.priced(|rates| note(rates) + context * rates.cache_write(lifetime)) }
    }
}
