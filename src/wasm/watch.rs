//! The `Watch` class.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::catalogue::{Catalogue, paths_of};
use super::convert::record_from_js;
use super::host::{JsHost, text_of};
use super::moment;
use crate::discovery::{self, Entry, Scope};
use crate::project::path;

/// Chooses the session to show for some open folders. It moves on to a successor, or once its own session is
/// idle or over, to the only one that runs. Time alone can move it, so ask again every few seconds.
#[wasm_bindgen]
pub struct Watch {
    core: discovery::Watch,
    scopes: Vec<Scope>,
}

#[wasm_bindgen]
impl Watch {
    /// A watch over the sessions in and below `folders`, and in any worktree of their repositories.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: JsHost,
        #[wasm_bindgen(unchecked_param_type = "string[]")] folders: &JsValue,
    ) -> Result<Self, JsError> {
        let (host, folders) = (Arc::new(host.checked()?), record_from_js::<Vec<String>>("folders", folders)?);
        let scope = |folder: &String| Scope::of_open_folder(&path::canonical(folder, ""), host.clone());
        Ok(Self { core: discovery::Watch::default(), scopes: folders.iter().map(scope).collect() })
    }

    /// The path of the session to show now, even if its file has gone; null until there has been one.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn update(
        &mut self,
        catalogue: &Catalogue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
    ) -> Result<JsValue, JsError> {
        let (sessions, now) = (self.entries(catalogue), moment("nowMs", now_ms)?);
        while self.core.update(&sessions, &catalogue.core, &catalogue.host, now) {}
        Ok(self.core.followed().map_or(JsValue::NULL, |entry| text_of(&entry.source.path).into()))
    }

    /// The paths of the folders' sessions, the best to show first. None is a child.
    pub fn sessions(&self, catalogue: &Catalogue) -> Vec<String> {
        paths_of(self.entries(catalogue))
    }

    /// The live sessions that are not shown, to offer in place of the one that is.
    pub fn others(
        &self,
        catalogue: &Catalogue,
        #[wasm_bindgen(js_name = nowMs)] now_ms: f64,
    ) -> Result<Vec<String>, JsError> {
        let (sessions, now) = (self.entries(catalogue), moment("nowMs", now_ms)?);
        Ok(paths_of(self.core.others(&sessions, &catalogue.core, &catalogue.host, now)))
    }

    fn entries<'a>(&self, catalogue: &'a Catalogue) -> Vec<&'a Entry> {
        Scope::sessions_of_any(&self.scopes, &catalogue.core)
    }
}
