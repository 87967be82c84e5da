//! The progress record, which travels as its stored text.

use js_sys::{Array, Function, JSON, Reflect};
use wasm_bindgen::prelude::*;

use super::convert::to_js;
use super::steps::string;
use crate::ledger::progress::{self, Entry, Fault, ProgressRecord};

/// One task's record. Store `text()` after each change.
#[wasm_bindgen]
pub struct Progress(ProgressRecord);

#[wasm_bindgen]
impl Progress {
    /// Reads a stored record. Throws with the line that is damaged.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue) -> Result<Self, JsError> {
        Ok(Self(ProgressRecord::parse(&string("text", text)?, "the record")?))
    }

    /// Starts a task from its `name`, its outcome as `text`, its `root`, and any `scope` and `anchor`.
    pub fn open(#[wasm_bindgen(unchecked_param_type = "Entry")] opening: &JsValue) -> Result<Self, JsError> {
        Ok(Self(ProgressRecord::open(entry_from(opening)?)?))
    }

    /// Adds evidence. Throws, and changes nothing, if it breaks a rule or holds what is private.
    pub fn record(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Entry")] entry: &JsValue,
    ) -> Result<(), JsError> {
        Ok(self.0.add(entry_from(entry)?)?)
    }

    /// The text to store.
    pub fn text(&self) -> String {
        self.0.text().to_owned()
    }

    /// The update that is due, now noted as sent; null if nothing changed for the user.
    #[wasm_bindgen(unchecked_return_type = "Update | null")]
    pub fn update(&mut self, detail: Option<bool>) -> Result<JsValue, JsError> {
        to_js(&self.0.update(detail.unwrap_or_default())?)
    }

    /// What the coordinator should do now.
    #[wasm_bindgen(unchecked_return_type = "NextStep[]")]
    pub fn next(&self) -> Result<JsValue, JsError> {
        to_js(&self.0.next_steps())
    }

    /// What the evidence supports now.
    #[wasm_bindgen(unchecked_return_type = "Readiness")]
    pub fn readiness(&self) -> String {
        self.0.readiness().word().to_owned()
    }

    /// Closes the task. `store` saves the text and returns what it then reads back. It is called once more
    /// if that differs, or if it throws an error whose `transient` is true.
    #[wasm_bindgen(unchecked_return_type = "Ending")]
    pub fn close(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "(text: string) => string")] store: &JsValue,
    ) -> Result<JsValue, JsError> {
        let store = store.dyn_ref::<Function>().ok_or_else(|| JsError::new("store: expected a function"))?;
        let mut attempt = |text: &str| match store.apply(&JsValue::NULL, &Array::of1(&text.into())) {
            Ok(stored) => Ok(stored.as_string().unwrap_or_default()),
            Err(error) => {
                let field = |key: &str| Reflect::get(&error, &key.into()).unwrap_or_default();
                let reason = field("message").as_string().unwrap_or_else(|| "the store failed".to_owned());
                Err(Fault { reason, is_transient: field("transient").is_truthy() })
            }
        };
        to_js(&self.0.close(String::new(), &mut attempt)?)
    }
}

/// Checks a worker's message against the limits of its kind.
#[wasm_bindgen(js_name = lintMessage, unchecked_return_type = "Lint")]
pub fn lint_message(
    #[wasm_bindgen(unchecked_param_type = "\"checkpoint\" | \"final\"")] kind: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "string")] message: &JsValue,
) -> Result<JsValue, JsError> {
    to_js(&progress::lint(&string("kind", kind)?, &string("message", message)?)?)
}

/// By way of JSON text, so that the wasm holds one reader of entries and not two.
fn entry_from(value: &JsValue) -> Result<Entry, JsError> {
    let json = JSON::stringify(value).ok().and_then(|json| json.as_string());
    Ok(Entry::from_json(&json.ok_or_else(|| JsError::new("entry: expected plain data"))?)?)
}
