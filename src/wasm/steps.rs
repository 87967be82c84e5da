//! Step reports.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::ledger::steps;

/// The step ledger's estimate of the tokens in `text`, to the nearest 100.
#[wasm_bindgen(js_name = estimateTokens)]
pub fn estimate_tokens(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<f64, JsError> {
    Ok(steps::estimate(string("text", text)?.chars().count() as u64) as f64)
}

/// The rules that a step report breaks, and the figures that follow from its rows.
#[wasm_bindgen(js_name = checkReport, unchecked_return_type = "Check")]
pub fn check_report(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&steps::check(&string("text", text)?))
}

/// What could be better in a step report, though it is valid with it.
#[wasm_bindgen(js_name = reportWarnings, unchecked_return_type = "Violation[]")]
pub fn report_warnings(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&steps::review(&string("text", text)?).warnings)
}

/// A step report's check, steps and findings; null for text that is no report and has no ledger table.
#[wasm_bindgen(js_name = inspectReport, unchecked_return_type = "Inspection | null")]
pub fn inspect_report(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&steps::inspect(&string("text", text)?))
}

/// Whether `text` is meant as a step report, unlike a test plan that only has a table of steps.
#[wasm_bindgen(js_name = isStepReport)]
pub fn is_step_report(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<bool, JsError> {
    Ok(steps::is_report(&string("text", text)?))
}

/// The rules that `text` breaks if it is meant as a step report; none for other text, such as a test plan.
#[wasm_bindgen(js_name = errorsIfReport, unchecked_return_type = "Violation[]")]
pub fn errors_if_report(
    #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&steps::errors_if_report(&string("text", text)?))
}

/// The estimated reuse share across step reports, with each run once. Files that are no report are left out.
#[wasm_bindgen(js_name = reportTrend, unchecked_return_type = "Trend")]
pub fn report_trend(
    #[wasm_bindgen(unchecked_param_type = "{ name: string; text: string }[]")] files: &JsValue,
) -> Result<JsValue, JsError> {
    let files = files.dyn_ref::<Array>().ok_or_else(|| JsError::new("files: expected an array"))?;
    let mut reports = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let field = |key: &str| {
            string(&format!("files.{index}.{key}"), &Reflect::get(&file, &key.into()).unwrap_or_default())
        };
        let name = field("name")?;
        if let Some(report) = steps::inspect(&field("text")?) {
            reports.push((name, report));
        }
    }
    to_js(&steps::trend(&reports))
}

pub(super) fn string(name: &str, value: &JsValue) -> Result<String, JsError> {
    value.as_string().ok_or_else(|| JsError::new(&format!("{name}: expected a string")))
}
