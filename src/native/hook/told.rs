//! Which notices the user has had.

use std::fs::File;

use crate::native::{files, places};

/// Creating the mark is atomic, so of several hooks one tells. If it cannot be made, none does.
pub fn is_first_telling(notice: u64) -> bool {
    places::cache().is_ok_and(|cache| {
        files::create_private_folder(&cache).is_ok()
            && File::create_new(cache.join(format!("{notice:016x}.told"))).is_ok()
    })
}
