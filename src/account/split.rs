//! One call's cost, by what it paid for.

use super::side_calls::Delegates;
use crate::base::order::sorted;
use crate::pricing::{Charge, Prices, Rates};
use crate::record::{Call, Note, ThreadKind};

/// A call with its prices.
#[derive(Clone, Copy)]
pub(crate) struct Priced<'a> {
    pub call: &'a Call,
    /// None when no list price is known.
    pub rates: Option<Rates>,
    /// In US dollars. Without a list price it is what the client recorded, if it did.
    pub cost: Option<f64>,
    /// Its dollars are asked for. Any other call only tells what the later ones carry.
    pub is_counted: bool,
    /// It is a compaction, a cache ping or an aside of the main thread, and not of a subagent.
    pub is_side_call: bool,
}

impl<'a> Priced<'a> {
    /// One session's own calls in the order of time, at `multiplier` times the list price.
    pub fn all(
        calls: &'a [Call],
        prices: &mut Prices,
        multiplier: f64,
        is_counted: &dyn Fn(&Call) -> bool,
    ) -> Vec<Self> {
        let own = calls.iter().filter(|call| !call.is_inherited).collect();
        let order = |call: &Call| (call.usage.at, call.note.as_ref().map(|note| note.number), call.id);
        let delegates = Delegates::among(calls);
        let priced = |call| {
            let is_side_call = delegates.is_main_threads_side_call(call);
            Self { call, rates: None, cost: None, is_counted: is_counted(call), is_side_call }
                .charged(prices.charge(call), multiplier)
        };
        sorted(own, |one: &&Call, other| order(one).cmp(&order(other))).into_iter().map(priced).collect()
    }

    /// The same call at `multiplier` times this charge.
    pub fn charged(self, charge: Charge, multiplier: f64) -> Self {
        let rates = charge.rates.map(|rates| rates.times(multiplier));
        Self { rates, cost: charge.cost.map(|cost| cost * multiplier), ..self }
    }

    /// Its note, if it is a call of the conversation.
    pub fn note(&self) -> Option<&'a Note> {
        self.call.note.as_deref().filter(|note| note.number > 0 && self.call.kind == ThreadKind::Main)
    }

    /// Whether it wrote a summary of the conversation, and not of a subagent's.
    pub fn wrote_main_summary(&self) -> bool {
        self.is_side_call && self.call.kind == ThreadKind::Compaction
    }

    /// The part of the previous context that it did not read from the cache, if it missed.
    pub fn missed_tokens(&self) -> u64 {
        let usage = &self.call.usage;
        // A row may state a larger context than it bills, and only what is billed can have been missed.
        let billed = usage.context.min(usage.tokens.prompt());
        let missed = |note: &Note| note.previous.min(billed).saturating_sub(usage.tokens.cache_read);
        self.note().filter(|note| note.miss.is_some()).map_or(0, missed)
    }
}

/// US dollars, which add up to the call's cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Split {
    /// Cache reads of the segment's floor.
    pub floor: f64,
    /// All other cache reads.
    pub carried: f64,
    /// What a cache miss cost over reading.
    pub misses: f64,
    /// All other input and cache writes.
    pub written: f64,
    pub output: f64,
    /// The tokens of a call that a subagent, a teammate or a review made.
    pub subagents: f64,
    /// The tokens of one of the main thread's side calls.
    pub side_calls: f64,
    pub fees: f64,
    /// A main-thread call whose only price is the client's total.
    pub unsplit: f64,
}

impl Split {
    pub fn of(priced: &Priced) -> Self {
        let (Priced { call, rates, .. }, cost) = (*priced, priced.cost.unwrap_or(0.0));
        let (tokens, is_main) = (call.usage.tokens, call.kind == ThreadKind::Main);
        let fees = rates
            .filter(|_| call.usage.searches > 0)
            .map_or(0.0, |rates| (cost - rates.cost(&tokens)).max(0.0));
        let rates = match rates {
            _ if priced.is_side_call => return Self { side_calls: cost - fees, fees, ..Self::default() },
            _ if !is_main => return Self { subagents: cost - fees, fees, ..Self::default() },
            None => return Self { unsplit: cost, ..Self::default() },
            Some(rates) => rates,
        };
        let in_floor = tokens.cache_read.min(priced.note().map_or(0, |note| note.floor));
        let [floor, carried] =
            [in_floor, tokens.cache_read - in_floor].map(|read| read as f64 * rates.cache_read / 1e6);
        let misses = rates.over_reading(priced.missed_tokens(), &tokens);
        let output = tokens.output as f64 * rates.output / 1e6;
        let written = (cost - fees - floor - carried - misses - output).max(0.0);
        Self { floor, carried, misses, written, output, fees, ..Self::default() }
    }
}
