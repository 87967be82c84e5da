//! One check: copy every lane, find what is new, and tidy up.

use std::fs::{self, File};
use std::path::PathBuf;

use super::snapshot::Snapshot;
use super::store_lock::StoreLock;
use super::{Home, firstmate, tidy};
use crate::Result;
use crate::ledger::work::{CURSOR_HEADER, Edge, Findings};
use crate::native::fs::files;
use crate::native::now;

/// Copies every lane, and returns the number of new lines with what could not be copied.
pub fn copy(home: &Home) -> Result<(u64, Vec<String>)> {
    let _lock = StoreLock::wait_for(home)?;
    let mut snapshot = Snapshot::take(home);
    Ok((snapshot.land(), snapshot.failures().into_iter().map(str::to_owned).collect()))
}

/// The new edges. What cannot be marked as told is not told.
pub fn check(home: &Home) -> Vec<Edge> {
    super::capture::clear_deleted_branches(home);
    let lock = home.root.exists().then(|| StoreLock::wait_for(home).ok()).flatten();
    lock.and_then(|lock| sweep(home, &lock)).unwrap_or_default()
}

pub fn sweep(home: &Home, lock: &StoreLock) -> Option<Vec<Edge>> {
    super::settle(home);
    let mut snapshot = Snapshot::take(home);
    snapshot.land();
    let (file, fault) = (cursor_file(home), home.store().join(".cursor-fault"));
    let bytes = super::copy::read(&file).ok()?;
    let cursor = String::from_utf8_lossy(&bytes);
    match find(&mut snapshot, &cursor) {
        Ok(findings) => {
            // A kill between the cursor and the notices loses them, so the slow part comes first.
            let _ = tidy::when_worthwhile(home, &mut snapshot, lock);
            if findings.cursor != cursor {
                files::replace(&file, findings.cursor.as_bytes()).ok()?;
            }
            let _ = fs::remove_file(fault);
            Some(findings.edges)
        }
        // This cursor has to stay as it is, so the mark for this one failure lies beside it.
        Err(error) => {
            File::create_new(fault).ok()?;
            Some(vec![Edge::CheckError(format!("{error}; to start again, delete {}", file.display()))])
        }
    }
}

/// Only a digest needs the rows of all finished work, for the time in which its lane was busy.
fn find(snapshot: &mut Snapshot, cursor: &str) -> Result<Findings> {
    let at = now();
    if let Some(other_rates) = snapshot.read_bundles_in_use(cursor) {
        let findings = snapshot.with_store(|store| Findings::since(Some(cursor), store, &other_rates, at))?;
        if !findings.has_digest() {
            return Ok(findings);
        }
    }
    snapshot.read_all_bundles();
    snapshot.with_store(|store| Findings::since(Some(cursor), store, &[], at))
}

fn cursor_file(home: &Home) -> PathBuf {
    let usual = home.store().join(".cursor");
    if !firstmate::is_its_home(home) {
        return usual;
    }
    let apart = home.store().join(firstmate::OUR_CURSOR);
    // An older store has carrycost's cursor in firstmate's place. Its marks move along, so no notice comes twice.
    let start = files::read_start(&usual, CURSOR_HEADER.len() as u64);
    if start.is_ok_and(|start| start == CURSOR_HEADER.as_bytes()) {
        let _ = fs::rename(&usual, &apart);
    }
    apart
}
