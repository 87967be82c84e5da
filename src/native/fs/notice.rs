//! Word of something that carrycost did or met unasked, kept until a command or a hook can show it.

use std::fs;
use std::path::PathBuf;

use super::{files, log, places};
use crate::Result;

fn file() -> Result<PathBuf> {
    Ok(places::data()?.join("notice.txt"))
}

/// Adds a line, unless the same one is waiting already.
pub fn leave(line: &str) {
    let add = || {
        let waiting = files::read_if_present(&file()?)?.unwrap_or_default();
        if waiting.lines().any(|known| known == line) {
            return Ok(());
        }
        files::replace(&file()?, format!("{waiting}{line}\n").as_bytes())
    };
    add().unwrap_or_else(|error| log::failure(&error));
}

/// The lines that are waiting. Of several who ask at once, one gets them.
pub fn take() -> Vec<String> {
    let taken = || {
        let file = file().ok()?;
        let text = fs::read_to_string(&file).ok()?;
        fs::remove_file(&file).ok().map(|()| text.lines().map(str::to_owned).collect())
    };
    taken().unwrap_or_default()
}
