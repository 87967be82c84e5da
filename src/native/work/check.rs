//! Copying every lane, and sweeping the store for edges.

use std::fs::{self, File};
use std::path::PathBuf;

use super::Home;
use super::snapshot::Snapshot;
use crate::Result;
use crate::ledger::work;
use crate::native::{files, now};
use crate::text::printable;

pub fn lock_file(home: &Home) -> PathBuf {
    home.store().join(".lock")
}

/// Held by whoever changes the store, the cursor or the list of lanes.
pub fn lock(home: &Home) -> Result<File> {
    files::lock(&lock_file(home))
}

/// Copies every lane, and returns the number of new lines with what could not be copied.
pub fn copy(home: &Home) -> Result<(u64, Vec<String>)> {
    let _lock = lock(home)?;
    let mut snapshot = Snapshot::take(home);
    Ok((snapshot.land(), snapshot.failures().into_iter().map(str::to_owned).collect()))
}

/// The new edges. What cannot be marked as told is not told.
pub fn check(home: &Home) -> Vec<String> {
    let lock = home.root.exists().then(|| lock(home).ok()).flatten();
    lock.and_then(|lock| sweep(home, &lock)).unwrap_or_default()
}

pub fn sweep(home: &Home, _lock: &File) -> Option<Vec<String>> {
    super::settle(home);
    let mut snapshot = Snapshot::take(home);
    snapshot.land();
    let (file, fault) = (home.store().join(".cursor"), home.store().join(".cursor-fault"));
    let mut bytes = Vec::new();
    super::copy::read_into(&mut bytes, &file).ok()?;
    let cursor = String::from_utf8_lossy(&bytes);
    match snapshot.with_store(|store| work::sweep(store, Some(&cursor), now())) {
        Ok(sweep) => {
            if sweep.cursor != cursor {
                files::replace(&file, sweep.cursor.as_bytes()).ok()?;
            }
            let _ = fs::remove_file(fault);
            Some(sweep.lines)
        }
        // This cursor has to stay as it is, so the mark for this one failure lies beside it.
        Err(error) => {
            File::create_new(fault).ok()?;
            let remedy = format!("to start again, delete {}", file.display());
            Some(vec![printable(&format!("work-ledger: check error: {error}; {remedy}"))])
        }
    }
}
