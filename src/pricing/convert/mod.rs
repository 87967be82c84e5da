//! Turns the data of genai-prices into a price table: for the built-in one, and for a file that a user loads.

mod json;
mod listing;
mod names;

use std::collections::BTreeMap;

use serde_json::Value;

use super::check::start_of_day;
use super::schedule::Listing;
use super::seller::{GEMINI_API, HOSTS};
use super::table::{BUILT_IN, FORMAT, MAKER};
use super::tariff::{DEFERRED_FACTOR, is_free};
use super::{Terms, canonical_id};
use crate::record::Tier;
use crate::{Error, Result};
use json::{entries, list, text};
use listing::Reading;

/// The makers of models that coding agents run on. The last two also resell others' models.
const MAKERS: [&str; 11] = [
    "anthropic",
    "openai",
    "x-ai",
    "deepseek",
    "zai",
    "moonshotai",
    "minimax",
    "meta",
    "xiaomi",
    "google",
    "mistral",
];
/// Those whose flex and batch tiers cost half.
const HALVING_MAKERS: [&str; 4] = ["anthropic", "openai", "google", "mistral"];
/// How the names start of the models that cost their maker's price everywhere.
const CLOSED_MODELS: [&str; 9] = ["chat", "claude", "codex", "gemini", "gpt", "grok", "o1", "o3", "o4"];
const NOT_FOR_CODING: &str =
    "audio embed ft: guard image live moderation ocr realtime rerank search transcribe tts voice voxtral";
/// Words before a date that show the source's notes to be written on that day or later.
const PAST_EVENTS: [&str; 4] = ["released ", "verified ", "verified on ", "checked "];

/// Prices in the making, by model id and seller.
pub struct Converted {
    rows: BTreeMap<(String, &'static str), Listing>,
    supplement: Value,
    /// The latest day on which the source saw a model come out or checked a price. The file has no date of its own.
    pub date: Option<String>,
}

impl Converted {
    /// Reads a `data.json` of genai-prices: its list of providers, alone or beside its units.
    pub fn of(source: &Value) -> Result<Self> {
        let providers = source.get("providers").unwrap_or(source);
        let supplement = serde_json::from_str(include_str!("supplement.json")).unwrap_or_default();
        let mut converted = Self { rows: BTreeMap::new(), supplement, date: latest_past_event(providers) };
        converted.add(providers)?;
        if converted.rows.is_empty() {
            return Err(Error::Refused("it has no prices in the form of genai-prices' data.json".into()));
        }
        Ok(converted)
    }

    /// Adds the models that only a second source in the same form has, and returns a line for each model that the two
    /// price differently on this table's date.
    pub fn fill_from(&mut self, source: &Value) -> Result<Vec<String>> {
        let second = Self::of(source)?;
        let terms = Terms {
            at: self.date.as_deref().and_then(start_of_day).map(|at| at * 1_000),
            ..Terms::default()
        };
        let figures = |listing: &Listing| listing.rates(terms).map(|it| [it.input, it.cache_read, it.output]);
        let mut disagreements = Vec::new();
        for ((id, seller), theirs) in second.rows {
            let ours = self.rows.entry((id.clone(), seller)).or_insert_with(|| theirs.clone());
            if let (Some(ours), Some(theirs)) = (figures(ours), figures(&theirs))
                && ours.iter().zip(theirs).any(|(ours, theirs)| (ours - theirs).abs() > 0.01 * ours)
            {
                disagreements.push(format!("{id} {seller} {ours:?} {theirs:?}"));
            }
        }
        Ok(disagreements)
    }

    /// The date of the built-in table.
    pub fn built_in_date() -> &'static str {
        BUILT_IN.date()
    }

    /// The table's text. `credit` names its sources in the heading.
    pub fn table(&self, date: &str, credit: &str) -> String {
        let line = |((id, seller), listing): (&(String, &str), &Listing)| {
            format!("{id} {seller} {}\n", serde_json::to_string(listing).unwrap_or_default())
        };
        let mut lines = Vec::from_iter(self.rows.iter().map(line));
        lines.sort_unstable();
        format!("{FORMAT}{date}, from {credit}\n{}", lines.concat())
    }

    fn add(&mut self, providers: &Value) -> Result<()> {
        let makers = MAKERS.map(|maker| (maker, MAKER));
        let mut listed = Vec::new();
        for (provider, seller) in makers.into_iter().chain(HOSTS.map(|(host, _)| (host, host))) {
            for model in offered_by(provider, providers).filter(|model| is_wanted(provider, seller, model)) {
                let listing = self.listing(provider, model, providers).map_err(|problem| {
                    let id = crate::base::text::clipped(text(&model["id"]), 60);
                    Error::Refused(format!("for {id:?} of {provider}, {problem}"))
                })?;
                let Some(mut listing) = listing else { continue };
                if let Some(day) =
                    start_of_day(text(&self.supplement["reroutedByGeminiApi"][text(&model["id"])]))
                {
                    listed.push((GEMINI_API, model, listing.clone()));
                    listing.prices.retain(|prices| prices.since < Some(day));
                    listing.factors.retain(|(_, since, _)| *since < day);
                }
                listed.push((seller, model, listing));
            }
        }
        // A model's own id wins over another's rule.
        for (seller, model, listing) in &listed {
            self.list(names::exact(text(&model["id"]), &self.supplement), seller, listing);
        }
        for (seller, model, listing) in &listed {
            self.list(names::matched_by(&model["match"], &self.supplement), seller, listing);
        }
        let twins = entries(&self.supplement["samePriceAs"]).map(|(name, twin)| (name, text(twin), MAKER));
        let hosted =
            entries(&self.supplement["listedByHost"]).map(|(name, host)| (name, &**name, text(host)));
        for (name, twin, seller) in twins.chain(hosted) {
            let twin = canonical_id(twin);
            let found = self.rows.iter().find(|((id, own), _)| *own == seller && *id == twin);
            if let Some(listing) = found.map(|(_, listing)| listing.clone()) {
                self.rows.entry((canonical_id(name), MAKER)).or_insert(listing);
            }
        }
        Ok(())
    }

    fn list(&mut self, ids: Vec<String>, seller: &'static str, listing: &Listing) {
        for id in ids.into_iter().filter(|id| !id.is_empty() && id.bytes().all(|it| it.is_ascii_graphic())) {
            self.rows.entry((id, seller)).or_insert_with(|| listing.clone());
        }
    }

    fn listing(&self, provider: &str, model: &Value, providers: &Value) -> Reading {
        let Some(mut listing) = listing::of(model, &self.supplement)? else { return Ok(None) };
        let id = text(&model["id"]);
        if provider == "deepseek" {
            listing::date_peak_hours(&mut listing, &self.supplement["deepseekPeak"]);
        }
        for tier in [Tier::Flex, Tier::Batch] {
            if HALVING_MAKERS.contains(&provider) && listing.factors(tier, None).is_none() {
                listing.factors.push((tier, 0, [DEFERRED_FACTOR; 5]));
            }
        }
        listing.is_closed = is_closed(&canonical_id(id));
        if listing.is_closed {
            listing.regional =
                self.regional_factor(id, providers).or(self.supplement["regionalFactors"][id].as_f64());
        }
        Ok(Some(listing))
    }

    /// Bedrock lists a model twice where it has both kinds of profile.
    fn regional_factor(&self, id: &str, providers: &Value) -> Option<f64> {
        let id = canonical_id(id);
        let input_rate = |profile: &str| {
            let is_it = |offer: &&Value| {
                text(&offer["id"]).strip_prefix(profile).is_some_and(|name| canonical_id(name) == id)
            };
            let listing = listing::of(offered_by("aws", providers).find(is_it)?, &self.supplement).ok()??;
            Some(listing.rates(Terms::default())?.input)
        };
        Some(listing::factor(input_rate("regional.")?, input_rate("global.")?))
    }
}

fn offered_by<'a>(provider: &str, providers: &'a Value) -> impl Iterator<Item = &'a Value> {
    list(providers).filter(move |listed| listed["id"] == provider).flat_map(|listed| list(&listed["models"]))
}

fn is_closed(id: &str) -> bool {
    CLOSED_MODELS.iter().any(|start| id.starts_with(start)) && !id.starts_with("gpt-oss")
}

/// Whether a provider's model belongs in the table under `seller`.
fn is_wanted(provider: &str, seller: &str, model: &Value) -> bool {
    let id = canonical_id(text(&model["id"]));
    if is_free(&id) || NOT_FOR_CODING.split(' ').any(|word| id.contains(word)) {
        return false;
    }
    // The source files some hosts' prices under a maker: OpenAI sells no gpt-oss, and Mistral made no DeepSeek.
    let is_resold = match provider {
        "openai" => id.starts_with("gpt-oss"),
        "google" => id.starts_with("claude"),
        "mistral" => id.starts_with("deepseek") || id.starts_with("zai"),
        _ => false,
    };
    match seller {
        MAKER => !is_resold,
        "mistral" => is_resold,
        _ => {
            !id.contains("claude")
                && !is_closed(id.trim_start_matches("regional-").trim_start_matches("openai-"))
        }
    }
}

fn latest_past_event(providers: &Value) -> Option<String> {
    let mut latest = None;
    for model in list(providers).flat_map(|provider| list(&provider["models"])) {
        let note = text(&model["price_comments"]).to_ascii_lowercase();
        for after in PAST_EVENTS.iter().flat_map(|event| note.split(event).skip(1)) {
            latest =
                latest.max(after.get(..10).filter(|date| start_of_day(date).is_some()).map(str::to_owned));
        }
    }
    latest
}
