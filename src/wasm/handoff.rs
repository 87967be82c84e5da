//! Load tokens, and handoffs as text.

use wasm_bindgen::prelude::*;

use super::convert::record_from_js;
use crate::handoff::{self, Request};

/// Two content words of `nextTask` and a random word, such as `refactor-baseline-elk`.
#[wasm_bindgen(js_name = loadToken)]
pub fn load_token(
    #[wasm_bindgen(js_name = nextTask, unchecked_param_type = "string")] next_task: &JsValue,
) -> Result<String, JsError> {
    let next_task = next_task.as_string().ok_or_else(|| JsError::new("nextTask: expected a string"))?;
    Ok(handoff::load_token(&next_task)?)
}

/// Whether a handoff that keeps this many files, with this many tokens, is still the one that the advice prices.
#[wasm_bindgen(js_name = handoffCanKeep)]
pub fn handoff_can_keep(files: usize, tokens: f64) -> bool {
    files <= handoff::MAX_PATHS && tokens <= crate::policy::MOST_KEPT_TOKENS as f64
}

/// A handoff, such as a session's draft, as Markdown to paste into a fresh session.
#[wasm_bindgen(js_name = handoffMarkdown)]
pub fn handoff_markdown(
    #[wasm_bindgen(unchecked_param_type = "HandoffRequest")] handoff: &JsValue,
) -> Result<String, JsError> {
    Ok(record_from_js::<Request>("handoff", handoff)?.markdown())
}
