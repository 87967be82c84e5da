//! Saves a user's includes and excludes, whether typed or ticked in the viewer.

use std::path::Path;

use super::workspace;
use crate::project::{Choice, SKILL_PREFIX, path};
use crate::{Error, Result, Session};

/// A file, folder or skill whose choice was saved.
pub struct Chosen {
    /// The canonical path.
    pub place: String,
    /// A path that the session holds nothing of, and that is not on the disk.
    pub is_missing: bool,
}

/// Sets or clears the choice for `paths` in `project`. A relative path begins at `start`.
pub fn save(
    project: &str,
    start: &str,
    session: Option<&Session>,
    paths: &[String],
    choice: Option<Choice>,
) -> Result<Vec<Chosen>> {
    // As from an unset variable. It would otherwise name the whole folder.
    if paths.iter().any(|path| path.trim().is_empty()) {
        return Err(Error::Refused("a path is empty".to_owned()));
    }
    let in_view = session.map(|session| session.buckets().files).unwrap_or_default();
    let mut chosen = Vec::new();
    workspace::change_overrides(project, |overrides| {
        for given in paths {
            let is_skill = given.starts_with(SKILL_PREFIX);
            let place = if is_skill { given.clone() } else { path::canonical(given, start) };
            let held: Vec<&str> = in_view.iter().filter_map(|file| path::below(&file.path, &place)).collect();
            // What the session holds needs no look at the disk, which could mean a network share.
            let on_disk = held.is_empty().then(|| Path::new(&place).metadata().ok()).flatten();
            if given.ends_with('/')
                || held.iter().any(|rest| !rest.is_empty())
                || on_disk.as_ref().is_some_and(|found| found.is_dir())
            {
                overrides.choose_folder(&place, choice);
            } else {
                overrides.choose_file(&place, choice, in_view.iter().map(|file| file.path.as_str()));
            }
            chosen.push(Chosen { is_missing: !is_skill && held.is_empty() && on_disk.is_none(), place });
        }
    })?;
    Ok(chosen)
}
