//! The arithmetic of estimates.

use serde::Serialize;

/// The tokens in so many Unicode scalar values: a quarter, rounded up, then to the nearest 100, halves up.
pub fn estimate(characters: u64) -> u64 {
    (characters.div_ceil(4) + 50) / 100 * 100
}

/// The cached part of the whole, to the nearest percent, halves up; none of nothing.
pub fn share(fresh: u64, cached: u64) -> Option<u32> {
    let total = fresh as f64 + cached as f64;
    (total > 0.0).then(|| (cached as f64 * 100.0 / total).round() as u32)
}

/// An estimate of tokens, or null when nothing could be observed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Estimate {
    /// So many tokens.
    Known(u64),
    /// Not observed, which is not zero.
    #[default]
    Unknown,
}

impl Estimate {
    /// The tokens, if known.
    pub fn known(self) -> Option<u64> {
        match self {
            Self::Known(tokens) => Some(tokens),
            Self::Unknown => None,
        }
    }
}

impl From<Option<u64>> for Estimate {
    fn from(tokens: Option<u64>) -> Self {
        tokens.map_or(Self::Unknown, Self::Known)
    }
}
