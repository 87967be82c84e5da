//! Works out every change before any is made, so that one bad file stops them all.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::document::Document;
use super::kept::Upkeep;
use super::package::{self, Package};
use super::write;
use crate::Result;
use crate::agents::Agent;
use crate::native::fs::{files, places};

/// The agent that a changed file belongs to.
#[derive(Clone)]
pub struct Owner {
    pub agent: Agent,
    pub folder: PathBuf,
}

impl Owner {
    pub fn of(agent: Agent) -> Result<Self> {
        Ok(Self { agent, folder: super::folder_of(agent)? })
    }
}

/// One file's text before and after; none means no file.
pub struct Change {
    pub owner: Owner,
    pub path: PathBuf,
    /// What is done, in words.
    pub action: String,
    before: Option<String>,
    after: Option<String>,
}

#[derive(Default)]
pub struct Plan {
    /// A later change to a file builds on the earlier ones.
    pub changes: Vec<Change>,
    pub packages: Vec<Package>,
    /// What of the user's is kept.
    pub notes: Vec<String>,
    /// What happens to the agents' copy of this program.
    pub upkeep: Option<Upkeep>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.packages.is_empty() && self.upkeep.is_none()
    }

    /// A file's text after the changes so far.
    pub fn text_of(&self, path: &Path) -> Result<Option<String>> {
        let latest = self.changes.iter().rfind(|change| change.path == path);
        latest.map_or_else(|| files::read_if_present(path), |change| Ok(change.after.clone()))
    }

    /// A file's settings after the changes so far.
    pub fn document(&self, path: &Path) -> Result<Document> {
        Document::parse(path, &self.text_of(path)?.unwrap_or_default())
    }

    /// Adds a change that gives a file the text `after`, or with none removes it, unless it is so already.
    pub fn write(&mut self, owner: &Owner, path: &Path, action: String, after: Option<String>) -> Result<()> {
        let before = self.text_of(path)?;
        if before.as_deref().unwrap_or_default() != after.as_deref().unwrap_or_default() {
            self.changes.push(Change { owner: owner.clone(), path: path.to_owned(), action, before, after });
        }
        Ok(())
    }

    /// Lets the last change to a file, if there is one, leave it with the text `after`.
    pub fn end_with(&mut self, path: &Path, after: Option<String>) {
        if let Some(last) = self.changes.iter_mut().rfind(|change| change.path == path) {
            last.after = after;
        }
    }

    /// Makes the changes, and returns the folder that holds the files as they were, if there were any.
    pub fn apply(&self) -> Result<Option<PathBuf>> {
        let backup = self.back_up()?;
        if let Some(upkeep) = &self.upkeep {
            upkeep.apply()?;
        }
        for package in &self.packages {
            package.apply()?;
        }
        for Change { owner, path, .. } in self.first_changes() {
            match self.text_of(path)? {
                Some(text) => write::in_place_of(path, &text)?,
                None => package::remove(path, &owner.folder)?,
            }
        }
        Ok(backup)
    }

    /// The first change to each file, which holds its text as it is on disk.
    fn first_changes(&self) -> impl Iterator<Item = &Change> {
        let mut seen = HashSet::new();
        self.changes.iter().filter(move |change| seen.insert(&change.path))
    }

    fn back_up(&self) -> Result<Option<PathBuf>> {
        let moment = crate::native::fs::clock::timestamp().to_string().replace(':', "-");
        let folder = places::data()?.join("backups").join(moment);
        for Change { owner, path, before, .. } in self.first_changes() {
            let Some(text) = before else { continue };
            let path = std::path::absolute(path).map_err(files::failed("find", path))?;
            let name = path.strip_prefix(&owner.folder).ok().or(path.file_name().map(AsRef::as_ref));
            write::in_place_of(&folder.join(owner.agent.key()).join(name.unwrap_or("file".as_ref())), text)?;
        }
        Ok(folder.is_dir().then_some(folder))
    }
}
