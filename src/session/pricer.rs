//! Prices a session's calls under the user's settings.

use std::sync::Arc;

use crate::Settings;
use crate::context::CallPrices;
use crate::pricing::{self, Charge, Lifetime, Rates, Tariff};
use crate::record::Sighting;

pub(super) struct Pricer {
    pub settings: Settings,
    /// A session seldom changes its model, so only the latest one's prices are kept.
    latest: Option<(Arc<str>, Tariff)>,
}

impl Pricer {
    pub fn new(settings: Settings) -> Self {
        Self { settings, latest: None }
    }

    fn tariff(&mut self, model: &str) -> &(Arc<str>, Tariff) {
        self.latest.take_if(|(known, _)| **known != *model);
        self.latest.get_or_insert_with(|| (model.into(), Tariff::of(model, &self.settings)))
    }

    /// The model's id, shared among all its calls.
    pub fn shared(&mut self, model: &str) -> Arc<str> {
        self.tariff(model).0.clone()
    }

    pub fn charge(&mut self, call: &Sighting) -> Charge {
        self.tariff(call.model).1.charge(&call.usage)
    }

    pub fn prices(&self, model: &str, rates: Option<Rates>, lifetime: Option<Lifetime>) -> CallPrices {
        let lifetime = lifetime.unwrap_or_default();
        let known = self.settings.c_ratio.map(|fixed| fixed.0).or_else(|| rates?.c_ratio(lifetime));
        let c_ratio = known.unwrap_or_else(|| pricing::assumed_c_ratio(model, lifetime));
        CallPrices { rates, c_ratio, c_ratio_assumed: known.is_none() }
    }
}
