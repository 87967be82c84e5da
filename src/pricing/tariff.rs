//! Finds a model's rates: in the user's settings or the table, and for a call's tier and region.

use super::model_id::{BedrockRegion, canonical_id, moving_name};
use super::rates::{Rates, Terms};
use super::schedule::{Extras, Model};
use super::table;
use crate::Settings;
use crate::record::Tier;

/// What inference held to the United States costs over the list price.
const US_ONLY_FACTOR: f64 = 1.1;
/// What inference in AWS GovCloud costs over the list price.
const GOVERNMENT_FACTOR: f64 = 1.2;
/// What the flex and batch tiers cost.
const DEFERRED_FACTOR: f64 = 0.5;
const FREE: Rates =
    Rates { input: 0.0, cache_read: 0.0, cache_write_5m: 0.0, cache_write_1h: 0.0, output: 0.0 };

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
        let region_factor =
            match (BedrockRegion::of(target).or_else(|| BedrockRegion::of(model)), fixed, listed) {
                (Some(BedrockRegion::Government), None, _) => GOVERNMENT_FACTOR,
                (Some(BedrockRegion::Commercial), None, Some(model)) => model.extras.regional,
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

pub(super) fn listed(id: &str) -> Option<&'static Model> {
    table::MODELS.binary_search_by(|listed| listed.id.cmp(id)).ok().map(|row| &table::MODELS[row])
}

pub(super) fn own_rates(id: &str, settings: &Settings) -> Option<Rates> {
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
pub(super) fn is_free(id: &str) -> bool {
    id.ends_with(":free")
}
