//! The check of settings that needs the price table: each alias must lead to a price.

use super::table::{BUILT_IN, Tables};
use super::{Tariff, Terms, canonical_id};
use crate::base::loaded_prices::LoadedPrices;
use crate::settings::{alias_offset, bad_line};
use crate::{Result, Settings};

impl Settings {
    /// Reads a settings file. An error gives `name`, the line and the line's text.
    pub fn from_toml(text: &str, name: &str) -> Result<Self> {
        Self::from_toml_beside(text, name, None)
    }

    /// The same with loaded prices, to which an alias may lead as well.
    pub(crate) fn from_toml_beside(
        text: &str,
        name: &str,
        loaded_prices: Option<LoadedPrices>,
    ) -> Result<Self> {
        let settings = Self { loaded_prices, ..Self::parse(text, name)? };
        match settings.dangling_alias() {
            Some((target, problem)) => {
                Err(bad_line(text, name, alias_offset(text, target).unwrap_or(0), &problem))
            }
            None => Ok(settings),
        }
    }

    /// The target of an alias that leads to no price, and the complaint about it.
    pub(crate) fn dangling_alias(&self) -> Option<(&str, String)> {
        let unaliased = Self { aliases: Default::default(), ..self.clone() };
        // By the bare id, so that a file still opens after a `-latest` name has lost its price.
        let is_priced = |id: &str| {
            BUILT_IN.has(id)
                || Tables::of(self).loaded.is_some_and(|table| table.has(id))
                || Tariff::of(id, &unaliased).rates(Terms::default()).is_some()
        };
        let target = self.aliases.values().find(|target| !is_priced(&canonical_id(target)))?;
        Some((target, format!("the alias leads to \"{target}\", which has no price; add it under `models`")))
    }
}
