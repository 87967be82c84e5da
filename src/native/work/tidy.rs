//! Folds the files of finished tasks into bundles, so that a check reads only the work that is under way.
//!
//! A task's files go only after its rows are in a bundle on the disk. A kill in between leaves some rows twice
//! until the next fold, and a row that is there twice counts once.

use std::fs;
use std::time::Duration;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::record::Recorder;
use super::snapshot::Snapshot;
use super::store_lock::StoreLock;
use super::{Home, capture, firstmate};
use crate::ledger::work::{PRIMARY_LANE, TaskId};
use crate::native::fs::files;
use crate::native::process::background;
use crate::{Error, Result};

/// A check leaves fewer finished tasks than this where they are, since each fold makes the index anew.
const WORTH_FOLDING: usize = 100;
/// Well within what is read of an event file.
const BUNDLE_BYTES: usize = 16 << 20;
const BETWEEN_BACKGROUND_RUNS: Duration = Duration::from_secs(3_600);

/// Folds every finished task, and counts them.
pub fn tidy(home: &Home) -> Result<usize> {
    if firstmate::is_its_home(home) {
        let root = home.root.display();
        return Err(Error::Refused(format!(
            "{root} belongs to firstmate, which needs its files as they are"
        )));
    }
    if !home.root.exists() {
        return Ok(0);
    }
    capture::clear_deleted_branches(home);
    let _lock = StoreLock::wait_for(home)?;
    super::settle(home);
    let mut snapshot = Snapshot::take(home);
    snapshot.land();
    fold(home, &mut snapshot, 0)
}

/// Folds the finished tasks if there are many, within a check that has landed `snapshot`.
pub fn when_worthwhile(home: &Home, snapshot: &mut Snapshot, _lock: &StoreLock) -> Result<usize> {
    if firstmate::is_its_home(home) { Ok(0) } else { fold(home, snapshot, WORTH_FOLDING) }
}

/// For a home where no check runs, or where the hooks' checks have no time for it all. Nobody waits for it.
pub fn in_background_if_due(home: &Home) {
    let mark = home.events().join(".tidied");
    if files::age_of(&mark).is_some_and(|age| age < BETWEEN_BACKGROUND_RUNS) {
        return;
    }
    let is_crowded = fs::read_dir(home.events()).is_ok_and(|mut files| files.nth(WORTH_FOLDING).is_some());
    if is_crowded && !firstmate::is_its_home(home) && super::record::overwrite(&mark, "\n").is_ok() {
        let _ = background::start(["work", "tidy", "--home"], Some(&home.root));
    }
}

fn fold(home: &Home, snapshot: &mut Snapshot, at_least: usize) -> Result<usize> {
    let mut finished = snapshot.finished();
    // The hooks look at these cards' rows all the time.
    let of_branches: HashSet<String> = capture::cards_of_branches(home).collect();
    finished.retain(|(lane, id)| lane != PRIMARY_LANE || !of_branches.contains(id.as_str()));
    if finished.len() < at_least {
        return Ok(0);
    }
    for tasks in finished.chunk_by(|one, next| one.0 == next.0) {
        bundle(home, snapshot, tasks)?;
    }
    // The hooks find a folded task through the index.
    if !snapshot.bundles.is_empty() {
        snapshot.bundles.index()?;
    }
    let folded =
        finished.iter().filter(|(lane, id)| remove_files(home, snapshot, lane, id).is_some()).count();
    capture::remove_leftovers(home);
    Ok(folded)
}

/// `tasks` are of one lane. One whose rows are all in bundles already, as after a kill, is not added again.
fn bundle(home: &Home, snapshot: &mut Snapshot, tasks: &[(String, TaskId)]) -> Result<()> {
    let lane = &tasks[0].0;
    let of_lane = snapshot.bundles.read_all().into_iter().filter(|(name, _)| name.lane == *lane);
    let earlier = of_lane.map(|(_, rows)| rows).collect::<Result<Vec<_>>>()?;
    let bundled: HashSet<&[u8]> = earlier.iter().flat_map(|rows| rows.lines()).collect();
    let mut rows = Vec::new();
    for (_, id) in tasks {
        let mut own = snapshot.rows_of(lane, id).to_vec();
        if lane == PRIMARY_LANE {
            own.extend(capture::place_row(home, id).unwrap_or_default().bytes());
        }
        if own.lines().all(|line| bundled.contains(line)) {
            continue;
        }
        if !rows.is_empty() && rows.len() + own.len() > BUNDLE_BYTES {
            snapshot.bundles.add(lane, &std::mem::take(&mut rows))?;
        }
        rows.append(&mut own);
    }
    if rows.is_empty() { Ok(()) } else { snapshot.bundles.add(lane, &rows) }
}

/// None if the task has come to life meanwhile, or a file would not go.
fn remove_files(home: &Home, snapshot: &Snapshot, lane: &str, id: &TaskId) -> Option<()> {
    if lane == PRIMARY_LANE {
        let task = Recorder::lock_within(home, id, Duration::ZERO).ok()?;
        (task.live().is_none() && task.has_only(snapshot.rows_of(lane, id))).then_some(())?;
        capture::forget(home, id);
        task.erase().ok()?;
    }
    let _ = fs::remove_file(home.store().join(lane).join(format!("{}.events", id.as_str())));
    Some(())
}
