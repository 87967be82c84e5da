//! The two lifetimes of a prompt cache.

use serde::{Deserialize, Serialize};

use super::tokens::Tokens;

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
