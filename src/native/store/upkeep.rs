//! Looks at the store and its copy in full, and leaves both whole, alike and of this version.

use std::path::{Path, PathBuf};

use super::contents::{Contents, Root};
use super::fault::{Checked, Fault};
use super::folder::{self, Folder, journal_of};
use super::objects::{ObjectFile, VERSION};
use super::salvage;
use crate::native::fs::log;
use crate::query::Missing;
use crate::{Error, present};

/// What [`put_right`] did.
pub(super) struct Outcome {
    /// Is set where a new store was made of the old ones, and has yet to read the transcripts.
    pub rebuilt: Option<Rebuilt>,
    /// The copy holds what the store does.
    pub is_copied: bool,
}

impl Outcome {
    pub const UNTOUCHED: Self = Self { rebuilt: None, is_copied: true };
}

pub(super) struct Rebuilt {
    store: PathBuf,
    /// Where each damaged file was put.
    kept: Vec<PathBuf>,
    found: Condition,
}

/// What a file was found to be.
enum Condition {
    Absent,
    Whole(Box<Root>),
    /// Whole, as far as that version can show.
    OfVersion1,
    Newer(i64),
    Damaged(String),
}

/// The caller holds the write lock.
pub(super) fn put_right(folder: &Folder) -> Checked<Outcome> {
    let (store, copy) = (condition(&folder.store())?, condition(&folder.copy())?);
    match (&store, &copy) {
        (Condition::Newer(version), _) => Err(Fault::Failed(Error::Refused(format!(
            "{} is from a newer carrycost (version {version} of the history; this one reads {VERSION}). \
             It is left as it is; update carrycost",
            folder.store().display()
        )))),
        (Condition::Whole(store), Condition::Whole(copy)) if store == copy => Ok(Outcome::UNTOUCHED),
        (Condition::Whole(store), Condition::Whole(copy))
            if store.lineage == copy.lineage && store.generation == copy.generation + 1 =>
        {
            Ok(copied_anew(folder))
        }
        (Condition::Whole(_), Condition::Absent) => Ok(copied_anew(folder)),
        _ => rebuild(folder, store, &copy),
    }
}

/// A store still works without its copy, so a disk with no room for one fails nothing.
pub(super) fn copied_anew(folder: &Folder) -> Outcome {
    let copied = folder.install(&folder.store(), &folder.copy()).inspect_err(log::failure);
    Outcome { rebuilt: None, is_copied: copied.is_ok() }
}

/// Makes one store of all that both files hold. A backup that the user has put in place so loses nothing newer.
fn rebuild(folder: &Folder, store: Condition, copy: &Condition) -> Checked<Outcome> {
    let draft = folder.draft();
    let made =
        ObjectFile::draft(&draft).and_then(|file| salvage::gather(&file, [&folder.store(), &folder.copy()]));
    let installed = made.and_then(|()| {
        let mut kept = Vec::new();
        // The copy comes first, so that after a kill at any point one of the files holds everything.
        for (file, found) in [(folder.copy(), copy), (folder.store(), &store)] {
            if matches!(found, Condition::Damaged(_) | Condition::Newer(_)) {
                kept.push(folder.set_aside(&file)?);
            }
            folder.install(&draft, &file)?;
        }
        Ok(kept)
    });
    folder::remove(&draft)?;
    let (kept, is_first) = (installed?, matches!((&store, copy), (Condition::Absent, Condition::Absent)));
    let rebuilt = (!is_first).then(|| Rebuilt { store: folder.store(), kept, found: store });
    Ok(Outcome { rebuilt, is_copied: true })
}

fn condition(path: &Path) -> Checked<Condition> {
    if !path.exists() {
        return Ok(Condition::Absent);
    }
    // A journal that a killed writer left belongs to the file of that time, and would ruin a backup that was put in
    // its place since. A file that is whole without the journal needs none.
    if journal_of(path).exists() {
        match ObjectFile::open_without_journal(path).and_then(|file| examine(&file)) {
            Ok(Condition::Whole(_) | Condition::OfVersion1) => folder::remove(&journal_of(path))?,
            Ok(newer @ Condition::Newer(_)) => return Ok(newer),
            _ => {}
        }
    }
    let examined = ObjectFile::open(path).and_then(|file| match examine(&file)? {
        whole @ Condition::Whole(_) => file.check_writable().map(|()| whole),
        other => Ok(other),
    });
    match examined {
        Err(Fault::Damaged(cause)) => Ok(Condition::Damaged(cause)),
        outcome => outcome,
    }
}

fn examine(file: &ObjectFile) -> Checked<Condition> {
    match file.version()? {
        1 => file.check_pages().and_then(|()| super::version_1::check(file)).map(|()| Condition::OfVersion1),
        VERSION => {
            file.check_pages()?;
            let mut contents = Contents::of(file, None)?;
            contents.check_objects().map(|()| Condition::Whole(Box::new(contents.root)))
        }
        version => Ok(Condition::Newer(version)),
    }
}

impl Rebuilt {
    /// What to tell the user, if anything was wrong. `losses` is none where they could not be looked up.
    pub fn words(&self, losses: Option<&Missing>) -> Option<String> {
        let (store, kept) = (self.store.display(), self.kept.iter().map(|file| file.display().to_string()));
        let what = match &self.found {
            Condition::Damaged(cause) => format!("{store} was damaged ({cause}), and has been mended."),
            Condition::Absent => format!(
                "{store} was missing, and has been put back from history.copy.db. To start anew, delete both."
            ),
            _ if self.kept.is_empty() => return None,
            _ => format!("The copy of {store} was damaged, and has been made anew."),
        };
        let outcome = match losses.map(|missing| present::missing::losses(&missing.lost, usize::MAX)) {
            Some(lost) if lost.is_empty() => " No call was lost.".to_owned(),
            Some(lost) => format!(" {}", lost.join(" ")),
            None => " `carrycost doctor` tells whether any call was lost.".to_owned(),
        };
        let kept = kept.reduce(|one, other| format!("{one} and {other}"));
        Some(
            what + &outcome
                + &kept.map(|kept| format!(" What was damaged is kept as {kept}.")).unwrap_or_default(),
        )
    }
}
