//! The cost model's reading in plain words. Its ratios and meters are for JSON and the statusline's `line` style.

use crate::base::text::{dollars, tokens};
use crate::report::Status;

/// What a table means by overpaying, which is the premium past the sweet spot.
pub const OVERPAYING: &str =
    "Overpaying is how much dearer the work gets by restarting that late, and not at the cheapest moment.";

/// A name, a number of tokens and its meaning, for each size that the advice rests on. None without a reading.
pub fn sizes(status: &Status) -> Option<[[String; 3]; 3]> {
    let rent = status.rent_per_call.map_or(String::new(), |rent| format!(", for {}", dollars(rent)));
    let floor = tokens(status.floor? as f64);
    let rows = [
        ("Context", status.context? as f64, format!("tokens that every call reads again{rent}")),
        ("Growth", status.growth?, "tokens that a call adds, on average".to_owned()),
        (
            "Baseline",
            status.default_baseline? as f64,
            format!(
                "tokens that a fresh session would need: {floor} to start with, and your files (estimate)"
            ),
        ),
    ];
    Some(rows.map(|(name, size, meaning)| [name.to_owned(), tokens(size), meaning]))
}

/// What the advice takes for granted about a model with no known price.
pub fn assumption(status: &Status) -> Option<String> {
    let reads = status.c_ratio.filter(|_| status.c_ratio_assumed)?;
    Some(format!(
        "The model's prices are unknown, so the advice assumes that writing the cache costs {reads} times as much as reading it."
    ))
}
