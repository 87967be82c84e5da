//! The `Session` class.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::convert::{from_js, from_optional_js, to_js};
use crate::Settings;
use crate::report::{self, Preview};
use crate::statusline::{self, Host, Look};

/// How much of a chunk is copied in at once. WebAssembly's memory never shrinks.
const SLICE_BYTES: u32 = 1 << 20;

/// One transcript, with its subagents' files, read so far.
#[wasm_bindgen]
pub struct Session {
    core: crate::Session,
    look: Look,
}

#[wasm_bindgen]
impl Session {
    /// An empty session. Throws on a setting that is unknown or out of range.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<JsValue>,
    ) -> Result<Self, JsError> {
        let settings: Settings = from_optional_js("settings", settings)?.unwrap_or_default();
        if let Some((_, problem)) = settings.dangling_alias() {
            return Err(JsError::new(&format!("settings.aliases: {problem}")));
        }
        let look =
            Look { style: settings.statusline.style, ascii: settings.statusline.ascii, ..Look::default() };
        Ok(Self { core: crate::Session::new(settings), look })
    }

    /// Reads the next bytes of the transcript. A chunk may end anywhere.
    pub fn push(&mut self, bytes: &Uint8Array) -> Result<(), JsError> {
        in_slices(bytes, |slice| self.core.push(slice))
    }

    /// Reads the next bytes of the subagent file called `name`.
    #[wasm_bindgen(js_name = pushSubagent)]
    pub fn push_subagent(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        bytes: &Uint8Array,
    ) -> Result<(), JsError> {
        let name = name.as_string().ok_or_else(|| JsError::new("name: expected a string"))?;
        in_slices(bytes, |slice| self.core.push_subagent(&name, slice))
    }

    /// The present reading and the totals.
    #[wasm_bindgen(unchecked_return_type = "Status")]
    pub fn status(&mut self) -> Result<JsValue, JsError> {
        to_js(&self.flushed().status())
    }

    /// The reading after each main-thread call.
    #[wasm_bindgen(unchecked_return_type = "History")]
    pub fn history(&mut self) -> Result<JsValue, JsError> {
        to_js(&self.flushed().history())
    }

    /// What the context holds, largest first.
    #[wasm_bindgen(unchecked_return_type = "Buckets")]
    pub fn buckets(&mut self) -> Result<JsValue, JsError> {
        to_js(&self.flushed().buckets())
    }

    /// The status, history and buckets together.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&mut self) -> Result<JsValue, JsError> {
        to_js(&self.flushed().report())
    }

    /// The position and geometry with other files carried over, or another `cRatio`; null while the status
    /// is not reliable. The session stays as it is.
    #[wasm_bindgen(unchecked_return_type = "Preview | null")]
    pub fn preview(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Selection")] selection: &JsValue,
    ) -> Result<JsValue, JsError> {
        let selection = from_js("selection", selection)?;
        let core = self.flushed();
        to_js(&report::preview(&core.status(), &core.buckets(), &selection).map(Preview::from))
    }

    /// A handoff made of the last requests, open to-dos and latest files; null if there are none.
    #[wasm_bindgen(unchecked_return_type = "HandoffRequest | null")]
    pub fn draft(&mut self) -> Result<JsValue, JsError> {
        to_js(&self.flushed().draft())
    }

    /// The statusline, without colour, in `style` or else that of the settings.
    pub fn statusline(
        &mut self,
        #[wasm_bindgen(unchecked_optional_param_type = "Style")] style: Option<JsValue>,
    ) -> Result<String, JsError> {
        let look = Look { style: from_optional_js("style", style)?.unwrap_or(self.look.style), ..self.look };
        Ok(statusline::render(Some(&self.flushed().status()), &Host::default(), look))
    }

    fn flushed(&mut self) -> &crate::Session {
        self.core.flush();
        &self.core
    }
}

/// Unchecked, a string or an `ArrayBuffer` would be read as zeros or as nothing.
fn in_slices(bytes: &Uint8Array, mut read: impl FnMut(&[u8])) -> Result<(), JsError> {
    if !js_sys::ArrayBuffer::is_view(bytes) || bytes.byte_length() != bytes.length() {
        return Err(JsError::new(
            "bytes: expected a Uint8Array; for text, use new TextEncoder().encode(text)",
        ));
    }
    for start in (0..bytes.length()).step_by(SLICE_BYTES as usize) {
        read(&bytes.subarray(start, start.saturating_add(SLICE_BYTES)).to_vec());
    }
    Ok(())
}
