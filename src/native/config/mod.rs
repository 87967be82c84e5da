//! Loads the settings file.

pub mod allowance;
pub mod prices;

use std::path::{Path, PathBuf};

use super::config::allowance::Learned;
use super::fs::{files, places};
use crate::host::Stamp;
use crate::{Result, Settings};

/// The settings in `file`, which must exist, or else in the usual place, where none is fine.
/// With them comes what the user's own restarts have shown, and any prices that they have loaded.
pub fn load(file: Option<&Path>) -> Result<Settings> {
    Ok(Settings { allowances: Learned::load().allowances(), ..chosen(file)? })
}

fn chosen(file: Option<&Path>) -> Result<Settings> {
    let loaded_prices = crate::state::prices::in_force(&super::Machine);
    let (path, text) = match (file, places::settings_file()) {
        (Some(file), _) => {
            (file.to_owned(), std::fs::read_to_string(file).map_err(files::failed("read", file))?)
        }
        (None, Ok(usual)) => match files::read_if_present(&usual)? {
            Some(text) => (usual, text),
            None => return Ok(Settings { loaded_prices, ..Settings::default() }),
        },
        (None, Err(_)) => return Ok(Settings { loaded_prices, ..Settings::default() }),
    };
    Settings::from_toml_beside(&text, &path.display().to_string(), loaded_prices)
}

/// The settings of a command that runs for long, which follow their file.
pub struct Reloading {
    /// The latest that could be read.
    pub settings: Settings,
    /// Why the file as it is now could not.
    pub problem: Option<String>,
    named: Option<PathBuf>,
    stamp: [Option<Stamp>; 2],
}

impl Reloading {
    pub fn new(file: Option<&Path>) -> Result<Self> {
        let stamp = stamp_of(file);
        Ok(Self { settings: load(file)?, problem: None, named: file.map(Path::to_owned), stamp })
    }

    /// Reads the file again if it has changed, and tells whether the settings have.
    pub fn refresh(&mut self) -> bool {
        let stamp = stamp_of(self.named.as_deref());
        if std::mem::replace(&mut self.stamp, stamp) == stamp {
            return false;
        }
        let loaded = load(self.named.as_deref());
        self.problem =
            loaded.as_ref().err().map(|error| format!("The earlier settings still apply: {error}"));
        loaded.is_ok_and(|settings| std::mem::replace(&mut self.settings, settings) != self.settings)
    }
}

/// Of the settings file, and of the loaded prices.
fn stamp_of(file: Option<&Path>) -> [Option<Stamp>; 2] {
    let settings = file.map(Path::to_owned).or_else(|| places::settings_file().ok());
    [settings, prices::path().ok()].map(|path| files::stamp_at(&path?))
}
