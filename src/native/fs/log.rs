//! The details of what went wrong, for the file that `CARRYCOST_LOG` names.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::{clock, files};
use crate::Result;
use crate::base::text::printable;
use crate::secrets::masked;

/// Adds one line to the log, if there is one. A log that cannot be written is no reason to fail.
pub fn failure(cause: &impl Display) {
    let Some(path) = log_file() else { return };
    let command = std::env::args_os().nth(1).unwrap_or_default();
    let line = format!("{:.3} {}: {cause}", clock::timestamp(), command.display());
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, super::draft::PRIVATE);
    let log = files::open_creating(&path, options.append(true));
    let _ = log.and_then(|mut log| log.write_all((printable(&masked(&line)) + "\n").as_bytes()));
}

/// Takes carrycost's lines out of the log. The user chose the file, which other programs may write to as well.
pub fn forget() -> Result<()> {
    let Some(path) = log_file().filter(|path| path.exists()) else { return Ok(()) };
    let log = fs::read(&path).map_err(files::failed("read", &path))?;
    let others =
        Vec::from_iter(log.split_inclusive(|byte| *byte == b'\n').filter(|line| !is_ours(line))).concat();
    // In place, so that whoever has it open goes on writing to it.
    if others.len() < log.len() {
        fs::write(&path, others).map_err(files::failed("write", &path))
    } else {
        Ok(())
    }
}

/// Whether a line has the form that [`failure`] gives it.
fn is_ours(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let mut words = line.split(' ');
    let is_stamp =
        |word: &str| word.parse::<jiff::Timestamp>().is_ok_and(|time| format!("{time:.3}") == word);
    words.next().is_some_and(is_stamp) && words.next().is_some_and(|command| command.ends_with(':'))
}

/// Asks the environment itself, since the machine that `places` asks writes to the log.
fn log_file() -> Option<PathBuf> {
    let named = PathBuf::from(std::env::var_os("CARRYCOST_LOG").filter(|value| !value.is_empty())?);
    let in_home = named.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    // Opening a named pipe would wait for a reader.
    Some(in_home.unwrap_or(named)).filter(|path| path.metadata().map_or(true, |found| found.is_file()))
}
