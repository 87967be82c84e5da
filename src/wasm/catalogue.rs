//! The `Catalogue` class.

use std::cell::OnceCell;
use std::path::PathBuf;

use wasm_bindgen::prelude::*;

use super::convert::record_from_js;
use super::host::{JsHost, text_of};
use crate::discovery::{self, Entry, Folders};
use crate::project::path;

/// The sessions in some folders of a host. A file is looked into again only when it has changed.
#[wasm_bindgen]
pub struct Catalogue {
    pub(super) core: discovery::Catalogue,
    pub(super) host: JsHost,
    folders: Vec<PathBuf>,
    /// By session id, as they were when first asked for after the latest update.
    titles: OnceCell<Vec<(String, String)>>,
}

#[wasm_bindgen]
impl Catalogue {
    /// Finds the sessions in and below `folders`, or else in the agents' own and those that the settings list.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: JsHost,
        #[wasm_bindgen(unchecked_optional_param_type = "string[]")] folders: Option<JsValue>,
    ) -> Result<Self, JsError> {
        let host = host.checked()?;
        let mut core = discovery::Catalogue::default();
        let folders = match folders {
            Some(folders) => {
                let folders: Vec<String> = record_from_js("folders", &folders)?;
                let of_sessions = folders.iter().map(|folder| host.spelt(folder).into()).collect();
                Folders { of_sessions, listed: Vec::new() }
            }
            None => {
                let mut folders = Folders::of(&host)?;
                for folder in &mut folders.of_sessions {
                    *folder = host.spelt(text_of(folder)).into();
                }
                folders
            }
        };
        core.scan_all(&folders, &host);
        let folders = folders.of_sessions;
        Ok(Self { core, host, folders, titles: OnceCell::new() })
    }

    /// Looks again at a file or folder that has changed. One that has nothing to do with its folders is passed over.
    pub fn update(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] changed: &JsValue,
    ) -> Result<(), JsError> {
        let changed = path::canonical(&self.host.argument("changed", changed)?, "");
        self.core.update(&changed, &self.folders, &self.host);
        self.titles.take();
        Ok(())
    }

    /// The paths of the sessions that are nobody's child, the latest at work first.
    pub fn sessions(&self) -> Vec<String> {
        paths_of(self.core.newest_first())
    }

    /// The paths of the files that are a second copy of a session, which `sessions` leaves out.
    pub fn copies(&self) -> Vec<String> {
        let is_copy = |entry: &&Entry| !entry.outline.info.is_child() && self.core.is_lesser_copy(entry);
        paths_of(self.core.current().into_iter().filter(is_copy).collect())
    }

    /// The path of the transcript of the session with exactly this id.
    #[wasm_bindgen(js_name = pathOf)]
    pub fn path_of(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] id: &JsValue,
    ) -> Result<Option<String>, JsError> {
        let entry = self.core.with_id(&super::steps::string("id", id)?);
        Ok(entry.map(|entry| text_of(&entry.source.path).to_owned()))
    }

    /// The sessions that were at work in the hour before `nowMs`, and are not known to have ended.
    pub fn live(&self, #[wasm_bindgen(js_name = nowMs)] now_ms: f64) -> Result<Vec<String>, JsError> {
        let now = super::moment("nowMs", now_ms)?;
        Ok(paths_of(self.core.running(&self.core.newest_first(), &self.host, now)))
    }
}

impl Catalogue {
    /// The title that the session's agent keeps outside the transcript, or else the session's own name.
    pub(super) fn title_of<'a>(&'a self, session: &'a crate::Session) -> Option<&'a str> {
        let titles = self.titles.get_or_init(|| discovery::titles(&self.host));
        let kept = titles.iter().rfind(|(id, _)| Some(id.as_str()) == session.id());
        kept.map(|(_, title)| title.as_str()).or(session.name())
    }
}

pub(super) fn paths_of(entries: Vec<&Entry>) -> Vec<String> {
    entries.iter().map(|entry| text_of(&entry.source.path).to_owned()).collect()
}
