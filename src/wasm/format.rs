//! Figures and names as the command prints them.

use wasm_bindgen::prelude::*;

use super::steps::string;
use crate::agents::Agent;
use crate::base::text;
use crate::present::{comparison, cost};

/// A token count in about three digits: `950`, `1.1k`, `167k`, `1.2M`.
#[wasm_bindgen(js_name = formatTokens)]
pub fn format_tokens(count: f64) -> String {
    text::tokens(count)
}

/// A whole count with its thousands set apart: `19,981`.
#[wasm_bindgen(js_name = formatCount)]
pub fn format_count(count: f64) -> String {
    text::count(count.round() as u64)
}

/// US dollars, with enough digits that a small amount does not read as nothing; `unknown` for null.
#[wasm_bindgen(js_name = formatDollars)]
pub fn format_dollars(amount: Option<f64>) -> String {
    text::dollars_or_unknown(amount)
}

/// The difference of two amounts as they are shown, with its sign: `+$1.50`, `-$0.04`.
#[wasm_bindgen(js_name = formatChange)]
pub fn format_change(before: f64, after: f64) -> String {
    comparison::signed(comparison::change(before, after))
}

/// The fields by which a status, or a session of the overview, tells that its files lack calls.
const GAPS: [&str; 5] = ["skippedLines", "cutFiles", "unknownChildren", "unknownCalls", "isIncomplete"];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Pick<Status, \"pricedCost\" | \"unpricedCalls\">")]
    pub type Sum;
    #[wasm_bindgen(method, getter, js_name = pricedCost)]
    fn priced_cost(this: &Sum) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = unpricedCalls)]
    fn unpriced_calls(this: &Sum) -> Option<f64>;
}

fn parts_of(sum: &Sum) -> Result<(f64, u64), JsError> {
    let parts = sum.is_object().then(|| sum.priced_cost().zip(sum.unpriced_calls())).flatten();
    let (cost, calls) =
        parts.ok_or_else(|| JsError::new("status: expected what Session.status() returns"))?;
    Ok((cost, calls as u64))
}

/// A session's cost, which may lack some calls: `$1.20`, `$1.20 + 3 unpriced calls` or `3 unpriced calls`.
#[wasm_bindgen(js_name = formatCost)]
pub fn format_cost(status: &Sum) -> Result<String, JsError> {
    parts_of(status).map(|(priced, unpriced)| cost::known(priced, unpriced))
}

/// A session's cost where room is short: `$1.20`, `$1.20+?` or `unknown`.
#[wasm_bindgen(js_name = formatShortCost)]
pub fn format_short_cost(status: &Sum) -> Result<String, JsError> {
    let has = |field: &&str| js_sys::Reflect::get(status, &(*field).into()).is_ok_and(|it| it.is_truthy());
    parts_of(status).map(|(priced, unpriced)| cost::in_cell(priced, unpriced > 0 || GAPS.iter().any(has)))
}

/// A fraction as a whole percentage, rounded down.
#[wasm_bindgen(js_name = formatPercent)]
pub fn format_percent(fraction: f64) -> String {
    format!("{}%", text::percent(fraction))
}

/// A span in its two largest units at most: `45s`, `12m`, `3h 5m`, `2d`.
#[wasm_bindgen(js_name = formatDuration)]
pub fn format_duration(seconds: f64) -> String {
    text::duration(seconds as u64)
}

/// The product's name for a status's `agent`; empty for null.
#[wasm_bindgen(js_name = agentName)]
pub fn agent_name(#[wasm_bindgen(unchecked_param_type = "Agent | null")] agent: &JsValue) -> String {
    agent.as_string().and_then(|key| Agent::named(&key)).map_or("", Agent::name).to_owned()
}

/// The names of the agents that can be read here as in a sentence, with `conjunction` before the last.
#[wasm_bindgen(js_name = agentNames)]
pub fn agent_names(
    #[wasm_bindgen(unchecked_param_type = "string")] conjunction: &JsValue,
) -> Result<String, JsError> {
    Ok(Agent::listed_where(|agent| !agent.profile().has_database, &string("conjunction", conjunction)?))
}

/// Says which agents cannot be read here, and what to use for them.
#[wasm_bindgen(js_name = databaseNote)]
pub fn database_note() -> String {
    let agents = Agent::listed_where(|agent| agent.profile().has_database, "and");
    format!(
        "Sessions of {agents} are in a database that cannot be read here. For those, run carrycost view in a terminal."
    )
}
