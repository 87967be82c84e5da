//! Loads the settings file.

use std::path::Path;

use super::allowance::Learned;
use super::{files, places};
use crate::{Result, Settings};

/// The settings in `file`, which must exist, or else in the usual place, where none is fine.
/// With them comes what the user's own restarts have shown.
pub fn load(file: Option<&Path>) -> Result<Settings> {
    Ok(Settings { allowances: Learned::load().allowances(), ..chosen(file)? })
}

fn chosen(file: Option<&Path>) -> Result<Settings> {
    let (path, text) = match (file, places::settings_file()) {
        (Some(file), _) => {
            (file.to_owned(), std::fs::read_to_string(file).map_err(files::failed("read", file))?)
        }
        (None, Ok(usual)) => match files::read_if_present(&usual)? {
            Some(text) => (usual, text),
            None => return Ok(Settings::default()),
        },
        (None, Err(_)) => return Ok(Settings::default()),
    };
    Settings::from_toml(&text, &path.display().to_string())
}
