//! Follows a loaded handoff until its segment ends. The transcript holds all that this needs.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agents::Body;
use crate::base::key::{Key, key_of};
use crate::context::segment::Segment;
use crate::pricing::Rates;
use crate::project::path;
use crate::report::Receipt;

/// Decoding takes many times a text's size, and no context could load a larger package.
const MAX_PACKAGE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Payback {
    receipt: Receipt,
    kept: Vec<Key>,
    note_cost: Option<f64>,
    /// The segment, and its context without kept files, at the first call after the load.
    start: Option<(u32, u64)>,
    /// Both in cache reads, which are known even when prices are not.
    cost: f64,
    saved: f64,
}

impl Payback {
    /// Starts following if the package knows where it came from.
    pub fn of(package: &Value, project: &str) -> Option<Self> {
        let paths =
            package["paths"].as_array().into_iter().flatten().filter_map(|kept| kept["path"].as_str());
        let kept: Vec<Key> =
            paths.map(|kept| key_of(&path::comparable(&path::canonical(kept, project)))).collect();
        let receipt = Receipt {
            load_token: crate::base::text::clipped(package["load_token"].as_str()?, 100).to_owned(),
            previous_context: package["origin"]["context"].as_u64()?,
            fresh_context: 0,
            kept_files: kept.len(),
            reread_files: 0,
            reread_tokens: 0,
            calls: 0,
            cost: Some(0.0),
            saved: Some(0.0),
            paid_back_after: None,
            summary: String::new(),
        };
        Some(Self {
            receipt,
            kept,
            note_cost: package["origin"]["cost"].as_f64(),
            start: None,
            cost: 0.0,
            saved: 0.0,
        })
    }

    /// The context that was handed off, until a call has paid for the load.
    pub fn just_loaded(&self) -> Option<u64> {
        self.start.is_none().then_some(self.receipt.previous_context)
    }

    /// Takes in the call that has just grown `segment`.
    pub fn advance(&mut self, segment: &Segment, rates: Option<Rates>, c_ratio: f64) {
        let reread = self.kept.iter().filter_map(|kept| segment.holdings.files.get(*kept));
        let (files, tokens) =
            reread.fold((0, 0), |(files, tokens), file| (files + 1, tokens + file.holding.tokens));
        let (number, loaded) =
            *self.start.get_or_insert((segment.number, segment.context.saturating_sub(tokens)));
        if number != segment.number {
            return;
        }
        let receipt = &mut self.receipt;
        (receipt.reread_files, receipt.reread_tokens) = (files, tokens);
        let written = (loaded + tokens).saturating_sub(receipt.fresh_context);
        receipt.fresh_context += written;
        receipt.calls += 1;
        let read_price = rates.map(|rates| rates.cache_read / 1e6);
        let note = self
            .note_cost
            .take()
            .zip(read_price.filter(|price| *price > 0.0))
            .map(|(cost, price)| cost / price);
        let cost = note.unwrap_or(0.0) + written as f64 * c_ratio;
        let saved = receipt.previous_context.saturating_sub(receipt.fresh_context) as f64;
        let add = |sum: Option<f64>, reads: f64| sum.zip(read_price).map(|(sum, price)| sum + reads * price);
        (receipt.cost, receipt.saved) = (add(receipt.cost, cost), add(receipt.saved, saved));
        (self.cost, self.saved) = (self.cost + cost, self.saved + saved);
        receipt.paid_back_after =
            receipt.paid_back_after.or(Some(receipt.calls)).filter(|_| self.saved >= self.cost);
    }

    /// None until a call has paid for the load.
    pub fn receipt(&self) -> Option<Receipt> {
        self.start.map(|_| Receipt { summary: self.receipt.in_words(), ..self.receipt.clone() })
    }
}

/// The loaded handoff that `output` holds, if it is one.
pub(super) fn package_of(output: Body) -> Option<Value> {
    if !output.opening().contains("load_token") || output.size().bytes > MAX_PACKAGE_BYTES {
        return None;
    }
    package_in(&Value::String(output.text()))
}

/// Clients wrap a tool's JSON in status lines, in lists, and in strings within more JSON.
fn package_in(value: &Value) -> Option<Value> {
    match value {
        Value::Object(fields) if fields.contains_key("load_token") && fields.contains_key("origin") => {
            Some(value.clone())
        }
        Value::Object(fields) => fields.values().find_map(package_in),
        Value::Array(items) => items.iter().find_map(package_in),
        Value::String(text) => {
            let json = crate::base::surrogates::mended(&text[text.find(['{', '['])?..]);
            package_in(&serde_json::Deserializer::from_slice(&json).into_iter().next()?.ok()?)
        }
        _ => None,
    }
}
