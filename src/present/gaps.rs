//! What transcripts visibly lack, in words.

use crate::Session;
use crate::base::text::{counted, listed};
use crate::record::{Call, Gaps, ThreadKind};

/// Why the cost of one session, or of many, may be too low. None if nothing is known to be missing.
pub fn in_words(gaps: Gaps) -> Option<String> {
    let step =
        if gaps.skipped_lines > 0 { " If your agent is newer than carrycost, update carrycost." } else { "" };
    causes(gaps).map(|causes| format!("The cost may be too low: {causes}.{step}"))
}

/// What is missing, as part of a sentence: `2 lines could not be read and 1 file ends in the middle of a line`.
pub fn causes(Gaps { skipped_lines, cut_files, unknown_children, unknown_calls }: Gaps) -> Option<String> {
    let end = if cut_files == 1 { "ends" } else { "end" };
    let causes = [
        (skipped_lines, format!("{} could not be read", counted(skipped_lines, "line"))),
        (cut_files, format!("{} {end} in the middle of a line", counted(cut_files, "file"))),
        (unknown_children, format!("calls of {} were not found", counted(unknown_children, "subagent"))),
        (
            unknown_calls,
            format!("the agent kept no full usage of at least {}", counted(unknown_calls, "call")),
        ),
    ];
    let causes =
        Vec::from_iter(causes.iter().filter(|(count, _)| *count > 0).map(|(_, words)| words.as_str()));
    (!causes.is_empty()).then(|| listed(&causes, "and"))
}

/// Why the cost of `session` may be too low, in words that follow its file's name. `calls` are its records.
pub fn of_file(session: &Session, calls: &[Call]) -> Vec<String> {
    let (gaps, mut words) = (session.gaps(), Vec::new());
    if let Some(causes) = causes(gaps) {
        words.push(format!("may have cost more: {causes}."));
    }
    if session.id().is_none()
        && calls.iter().any(|call| !call.is_inherited && call.kind == ThreadKind::Subagent)
    {
        words.push("is a subagent's, and its session is not open. Open that transcript too.".to_owned());
    }
    words
}
