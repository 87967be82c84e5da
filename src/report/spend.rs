//! Totals over calls.

use serde::{Deserialize, Serialize};

use crate::Tokens;
use crate::pricing::Rates;
use crate::record::ThreadKind;

/// The main thread's spend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MainSpend {
    /// The largest L so far.
    pub peak_context: u64,
    /// The totals.
    #[serde(flatten)]
    pub spend: Spend,
}

/// Totals over calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Spend {
    /// API responses.
    pub calls: u64,
    /// Null when any call has no known price.
    pub cost: Option<f64>,
    /// The cost of the calls that have a price.
    pub priced_cost: f64,
    /// The calls that have none.
    pub unpriced_calls: u64,
    /// The calls that have no list price, and count at the cost that the client recorded.
    #[serde(default)]
    pub client_priced_calls: u64,
    /// Tokens.
    pub tokens: Tokens,
    /// The spend of each model.
    pub models: Vec<ModelSpend>,
}

/// Totals over the main thread's compactions, cache pings and asides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SideSpend {
    /// API responses.
    pub calls: u64,
    /// The cost of the calls that have a price.
    pub priced_cost: f64,
    /// The calls that have none.
    pub unpriced_calls: u64,
    /// Tokens.
    pub tokens: Tokens,
}

/// One model's totals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModelSpend {
    /// The id as the transcript writes it.
    pub model: String,
    /// API responses.
    pub calls: u64,
    /// Null when the model has no known price.
    pub cost: Option<f64>,
    /// Tokens.
    pub tokens: Tokens,
    /// Its prices before any surcharge, such as that for a long context.
    #[serde(default)]
    pub price: Option<Rates>,
    /// The prices are the user's own, not the list's.
    #[serde(default)]
    pub is_own_price: bool,
}

/// One child's totals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ChildSpend {
    /// Its session id, or else the name of its file.
    pub id: String,
    /// What it was for.
    pub kind: ThreadKind,
    /// API responses.
    pub calls: u64,
    /// Null when any call has no known price.
    pub cost: Option<f64>,
    /// The cost of the calls that have a price.
    pub priced_cost: f64,
}

/// The calls that a fork's parent made and pays for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Inherited {
    /// API responses.
    pub calls: u64,
    /// Null when any call has no known price.
    pub cost: Option<f64>,
    /// Neither the fork's file nor the parent's, which was not found, shows where the fork's own calls begin.
    pub is_uncertain: bool,
}
