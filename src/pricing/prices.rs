//! Prices for calls to many models.

use std::sync::Arc;

use super::{Charge, Tariff};
use crate::Settings;
use crate::base::key::{KeyMap, combine, key_of};
use crate::record::{Call, Usage};

/// Prices any call, and looks each model up once.
pub struct Prices<'a> {
    settings: &'a Settings,
    /// Each with its model and provider.
    tariffs: Vec<(Arc<str>, Option<Arc<str>>, Tariff)>,
    positions: KeyMap<usize>,
    latest: usize,
}

impl<'a> Prices<'a> {
    /// The built-in prices, and those of the settings.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, tariffs: Vec::new(), positions: KeyMap::default(), latest: 0 }
    }

    /// The call's charge, before the settings' multiplier.
    pub fn charge(&mut self, call: &Call) -> Charge {
        if self.is_for_exports() {
            return self.tariff(call).exported_charge(&call.usage);
        }
        self.tariff(call).charge(&call.usage)
    }

    /// Whether the calls come from exports, which say what each cost.
    pub(crate) fn is_for_exports(&self) -> bool {
        self.settings.is_for_exports
    }

    /// The charge that the call's model and provider would make for another usage.
    pub(crate) fn charge_for(&mut self, call: &Call, usage: &Usage) -> Charge {
        self.tariff(call).charge(usage)
    }

    /// Whether the user has set the price of the call's model.
    pub(crate) fn is_own(&mut self, call: &Call) -> bool {
        !self.settings.models.is_empty() && self.tariff(call).is_own
    }

    fn tariff(&mut self, call: &Call) -> &Tariff {
        let latest = self.tariffs.get(self.latest);
        if latest.is_none_or(|(model, provider, _)| *model != call.model || *provider != call.provider) {
            let provider = call.provider.as_deref().unwrap_or_default();
            let key = combine(key_of(&call.model), key_of(provider));
            self.latest = *self.positions.entry(key).or_insert(self.tariffs.len());
            if self.latest == self.tariffs.len() {
                let tariff = Tariff::served_by(provider, &call.model, self.settings);
                self.tariffs.push((call.model.clone(), call.provider.clone(), tariff));
            }
        }
        &self.tariffs[self.latest].2
    }

    /// The call's US dollars as a usage report counts them: the charge times the settings' multiplier.
    pub fn cost(&mut self, call: &Call) -> Option<f64> {
        if self.is_for_exports() {
            return call.usage.recorded_cost;
        }
        Some(self.charge(call).cost? * self.settings.usage.price_multiplier())
    }
}

/// The sentence that says which prices a period's costs are at.
pub(crate) fn basis_in_words(has_own_prices: bool, multiplier: f64) -> String {
    match (has_own_prices, multiplier) {
        (false, 1.0) => "Costs are at list price.".to_owned(),
        (true, 1.0) => "Costs are at your prices, for the models that your settings price.".to_owned(),
        (false, factor) => format!("Costs are list prices times {factor}, as your settings say."),
        (true, factor) => format!("Costs are your prices times {factor}, as your settings say."),
    }
}
