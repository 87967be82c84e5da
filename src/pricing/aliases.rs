//! The check of settings that needs the price table: each alias must lead to a price.

use super::canonical_id;
use super::tariff::{is_free, listed, own_rates};
use crate::settings::{alias_offset, bad_line};
use crate::{Result, Settings};

impl Settings {
    /// Reads a settings file. An error gives `name`, the line and the line's text.
    pub fn from_toml(text: &str, name: &str) -> Result<Self> {
        let settings = Self::parse(text, name)?;
        match settings.dangling_alias() {
            Some((target, problem)) => {
                Err(bad_line(text, name, alias_offset(text, target).unwrap_or(0), &problem))
            }
            None => Ok(settings),
        }
    }

    /// The target of an alias that leads to no price, and the complaint about it.
    pub(crate) fn dangling_alias(&self) -> Option<(&str, String)> {
        // By the bare id, so that a file still opens after a `-latest` name has lost its price.
        let is_priced = |id: &str| own_rates(id, self).is_some() || listed(id).is_some() || is_free(id);
        let target = self.aliases.values().find(|target| !is_priced(&canonical_id(target)))?;
        Some((target, format!("the alias leads to \"{target}\", which has no price; add it under `models`")))
    }
}
