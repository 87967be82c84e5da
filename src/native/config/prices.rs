//! Stores the prices in a file that the user has downloaded from genai-prices.

use std::path::{Path, PathBuf};

use crate::base::loaded_prices::LoadedPrices;
use crate::native::fs::files;
use crate::native::{Machine, now};
use crate::pricing::convert::Converted;
use crate::query::{Day, Utc};
use crate::{Error, Result, state};

/// The published file has about 1 MB.
const MOST_MEGABYTES: u64 = 16;

pub fn path() -> Result<PathBuf> {
    state::prices::path(&Machine)
}

/// An error if the stored prices cannot be read, with the way out.
pub fn stored() -> Result<Option<LoadedPrices>> {
    state::prices::read(&Machine).map_err(|error| {
        error.advising("The built-in prices apply. Load your file again, or run `carrycost prices reset`")
    })
}

/// Puts the prices in `file` in force. Unless `is_forced`, they must be as new as those that are.
pub fn load(file: &Path, is_forced: bool) -> Result<()> {
    let unusable = |problem: String| {
        Error::Refused(format!("cannot use {}: {problem}. The prices are unchanged", file.display()))
    };
    let bytes = files::read_start(file, (MOST_MEGABYTES << 20) + 1).map_err(files::failed("read", file))?;
    if bytes.len() as u64 > MOST_MEGABYTES << 20 {
        return Err(unusable(format!(
            "it has over {MOST_MEGABYTES} MB, so it is not genai-prices' data.json"
        )));
    }
    let source = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
        .map_err(|error| unusable(why_no_json(&bytes, &error)))?;
    let prices = Converted::of(&source).map_err(|error| unusable(error.to_string()))?;
    let stored = stored().ok().flatten();
    let in_force = Converted::built_in_date().max(stored.as_ref().map_or("", LoadedPrices::date));
    let doubt = match prices.date.as_deref() {
        None => Some(format!("it names no date, so it may be older than your prices of {in_force}")),
        Some(date) if date < in_force => {
            Some(format!("its prices of {date} are older than yours of {in_force}"))
        }
        Some(_) => None,
    };
    if let Some(doubt) = doubt.filter(|_| !is_forced) {
        return Err(unusable(format!("{doubt}; --force loads it all the same")));
    }
    // A release that is only announced dates nothing, and a table older than the built-in one would not count.
    let today = Day::at(now(), &Utc).to_string();
    let date = prices.date.as_deref().unwrap_or_default().min(&today).max(Converted::built_in_date());
    files::replace(&path()?, LoadedPrices::file_of(&prices.table(date, "a file of genai-prices")).as_bytes())
}

fn why_no_json(bytes: &[u8], error: &serde_json::Error) -> String {
    match bytes.trim_ascii_start() {
        [] => "it is empty; download it again".to_owned(),
        [b'<', ..] => "it is a web page; download the raw file".to_owned(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is saved as UTF-16; save it as UTF-8".to_owned(),
        _ if error.is_eof() => "it is cut short; download it again".to_owned(),
        _ => format!("it is not JSON: {error}"),
    }
}
