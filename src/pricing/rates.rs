//! The prices of a token, and the lifetimes of a cache that they depend on.

use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::base::lifetime::Lifetime;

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

    /// What `missed` tokens of a call's unread prompt cost over reading them from the cache, in US dollars.
    pub(crate) fn over_reading(&self, missed: u64, tokens: &Tokens) -> f64 {
        let unread = Tokens { cache_read: 0, output: 0, ..*tokens };
        missed as f64 * (self.cost(&unread) / unread.prompt().max(1) as f64 - self.cache_read / 1e6).max(0.0)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        self.times_each([factor; 5])
    }

    pub(super) fn times_each(self, [input, read, write_5m, write_1h, output]: [f64; 5]) -> Self {
        Self {
            input: self.input * input,
            cache_read: self.cache_read * read,
            cache_write_5m: self.cache_write_5m * write_5m,
            cache_write_1h: self.cache_write_1h * write_1h,
            output: self.output * output,
        }
    }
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
