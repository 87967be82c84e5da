//! Signs that the prices behind a report may be wrong: the table's age, and clients that recorded other costs.

use serde::Serialize;

use super::Prices;
use super::schedule::DAY_SECONDS;
use super::table::Tables;
use crate::Settings;
use crate::base::loaded_prices::LoadedPrices;
use crate::base::money::Money;
use crate::base::order::sorted;
use crate::record::Call;

/// Makers bring out models and change prices every few weeks, so a table this old is likely to lack some.
const OLD_AFTER_DAYS: i64 = 60;
/// A difference is told from this share of the larger cost, and from this many dollars.
const LEAST_SHARE: f64 = 0.05;
const LEAST_DOLLARS: f64 = 0.01;

/// How far a report's prices can be trusted.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PriceCheck {
    /// The day of the table's newest prices.
    pub date: String,
    /// The table is one that the user loaded.
    pub is_loaded: bool,
    /// The user's table cannot be read, so the built-in one applies.
    pub is_file_damaged: bool,
    /// Some call was made more than 60 days after that day.
    pub is_old: bool,
    /// The largest difference first.
    pub disagreements: Vec<PriceDisagreement>,
}

/// A model whose calls cost something else by their client's record than by the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PriceDisagreement {
    /// The model, as the transcripts write it.
    pub model: String,
    /// Its calls that have both costs.
    pub calls: u64,
    /// Their US dollars by the table, before the settings' multiplier.
    pub list_cost: f64,
    /// Their US dollars as the client recorded them.
    pub client_cost: f64,
}

/// A [`PriceCheck`] of the calls so far.
#[derive(Default)]
pub(crate) struct PriceChecking {
    latest_at: Option<i64>,
    /// Each model, with its calls, their list cost and their recorded cost.
    models: Vec<(String, u64, Money, Money)>,
}

impl PriceChecking {
    pub fn add(&mut self, call: &Call, prices: &mut Prices) {
        self.latest_at = self.latest_at.max(call.usage.at);
        let Some(recorded) = call.usage.recorded_cost.filter(|_| !prices.is_for_exports()) else { return };
        let charge = prices.charge(call);
        let Some(listed) = charge.cost.filter(|_| !charge.is_clients && !prices.is_own(call)) else { return };
        let place = self.models.iter().position(|known| known.0 == *call.model).unwrap_or_else(|| {
            self.models.push((call.model.to_string(), 0, Money::default(), Money::default()));
            self.models.len() - 1
        });
        let (_, calls, ours, theirs) = &mut self.models[place];
        *calls += 1;
        *ours += Money::of(listed);
        *theirs += Money::of(recorded);
    }

    pub fn finish(self, settings: &Settings) -> PriceCheck {
        let gap = |it: &PriceDisagreement| (it.list_cost - it.client_cost).abs();
        let mut disagreements = Vec::new();
        for (model, calls, ours, theirs) in self.models {
            let it =
                PriceDisagreement { model, calls, list_cost: ours.dollars(), client_cost: theirs.dollars() };
            if gap(&it) >= LEAST_DOLLARS.max(LEAST_SHARE * it.list_cost.max(it.client_cost)) {
                disagreements.push(it);
            }
        }
        let disagreements = sorted(disagreements, |one, other| {
            gap(other).total_cmp(&gap(one)).then_with(|| one.model.cmp(&other.model))
        });
        PriceCheck { disagreements, ..PriceCheck::as_of(self.latest_at, settings) }
    }
}

impl PriceCheck {
    /// The table's date, and whether that is long before the Unix millisecond `at`.
    pub(crate) fn as_of(at: Option<i64>, settings: &Settings) -> Self {
        let tables = Tables::of(settings);
        let old_from = start_of_day(tables.date()).map(|second| second + OLD_AFTER_DAYS * DAY_SECONDS);
        Self {
            date: tables.date().to_owned(),
            is_loaded: tables.loaded.is_some(),
            is_file_damaged: settings.loaded_prices == Some(LoadedPrices::damaged()),
            is_old: at
                .filter(|_| !settings.is_for_exports)
                .zip(old_from)
                .is_some_and(|(at, second)| at / 1_000 > second),
            disagreements: Vec::new(),
        }
    }
}

/// The Unix second at which a UTC day such as `2026-12-21` starts.
pub(super) fn start_of_day(date: &str) -> Option<i64> {
    Some(crate::base::rfc3339::parse(&[date, "T00:00:00Z"].concat())? / 1_000)
}
