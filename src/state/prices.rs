//! The price table that `carrycost prices load` has stored.

use std::path::PathBuf;

use super::stored::text_if_present;
use crate::base::loaded_prices::LoadedPrices;
use crate::host::{Host, Places};
use crate::{Error, Result};

pub fn path(host: &dyn Host) -> Result<PathBuf> {
    Ok(Places(host).data()?.join("prices.txt"))
}

/// None where the user has loaded no prices.
pub fn read(host: &dyn Host) -> Result<Option<LoadedPrices>> {
    let Ok(path) = path(host) else { return Ok(None) };
    let damaged = || Error::Refused(format!("{} is damaged, or of a later carrycost", path.display()));
    text_if_present(host, &path)?.map(|file| LoadedPrices::in_file(&file).ok_or_else(damaged)).transpose()
}

/// What settings carry. A file that cannot be read stops nothing: the built-in prices apply, and the reports say so.
pub fn in_force(host: &dyn Host) -> Option<LoadedPrices> {
    read(host).unwrap_or_else(|_| Some(LoadedPrices::damaged()))
}
