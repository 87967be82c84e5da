//! Files in an agent's folder that are wholly ours, and so come and go together and need no backup.

use std::fs;
use std::path::{Path, PathBuf};

use super::write;
use crate::Result;
use crate::agents::Agent;
use crate::native::fs::files;

pub struct Package {
    pub agent: Agent,
    /// The agent's own folder.
    pub folder: PathBuf,
    /// The file, or the folder that holds them all.
    pub root: PathBuf,
    /// What is done, in words.
    pub action: String,
    /// Each path's new text, in the order of writing. None removes what is there, be it a folder.
    pub contents: Vec<(PathBuf, Option<String>)>,
}

impl Package {
    pub fn apply(&self) -> Result<()> {
        for (path, text) in &self.contents {
            match text {
                Some(text) => write::in_place_of(path, text)?,
                None => remove(path, &self.folder)?,
            }
        }
        Ok(())
    }
}

/// Removes `path`, and each folder between it and `top` that this leaves empty.
pub(super) fn remove(path: &Path, top: &Path) -> Result<()> {
    let removed = if is_real_folder(path) { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removed.map_err(files::failed("remove", path))?;
    for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(top) && *folder != top) {
        if !is_real_folder(folder) || fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

/// A link to a folder is the user's own, and on Windows it could be removed like an empty folder.
fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}
