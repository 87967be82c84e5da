//! What a compaction's summary must keep. The client adds it to its own request for the summary.

use crate::Session;
use crate::log::abridged;
use crate::native::output::json;

const FILES: usize = 15;
const TODOS: usize = 30;
const NAME_CHARACTERS: usize = 300;

const INSTRUCTIONS: &str = "\
The work goes on straight after this summary, so it must keep:
- The goal: what the user wants in the end, and the step that is under way.
- The user's standing instructions, preferences and prohibitions, word for word, also those from earlier summaries.
- Every open to-do.
- The files in work, each with what has been changed or learned, so that it need not be read again.";

/// The instructions, and the particulars that `session` shows, if it could be read.
pub fn of(session: Option<&Session>) -> String {
    let Some(session) = session else { return INSTRUCTIONS.to_owned() };
    let mut files = session.buckets().files;
    files.retain(|file| file.included && !file.is_skill);
    files.sort_by_key(|file| std::cmp::Reverse((file.edits > 0, file.last_use)));
    let files = files.iter().take(FILES).map(|file| {
        quoted(&abridged(&file.name, NAME_CHARACTERS)) + if file.edits > 0 { " (edited)" } else { "" }
    });
    let (requests, todos) = session.agenda();
    let lists: [(&str, Vec<String>); 3] = [
        (
            "The user's latest requests, oldest first; some may be done",
            requests.into_iter().map(quoted).collect(),
        ),
        ("Open to-dos", todos.into_iter().take(TODOS).map(quoted).collect()),
        ("Files in work", files.collect()),
    ];
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    lists.fold(INSTRUCTIONS.to_owned(), |text, (heading, items)| {
        format!("{text}\n\n{heading}:\n- {}", items.join("\n- "))
    })
}

/// On one line and in quotes, so that no text can pass for another item or an instruction of ours.
fn quoted(text: &str) -> String {
    json::text(&text)
}
