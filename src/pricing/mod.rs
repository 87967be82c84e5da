//! List prices: which model an id means, and what a call to it costs.

mod aliases;
mod charge;
mod check;
#[cfg(not(target_arch = "wasm32"))]
pub mod convert;
mod family;
mod lookup;
mod model_id;
mod prices;
mod rates;
mod schedule;
mod seller;
mod table;
mod tariff;

pub use charge::Charge;
pub(crate) use check::PriceChecking;
pub use check::{PriceCheck, PriceDisagreement};
pub use family::{bytes_per_token, provider_cache_seconds};
pub use model_id::{canonical_id, short_name};
pub use prices::Prices;
pub(crate) use prices::basis_in_words;
pub use rates::{Rates, Terms};

pub use crate::base::lifetime::Lifetime;
pub use crate::base::loaded_prices::LoadedPrices;
pub use tariff::Tariff;

/// The price of a cache write over that of a read, as it is taken for a model whose prices give none.
pub fn assumed_c_ratio(model: &str, lifetime: Lifetime) -> f64 {
    match (canonical_id(model).contains("claude"), lifetime) {
        (true, Lifetime::FiveMinutes) => 12.5,
        (true, Lifetime::OneHour) => 20.0,
        (false, _) => 10.0,
    }
}

/// Whether `model` is one of the built-in table's, in a spelling that tells nothing of whose it is.
pub(crate) fn is_public_model(model: &str) -> bool {
    let id = model_id::moving_name(model).unwrap_or_else(|| canonical_id(model));
    model_id::has_only_public_parts(model) && table::BUILT_IN.has(&id)
}

/// `rates` as a restart policy weighs them: in cache reads.
pub(crate) fn in_reads(rates: Option<Rates>, c_ratio: f64) -> crate::policy::RelativePrices {
    let over_read = |price: fn(Rates) -> f64| {
        rates.map(|rates| price(rates) / rates.cache_read).filter(|ratio| ratio.is_finite())
    };
    crate::policy::RelativePrices::new(
        c_ratio,
        over_read(|rates| rates.input),
        over_read(|rates| rates.output),
    )
}
