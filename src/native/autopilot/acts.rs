//! Writes the log of what the plugins have done, which [`crate::state::acts`] describes.

use std::fs::File;
use std::io::Write;

use crate::Result;
use crate::native::fs::files;
use crate::native::fs::machine::Machine;
use crate::native::fs::versioned::Versioned;
use crate::state::acts::{Act, LOG};

/// Appends `act` in one write. The line break comes first, so that a torn line spoils no other.
pub fn log(act: &Act) -> Result<()> {
    let (path, entry) = (LOG.path(&Machine)?, Versioned { version: LOG.version, content: act });
    let append = || {
        let line = format!("\n{}", serde_json::to_string(&entry)?);
        files::open_creating(&path, File::options().append(true))?.write_all(line.as_bytes())
    };
    append().map_err(files::failed("write", &path))
}
