//! The JSON files that carrycost keeps in its data folder, each with a `version`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::host::{self, Host, Places};
use crate::{Error, Result};

/// One such file.
#[derive(Clone, Copy)]
pub struct StoredJson {
    /// Its path within the data folder.
    pub name: &'static str,
    pub version: u32,
}

impl StoredJson {
    pub fn path(self, host: &dyn Host) -> Result<PathBuf> {
        Ok(Places(host).data()?.join(self.name))
    }

    /// The default where there is no such file.
    pub fn read<T: DeserializeOwned + Default>(self, host: &dyn Host) -> Result<T> {
        self.read_from(self.version, host)
    }

    /// Reads a file of any version from `oldest` on, all of which `T` must be able to hold.
    pub fn read_from<T: DeserializeOwned + Default>(self, oldest: u32, host: &dyn Host) -> Result<T> {
        let path = self.path(host)?;
        let Some(text) = text_if_present(host, &path)? else { return Ok(T::default()) };
        self.parse_from(oldest, &text).map_err(|error| bad_json(&path, &error))
    }

    pub fn parse<T: DeserializeOwned>(self, text: &str) -> serde_json::Result<T> {
        self.parse_from(self.version, text)
    }

    /// The version is read first, since a later one may have any shape.
    fn parse_from<T: DeserializeOwned>(self, oldest: u32, text: &str) -> serde_json::Result<T> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let bytes = text.trim_start_matches('\u{feff}').as_bytes();
        match serde_json::from_slice::<Head>(bytes)?.version {
            found if (oldest..=self.version).contains(&found) => serde_json::from_slice(bytes),
            found => Err(serde::de::Error::custom(format!(
                "expected version {}, found {found}; update carrycost",
                self.version
            ))),
        }
    }
}

pub fn bad_json(path: &Path, error: &serde_json::Error) -> Error {
    Error::BadLine {
        name: path.display().to_string(),
        line: error.line().max(1),
        problem: error.to_string().replace(&format!(" at line {} column", error.line()), " at column"),
    }
}

pub fn text_if_present(host: &dyn Host, path: &Path) -> Result<Option<String>> {
    match host::text_at(host, path) {
        Ok(text) => Ok(Some(text)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(source) => Err(Error::File { action: "read", name: path.display().to_string(), source }),
    }
}
