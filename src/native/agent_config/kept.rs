//! The copy of this binary that the agents run, when it came in an npm package.

use std::fs;
use std::path::PathBuf;

use super::program::{self, Program};
use super::write;
use crate::Result;
use crate::native::fs::files;

/// A change to the copy.
pub struct Upkeep {
    pub path: PathBuf,
    /// None removes it.
    content: Option<Vec<u8>>,
}

impl Upkeep {
    /// None if `program` needs no copy, or has one.
    pub fn copy(program: &Program) -> Result<Option<Self>> {
        let Some((original, path)) = program.to_keep() else { return Ok(None) };
        let content = fs::read(original).map_err(files::failed("read", original))?;
        let is_there = fs::read(path).is_ok_and(|present| present == content);
        Ok((!is_there).then(|| Self { path: path.to_owned(), content: Some(content) }))
    }

    /// None if there is no copy.
    pub fn removal() -> Result<Option<Self>> {
        let path = program::kept_path()?;
        Ok(path.exists().then_some(Self { path, content: None }))
    }

    pub fn action(&self) -> &'static str {
        if self.content.is_some() { "copy this program" } else { "remove the copy of this program" }
    }

    pub fn note(&self) -> Option<String> {
        let folder = self.content.as_ref().and(self.path.parent())?.display();
        Some(format!(
            "The agents run that copy, which needs no Node. After an upgrade, install again.\n\
            If your shell has no `carrycost`, type `npx carrycost`, or add {folder} to PATH."
        ))
    }

    pub fn apply(&self) -> Result<()> {
        let path = &self.path;
        // Windows lets a running program be renamed, but neither replaced nor removed.
        if cfg!(windows) && path.exists() {
            let aside = path.with_extension(format!("{}.old", std::process::id()));
            fs::rename(path, aside).map_err(files::failed("move", path))?;
            let entries = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
            let old =
                entries.flatten().filter(|entry| entry.path().extension().is_some_and(|end| end == "old"));
            old.for_each(|entry| drop(fs::remove_file(entry.path())));
        }
        match &self.content {
            Some(content) => {
                write::in_place_of(path, content)?;
                #[cfg(unix)]
                fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                    .map_err(files::failed("write", path))?;
                Ok(())
            }
            None if path.exists() => fs::remove_file(path).map_err(files::failed("remove", path)),
            None => Ok(()),
        }
    }
}
