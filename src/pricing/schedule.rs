//! The shape of the generated table: prices that vary with date, hour and prompt size.

use super::{Rates, Terms};

const DAY_SECONDS: i64 = 86_400;

#[derive(Debug)]
pub(super) struct Model {
    pub id: &'static str,
    pub extras: &'static Extras,
    /// The last entry that applies wins; the first always applies.
    pub prices: &'static [DatedPrices],
}

/// What a model charges besides its standard rates. None stands for not known.
#[derive(Debug)]
pub(super) struct Extras {
    /// The fast tier's price over the standard one.
    pub fast: Option<f64>,
    pub ultrafast: Option<f64>,
    /// Whether the model's maker halves the price of work that can wait.
    pub defers: bool,
    /// A regional Bedrock profile's price over the global one's.
    pub regional: f64,
    /// US dollars for one web search.
    pub search_fee: Option<f64>,
}

#[derive(Debug)]
pub(super) struct DatedPrices {
    pub when: When,
    /// For each size that a prompt must exceed: input, read, 5m write, 1h write, output.
    pub tiers: &'static [(u64, [f64; 5])],
}

#[derive(Debug)]
pub(super) enum When {
    Always,
    /// From this Unix second on.
    Since(i64),
    /// Between these seconds of each UTC day.
    Daily(i64, i64),
    /// Between these seconds of each UTC day from Monday to Friday.
    Weekdays(i64, i64),
}

impl When {
    fn covers(&self, second: Option<i64>) -> bool {
        let between =
            |from: i64, to: i64| second.is_some_and(|s| (from..to).contains(&s.rem_euclid(DAY_SECONDS)));
        // The epoch was a Thursday.
        let is_weekday = || second.is_some_and(|s| (s.div_euclid(DAY_SECONDS) + 3).rem_euclid(7) < 5);
        match *self {
            Self::Always => true,
            Self::Since(start) => second.is_none_or(|second| second >= start),
            Self::Daily(from, to) => between(from, to),
            Self::Weekdays(from, to) => between(from, to) && is_weekday(),
        }
    }
}

impl Model {
    pub fn rates(&self, terms: Terms) -> Rates {
        let second = terms.at.map(|at| at.div_euclid(1_000));
        let entry = self.prices.iter().rfind(|entry| entry.when.covers(second)).unwrap_or(&self.prices[0]);
        let tier = entry.tiers.iter().rfind(|(above, _)| terms.prompt > *above).unwrap_or(&entry.tiers[0]);
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = tier.1;
        Rates { input, cache_read, cache_write_5m, cache_write_1h, output }
    }
}
