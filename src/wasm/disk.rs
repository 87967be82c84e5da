//! A host's disk, for ignore rules and overrides.

use std::sync::{Arc, OnceLock};

use wasm_bindgen::prelude::*;

use crate::project::{Checkout, Overrides, Workspace, path};

#[wasm_bindgen(typescript_custom_section)]
const DISK: &str = r#"
/** A host's files. A method that throws counts as finding nothing. */
export interface Disk {
    /** Whether a file or folder is there. */
    exists(path: string): boolean;
    /** The text of a repository's ignore file, or of a linked worktree's `.git`. */
    read(path: string): string | null;
    /** The text of the user's ignore file for all repositories. */
    globalGitignore(): string | null;
    /** The text of the file `name` in carrycost's data folder. */
    stored(name: string): string | null;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Disk")]
    pub type Disk;
    #[wasm_bindgen(method, catch)]
    fn exists(this: &Disk, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &Disk, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = globalGitignore)]
    fn global_gitignore(this: &Disk) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn stored(this: &Disk, name: &str) -> Result<JsValue, JsValue>;
}

/// A disk as the core asks it.
#[derive(Clone)]
pub struct DiskWorkspace {
    disk: Disk,
    problem: Arc<OnceLock<String>>,
}

impl DiskWorkspace {
    pub fn new(disk: Disk) -> Self {
        Self { disk, problem: Arc::default() }
    }

    /// Why the overrides could not be used.
    pub fn problem(&self) -> Option<String> {
        self.problem.get().cloned()
    }

    pub fn stored_overrides(&self, root: &str) -> crate::Result<Overrides> {
        let name = Overrides::file_name(root);
        let text = self.disk.stored(&name).ok().and_then(|text| text.as_string());
        text.map_or_else(|| Ok(Overrides::default()), |text| Overrides::from_json(&text, &name))
    }
}

impl Workspace for DiskWorkspace {
    fn exists(&self, path: &str) -> bool {
        self.disk.exists(path).is_ok_and(|found| found.is_truthy())
    }

    fn read(&self, path: &str) -> Option<String> {
        self.disk.read(path).ok()?.as_string()
    }

    fn global_gitignore(&self) -> Option<String> {
        self.disk.global_gitignore().ok()?.as_string()
    }

    fn overrides(&self, root: &str) -> Overrides {
        self.stored_overrides(root).map_err(|error| self.problem.set(error.to_string())).unwrap_or_default()
    }
}

/// The main worktree of the repository that holds `directory`, or else that folder, as a status's `project` is.
#[wasm_bindgen(js_name = projectOf)]
pub fn project_of(
    #[wasm_bindgen(unchecked_param_type = "string")] directory: &JsValue,
    disk: Disk,
) -> Result<String, JsError> {
    let directory = path::canonical(&super::steps::string("directory", directory)?, "");
    Ok(Checkout::at(&directory, &DiskWorkspace::new(disk)).project)
}
