//! Writes a file that belongs to the user or to an agent, and leaves it theirs.

use std::path::Path;

use crate::Result;
use crate::native::fs::files;

/// Keeps the file's other names and its owner. What is new belongs to the owner of the folder that it is made in.
#[cfg(unix)]
pub fn in_place_of(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    use std::fs::{self, File};
    use std::os::unix::fs::{FileExt, MetadataExt, chown};

    let missing: Vec<&Path> = path.ancestors().take_while(|above| !above.exists()).collect();
    let nearest = path.ancestors().find_map(|above| fs::metadata(above).ok());
    if missing.is_empty() && nearest.as_ref().is_some_and(|file| file.nlink() > 1) {
        // An atomic rename would part it from its other names, so here the backup is what survives a crash.
        let overwrite = || {
            let file = File::options().write(true).open(path)?;
            // The room is taken first, so that a full disk leaves the old text whole.
            let length = file.metadata()?.len();
            let room = vec![b' '; content.as_ref().len().saturating_sub(length as usize)];
            file.write_all_at(&room, length).inspect_err(|_| drop(file.set_len(length)))?;
            file.write_all_at(content.as_ref(), 0)?;
            file.set_len(content.as_ref().len() as u64)?;
            file.sync_all()
        };
        return overwrite().map_err(files::failed("write", path));
    }
    files::replace(path, content.as_ref())?;
    if let Some(owner) = nearest {
        // Only root may give a file away, and anyone else has just written one of their own.
        for made in missing.into_iter().chain([path]) {
            let _ = chown(made, Some(owner.uid()), Some(owner.gid()));
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub fn in_place_of(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    files::replace(path, content.as_ref())
}
