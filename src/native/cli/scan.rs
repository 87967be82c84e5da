//! Reads transcripts for a command, with a progress bar when that takes a while.

use std::path::{Path, PathBuf};

use super::output;
use crate::native::follow::{self, Extent, Pace, discover, with_progress};
use crate::native::fs::{files, log};
use crate::query::Missing;
use crate::{Result, Session, Settings};

/// One transcript, and the form to report on it in.
#[derive(clap::Args)]
pub struct Target {
    /// A transcript, or a session's id [default: this project's newest session]
    file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Target {
    pub fn read(&self, settings: &Settings, extent: Extent) -> Result<Session> {
        read(&discover::given_or_newest(self.file.as_deref())?, settings, extent)
    }
}

pub fn read(file: &Path, settings: &Settings, extent: Extent) -> Result<Session> {
    let length = files::stamp_at(file).unwrap_or_default().length;
    with_progress(length, |pace| {
        Ok(follow::read(file, settings, extent, Pace { parallel: true, ..pace })?.session)
    })
}

/// The session in `file`, which must be readable, or else the project's newest if it has one that is.
pub fn read_if_any(file: Option<&Path>, project: &str, settings: &Settings) -> Result<Option<Session>> {
    match file {
        Some(file) => read(&discover::given(file)?, settings, Extent::READING).map(Some),
        None => {
            let read = discover::newest_of(project)?.map(|file| read(&file, settings, Extent::READING));
            Ok(read.and_then(|read| read.inspect_err(log::failure).ok()))
        }
    }
}

pub fn warn_skipped(error: &crate::Error) {
    output::warn(&format!("skipped: {error}"));
}

/// For a format that has no room for notes.
pub fn warn_missing(missing: &Missing) {
    for note in crate::present::missing::notes(missing) {
        output::warn(&note);
    }
}
