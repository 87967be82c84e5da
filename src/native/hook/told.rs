//! Which notices the user has had.

use std::fs::File;
use std::path::PathBuf;

use crate::Result;
use crate::native::fs::{files, places};

/// The file that says that a notice has been told.
pub fn mark_of(notice: u64) -> Result<PathBuf> {
    Ok(places::cache()?.join(format!("{notice:016x}.told")))
}

/// Creating the mark is atomic, so of several hooks one tells. If it cannot be made, none does.
pub fn is_first_telling(notice: u64) -> bool {
    mark_of(notice)
        .is_ok_and(|mark| files::open_creating(&mark, File::options().write(true).create_new(true)).is_ok())
}
