//! What capture remembers between two hooks: one line of JSON a file.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::native::fs::files;
use crate::native::work::record;
use crate::{Error, Result};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    note: T,
}

/// None for a file that is missing or damaged. One of another version is refused, and so left alone.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let text = files::read_if_present(path)?.unwrap_or_default();
    let line = text.lines().next().unwrap_or_default();
    match serde_json::from_str::<Versioned<serde::de::IgnoredAny>>(line) {
        Ok(Versioned { version, .. }) if version != VERSION => {
            Err(Error::Refused(format!("{} has version {version}, not {VERSION}", path.display())))
        }
        _ => Ok(serde_json::from_str::<Versioned<T>>(line).ok().map(|versioned| versioned.note)),
    }
}

pub fn write(path: &Path, note: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(&Versioned { version: VERSION, note });
    record::overwrite(path, &(line.map_err(|error| files::failed("write", path)(error.into()))? + "\n"))
}
