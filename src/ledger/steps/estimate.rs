//! The arithmetic of estimates.

/// The tokens in so many Unicode scalar values: a quarter, rounded up, then to the nearest 100, halves up.
pub fn estimate(characters: u64) -> u64 {
    (characters.div_ceil(4) + 50) / 100 * 100
}

/// The cached part of the whole, to the nearest percent, halves up; none of nothing.
pub fn share(fresh: u64, cached: u64) -> Option<u32> {
    let total = fresh as f64 + cached as f64;
    (total > 0.0).then(|| (cached as f64 * 100.0 / total).round() as u32)
}

/// An estimate of tokens, or null when nothing could be observed, which is not zero.
#[cfg_attr(target_arch = "wasm32", tsify::declare)]
pub type Estimate = Option<u64>;
