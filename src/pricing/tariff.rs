//! Finds a model's rates: in the user's settings or the table, and for a call's tier and region.

use super::lookup;
use super::model_id::{BedrockRegion, canonical_id};
use super::rates::{Rates, Terms};
use super::schedule::Listing;
use super::seller::Seller;
use super::table::Tables;
use crate::Settings;
use crate::record::Tier;

/// What inference held to the United States costs over the list price.
const US_ONLY_FACTOR: f64 = 1.1;
/// What inference in AWS GovCloud costs over the list price.
const GOVERNMENT_FACTOR: f64 = 1.2;
/// What the flex and batch tiers cost, where no price of their own is listed.
pub(super) const DEFERRED_FACTOR: f64 = 0.5;
const FREE: Rates =
    Rates { input: 0.0, cache_read: 0.0, cache_write_5m: 0.0, cache_write_1h: 0.0, output: 0.0 };

/// A model's price list, looked up once and then asked for each call.
#[derive(Clone, Debug)]
pub struct Tariff {
    /// Rates that do not come from the table: the user's own, or those of a free model.
    fixed: Option<Rates>,
    pub(crate) is_own: bool,
    pub(super) listed: Option<Listing>,
    /// The tier that the model's id names.
    tier: Tier,
    /// What the region that the id names costs over the list price.
    region_factor: f64,
    /// A host may have set the price, and hosts change theirs with no record that the table could follow.
    pub(super) may_be_hosted: bool,
}

impl Tariff {
    /// The prices for a model id as a transcript writes it, from a provider that is not known.
    pub fn of(model: &str, settings: &Settings) -> Self {
        Self::served_by("", model, settings)
    }

    /// The prices for a model id and a provider, both as a transcript writes them.
    pub fn served_by(provider: &str, model: &str, settings: &Settings) -> Self {
        let written = canonical_id(model);
        let alias = settings.aliases.iter().find(|(name, _)| canonical_id(name) == written);
        let target = alias.map_or(model, |(_, target)| target);
        let (id, seller) = (canonical_id(target), Seller::of(provider, target));
        let own = own_rates(&id, settings);
        let (listed, tier) = lookup::find(Tables::of(settings), target, seller.host).unzip();
        let is_closed = listed.as_ref().is_some_and(|listing| listing.is_closed);
        let is_local = seller.is_local && !is_closed && alias.is_none();
        let fixed = own.or((is_local || is_free(&id)).then_some(FREE));
        let region_factor = match (BedrockRegion::of(target).or_else(|| BedrockRegion::of(model)), fixed) {
            (Some(BedrockRegion::Government), None) => Some(GOVERNMENT_FACTOR),
            (Some(BedrockRegion::Commercial), None) => listed.as_ref().and_then(|listing| listing.regional),
            _ => None,
        };
        Self {
            fixed,
            is_own: own.is_some(),
            listed,
            // The user's price for such an id is that of its tier already.
            tier: tier.filter(|_| own.is_none()).unwrap_or_default(),
            region_factor: region_factor.unwrap_or(1.0),
            may_be_hosted: !is_closed && !seller.is_maker && own.is_none() && alias.is_none(),
        }
    }

    /// The rates for one call in the standard tier, or in the fast one if `terms` says so.
    /// None when no price is known.
    pub fn rates(&self, terms: Terms) -> Option<Rates> {
        self.rates_at(terms, Tier::Standard)
    }

    /// The rates for one call in `tier`; none when the model has no known price in it.
    /// `terms.fast` and a tier in the model's id count only beside the standard tier.
    pub fn rates_at(&self, terms: Terms, tier: Tier) -> Option<Rates> {
        let standard = self.fixed.or_else(|| self.listed.as_ref()?.rates(terms))?;
        if standard == FREE {
            return Some(FREE);
        }
        let tier = match tier {
            Tier::Standard if terms.fast => Tier::Fast,
            Tier::Standard => self.tier,
            tier => tier,
        };
        let rates = match (tier, &self.listed) {
            (Tier::Standard, _) => standard,
            (Tier::Flex | Tier::Batch, None) => standard.times(DEFERRED_FACTOR),
            (_, listed) => standard.times_each(listed.as_ref()?.factors(tier, terms.at)?),
        };
        // A call held to the United States by its region does not pay for that twice.
        Some(rates.times(self.region_factor.max(if terms.us_only { US_ONLY_FACTOR } else { 1.0 })))
    }

    /// US dollars for one web search that the provider runs; none when that is not known.
    pub fn search_fee(&self) -> Option<f64> {
        self.listed.as_ref()?.search_fee
    }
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

/// OpenRouter, OpenCode and others mark the variants that they do not charge for.
pub(super) fn is_free(id: &str) -> bool {
    id.ends_with(":free") || id.ends_with("-free")
}
