//! JSON files that carrycost stores, each with a `version`.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files;
use crate::{Error, Result};

#[derive(Serialize)]
pub struct Versioned<T> {
    pub version: u32,
    #[serde(flatten)]
    pub content: T,
}

/// None when there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path, version: u32) -> Result<Option<T>> {
    let parsed = files::read_if_present(path)?.map(|text| parse(&text, version)).transpose();
    parsed.map_err(|error| Error::BadLine {
        name: path.display().to_string(),
        line: error.line().max(1),
        problem: error.to_string().replace(&format!(" at line {} column", error.line()), " at column"),
    })
}

/// The version is read first, since a later one may have any shape.
pub fn parse<T: DeserializeOwned>(text: &str, version: u32) -> serde_json::Result<T> {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str::<Head>(text)?.version {
        found if found == version => serde_json::from_str(text),
        found => Err(serde::de::Error::custom(format!(
            "expected version {version}, found {found}; update carrycost"
        ))),
    }
}

pub fn write(path: &Path, version: u32, content: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(&Versioned { version, content })
        .map_err(|error| Error::cannot(format!("write {}", path.display()), error))?;
    files::replace(path, (text + "\n").as_bytes())
}
