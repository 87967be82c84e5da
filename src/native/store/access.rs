//! Opens the store for one read or one change, and has it mended when that meets damage.
//!
//! No file stays open between two of them, so mending can put a new file in the old one's place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::contents::{Contents, Root};
use super::fault::{Checked, Fault};
use super::folder::{self, Folder};
use super::objects::{ObjectFile, VERSION};
use super::upkeep::{self, Rebuilt};
use super::{HistoryStore, Place};
use crate::native::follow::discover;
use crate::native::fs::notice;
use crate::query::{Missing, Query};
use crate::{Error, Result};

impl HistoryStore {
    pub fn path() -> Result<PathBuf> {
        Ok(Folder::of_user()?.store())
    }

    /// The user's store. It is made when it is first used.
    pub fn own() -> Result<Self> {
        Ok(Self {
            place: Place::Files(Folder::of_user()?),
            unreadable_files: 0,
            hides_prompts: false,
            outputs: None,
        })
    }

    /// The user's store, or none if nothing was ever stored.
    pub fn existing() -> Result<Option<Self>> {
        let folder = Folder::of_user()?;
        (folder.store().exists() || folder.copy().exists()).then(Self::own).transpose()
    }

    /// An empty store that nothing outlives.
    pub fn in_memory() -> Result<Self> {
        let file = ObjectFile::in_memory().and_then(|file| Contents::empty(&file).commit().map(|()| file));
        Ok(Self {
            place: Place::Memory(file.map_err(in_memory)?),
            unreadable_files: 0,
            hides_prompts: false,
            outputs: None,
        })
    }

    pub(super) fn is_lasting(&self) -> bool {
        matches!(self.place, Place::Files(_))
    }

    /// What `work` makes of the contents. It is run again if it meets damage.
    pub(super) fn read<T>(&self, work: impl Fn(&mut Contents) -> Checked<T>) -> Result<T> {
        self.read_checked(work, |_, found| Ok(found))
    }

    /// Runs `check` until it meets no damage, and then `work` once, on the same contents.
    pub(super) fn read_checked<C, T>(
        &self,
        check: impl Fn(&mut Contents) -> Checked<C>,
        work: impl FnOnce(&Contents, C) -> Checked<T>,
    ) -> Result<T> {
        let folder = match &self.place {
            Place::Files(folder) => folder,
            Place::Memory(file) => {
                let read = |mut contents| check(&mut contents).and_then(|checked| work(&contents, checked));
                return Contents::of(file, None).and_then(read).map_err(in_memory);
            }
        };
        let mut work = Some(work);
        let mut attempt = || {
            let (_lock, file) = (folder.read_lock()?, current(&folder.store())?.held_for_reading()?);
            let mut contents = Contents::of(&file, None)?;
            let checked = check(&mut contents)?;
            Ok(work.take().expect("the check passes once")(&contents, checked))
        };
        let outcome = match attempt() {
            Err(Fault::Damaged(_)) => {
                self.check()?;
                attempt()
            }
            outcome => outcome,
        };
        outcome.flatten().map_err(|fault| fault.into_error(&folder.store()))
    }

    /// Runs `work` as the only writer, and commits. It is run again if it meets damage.
    pub(super) fn change<T>(&self, work: impl Fn(&mut Contents) -> Checked<T>) -> Result<T> {
        self.change_after(false, work)
    }

    /// Reads every page of the store and of its copy, and mends what is damaged.
    pub fn check(&self) -> Result<()> {
        self.change_after(true, |_| Ok(()))
    }

    fn change_after<T>(&self, must_check: bool, work: impl Fn(&mut Contents) -> Checked<T>) -> Result<T> {
        let committed =
            |contents: &mut Contents| work(contents).and_then(|made| contents.commit().map(|()| made));
        let folder = match &self.place {
            Place::Files(folder) => folder,
            Place::Memory(file) => {
                return Contents::of(file, None).and_then(|mut it| committed(&mut it)).map_err(in_memory);
            }
        };
        let (lock, mut rebuilt) = (folder.write_lock()?, None);
        let mut attempt = |must_check: bool| {
            let upkeep = if must_check { upkeep::put_right(folder)? } else { upkeep::Outcome::UNTOUCHED };
            let file = current(&folder.store())?;
            // Nearly all of a new store is yet to be written, so its copy is sooner made afterwards.
            let is_new = Root::of(&file)?.is_new();
            let copy = (upkeep.is_copied && !is_new).then(|| ObjectFile::open(&folder.copy()).ok()).flatten();
            let mut contents = Contents::of(&file, copy.as_ref())?;
            if upkeep.rebuilt.is_some() {
                rebuilt = upkeep.rebuilt;
                contents.catch_up(&discover::catalogue()?, Arc::default(), true)?;
            }
            let made = committed(&mut contents)?;
            let is_copied = match (is_new, contents.root.is_new()) {
                (true, true) => upkeep.is_copied,
                (true, false) => upkeep::copied_anew(folder).is_copied,
                (false, _) => contents.is_copied(),
            };
            if is_copied {
                folder.note_as_left(&lock);
            }
            Ok(made)
        };
        let outcome = match attempt(must_check || !folder.is_as_left(&lock)) {
            Err(Fault::Damaged(_)) => attempt(true),
            outcome => outcome,
        };
        drop(lock);
        if let Some(rebuilt) = rebuilt {
            self.tell_of(&rebuilt);
        }
        outcome.map_err(|fault| fault.into_error(&folder.store()))
    }

    fn tell_of(&self, rebuilt: &Rebuilt) {
        if let Some(words) = rebuilt.words(self.losses().ok().as_ref()) {
            notice::leave(&words);
        }
    }

    /// What damage has taken for good, over all time.
    pub fn losses(&self) -> Result<Missing> {
        let mut missing = Missing::default();
        self.add_missing(&Query::default(), &(i64::MIN..i64::MAX), &mut missing)?;
        Ok(Missing { lost: missing.lost, ..Missing::default() })
    }

    /// The damaged files that were set aside.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        match &self.place {
            Place::Files(folder) => folder.damaged_files(),
            Place::Memory(_) => Vec::new(),
        }
    }

    /// Rewrites both files, and deletes the damaged ones, so that nothing deleted is left in any.
    pub(super) fn remove_traces(&self) -> Result<()> {
        let Place::Files(folder) = &self.place else { return Ok(()) };
        let lock = folder.write_lock()?;
        folder.damaged_files().iter().chain([&folder.draft()]).try_for_each(|file| folder::remove(file))?;
        let vacuumed = current(&folder.store()).and_then(|file| file.vacuum());
        vacuumed.map_err(|fault| fault.into_error(&folder.store()))?;
        folder.install(&folder.store(), &folder.copy())?;
        folder.note_as_left(&lock);
        Ok(())
    }
}

/// Any other version counts as damage here, which has the file looked at in full.
fn current(path: &Path) -> Checked<ObjectFile> {
    let file = ObjectFile::open(path)?;
    if file.version()? == VERSION { Ok(file) } else { Err(Fault::damaged("it is of another version")) }
}

fn in_memory(fault: Fault) -> Error {
    fault.into_error(Path::new("the history in memory"))
}
