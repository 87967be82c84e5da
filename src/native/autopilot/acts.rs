//! Writes and clears the log of what the plugins have done, which [`crate::state::acts`] describes.

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;

use crate::Result;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::fs::versioned::Versioned;
use crate::native::store::Unwanted;
use crate::state::acts::{Act, LOG, LOGS};

/// Appends `act` in one write. The line break comes first, so that a torn line spoils no other.
pub fn log(act: &Act) -> Result<()> {
    let (path, entry) = (LOG.path(&Machine)?, Versioned { version: LOG.version, content: act });
    let append = || {
        let line = format!("\n{}", serde_json::to_string(&entry)?);
        files::open_creating(&path, File::options().append(true))?.write_all(line.as_bytes())
    };
    append().map_err(files::failed("write", &path))
}

/// Removes the acts that go with the `unwanted` calls, which were made in `sessions`.
pub fn forget(unwanted: &Unwanted, sessions: &HashSet<String>) -> Result<()> {
    // An act names no project, and may be of a session that the history never held.
    let is_of_any_session = unwanted.project.is_none() && unwanted.session.is_none();
    let is_unwanted = |act: Act| {
        (is_of_any_session || sessions.contains(&act.session))
            && unwanted.before.is_none_or(|before| act.at < before)
    };
    for (log, read_line) in LOGS {
        let path = log.path(&Machine)?;
        let Some(text) = files::read_if_present(&path)? else { continue };
        let is_kept = |line: &&str| match read_line(line) {
            Some(act) => !is_unwanted(act),
            None => !sessions.iter().any(|session| line.contains(session)),
        };
        let kept = Vec::from_iter(text.split('\n').filter(is_kept)).join("\n");
        if kept != text {
            files::replace(&path, kept.as_bytes())?;
        }
    }
    Ok(())
}
