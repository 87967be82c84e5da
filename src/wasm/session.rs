//! The `Session` class.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::convert::{from_js, from_optional_js, record_from_js, to_js};
use super::disk::{self, Disk};
use crate::Settings;
use crate::present::SessionWords;
use crate::present::statusline::{self, LiveFacts, Look, words};
use crate::project::{Choice, Overrides};
use crate::report::{self, Preview};

/// How much of a chunk is copied in at once. WebAssembly's memory never shrinks.
const SLICE_BYTES: u32 = 1 << 20;

/// A file for the host to write in carrycost's data folder.
#[derive(serde::Serialize, tsify::Tsify)]
pub struct StoredFile {
    name: String,
    text: String,
}

/// One transcript, with its subagents' files, read so far.
#[wasm_bindgen]
pub struct Session {
    core: crate::Session,
    look: Look,
    disk: Option<disk::DiskWorkspace>,
}

#[wasm_bindgen]
impl Session {
    /// An empty session, which follows the ignore rules and overrides on `disk` if given one.
    /// Throws on a setting that is unknown or out of range.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "Settings")] settings: Option<JsValue>,
        #[wasm_bindgen(unchecked_optional_param_type = "Disk")] disk: Option<Disk>,
    ) -> Result<Self, JsError> {
        let settings = settings_of(settings)?;
        let look =
            Look { style: settings.statusline.style, ascii: settings.statusline.ascii, ..Look::default() };
        let disk = disk.map(disk::DiskWorkspace::new);
        let core = match disk.clone() {
            Some(disk) => crate::Session::in_workspace(settings, Box::new(disk)),
            None => crate::Session::new(settings),
        };
        Ok(Self { core, look, disk })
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
        Ok(statusline::render(Some(&self.flushed().status()), &LiveFacts::default(), look))
    }

    /// The gate or backstop alert on show, in words, with the advice.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn notice(&mut self) -> JsValue {
        notice_of(self.flushed())
    }

    /// The session's name, origin and cost, in words.
    #[wasm_bindgen(unchecked_return_type = "SessionWords")]
    pub fn words(&mut self) -> Result<JsValue, JsError> {
        let core = self.flushed();
        to_js(&SessionWords::of(&core.status(), core.name()))
    }

    /// Why the overrides on the disk could not be used.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn problem(&self) -> JsValue {
        self.disk.as_ref().and_then(disk::DiskWorkspace::problem).map_or(JsValue::NULL, JsValue::from)
    }

    /// The project's overrides file with these files included or excluded. A new session will follow it.
    #[wasm_bindgen(unchecked_return_type = "StoredFile")]
    pub fn choose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string[]")] paths: &JsValue,
        included: bool,
    ) -> Result<JsValue, JsError> {
        self.core.flush();
        let disk = self.disk.as_ref();
        chosen(&self.core, paths, included, &|root| disk.map(|disk| disk.stored_overrides(root)))
    }

    fn flushed(&mut self) -> &crate::Session {
        self.core.flush();
        &self.core
    }
}

pub(super) fn settings_of(settings: Option<JsValue>) -> Result<Settings, JsError> {
    let settings: Settings = from_optional_js("settings", settings)?.unwrap_or_default();
    match settings.dangling_alias() {
        Some((_, problem)) => Err(JsError::new(&format!("settings.aliases: {problem}"))),
        None => Ok(settings),
    }
}

pub(super) fn notice_of(session: &crate::Session) -> JsValue {
    let status = session.status();
    let advice = words::handoff(&status).map(|advice| format!(" {advice}")).unwrap_or_default();
    words::alert(&status).map_or(JsValue::NULL, |alert| (alert + &advice).into())
}

/// The overrides that are `stored` for the session's checkout, with a choice for `paths`, as a `StoredFile`.
pub(super) fn chosen(
    session: &crate::Session,
    paths: &JsValue,
    included: bool,
    stored: &dyn Fn(&str) -> Option<crate::Result<Overrides>>,
) -> Result<JsValue, JsError> {
    let paths: Vec<String> = record_from_js("paths", paths)?;
    let Some((root, overrides)) = session.project().and_then(|root| Some((root, stored(root)?))) else {
        return Err(JsError::new("there is no disk or no project to save the choice for"));
    };
    let (mut overrides, in_view) = (overrides?, session.buckets().files);
    let choice = if included { Choice::Include } else { Choice::Exclude };
    for path in &paths {
        match path.strip_suffix('/') {
            Some(folder) => overrides.choose_folder(folder, Some(choice)),
            None => overrides.choose_file(path, Some(choice), in_view.iter().map(|file| file.path.as_str())),
        }
    }
    to_js(&StoredFile { name: Overrides::file_name(root), text: overrides.to_json(root) })
}

/// Unchecked, a string or an `ArrayBuffer` would be read as zeros or as nothing.
pub(super) fn in_slices(bytes: &Uint8Array, mut read: impl FnMut(&[u8])) -> Result<(), JsError> {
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
