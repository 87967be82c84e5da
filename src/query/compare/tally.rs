//! One period's calls, summed as the causes need them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::PerCall;
use crate::account::{Priced, Split};
use crate::base::key::{Key, combine, key_of};
use crate::base::money::Money;
use crate::record::{Call, ThreadKind, Tier};

/// What a main-thread call pays for, as places in [`Class::goods`]. A missed token is one that was to be read,
/// and is in `MISSED` again for what it cost over that.
pub(super) const READ: usize = 0;
pub(super) const NEW: usize = 1;
pub(super) const MISSED: usize = 2;
pub(super) const OUTPUT: usize = 3;

/// Some tokens, and their US dollars at the fixed prices.
#[derive(Clone, Copy, Default)]
pub(super) struct Goods {
    pub tokens: f64,
    pub cost: f64,
}

/// The main-thread calls that agree in all that the user chooses of their price.
pub(super) struct Class {
    pub model: Arc<str>,
    pub tier: Tier,
    pub calls: u64,
    pub goods: [Goods; 4],
}

/// The fixed prices are one moment's list prices, and the same for both periods.
#[derive(Default)]
pub(super) struct Tally {
    pub calls: u64,
    pub unpriced_calls: u64,
    pub cost: Money,
    /// The part of `cost` that has no list price.
    pub unsplit: f64,
    /// The rest of `cost` at the fixed prices, which is the sum of the classes and of the three sums below.
    pub fixed_cost: f64,
    pub classes: BTreeMap<Key, Class>,
    pub subagents: f64,
    pub side_calls: f64,
    pub fees: f64,
    /// The calls in the classes.
    pub main_calls: u64,
    misses: u64,
    subagent_calls: u64,
}

impl Tally {
    /// Takes in a call as it was priced, and as it is at the fixed prices.
    pub fn add(&mut self, real: &Priced, fixed: &Priced) {
        self.calls += 1;
        let Some(cost) = real.cost else {
            self.unpriced_calls += 1;
            return;
        };
        self.cost += Money::of(cost);
        let (Some(rates), Some(fixed_cost)) = (fixed.rates, fixed.cost) else {
            self.unsplit += cost;
            return;
        };
        let (call, split) = (fixed.call, Split::of(fixed));
        self.fixed_cost += fixed_cost;
        self.subagents += split.subagents;
        self.side_calls += split.side_calls;
        self.fees += split.fees;
        if call.kind != ThreadKind::Main {
            self.subagent_calls += u64::from(!fixed.is_side_call);
            return;
        }
        let (tokens, missed) = (call.usage.tokens, fixed.missed_tokens());
        let read = tokens.cache_read + missed;
        let read_cost = read as f64 * rates.cache_read / 1e6;
        let new_cost = fixed_cost - split.fees - read_cost - split.misses - split.output;
        self.main_calls += 1;
        self.misses += u64::from(missed > 0);
        let class = self.classes.entry(class_of(call)).or_insert_with(|| Class {
            model: call.model.clone(),
            tier: call.usage.tier,
            calls: 0,
            goods: Default::default(),
        });
        class.calls += 1;
        for (place, tokens, cost) in [
            (READ, read, read_cost),
            (NEW, tokens.prompt().saturating_sub(read), new_cost),
            (MISSED, missed, split.misses),
            (OUTPUT, tokens.output, split.output),
        ] {
            class.goods[place].tokens += tokens as f64;
            class.goods[place].cost += cost;
        }
    }

    /// The goods at one place, over all classes.
    pub fn total(&self, place: usize) -> Goods {
        let mut total = Goods::default();
        for class in self.classes.values() {
            total.tokens += class.goods[place].tokens;
            total.cost += class.goods[place].cost;
        }
        total
    }

    pub fn per_call(&self) -> PerCall {
        let calls = self.main_calls.max(1) as f64;
        PerCall {
            main_calls: self.main_calls,
            subagent_calls: self.subagent_calls,
            context: (self.total(READ).tokens + self.total(NEW).tokens) / calls,
            new: self.total(NEW).tokens / calls,
            output: self.total(OUTPUT).tokens / calls,
            misses: self.misses,
        }
    }
}

fn class_of(Call { model, provider, usage, .. }: &Call) -> Key {
    let terms =
        (usage.tier as u64) << 2 | (usage.region as u64) << 1 | u64::from(usage.tokens.cache_write_1h > 0);
    combine(combine(key_of(model), key_of(provider.as_deref().unwrap_or_default())), terms)
}
