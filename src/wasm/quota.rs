//! The quota query.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{record_from_js, to_js};
use super::moment;
use crate::query::quota::{Observation, Spent, windows};
use crate::record::QuotaReading;

/// What the quota query needs to know of a call.
#[derive(Deserialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct QuotaCall {
    /// When it was made, in Unix milliseconds.
    at: i64,
    /// The session that pays for it.
    session_id: String,
    /// Its list cost; null if it has none.
    cost: Option<f64>,
}

/// One agent's quota windows at `nowMs`, from its readings and each of its calls once, both in any order.
#[wasm_bindgen(unchecked_return_type = "QuotaWindow[]")]
pub fn quota(
    #[wasm_bindgen(unchecked_param_type = "Agent")] agent: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "QuotaReading[]")] readings: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "QuotaCall[]")] calls: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let readings: Vec<QuotaReading> = record_from_js("readings", readings)?;
    let readings = Vec::from_iter(readings.into_iter().map(Observation::from));
    let calls: Vec<QuotaCall> = record_from_js("calls", calls)?;
    let calls = Vec::from_iter(calls.iter().map(|call| Spent::new(call.at, &call.session_id, call.cost)));
    to_js(&windows(record_from_js("agent", agent)?, &readings, &calls, moment("nowMs", now_ms)?))
}
