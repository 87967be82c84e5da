//! What capture keeps of a session that is tidied away, and what it leaves lying about.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::branch::Branch;
use super::memory::Memory;
use super::note;
use crate::host::Client;
use crate::ledger::work::TaskId;
use crate::native::fs::files;
use crate::native::work::Home;
use crate::native::work::record::Recorder;

/// A session that has had no prompt for this long after its start is not expected to get one.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3_600);

/// The cards whose branches are being watched for a merge.
pub fn cards_of_branches(home: &Home) -> impl Iterator<Item = String> {
    Branch::all(home).map(|branch| branch.card.as_str().to_owned())
}

/// The row that lets a session find its card again when it is resumed.
pub fn place_row(home: &Home, id: &TaskId) -> Option<String> {
    Some(Memory::of(home, id).ok()??.place?.row(id).text())
}

/// Removes a session's note. The caller holds the task's lock. A note of another version is left alone.
pub fn forget(home: &Home, id: &TaskId) {
    if Memory::of(home, id).is_ok() {
        let _ = fs::remove_file(Memory::file(home, id));
    }
}

/// Removes the files of sessions that never had a prompt, and the notes of daemons that have ended.
pub fn remove_leftovers(home: &Home) {
    for id in home.tasks_with(".busy-lock") {
        let Ok(task) = Recorder::lock_within(home, &id, Duration::ZERO) else { continue };
        let may_yet_begin = files::age_of(&Memory::file(home, &id)).is_some_and(|age| age < LONGEST_PAUSE);
        if task.live().is_none() && task.has_only(b"") && !may_yet_begin {
            forget(home, &id);
            let _ = task.erase();
        }
    }
    for entry in fs::read_dir(Memory::folder(home)).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(".daemon-") && has_ended(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn has_ended(daemons_note: &Path) -> bool {
    matches!(note::read::<(Client, TaskId)>(daemons_note), Ok(Some((daemon, _))) if daemon.is_running() == Some(false))
}
