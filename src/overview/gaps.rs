//! What a session's files visibly lack.

use crate::Session;
use crate::record::{Call, ItemKind, ThreadKind};
use crate::text::counted;

/// Why the cost of `session` may be too low, in words that follow its file's name. `calls` are its records, and
/// `length` is the size of its transcript.
pub fn gaps(session: &Session, calls: &[Call], length: u64) -> Vec<String> {
    let own = || calls.iter().filter(|call| !call.is_inherited);
    let starts_agent =
        |call: &Call| call.note.iter().flat_map(|note| &note.uses).any(|used| used.kind == ItemKind::Agent);
    let mut gaps = Vec::new();
    if own().any(starts_agent) && !own().any(|call| call.kind == ThreadKind::Subagent) {
        gaps.push(
            "started subagents whose files are not open, so its cost is too low. Open the folder of the same name too."
                .to_owned(),
        );
    }
    if session.id().is_none() && own().any(|call| call.kind == ThreadKind::Subagent) {
        gaps.push("is a subagent's, and its session is not open. Open that transcript too.".to_owned());
    }
    if session.offset(None) < length {
        gaps.push("ends in the middle of a line, so its last call may be missing.".to_owned());
    }
    if let lines @ 1.. = session.status().skipped_lines {
        gaps.push(format!("has {} that cannot be read, so its cost may be too low.", counted(lines, "line")));
    }
    gaps
}
