//! The work ledger.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{record_from_js, to_js};
use crate::ledger::work::{self, EventFile, LiveRecord, Store};
use crate::present;

/// Event files, and the live records beside them.
#[derive(Deserialize, tsify::Tsify)]
struct WorkStore {
    /// A file's task ids come from its rows.
    files: Vec<WorkFile>,
    /// When left out, nobody knows which workers run, and no open turn is counted up to now.
    #[tsify(optional)]
    live: Option<Vec<WorkLive>>,
}

/// One `.events` file.
#[derive(Deserialize, tsify::Tsify)]
struct WorkFile {
    lane: String,
    text: String,
}

/// The texts of a task's `.busy-gen` and `.busy-state` files.
#[derive(Deserialize, tsify::Tsify)]
struct WorkLive {
    lane: String,
    id: String,
    #[serde(rename = "gen")]
    generation: Option<String>,
    state: Option<String>,
}

impl WorkStore {
    fn borrowed(&self) -> Store<'_> {
        let files = self.files.iter().map(|file| EventFile { lane: &file.lane, text: &file.text });
        let live = self.live.as_ref().map(|live| live.iter().map(WorkLive::borrowed).collect());
        Store { files: files.collect(), live, failures: Vec::new() }
    }
}

impl WorkLive {
    fn borrowed(&self) -> LiveRecord<'_> {
        let Self { lane, id, generation, state } = self;
        LiveRecord { lane, id, generation: generation.as_deref(), state: state.as_deref() }
    }
}

/// Every card with its minutes and budget, and the digests, at `nowMs`.
#[wasm_bindgen(js_name = workBoard, unchecked_return_type = "WorkBoard")]
pub fn work_board(
    #[wasm_bindgen(unchecked_param_type = "WorkStore")] store: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let store: WorkStore = record_from_js("store", store)?;
    to_js(&work::board(&store.borrowed(), super::moment("nowMs", now_ms)?))
}

/// The edges that `cursor` has not seen, and the cursor to store before showing them. Start with null.
#[wasm_bindgen(js_name = workSweep, unchecked_return_type = "WorkSweep")]
pub fn work_sweep(
    #[wasm_bindgen(unchecked_param_type = "WorkStore")] store: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "string | null")] cursor: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let store: WorkStore = record_from_js("store", store)?;
    let cursor: Option<String> = record_from_js("cursor", cursor)?;
    to_js(&work::sweep(&store.borrowed(), cursor.as_deref(), super::moment("nowMs", now_ms)?)?)
}

/// A first sweep for a reader that joins late: the digests that are due count as told.
#[wasm_bindgen(js_name = workCatchUp, unchecked_return_type = "WorkSweep")]
pub fn work_catch_up(
    #[wasm_bindgen(unchecked_param_type = "WorkStore")] store: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let store: WorkStore = record_from_js("store", store)?;
    to_js(&work::catch_up(&store.borrowed(), super::moment("nowMs", now_ms)?)?)
}

/// As `workSweep`, in plain words for a person. A null `cursor` starts as `workCatchUp` does.
#[wasm_bindgen(js_name = workNotices, unchecked_return_type = "WorkSweep")]
pub fn work_notices(
    #[wasm_bindgen(unchecked_param_type = "WorkStore")] store: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "string | null")] cursor: &JsValue,
    #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
) -> Result<JsValue, JsError> {
    let store: WorkStore = record_from_js("store", store)?;
    let cursor: Option<String> = record_from_js("cursor", cursor)?;
    to_js(&present::work::notices(&store.borrowed(), cursor.as_deref(), super::moment("nowMs", now_ms)?)?)
}
