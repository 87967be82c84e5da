//! Sums the calls by thread and model.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::base::key::{Key, combine, key_of};
use crate::base::order::sorted;
use crate::pricing::Charge;
use crate::record::{Sighting, ThreadKind};
use crate::report::{ModelSpend, SideSpend, Spend};

/// Money is summed in whole billionths of a dollar, so that the order of files cannot change a total.
const UNITS_PER_DOLLAR: f64 = 1e9;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tally(BTreeMap<Key, Subtotal>);

/// The calls of one model in one thread.
#[derive(Serialize, Deserialize)]
pub(super) struct Subtotal {
    pub thread: u32,
    pub is_main: bool,
    pub is_inherited: bool,
    is_side_call: bool,
    model: String,
    /// The one that served its first call.
    provider: String,
    sums: Sums,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Sums {
    pub calls: u64,
    pub unpriced_calls: u64,
    client_priced_calls: u64,
    money: u64,
    /// What the client recorded, call by call.
    client_money: u64,
    tokens: Tokens,
}

impl Tally {
    pub fn add(&mut self, call: &Sighting, charge: Charge) {
        let sums = self.sums_of(call);
        *sums = sums.joined(Sums::of(call, charge), u64::saturating_add);
    }

    pub fn take_back(&mut self, call: &Sighting, charge: Charge) {
        let sums = self.sums_of(call);
        *sums = sums.joined(Sums::of(call, charge), u64::saturating_sub);
    }

    fn sums_of(&mut self, call: &Sighting) -> &mut Sums {
        let (thread, is_main, is_inherited) = (call.thread, call.kind == ThreadKind::Main, call.is_inherited);
        let is_side_call = call.kind.is_side_call();
        // These four are only hashed into the key, and never read back from it.
        let place = u64::from(thread) << 3
            | u64::from(is_side_call) << 2
            | u64::from(is_main) << 1
            | u64::from(is_inherited);
        let open = || Subtotal {
            thread,
            is_main,
            is_inherited,
            is_side_call,
            model: call.model.to_owned(),
            provider: call.provider.to_owned(),
            sums: Sums::default(),
        };
        &mut self.0.entry(combine(key_of(call.model), place)).or_insert_with(open).sums
    }

    pub fn total(&self, is_wanted: &dyn Fn(&Subtotal) -> bool) -> Sums {
        let wanted = self.0.values().filter(|subtotal| is_wanted(subtotal));
        wanted.fold(Sums::default(), |total, subtotal| total.joined(subtotal.sums, u64::saturating_add))
    }

    /// The sums of each thread's own calls, by its number.
    pub fn by_thread(&self, threads: usize) -> Vec<Sums> {
        let mut totals = vec![Sums::default(); threads];
        for subtotal in self.0.values().filter(|subtotal| !subtotal.is_inherited) {
            if let Some(total) = totals.get_mut(subtotal.thread as usize) {
                *total = total.joined(subtotal.sums, u64::saturating_add);
            }
        }
        totals
    }

    /// One that has served `model`; empty if none is known.
    pub fn provider_of(&self, model: &str) -> &str {
        self.0.values().find(|subtotal| subtotal.model == model).map_or("", |subtotal| &subtotal.provider)
    }

    /// The main thread's side calls, if it has any. A child that holds a conversation pays for its own.
    pub fn side_calls(&self) -> Option<SideSpend> {
        let converses = |it: &&Subtotal| it.thread > 0 && !it.is_side_call && it.sums.calls > 0;
        let delegates = BTreeSet::from_iter(self.0.values().filter(converses).map(|it| it.thread));
        let sums = self.total(&|it| it.is_side_call && !delegates.contains(&it.thread));
        let Sums { calls, unpriced_calls, tokens, .. } = sums;
        (calls > 0).then(|| SideSpend { calls, priced_cost: sums.priced_cost(), unpriced_calls, tokens })
    }

    /// The main thread's spend, or that of all others.
    pub fn spend(&self, is_main: bool) -> Spend {
        let is_wanted = |subtotal: &Subtotal| subtotal.is_main == is_main && subtotal.sums.calls > 0;
        let subtotals =
            sorted(self.0.values().filter(|subtotal| is_wanted(subtotal)).collect(), |one, other| {
                one.model.cmp(&other.model)
            });
        let of_model = |subtotals: &[&Subtotal]| {
            let sums = subtotals
                .iter()
                .fold(Sums::default(), |sums, next| sums.joined(next.sums, u64::saturating_add));
            ModelSpend {
                model: subtotals[0].model.clone(),
                calls: sums.calls,
                cost: sums.cost(),
                tokens: sums.tokens,
                price: None,
                is_own_price: false,
            }
        };
        let total = self.total(&is_wanted);
        Spend {
            calls: total.calls,
            cost: total.cost(),
            priced_cost: total.priced_cost(),
            unpriced_calls: total.unpriced_calls,
            client_priced_calls: total.client_priced_calls,
            tokens: total.tokens,
            models: subtotals.chunk_by(|one, other| one.model == other.model).map(of_model).collect(),
        }
    }
}

impl Sums {
    fn of(call: &Sighting, charge: Charge) -> Self {
        let units = |cost: Option<f64>| (cost.unwrap_or(0.0) * UNITS_PER_DOLLAR).round() as u64;
        Self {
            calls: 1,
            unpriced_calls: charge.cost.is_none().into(),
            client_priced_calls: charge.is_clients.into(),
            money: units(charge.cost),
            client_money: units(call.usage.recorded_cost),
            tokens: call.usage.tokens,
        }
    }

    fn joined(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            calls: join(self.calls, other.calls),
            unpriced_calls: join(self.unpriced_calls, other.unpriced_calls),
            client_priced_calls: join(self.client_priced_calls, other.client_priced_calls),
            money: join(self.money, other.money),
            client_money: join(self.client_money, other.client_money),
            tokens: self.tokens.zip(other.tokens, join),
        }
    }

    pub fn cost(&self) -> Option<f64> {
        (self.unpriced_calls == 0).then(|| self.priced_cost())
    }

    pub fn priced_cost(&self) -> f64 {
        self.money as f64 / UNITS_PER_DOLLAR
    }

    /// None if the client recorded no cost.
    pub fn client_cost(&self) -> Option<f64> {
        (self.client_money > 0).then(|| self.client_money as f64 / UNITS_PER_DOLLAR)
    }
}
