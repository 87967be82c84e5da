//! What the viewer says of a file whose session is not all there.

use crate::Session;
use crate::present;
use crate::record::{Call, ThreadKind};

/// Why the cost of `session` may be too low, in words that follow its file's name. `calls` are its records.
pub fn gaps(session: &Session, calls: &[Call]) -> Vec<String> {
    let (gaps, mut words) = (session.gaps(), Vec::new());
    if let Some(causes) = present::gaps::causes(gaps) {
        let step = if gaps.unknown_children > 0 { " Open its subagents' files too." } else { "" };
        words.push(format!("may have cost more: {causes}.{step}"));
    }
    if session.id().is_none()
        && calls.iter().any(|call| !call.is_inherited && call.kind == ThreadKind::Subagent)
    {
        words.push("is a subagent's, and its session is not open. Open that transcript too.".to_owned());
    }
    words
}
