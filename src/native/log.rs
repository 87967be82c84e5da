//! The details of what went wrong, for the file that `CARRYCOST_LOG` names.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::files;
use crate::text::printable;

/// Adds one line to the log, if there is one. A log that cannot be written is no reason to fail.
pub fn failure(cause: &impl Display) {
    // Opening a named pipe would wait for a reader.
    let is_file = |path: &PathBuf| path.metadata().map_or(true, |found| found.is_file());
    let Some(path) = log_file().filter(is_file) else { return };
    let command = std::env::args_os().nth(1).unwrap_or_default();
    let line = format!("{:.3} {}: {cause}", jiff::Timestamp::now(), command.display());
    let log = files::open_creating(&path, File::options().append(true));
    let _ = log.and_then(|mut log| log.write_all((printable(&line) + "\n").as_bytes()));
}

/// Asks the environment itself, since the machine that `places` asks writes to the log.
fn log_file() -> Option<PathBuf> {
    let named = PathBuf::from(std::env::var_os("CARRYCOST_LOG").filter(|value| !value.is_empty())?);
    let in_home = named.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Some(in_home.unwrap_or(named))
}
