//! Living beside firstmate, the orchestrator whose row format the ledger uses.
//!
//! firstmate's own check works in the same folders. So in its homes carrycost takes its lock the way it does, keeps a
//! cursor apart, and moves none of its files.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Home;
use crate::Result;
use crate::native::fs::files;

/// What firstmate puts in the home of a second mate, a helper that it supervises.
pub const SECOND_MATE_MARK: &str = ".fm-secondmate-home";
/// The name of carrycost's cursor in a store where `.cursor` is firstmate's.
pub const OUR_CURSOR: &str = ".carrycost-cursor";
const SECOND_MATES: &str = "data/secondmates.md";
/// After this time firstmate too takes its lock for one that a killed check left.
const LOCK_LASTS: Duration = Duration::from_secs(120);

pub fn is_its_home(home: &Home) -> bool {
    let in_home =
        [SECOND_MATE_MARK, SECOND_MATES, "data/backlog.md", "bin/fm-spawn.sh", "state/work-ledger.check.sh"];
    let store = home.store();
    in_home.iter().any(|sign| home.root.join(sign).exists())
        || [OUR_CURSOR, ".last-run"].iter().any(|sign| store.join(sign).exists())
        || store.join(".lock").is_dir()
        || has_its_cursor(home)
}

/// firstmate's cursor has no heading, and starts with one of its marks.
fn has_its_cursor(home: &Home) -> bool {
    let start = files::read_start(&home.store().join(".cursor"), 16).unwrap_or_default();
    ["budget ", "capture ", "digest ", "digested "].iter().any(|mark| start.starts_with(mark.as_bytes()))
}

/// The names and homes of the second mates on this machine.
pub fn second_mates(home: &Home) -> Result<Vec<(String, PathBuf)>> {
    let bytes = super::copy::read(&home.root.join(SECOND_MATES))?;
    Ok(String::from_utf8_lossy(&bytes).lines().filter_map(second_mate).collect())
}

/// Reads `- api - What it does (home: /srv/api; scope: …)`. One on another machine has `(host: …` first.
fn second_mate(line: &str) -> Option<(String, PathBuf)> {
    let (name, rest) =
        line.trim_start_matches('\u{feff}').trim().strip_prefix("- ")?.trim_start().split_once(' ')?;
    let (_, fields) = rest.rsplit_once("(home:")?;
    let folder =
        fields.split_once(';').map_or_else(|| fields.strip_suffix(')'), |(folder, _)| Some(folder))?;
    Some(folder.trim()).filter(|folder| !folder.is_empty()).map(|folder| (name.to_owned(), folder.into()))
}

/// firstmate's lock on the store: a folder, which is there while a check runs.
pub struct FolderLock(PathBuf);

impl FolderLock {
    pub fn take(path: PathBuf, patience: Duration) -> Result<Self> {
        let deadline = Instant::now() + patience;
        loop {
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Self(path)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    let is_stale = files::age_of(&path) > Some(LOCK_LASTS);
                    if is_stale && fs::remove_dir(&path).is_ok() {
                        continue;
                    }
                    if Instant::now() >= deadline {
                        let cause =
                            std::io::Error::other("firstmate's own check holds it; try again in a moment");
                        return Err(files::failed("lock", &path)(cause));
                    }
                    std::thread::sleep(Duration::from_millis(50));
                }
                Err(error) => return Err(files::failed("lock", &path)(error)),
            }
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}
