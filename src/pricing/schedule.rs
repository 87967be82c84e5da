//! One model's prices, which vary with date, hour, prompt size and tier.

use serde::{Deserialize, Serialize};

use super::{Rates, Terms};
use crate::record::Tier;

pub(super) const DAY_SECONDS: i64 = 86_400;

/// A figure each for input, cache read, five-minute write, one-hour write and output.
pub(super) type PerKind = [f64; 5];

/// A row of the table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Listing {
    /// The last entry that applies wins, and the first if none does.
    pub prices: Vec<DatedPrices>,
    /// A tier's prices over the standard ones, from a Unix second on. Its first entry also counts before that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub factors: Vec<(Tier, i64, PerKind)>,
    /// A regional Bedrock profile's price over the global one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regional: Option<f64>,
    /// US dollars for one web search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_fee: Option<f64>,
    /// Whoever serves the model charges its maker's price. Hosts set their own for any other.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_closed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct DatedPrices {
    /// From this Unix second on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<i64>,
    /// Between these seconds of each UTC day, which may span midnight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hours: Option<(i64, i64)>,
    /// From Monday to Friday only.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub weekdays: bool,
    /// The rates above each size of prompt, starting with 0.
    pub sizes: Vec<(u64, PerKind)>,
}

impl DatedPrices {
    fn covers(&self, second: Option<i64>) -> bool {
        let Some(second) = second else { return self.hours.is_none() };
        let is_within = |(from, to): (i64, i64)| {
            (second - from).rem_euclid(DAY_SECONDS) < (to - from).rem_euclid(DAY_SECONDS)
        };
        // The epoch was a Thursday.
        let is_weekday = (second.div_euclid(DAY_SECONDS) + 3).rem_euclid(7) < 5;
        self.since.is_none_or(|start| second >= start)
            && self.hours.is_none_or(is_within)
            && (is_weekday || !self.weekdays)
    }

    pub fn rates(&self, prompt: u64) -> Option<Rates> {
        let size = self.sizes.iter().rfind(|(above, _)| prompt > *above).or(self.sizes.first())?;
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = size.1;
        Some(Rates { input, cache_read, cache_write_5m, cache_write_1h, output })
    }
}

impl Listing {
    pub fn rates(&self, terms: Terms) -> Option<Rates> {
        let second = terms.at.map(|at| at.div_euclid(1_000));
        self.prices.iter().rfind(|entry| entry.covers(second)).or(self.prices.first())?.rates(terms.prompt)
    }

    /// What `tier` costs over the standard one at a Unix millisecond; none if that is not known.
    pub fn factors(&self, tier: Tier, at: Option<i64>) -> Option<PerKind> {
        let of_tier = || self.factors.iter().filter(|entry| entry.0 == tier);
        let begun = of_tier().rfind(|entry| at.is_none_or(|at| at.div_euclid(1_000) >= entry.1));
        Some(begun.or(of_tier().next())?.2)
    }
}
