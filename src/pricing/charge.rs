//! What one call costs.

use super::{Rates, Tariff, Terms};
use crate::record::{Region, Usage};

/// Two costs this close, as a share of the larger, differ only by rounding.
const ROUNDING: f64 = 0.001;

/// A call's prices, and what they come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    /// None when no list price is known. Where the client's cost replaces a listed one, they are scaled to it.
    pub rates: Option<Rates>,
    /// In US dollars, fees included.
    pub cost: Option<f64>,
    /// The cost is what the client recorded: no price is listed, or a host charged another.
    pub is_clients: bool,
}

impl Tariff {
    /// What a call to this model with this usage costs.
    pub fn charge(&self, usage: &Usage) -> Charge {
        let terms =
            Terms { at: usage.at, prompt: usage.context, fast: false, us_only: usage.region == Region::Us };
        let recorded = usage.recorded_cost;
        let Some(rates) = self.rates_at(terms, usage.tier) else {
            return Charge { rates: None, cost: recorded, is_clients: recorded.is_some() };
        };
        let listed = rates.cost(&usage.tokens);
        if let Some(recorded) = recorded.filter(|cost| self.is_a_hosts_own(*cost, listed, usage)) {
            let rates = (listed > 0.0).then(|| rates.times(recorded / listed));
            return Charge { rates, cost: Some(recorded), is_clients: true };
        }
        // A model that the user has priced has no fee on record, and its tokens should still count.
        let fees = f64::from(usage.searches) * self.search_fee().unwrap_or(0.0);
        Charge { rates: Some(rates), cost: Some(listed + fees), is_clients: false }
    }

    /// What an exported call costs: what its exporter recorded, split in the proportions of the list price.
    pub(super) fn exported_charge(&self, usage: &Usage) -> Charge {
        let (listed, cost) = (self.charge(&Usage { recorded_cost: None, ..*usage }), usage.recorded_cost);
        let factor = cost.zip(listed.cost.filter(|listed| *listed > 0.0)).map(|(cost, listed)| cost / listed);
        let rates = listed.rates.zip(factor).map(|(rates, factor)| rates.times(factor));
        Charge { rates, cost, is_clients: true }
    }

    /// A client knows one price for a model. If that is the table's for some day or hour, the table knows better.
    fn is_a_hosts_own(&self, recorded: f64, listed: f64, usage: &Usage) -> bool {
        let is_it = |cost: f64| (cost - recorded).abs() <= ROUNDING * cost.max(recorded);
        let entries = self.listed.iter().flat_map(|listing| &listing.prices);
        let mut ever_listed = entries.filter_map(|entry| entry.rates(usage.context));
        // A sum has no context. Only the client saw which of its calls were fast, or had a long prompt.
        if usage.context == 0 && usage.tokens.prompt() > 0 && !self.is_own {
            return !is_it(listed);
        }
        self.may_be_hosted && !is_it(listed) && !ever_listed.any(|rates| is_it(rates.cost(&usage.tokens)))
    }
}
