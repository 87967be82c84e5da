//! What is stored of a handoff, as JSON in its row.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::handoff::Origin;
use crate::record::masking::mask;
use crate::secrets::Kind;

#[derive(Serialize, Deserialize)]
pub struct Package {
    pub summary: String,
    pub next_task: String,
    pub paths: Vec<StoredPath>,
    pub skills: Vec<String>,
    pub origin: Option<Origin>,
    /// The sessions behind it, its own first. A package of the store's version 1 has none.
    #[serde(default)]
    pub sessions: Vec<Writer>,
    #[serde(default)]
    pub is_draft: bool,
}

impl Package {
    /// The package as it may be stored.
    pub fn masked(mut self) -> Self {
        for text in [&mut self.summary, &mut self.next_task] {
            mask(text, Kind::Prose);
        }
        let of_paths = self.paths.iter_mut().flat_map(|kept| kept.symbols.iter_mut().chain([&mut kept.path]));
        for name in of_paths.chain(&mut self.skills) {
            mask(name, Kind::Id);
        }
        self
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("string keys always serialise")
    }
}

/// A session behind a handoff.
#[derive(Serialize, Deserialize)]
pub struct Writer {
    pub agent: Option<String>,
    pub id: Option<String>,
    /// Empty when only the id is known.
    pub transcript: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct StoredPath {
    pub path: String,
    pub symbols: Vec<String>,
    pub hash: Option<String>,
}
