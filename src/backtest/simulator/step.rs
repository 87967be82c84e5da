//! What one call costs in the simulation, with and without a restart before it.
//! Published figures compare only while this stays as it is.

use serde::Deserialize;

use super::Terms;
use crate::Tokens;
use crate::agents::Agent;
use crate::pricing::{Lifetime, Rates};
use crate::report::CallPoint;

/// What the backtest needs of one real call. It deserialises from a history's call.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub(crate) id: Option<u64>,
    pub(crate) segment: u32,
    pub(crate) after_prompt: bool,
    #[serde(default)]
    pub(crate) after_milestone: bool,
    #[serde(rename = "L")]
    pub(crate) context: f64,
    #[serde(rename = "B_default")]
    pub(crate) baseline: f64,
    pub(crate) c_ratio: f64,
    pub(crate) tokens: Tokens,
    pub(crate) rates: Option<Rates>,
    pub(crate) cache_lifetime: Option<Lifetime>,
    #[serde(skip)]
    pub(crate) agent: Option<Agent>,
    /// Another file replays this call, so here it is context only.
    #[serde(skip)]
    pub(crate) is_shared: bool,
}

impl From<&CallPoint> for Step {
    fn from(call: &CallPoint) -> Self {
        Self {
            id: call.id,
            segment: call.segment,
            after_prompt: call.after_prompt,
            after_milestone: call.after_milestone,
            context: call.context as f64,
            baseline: call.default_baseline as f64,
            c_ratio: call.c_ratio,
            tokens: call.tokens,
            rates: call.rates,
            cache_lifetime: call.cache_lifetime,
            agent: None,
            is_shared: false,
        }
    }
}

/// A simulated call.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub context: f64,
    pub cost: f64,
    pub missed_cache: bool,
}

impl Step {
    /// The same call in `agent`, whose way of compacting the policies allow for.
    #[must_use]
    pub fn made_by(self, agent: Option<Agent>) -> Self {
        Self { agent, ..self }
    }

    fn missed_cache(&self, previous: Option<&Self>) -> bool {
        previous.is_some_and(|previous| self.tokens.cache_read as f64 * 2.0 < previous.context)
    }

    fn write_price(&self, rates: Rates) -> f64 {
        rates.cache_write(self.cache_lifetime.unwrap_or_default())
    }

    fn priced(&self, microdollars: impl Fn(Rates) -> f64) -> f64 {
        let with_output =
            |rates: Rates| (microdollars(rates) + self.tokens.output as f64 * rates.output) / 1e6;
        self.rates.filter(|_| !self.is_shared).map_or(0.0, with_output)
    }

    /// The call with `shed` tokens less context, in a session whose floor is `floor`.
    pub(super) fn carried(&self, previous: Option<&Self>, shed: f64, floor: f64) -> Outcome {
        let context = (self.context - shed).max(floor).min(self.context);
        let missed_cache = self.missed_cache(previous);
        let unread = Tokens { cache_read: 0, output: 0, ..self.tokens };
        let (really_read, really_written) = (self.tokens.cache_read as f64, unread.prompt() as f64);
        let written = match missed_cache && shed > 0.0 {
            true => context - really_read.min(floor).min(context),
            false => really_written.min(context),
        };
        // A call of several iterations read its context more than once.
        let passes = really_read / (self.context - really_written);
        let read = (context - written) * if passes.is_finite() { passes.max(1.0) } else { 1.0 };
        let write_price = |rates: Rates| rates.cost(&unread) * 1e6 / really_written.max(1.0);
        let cost = self.priced(|rates| written * write_price(rates) + read * rates.cache_read);
        Outcome { context, cost, missed_cache }
    }

    /// The call as the first of a fresh context, with the summary written from the `carried` one.
    pub(super) fn restarted(&self, previous: &Self, carried: f64, floor: f64, terms: &Terms) -> Outcome {
        let growth = (self.context - previous.context).max(0.0);
        let context = (terms.fresh(floor) + growth).min(self.context);
        let is_cold = self.missed_cache(Some(previous));
        let cached = terms.stays_cached.min(floor).min(context);
        let cost = self.priced(|rates| {
            let reading = match (terms.reads_cache, is_cold) {
                (false, _) => rates.input,
                (true, true) => self.write_price(rates),
                (true, false) => rates.cache_read,
            };
            let summary = carried * reading + terms.summary * rates.output;
            summary + cached * rates.cache_read + (context - cached) * self.write_price(rates)
        });
        Outcome { context, cost, missed_cache: false }
    }
}
