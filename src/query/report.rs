//! What a query answers.

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use super::{Day, Key, Missing};
use crate::Tokens;
use crate::pricing::PriceCheck;

/// Calls summed by some keys. The rows add up to the total.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct UsageReport {
    /// The keys.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "UsageKey[]"))]
    pub by: Vec<Key>,
    /// The first day that was asked for; none for no limit.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub since: Option<Day>,
    /// The last day that was asked for; none for no limit.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub until: Option<Day>,
    /// By each key in turn: times rise, and otherwise the dearest is first.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "(UsageSum & { [key in UsageKey | 'threadId' | 'title']?: string | null })[]")
    )]
    pub rows: Vec<UsageRow>,
    /// All rows together.
    pub total: UsageSum,
    /// The models of the calls that have no price.
    pub unpriced_models: Vec<String>,
    /// What every cost was multiplied by.
    pub price_multiplier: f64,
    /// Whether any call counts at a price from the settings.
    pub has_own_prices: bool,
    /// The price table's date, and any sign that it is wrong.
    pub price_check: PriceCheck,
    /// The plan's fee, if the settings give one and there are calls.
    pub plan: Option<PlanFee>,
    /// What the total leaves out.
    pub missing: Missing,
}

impl UsageReport {
    /// Whether a row's cost leaves out calls: unpriced ones, or in a session's row those that its files lack.
    pub fn is_short(&self, row: &UsageRow) -> bool {
        row.sum.cost.is_none() || row.value(Key::Session).is_some_and(|id| self.missing.lacks_some_of(id))
    }
}

/// What some calls come to. Costs are US dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct UsageSum {
    /// How many there are.
    pub calls: u64,
    /// Their tokens.
    pub tokens: Tokens,
    /// None if any has no price.
    pub cost: Option<f64>,
    /// The cost of those that have one.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
}

/// A subscription's fee, to set beside the list prices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PlanFee {
    /// US dollars a month.
    pub monthly_fee: f64,
    /// The period's days. An open end stops at the first or the last call.
    pub days: u32,
    /// The fee for those days.
    pub fee: f64,
}

/// The calls that agree in every key. In JSON it has a field for each key, beside those of its sum.
#[derive(Clone, Debug, PartialEq)]
pub struct UsageRow {
    /// Each key with its value, which is none where the calls do not tell.
    pub values: Vec<(Key, Option<String>)>,
    /// The child's id, in a report by session and thread.
    pub thread_id: Option<String>,
    /// The branch's project, in a report by branch and not by project.
    pub branch_project: Option<String>,
    /// The session's title, for a caller that knows it to fill in.
    pub title: Option<String>,
    /// What the calls come to.
    pub sum: UsageSum,
}

impl UsageRow {
    /// Its value for one key.
    pub fn value(&self, key: Key) -> Option<&str> {
        self.values.iter().find(|(own, _)| *own == key)?.1.as_deref()
    }
}

impl Serialize for UsageRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("UsageRow", self.values.len() + 8)?;
        for (key, value) in &self.values {
            row.serialize_field(key.name(), value)?;
        }
        for (name, value) in
            [("threadId", &self.thread_id), ("project", &self.branch_project), ("title", &self.title)]
        {
            if value.is_some() {
                row.serialize_field(name, value)?;
            }
        }
        row.serialize_field("calls", &self.sum.calls)?;
        row.serialize_field("tokens", &self.sum.tokens)?;
        row.serialize_field("cost", &self.sum.cost)?;
        row.serialize_field("pricedCost", &self.sum.priced_cost)?;
        row.serialize_field("unpricedCalls", &self.sum.unpriced_calls)?;
        row.end()
    }
}
