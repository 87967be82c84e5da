//! The JavaScript bindings. They convert values and compute nothing.

mod advice;
mod catalogue;
mod changes;
mod convert;
mod disk;
mod follower;
mod format;
mod handoff;
mod host;
mod places;
mod progress;
mod quota;
mod session;
mod steps;
mod steps_write;
mod usage;
mod watch;
mod work;
mod work_write;

use convert::{from_js, report_from_js, to_js};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::policy::geometry::Position;
use crate::report::Standing;

/// The last millisecond of the year 9998.
const LATEST_MOMENT: f64 = 253_370_764_799_999.0;

/// Where a position lies on the cost curve. Throws unless its four numbers are positive.
#[wasm_bindgen(unchecked_return_type = "Geometry")]
pub fn geometry(
    #[wasm_bindgen(unchecked_param_type = "Position")] position: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&checked(position)?.geometry())
}

/// The cost curve that a position lies on. Throws unless its four numbers are positive.
#[wasm_bindgen(unchecked_return_type = "Curve")]
pub fn curve(
    #[wasm_bindgen(unchecked_param_type = "Position")] position: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&checked(position)?.curve())
}

/// The position with other files carried over, or another `cRatio`; null while the status is not reliable.
#[wasm_bindgen(unchecked_return_type = "Position | null")]
pub fn preview(
    #[wasm_bindgen(unchecked_param_type = "Status")] status: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Buckets")] buckets: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Selection")] selection: &JsValue,
) -> Result<JsValue, JsError> {
    #[derive(Deserialize)]
    struct File {
        path: String,
        tokens: u64,
        included: bool,
    }
    #[derive(Deserialize)]
    struct Files {
        files: Vec<File>,
    }
    let standing: Standing = report_from_js("status", status)?;
    let Files { files } = report_from_js("buckets", buckets)?;
    let files = files.iter().map(|file| (file.path.as_str(), file.tokens, file.included));
    to_js(&standing.under(&from_js("selection", selection)?, files))
}

/// A generated Claude Code transcript that ends at `endMs`, in Unix milliseconds.
#[wasm_bindgen]
pub fn demo(#[wasm_bindgen(js_name = endMs)] end_ms: f64) -> Result<String, JsError> {
    Ok(crate::demo::transcript(moment("endMs", end_ms)?))
}

/// A month of generated Claude Code and Codex transcripts, of which the last is [`demo`]'s.
#[wasm_bindgen(js_name = demoMonth, unchecked_return_type = "Generated[]")]
pub fn demo_month(#[wasm_bindgen(js_name = endMs)] end_ms: f64) -> Result<JsValue, JsError> {
    to_js(&crate::demo::month(moment("endMs", end_ms)?))
}

fn moment(name: &str, milliseconds: f64) -> Result<i64, JsError> {
    if !(0.0..=LATEST_MOMENT).contains(&milliseconds) {
        return Err(JsError::new(&format!("{name}: expected Unix milliseconds, found {milliseconds}")));
    }
    Ok(milliseconds as i64)
}

fn checked(position: &JsValue) -> Result<Position, JsError> {
    Ok(from_js::<Position>("position", position)?.checked()?)
}
