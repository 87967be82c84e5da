//! List prices: which model an id means, and what a call to it costs.

mod model_id;
mod schedule;
#[rustfmt::skip]
mod table;

pub use model_id::{canonical_id, short_name};
use schedule::Model;
use serde::{Deserialize, Serialize};

use crate::{Settings, Tokens};

/// What inference held to the United States costs over the list price.
const US_ONLY_FACTOR: f64 = 1.1;

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Rates {
    /// Uncached input.
    pub input: f64,
    /// A cache read.
    pub cache_read: f64,
    /// A five-minute cache write.
    pub cache_write_5m: f64,
    /// A one-hour cache write.
    pub cache_write_1h: f64,
    /// Output.
    pub output: f64,
}

/// How long a cache write lasts without a read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum Lifetime {
    /// Five minutes, which is also what an unstated lifetime counts as.
    #[default]
    #[serde(rename = "5m")]
    FiveMinutes,
    /// One hour.
    #[serde(rename = "1h")]
    OneHour,
}

/// What a call's price depends on besides its model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// When the call was made, in Unix milliseconds; without it, the latest standard price applies.
    pub at: Option<i64>,
    /// The size of the prompt, which decides on long-context rates.
    pub prompt: u64,
    /// The call ran in fast or priority mode.
    pub fast: bool,
    /// Inference was held to the United States.
    pub us_only: bool,
}

impl Lifetime {
    /// The lifetime that most of a call's cache write used, if it wrote anything.
    pub fn of_write(tokens: &Tokens) -> Option<Self> {
        let mostly =
            if tokens.cache_write_1h > tokens.cache_write_5m { Self::OneHour } else { Self::FiveMinutes };
        (tokens.cache_write() > 0).then_some(mostly)
    }

    /// The lifetime in seconds.
    pub fn seconds(self) -> u64 {
        match self {
            Self::FiveMinutes => 300,
            Self::OneHour => 3_600,
        }
    }
}

impl Rates {
    /// What `tokens` cost, in US dollars.
    pub fn cost(&self, tokens: &Tokens) -> f64 {
        (tokens.input as f64 * self.input
            + tokens.cache_read as f64 * self.cache_read
            + tokens.cache_write_5m as f64 * self.cache_write_5m
            + tokens.cache_write_1h as f64 * self.cache_write_1h
            + tokens.output as f64 * self.output)
            / 1e6
    }

    /// The price of a cache write with this lifetime.
    pub fn cache_write(&self, lifetime: Lifetime) -> f64 {
        match lifetime {
            Lifetime::FiveMinutes => self.cache_write_5m,
            Lifetime::OneHour => self.cache_write_1h,
        }
    }

    /// Write price over read price; none when either is free.
    pub fn c_ratio(&self, lifetime: Lifetime) -> Option<f64> {
        // Rounded so that 12.5 stays 12.5 under any surcharge.
        let ratio = (self.cache_write(lifetime) / self.cache_read * 1e6).round() / 1e6;
        (ratio.is_finite() && ratio > 0.0).then_some(ratio)
    }

    fn times(self, factor: f64) -> Self {
        Self {
            input: self.input * factor,
            cache_read: self.cache_read * factor,
            cache_write_5m: self.cache_write_5m * factor,
            cache_write_1h: self.cache_write_1h * factor,
            output: self.output * factor,
        }
    }
}

/// A model's price list, looked up once and then asked for each call.
#[derive(Clone, Copy, Debug)]
pub struct Tariff {
    from_settings: Option<Rates>,
    listed: Option<&'static Model>,
}

impl Tariff {
    /// The prices for a model id as a transcript writes it.
    pub fn of(model: &str, settings: &Settings) -> Self {
        let id = canonical_id(model);
        let alias = settings.aliases.iter().find(|(name, _)| canonical_id(name) == id);
        Self::without_alias(alias.map_or(model, |(_, target)| target), settings)
    }

    fn without_alias(model: &str, settings: &Settings) -> Self {
        let id = canonical_id(model);
        let own = settings.models.iter().find(|(name, _)| canonical_id(name) == id).map(|(_, price)| {
            let cache_write_5m = price.cache_write_5m.unwrap_or(price.input);
            Rates {
                input: price.input.0,
                cache_read: price.cache_read.0,
                cache_write_5m: cache_write_5m.0,
                cache_write_1h: price.cache_write_1h.unwrap_or(cache_write_5m).0,
                output: price.output.0,
            }
        });
        let row = table::MODELS.binary_search_by(|listed| listed.id.cmp(&id)).ok();
        Self { from_settings: own, listed: row.map(|row| &table::MODELS[row]) }
    }

    /// The rates for one call; none when the model has no known price.
    pub fn rates(&self, terms: Terms) -> Option<Rates> {
        let standard = self.from_settings.or_else(|| self.listed.map(|model| model.rates(terms)))?;
        let speed = self.listed.filter(|_| terms.fast).map_or(1.0, |model| model.fast_factor);
        Some(standard.times(speed * if terms.us_only { US_ONLY_FACTOR } else { 1.0 }))
    }
}

pub(crate) fn is_priced(model: &str, settings: &Settings) -> bool {
    Tariff::without_alias(model, settings).rates(Terms::default()).is_some()
}

/// The cRatio taken for a model whose prices give none.
pub fn assumed_c_ratio(model: &str, lifetime: Lifetime) -> f64 {
    match (canonical_id(model).contains("claude"), lifetime) {
        (true, Lifetime::FiveMinutes) => 12.5,
        (true, Lifetime::OneHour) => 20.0,
        (false, _) => 10.0,
    }
}
