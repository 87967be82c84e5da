//! The work ledger's writer.

use wasm_bindgen::prelude::*;

use super::convert::{record_from_js, to_js};
use crate::ledger::work::{Line, TaskId, Title};

/// One line of an event file. Throws if `id` is no task id.
#[wasm_bindgen(js_name = workRow)]
pub fn work_row(
    id: &str,
    kind: &str,
    #[wasm_bindgen(unchecked_param_type = "[key: string, value: string][]")] fields: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<String, JsError> {
    let fields: Vec<(String, String)> = record_from_js("fields", fields)?;
    let row = Line::row(super::moment("nowMs", now_ms)?, &TaskId::new(id)?, kind);
    Ok(fields.iter().fold(row, |row, (key, value)| row.with(key, value)).text())
}

/// The rating and the parent that a title names.
#[wasm_bindgen(js_name = workTitle, unchecked_return_type = "Title")]
pub fn work_title(text: &str) -> Result<JsValue, JsError> {
    to_js(&Title::read(&[text]))
}
