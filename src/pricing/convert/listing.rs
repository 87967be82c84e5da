//! One model of genai-prices as a [`Listing`].

use std::collections::BTreeSet;

use serde_json::Value;

use super::json::{entries, list, text};
use crate::pricing::check::start_of_day;
use crate::pricing::schedule::{DAY_SECONDS, DatedPrices, Listing, PerKind};
use crate::record::Tier;

/// The most dollars that a million tokens can be believed to cost.
const DEAREST: f64 = 100_000.0;
const TIERS: [Tier; 4] = [Tier::Fast, Tier::Ultrafast, Tier::Flex, Tier::Batch];
/// The source's names for the parts of a request that choose a tier.
const TIER_FIELDS: [&str; 3] = ["service_tier", "speed", "processing"];

/// None for a model that is not priced by its tokens. An error says what cannot be read.
pub type Reading = Result<Option<Listing>, &'static str>;

pub fn of(model: &Value, supplement: &Value) -> Reading {
    let missing = &supplement["missingRates"][text(&model["id"])];
    let mut dated = Vec::new();
    for (limit, prices) in price_entries(model) {
        let prices = overlaid(missing, prices);
        if prices["input_mtok"].is_null() || prices["output_mtok"].is_null() {
            return Ok(None);
        }
        let entry = when(limit).ok_or("the date or the hours of a price cannot be read")?;
        let sizes = sizes(&prices).ok_or("a price is not a number from 0 to 100000")?;
        dated.push((DatedPrices { sizes, ..entry }, prices));
    }
    let Some((_, latest)) = dated.last() else { return Ok(None) };
    let search_fee = rate(&latest["web_searches_kcount"], 0).map(|thousand| thousand / 1e3);
    let mut factors = Vec::new();
    for tier in TIERS {
        let listed = tier_factors(tier, model, &dated).ok_or("the price of a service tier cannot be read")?;
        let known = supplement["factors"][tier.key()][text(&model["id"])].as_f64();
        factors.extend(known.filter(|_| listed.is_empty()).map(|factor| (tier, 0, [factor; 5])));
        factors.extend(listed);
    }
    let prices = dated.into_iter().map(|(entry, _)| entry).collect();
    Ok(Some(Listing { prices, factors, search_fee, ..Listing::default() }))
}

fn price_entries(model: &Value) -> Vec<(&Value, &Value)> {
    match model["prices"].as_array() {
        Some(entries) => entries.iter().map(|entry| (&entry["constraint"], &entry["prices"])).collect(),
        None => vec![(&Value::Null, &model["prices"])],
    }
}

fn overlaid(under: &Value, over: &Value) -> Value {
    let given = entries(under).chain(entries(over)).filter(|(_, price)| !price.is_null());
    Value::Object(given.map(|(name, price)| (name.clone(), price.clone())).collect())
}

fn when(limit: &Value) -> Option<DatedPrices> {
    let mut entry = DatedPrices::default();
    if let Some(date) = limit["start_date"].as_str() {
        entry.since = Some(start_of_day(date)?);
    }
    if !limit["start_time"].is_null() {
        entry.hours = Some((second_of_day(&limit["start_time"])?, second_of_day(&limit["end_time"])?));
    }
    (limit.is_null() || entry != DatedPrices::default()).then_some(entry)
}

fn second_of_day(time: &Value) -> Option<i64> {
    let at = crate::base::rfc3339::parse(&["2000-01-02T", text(time)].concat())?;
    Some((at / 1_000).rem_euclid(DAY_SECONDS))
}

fn sizes(prices: &Value) -> Option<Vec<(u64, PerKind)>> {
    let of_tokens = entries(prices).filter(|(name, _)| name.ends_with("_mtok"));
    let starts = of_tokens.flat_map(|(_, price)| list(&price["tiers"])).filter_map(|it| it["start"].as_u64());
    let starts = BTreeSet::from_iter(starts.chain([0]));
    starts.into_iter().map(|start| Some((start, rates(prices, start)?))).collect()
}

fn rates(prices: &Value, start: u64) -> Option<PerKind> {
    let price =
        |name: &str, otherwise| if prices[name].is_null() { otherwise } else { rate(&prices[name], start) };
    let input = price("input_mtok", None);
    let write = price("cache_write_mtok", input);
    let (read, long_write) = (price("cache_read_mtok", input), price("cache_write_1h_mtok", write));
    Some([input?, read?, write?, long_write?, price("output_mtok", None)?])
}

fn rate(price: &Value, start: u64) -> Option<f64> {
    let size = list(&price["tiers"]).filter(|size| size["start"].as_u64() <= Some(start));
    let size = size.max_by_key(|size| size["start"].as_u64());
    let rate = size.map_or_else(|| price.as_f64().or(price["base"].as_f64()), |size| size["price"].as_f64());
    rate.filter(|rate| (0.0..=DEAREST).contains(rate))
}

/// The source dates a tier's prices from the day that they were checked. As factors they also serve before that.
fn tier_factors(
    tier: Tier,
    model: &Value,
    dated: &[(DatedPrices, Value)],
) -> Option<Vec<(Tier, i64, PerKind)>> {
    let is_for_tier = |variant: &&Value| {
        let is_it = |(field, word): (&String, &Value)| {
            TIER_FIELDS.contains(&field.as_str()) && Tier::named(text(word)) == tier
        };
        entries(&variant["when"]).count() == 1 && entries(&variant["when"]).all(is_it)
    };
    let mut variants = Vec::new();
    for variant in list(&model["price_variants"]).filter(is_for_tier) {
        let limit = when(&variant["constraint"])?;
        variants.extend(limit.hours.is_none().then(|| (limit.since.unwrap_or(0), &variant["prices"])));
    }
    let mut factors = Vec::<(Tier, i64, PerKind)>::new();
    for since in BTreeSet::from_iter(variants.iter().map(|variant| variant.0)) {
        // The first variant that applies wins. One with no date goes with the latest standard prices.
        let (_, own) = variants.iter().find(|variant| variant.0 <= since)?;
        let applies =
            |entry: &DatedPrices| entry.hours.is_none() && (since == 0 || entry.since <= Some(since));
        let (_, standard) = dated.iter().rfind(|(entry, _)| applies(entry)).or(dated.first())?;
        let (usual, own) = (rates(standard, 0)?, rates(&overlaid(standard, own), 0)?);
        let each = std::array::from_fn(|kind| factor(own[kind], usual[kind]));
        if factors.last().is_none_or(|last| last.2 != each) {
            factors.push((tier, if factors.is_empty() { 0 } else { since }, each));
        }
    }
    Some(factors)
}

pub fn factor(price: f64, standard: f64) -> f64 {
    if standard > 0.0 { (price / standard * 1e6).round() / 1e6 } else { 1.0 }
}

/// The source cannot give a price both a date and hours, so DeepSeek's peak there is today's, on every day ever.
/// This starts it on its date, spares weekends from theirs, and makes it follow each day's off-peak price.
pub fn date_peak_hours(listing: &mut Listing, peak: &Value) -> Option<()> {
    let (peaks, all_day): (Vec<_>, Vec<_>) =
        listing.prices.iter().cloned().partition(|it| it.hours.is_some());
    let first = peaks.first().filter(|first| first.since.is_none())?;
    (first.hours?.0 == second_of_day(&peak["startsAt"])?).then_some(())?;
    let over_usual = factor(first.rates(0)?.input, all_day.last()?.rates(0)?.input);
    let (began, on_weekdays) =
        (start_of_day(text(&peak["since"])), start_of_day(text(&peak["weekdaysOnlySince"])));
    let mut prices = Vec::new();
    for since in BTreeSet::from_iter(all_day.iter().map(|entry| entry.since).chain([began, on_weekdays])) {
        let usual = &all_day.iter().rfind(|entry| entry.since <= since)?.sizes;
        prices.push(DatedPrices { since, sizes: usual.clone(), ..DatedPrices::default() });
        for DatedPrices { hours, .. } in peaks.iter().filter(|_| since >= began) {
            let sizes =
                usual.iter().map(|(above, rates)| (*above, rates.map(|rate| rate * over_usual))).collect();
            prices.push(DatedPrices { since, hours: *hours, weekdays: since >= on_weekdays, sizes });
        }
    }
    listing.prices = prices;
    Some(())
}
