//! Prices a session's calls under the user's settings.

use std::sync::Arc;

use crate::Settings;
use crate::base::text::is_same;
use crate::context::CallPrices;
use crate::pricing::{self, Charge, Lifetime, Rates, Tariff};
use crate::record::Sighting;

const MOST_RECENT: usize = 8;

pub(super) struct Pricer {
    pub settings: Settings,
    /// The models last used, each with its provider. A session seldom has more than two or three.
    recent: Vec<(Arc<str>, Box<str>, Tariff)>,
}

impl Pricer {
    pub fn new(settings: Settings) -> Self {
        Self { settings, recent: Vec::new() }
    }

    fn tariff(&mut self, &Sighting { model, provider, .. }: &Sighting) -> &(Arc<str>, Box<str>, Tariff) {
        let known = self.recent.iter().position(|known| *known.0 == *model && is_same(&known.1, provider));
        let place = known.unwrap_or_else(|| {
            self.recent.truncate(MOST_RECENT - 1);
            let tariff = Tariff::served_by(provider, model, &self.settings);
            self.recent.insert(0, (model.into(), provider.into(), tariff));
            0
        });
        &self.recent[place]
    }

    /// The model's id, shared among all its calls.
    pub fn shared(&mut self, call: &Sighting) -> Arc<str> {
        self.tariff(call).0.clone()
    }

    pub fn charge(&mut self, call: &Sighting) -> Charge {
        self.tariff(call).2.charge(&call.usage)
    }

    pub fn prices(&self, model: &str, rates: Option<Rates>, lifetime: Option<Lifetime>) -> CallPrices {
        let lifetime = lifetime.unwrap_or_default();
        let known = self.settings.c_ratio.map(|fixed| fixed.0).or_else(|| rates?.c_ratio(lifetime));
        let c_ratio = known.unwrap_or_else(|| pricing::assumed_c_ratio(model, lifetime));
        CallPrices { rates, c_ratio, c_ratio_assumed: known.is_none() }
    }
}
