//! The step report's writer.

use wasm_bindgen::prelude::*;

use super::convert::record_from_js;
use crate::ledger::steps::write;

/// A running step report with an empty ledger.
#[wasm_bindgen(js_name = openStepReport)]
pub fn open_step_report(
    #[wasm_bindgen(unchecked_param_type = "Opening")] opening: &JsValue,
) -> Result<String, JsError> {
    Ok(write::open(&record_from_js("opening", opening)?)?)
}

/// The report with one more row. Throws if the row would break a rule.
#[wasm_bindgen(js_name = addStep)]
pub fn add_step(
    report: &str,
    #[wasm_bindgen(unchecked_param_type = "ResolvedStep")] step: &JsValue,
) -> Result<String, JsError> {
    Ok(write::add_step(report, &record_from_js("step", step)?)?)
}

/// The report with its summary, cost and footer: `complete`, or `aborted` with the checks that it failed.
#[wasm_bindgen(js_name = finalizeStepReport)]
pub fn finalize_step_report(
    report: &str,
    #[wasm_bindgen(js_name = finishedAt)] finished_at: String,
) -> Result<String, JsError> {
    Ok(write::finalize(report, &write::Closing { finished_at, ..write::Closing::default() })?.text)
}
