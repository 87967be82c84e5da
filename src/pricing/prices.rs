//! Prices for calls to many models.

use std::sync::Arc;

use super::{Charge, Tariff};
use crate::Settings;
use crate::key::{KeyMap, key_of};
use crate::record::Call;

/// Prices any call, and looks each model up once.
pub struct Prices<'a> {
    settings: &'a Settings,
    tariffs: Vec<(Arc<str>, Tariff)>,
    positions: KeyMap<usize>,
    latest: usize,
}

impl<'a> Prices<'a> {
    /// The built-in prices, and those of the settings.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, tariffs: Vec::new(), positions: KeyMap::default(), latest: 0 }
    }

    /// The call's charge at list price.
    pub fn charge(&mut self, call: &Call) -> Charge {
        if self.tariffs.get(self.latest).is_none_or(|(model, _)| *model != call.model) {
            self.latest = *self.positions.entry(key_of(&call.model)).or_insert(self.tariffs.len());
            if self.latest == self.tariffs.len() {
                self.tariffs.push((call.model.clone(), Tariff::of(&call.model, self.settings)));
            }
        }
        self.tariffs[self.latest].1.charge(&call.usage)
    }

    /// Its US dollars as a usage report counts them: the charge times the settings' multiplier.
    pub fn cost(&mut self, call: &Call) -> Option<f64> {
        Some(self.charge(call).cost? * self.settings.usage.price_multiplier())
    }
}
