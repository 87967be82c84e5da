//! What transcripts visibly lack, in words.

use crate::base::text::{counted, listed};
use crate::record::Gaps;

/// Why the cost of one session, or of many, may be too low. None if nothing is known to be missing.
pub fn in_words(gaps: Gaps) -> Option<String> {
    let step =
        if gaps.skipped_lines > 0 { " If your agent is newer than carrycost, update carrycost." } else { "" };
    causes(gaps).map(|causes| format!("The cost may be too low: {causes}.{step}"))
}

/// What is missing, as part of a sentence: `2 lines could not be read and 1 file ends in the middle of a line`.
pub fn causes(Gaps { skipped_lines, cut_files, unknown_children }: Gaps) -> Option<String> {
    let end = if cut_files == 1 { "ends" } else { "end" };
    let causes = [
        (skipped_lines, format!("{} could not be read", counted(skipped_lines, "line"))),
        (cut_files, format!("{} {end} in the middle of a line", counted(cut_files, "file"))),
        (unknown_children, format!("calls of {} were not found", counted(unknown_children, "subagent"))),
    ];
    let causes =
        Vec::from_iter(causes.iter().filter(|(count, _)| *count > 0).map(|(_, words)| words.as_str()));
    (!causes.is_empty()).then(|| listed(&causes, "and"))
}
