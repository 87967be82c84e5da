//! What one call costs.

use super::{Rates, Tariff, Terms};
use crate::record::{Region, Usage};

/// A call's prices, and what they come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    /// None when no list price is known.
    pub rates: Option<Rates>,
    /// In US dollars, fees included. Without a list price it is what the client recorded, if it did.
    pub cost: Option<f64>,
}

impl Tariff {
    /// What a call to this model with this usage costs.
    pub fn charge(&self, usage: &Usage) -> Charge {
        let terms =
            Terms { at: usage.at, prompt: usage.context, fast: false, us_only: usage.region == Region::Us };
        let rates = self.rates_at(terms, usage.tier);
        let fees = match usage.searches {
            0 => 0.0,
            // A model that the user has priced has no fee on record, and its tokens should still count.
            searches => f64::from(searches) * self.search_fee().unwrap_or(0.0),
        };
        Charge { rates, cost: rates.map(|rates| rates.cost(&usage.tokens) + fees).or(usage.recorded_cost) }
    }
}
