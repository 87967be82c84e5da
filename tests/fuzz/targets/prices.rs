//! Any bytes as the file of prices that a user loads. What is taken is stored, reads back, and gives real prices.

use carrycost::Settings;
use carrycost::pricing::convert::Converted;
use carrycost::pricing::{LoadedPrices, Tariff, Terms};
use carrycost::record::Tier;

pub fn run(bytes: &[u8]) {
    let Some(prices) = serde_json::from_slice(bytes).ok().and_then(|source| Converted::of(&source).ok())
    else {
        return;
    };
    let table = prices.table("2999-01-01", "a file");
    let loaded = LoadedPrices::in_file(&LoadedPrices::file_of(&table)).expect("a stored table reads back");
    let settings = Settings { loaded_prices: Some(loaded), ..Settings::default() };
    for line in table.lines().skip(1) {
        let [id, seller, listing] = Vec::from_iter(line.splitn(3, ' '))[..] else { panic!("{line}") };
        // JSON has null for a number without end, and the line would then be passed over.
        assert!(!listing.contains("null"), "{line}");
        let tariff = Tariff::served_by(seller, id, &settings);
        for (at, prompt) in [(None, 0), (Some(0), 1_000), (Some(1_796_004_000_000), u64::MAX)] {
            let terms = Terms { at, prompt, ..Terms::default() };
            for it in
                [Tier::Standard, Tier::Fast, Tier::Batch].iter().flat_map(|it| tariff.rates_at(terms, *it))
            {
                let each = [it.input, it.cache_read, it.cache_write_5m, it.cache_write_1h, it.output];
                assert!(each.iter().all(|rate| rate.is_finite() && *rate >= 0.0), "{line}");
            }
        }
    }
}
