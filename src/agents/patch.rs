//! The files that an `apply_patch` of OpenAI's models writes.

use crate::agents::event::Access;

pub(super) const OPENING: &str = "*** Begin Patch";

pub(super) fn accesses(patch: &str) -> Vec<Access> {
    let mut accesses = Vec::new();
    for line in patch.lines() {
        let length = line.len() as u64;
        if let Some(path) = line.strip_prefix("*** Add File: ") {
            accesses.push(Access::Write { path: path.trim().to_owned(), bytes: 0, lines: 0 });
        } else if let Some(path) = line.strip_prefix("*** Update File: ") {
            accesses.push(Access::Edit { path: path.trim().to_owned(), added_bytes: 0, removed_bytes: 0 });
        } else {
            match (accesses.last_mut(), line.bytes().next()) {
                (Some(Access::Write { bytes, lines, .. }), Some(b'+')) => {
                    *bytes += length;
                    *lines += 1;
                }
                (Some(Access::Edit { added_bytes, .. }), Some(b'+')) => *added_bytes += length,
                (Some(Access::Edit { removed_bytes, .. }), Some(b'-')) => *removed_bytes += length,
                _ => {}
            }
        }
    }
    accesses
}
