//! What a total leaves out, in sentences.

use crate::base::text::{counted, dollars, printable};
use crate::query::{CallsLeftOut, Day, LostCalls, Missing, Utc};
use crate::record::short_id;

const MOST_NAMED: usize = 3;

/// A sentence or two for each thing that is left out; none when the total is whole.
pub fn notes(missing: &Missing) -> Vec<String> {
    let mut notes = losses(&missing.lost, MOST_NAMED);
    if let Some(read) = missing.exports {
        notes.extend(super::exports::gaps(read, missing.unreadable_files));
    } else if missing.unreadable_files > 0 {
        let files = match missing.unreadable_files {
            1 => "1 file or folder".to_owned(),
            count => format!("{count} files or folders"),
        };
        notes.push(format!(
            "The total may be too low: {files} could not be read. `carrycost doctor` says why."
        ));
    }
    notes.extend(incomplete(missing));
    for (CallsLeftOut { calls, priced_cost }, why) in
        [(missing.undated, "with no date"), (missing.postdated, "dated after today")]
    {
        if calls > 0 {
            let (calls, cost) = (counted(calls, "call"), dollars(priced_cost));
            notes.push(format!("Left out: {calls} {why}, for {cost}. `--since all` includes such calls."));
        }
    }
    notes
}

fn incomplete(missing: &Missing) -> Option<String> {
    let ids = missing.incomplete_session_ids.iter().filter(|id| !id.is_empty());
    let example = ids.map(|id| format!(" `carrycost status {}` shows one.", printable(short_id(id)))).next();
    (missing.incomplete_sessions > 0).then(|| {
        format!(
            "The total may be too low: in {}, {}.{}",
            counted(missing.incomplete_sessions, "session"),
            super::gaps::causes(missing.gaps).unwrap_or_default(),
            example.unwrap_or_default()
        )
    })
}

/// What damage to the history took, with up to `most` sessions by name.
pub fn losses(lost: &[LostCalls], most: usize) -> Vec<String> {
    let day = |at| Day::at(at, &Utc);
    let (placed, unplaced): (Vec<_>, Vec<_>) = lost.iter().partition(|loss| loss.session.is_some());
    let describe = |loss: &&LostCalls| {
        let when = match loss.first_at.map(day) {
            Some(first) if first == day(loss.last_at) => format!(" on {first}"),
            Some(first) => format!(" from {first} to {}", day(loss.last_at)),
            None => String::new(),
        };
        let session = printable(short_id(loss.session.as_deref().unwrap_or_default()));
        format!("{} of session {session}{when}", counted(loss.calls.unwrap_or_default(), "call"))
    };
    let (named, others) = placed.split_at(placed.len().min(most));
    let mut parts = Vec::from_iter(named.iter().map(describe));
    if !others.is_empty() {
        let calls = counted(others.iter().filter_map(|loss| loss.calls).sum(), "call");
        parts.push(format!("{calls} of {}", counted(others.len() as u64, "more session")));
    }
    parts.extend(unplaced.iter().map(|loss| {
        let calls =
            loss.calls.map_or("an unknown number of calls".to_owned(), |calls| counted(calls, "call"));
        format!("{calls} stored by {} whose transcripts are gone", day(loss.last_at))
    }));
    let sentence = || {
        format!(
            "Lost to damage in the history: {}. Restore their transcripts, or a backup of history.db, to get them back.",
            parts.join("; ")
        )
    };
    Vec::from_iter((!parts.is_empty()).then(sentence))
}
