//! List prices: which model an id means, and what a call to it costs.

mod aliases;
mod charge;
mod family;
mod model_id;
pub(crate) mod prices;
mod rates;
mod schedule;
#[rustfmt::skip]
mod table;
mod tariff;

pub use charge::Charge;
pub use family::{bytes_per_token, provider_cache_seconds};
pub use model_id::{canonical_id, short_name};
pub use rates::{Lifetime, Rates, Terms};
pub use tariff::Tariff;

/// The price of a cache write over that of a read, as it is taken for a model whose prices give none.
pub fn assumed_c_ratio(model: &str, lifetime: Lifetime) -> f64 {
    match (canonical_id(model).contains("claude"), lifetime) {
        (true, Lifetime::FiveMinutes) => 12.5,
        (true, Lifetime::OneHour) => 20.0,
        (false, _) => 10.0,
    }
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
