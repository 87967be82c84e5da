//! Values on their way to and from JavaScript.

use js_sys::{Function, JSON, Map, Object};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::settings::in_plain_words;

/// The value as its JSON would parse: plain objects, numbers, and null for what is missing.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Reads the argument called `name`. It goes by way of a JSON value, since reading an object's fields
/// directly would overlook a misspelt one.
pub fn from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T, JsError> {
    let json = json_of(value).ok_or_else(|| JsError::new(&format!("{name}: expected plain data")))?;
    serde_path_to_error::deserialize(&json).map_err(|error| refusal(name, &error))
}

/// Reads an argument's known fields, with a third of the code that [`from_js`] takes for each type.
pub fn record_from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value.clone()).map_err(|error| mistyped(name, &error))
}

fn mistyped(name: &str, error: &serde_wasm_bindgen::Error) -> JsError {
    JsError::new(&format!("{name}: {}", in_plain_words(error.to_string().trim_start_matches("Error: "))))
}

/// Reads back a report that this package made. Naming only the fields that are needed keeps the wasm small.
pub fn report_from_js<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value.clone())
        .map_err(|_| JsError::new(&format!("{name}: expected what Session.{name}() returns")))
}

/// Reads an argument that may be left out.
pub fn from_optional_js<T: DeserializeOwned>(
    name: &str,
    value: Option<JsValue>,
) -> Result<Option<T>, JsError> {
    value.map(|value| from_js(name, &value)).transpose()
}

/// Passes each count on to `listener`, if there is one.
pub fn teller(listener: Option<Function>) -> impl Fn(u64) {
    move |count| {
        if let Some(listener) = &listener {
            let _ = listener.call1(&JsValue::NULL, &(count as f64).into());
        }
    }
}

/// JSON would turn NaN into null and a `Map` into `{}`, and both would pass for "not set".
fn json_of(value: &JsValue) -> Option<serde_json::Value> {
    let faithful =
        Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|_key, value: JsValue| match value.as_f64() {
            Some(number) if !number.is_finite() => number.to_string().into(),
            _ if value.is_instance_of::<Map>() => Object::from_entries(&value).map_or(value, JsValue::from),
            _ => value,
        });
    let text = JSON::stringify_with_replacer(value, faithful.as_ref()).ok()?.as_string()?;
    serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()
}

fn refusal(name: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> JsError {
    let field: String = error.path().iter().map(|step| format!(".{step}")).collect();
    JsError::new(&format!("{name}{field}: {}", in_plain_words(&error.inner().to_string())))
}
