//! List prices: which model an id means, and what a call to it costs.

mod aliases;
mod charge;
mod family;
mod model_id;
pub(crate) mod prices;
mod schedule;
#[rustfmt::skip]
mod table;

pub use charge::Charge;
pub use family::{bytes_per_token, provider_cache_seconds};
use model_id::{Region, moving_name};
pub use model_id::{canonical_id, short_name};
use schedule::{Extras, Model};
use serde::{Deserialize, Serialize};

use crate::record::Tier;
use crate::{Settings, Tokens};

/// What inference held to the United States costs over the list price.
const US_ONLY_FACTOR: f64 = 1.1;
/// The same for AWS GovCloud.
const GOVERNMENT_FACTOR: f64 = 1.2;
/// What the flex and batch tiers cost.
const DEFERRED_FACTOR: f64 = 0.5;
const FREE: Rates =
    Rates { input: 0.0, cache_read: 0.0, cache_write_5m: 0.0, cache_write_1h: 0.0, output: 0.0 };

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

    /// What `missed` tokens of a call's unread prompt cost over reading them from the cache, in US dollars.
    pub(crate) fn over_reading(&self, missed: u64, tokens: &Tokens) -> f64 {
        let unread = Tokens { cache_read: 0, output: 0, ..*tokens };
        missed as f64 * (self.cost(&unread) / unread.prompt().max(1) as f64 - self.cache_read / 1e6).max(0.0)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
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
    /// Rates that do not come from the table: the user's own, or those of a free variant.
    fixed: Option<Rates>,
    pub(crate) is_own: bool,
    listed: Option<&'static Model>,
    /// What the region that the id names costs over the list price.
    region_factor: f64,
}

impl Tariff {
    /// The prices for a model id as a transcript writes it.
    pub fn of(model: &str, settings: &Settings) -> Self {
        let written = canonical_id(model);
        let alias = settings.aliases.iter().find(|(name, _)| canonical_id(name) == written);
        let target = alias.map_or(model, |(_, target)| target);
        let id = canonical_id(target);
        let own = own_rates(&id, settings);
        let fixed = own.or(is_free(&id).then_some(FREE));
        let listed = listed(&moving_name(target).unwrap_or(id));
        let region_factor = match (Region::of(target).or_else(|| Region::of(model)), fixed, listed) {
            (Some(Region::Government), None, _) => GOVERNMENT_FACTOR,
            (Some(Region::Commercial), None, Some(model)) => model.extras.regional,
            _ => 1.0,
        };
        Self { fixed, is_own: own.is_some(), listed, region_factor }
    }

    /// The rates for one call in the standard tier, or in the fast one if `terms` says so.
    /// None when no price is known.
    pub fn rates(&self, terms: Terms) -> Option<Rates> {
        self.rates_at(terms, Tier::Standard)
    }

    /// The rates for one call in `tier`; none when the model has no known price in it.
    /// `terms.fast` counts only beside the standard tier.
    pub fn rates_at(&self, terms: Terms, tier: Tier) -> Option<Rates> {
        let standard = self.fixed.or_else(|| self.listed.map(|model| model.rates(terms)))?;
        if standard == FREE {
            return Some(FREE);
        }
        let extras = self.extras();
        let urgency = match tier {
            Tier::Standard if !terms.fast => 1.0,
            Tier::Standard | Tier::Fast => extras?.fast?,
            Tier::Ultrafast => extras?.ultrafast?,
            Tier::Flex | Tier::Batch => {
                extras.is_none_or(|extras| extras.defers).then_some(DEFERRED_FACTOR)?
            }
            Tier::Unknown => return None,
        };
        // A call held to the United States by its region does not pay for that twice.
        let place = self.region_factor.max(if terms.us_only { US_ONLY_FACTOR } else { 1.0 });
        Some(standard.times(urgency * place))
    }

    /// US dollars for one web search that the provider runs; none when that is not known.
    pub fn search_fee(&self) -> Option<f64> {
        self.extras()?.search_fee
    }

    fn extras(&self) -> Option<&'static Extras> {
        self.listed.map(|model| model.extras)
    }
}

fn listed(id: &str) -> Option<&'static Model> {
    table::MODELS.binary_search_by(|listed| listed.id.cmp(id)).ok().map(|row| &table::MODELS[row])
}

fn own_rates(id: &str, settings: &Settings) -> Option<Rates> {
    let (_, price) = settings.models.iter().find(|(name, _)| canonical_id(name) == id)?;
    let cache_write_5m = price.cache_write_5m.unwrap_or(price.input);
    Some(Rates {
        input: price.input.0,
        cache_read: price.cache_read.0,
        cache_write_5m: cache_write_5m.0,
        cache_write_1h: price.cache_write_1h.unwrap_or(cache_write_5m).0,
        output: price.output.0,
    })
}

/// OpenRouter marks the variants that it does not charge for.
fn is_free(id: &str) -> bool {
    id.ends_with(":free")
}

/// The cRatio taken for a model whose prices give none.
pub fn assumed_c_ratio(model: &str, lifetime: Lifetime) -> f64 {
    match (canonical_id(model).contains("claude"), lifetime) {
        (true, Lifetime::FiveMinutes) => 12.5,
        (true, Lifetime::OneHour) => 20.0,
        (false, _) => 10.0,
    }
}

/// `rates` as a restart policy weighs them: in cache reads.
pub(crate) fn in_reads(rates: Option<Rates>, c_ratio: f64) -> crate::policy::Prices {
    let over_read = |price: fn(Rates) -> f64| {
        rates.map(|rates| price(rates) / rates.cache_read).filter(|ratio| ratio.is_finite())
    };
    crate::policy::Prices::new(c_ratio, over_read(|rates| rates.input), over_read(|rates| rates.output))
}
