//! What a total leaves out, in sentences.

use crate::base::text::{counted, dollars, listed, printable};
use crate::query::{CallsLeftOut, Day, ExportsRead, LostCalls, Missing, SavedOutputs, Utc};
use crate::record::short_id;

const MOST_NAMED: usize = 3;

/// A sentence or two for each thing that is left out; none when the total is whole.
pub fn notes(missing: &Missing) -> Vec<String> {
    let mut notes = losses(&missing.lost, MOST_NAMED);
    if let Some(read) = missing.exports {
        notes.extend(of_exports(read, missing.unreadable_files));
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
    notes.extend(missing.outputs.iter().flat_map(of_outputs));
    notes
}

fn of_outputs(outputs: &SavedOutputs) -> Vec<String> {
    let those_so = |cases: &[(u64, &'static str)], conjunction| {
        let words = Vec::from_iter(cases.iter().filter(|(count, _)| *count > 0).map(|(_, words)| *words));
        (!words.is_empty()).then(|| listed(&words, conjunction))
    };
    let mut notes = Vec::new();
    if outputs.with_transcript > 0 {
        let sessions = counted(outputs.with_transcript, "session");
        notes.push(format!("For {sessions}, the whole transcript counts in place of the saved output."));
    }
    if outputs.unrecorded_cost > 0.0 {
        notes.push(format!(
            "The saved output shows {} more than the transcript, which lacks such calls as those for titles and searches.",
            dollars(outputs.unrecorded_cost)
        ));
    }
    if outputs.alone > 0 {
        let untold = [
            (outputs.without_model, "the model"),
            (outputs.undated, "the time"),
            (outputs.summed, "how many calls there were, so each model's sum counts as one"),
        ];
        let untold = those_so(&untold, "or").map(|untold| format!(", which does not tell {untold}"));
        notes.push(format!(
            "For {}, only the saved output was found{}. Run this where the agent ran to use its transcript.",
            counted(outputs.alone, "session"),
            untold.unwrap_or_default()
        ));
    }
    let causes = [
        (outputs.cut, "does not hold its run's final usage"),
        (outputs.without_subagents, "leaves out the subagents that it ran"),
        (outputs.without_prompt_sizes, "does not show which prompts were long enough for a higher price"),
    ];
    notes.extend(those_so(&causes, "or").map(|why| format!("The total is a lower bound: an output {why}.")));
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

/// What the exports that were skipped, or are of version 1, leave unknown.
fn of_exports(read: ExportsRead, skipped: u64) -> Vec<String> {
    let mut notes = Vec::new();
    if skipped > 0 {
        notes.push(format!(
            "The total may be too low: {} could not be read as an export.",
            counted(skipped, "file")
        ));
    }
    if read.version_1_files > 0 {
        notes.push(format!(
            "{} of version 1 cannot tell pull requests, floors or cache misses. In an audit, such calls' reads \
             all count as carried, and their misses as new input. A new export tells them.",
            counted(read.version_1_files, "export")
        ));
    }
    notes
}
