//! Which session this is, and how it is related to others, in words.

use crate::base::text::{counted, dollars, fitted, printable};
use crate::record::{ThreadKind, short_id};
use crate::report::Status;

const TITLE_COLUMNS: usize = 40;

/// A session's short id, and its title if it has one.
pub fn name(id: Option<&str>, title: Option<&str>) -> String {
    let title = title.map(|title| fitted(title, TITLE_COLUMNS, '…'));
    printable(&Vec::from_iter(id.map(short_id).into_iter().chain(title.as_deref())).join(" "))
}

/// Whose child or fork the session is, and what that means for its cost. None for a session that is neither.
pub fn origin(status: &Status) -> Option<String> {
    let called =
        |id: &Option<String>| id.as_deref().map_or("another session".to_owned(), |id| name(Some(id), None));
    if status.thread != ThreadKind::Main {
        return Some(format!(
            "A {} of {}, whose cost includes it unless that transcript is missing.",
            status.thread.name(),
            called(&status.parent)
        ));
    }
    let (inherited, parent) = (status.inherited.as_ref()?, called(&status.forked_from));
    let cost = inherited.cost.map_or(String::new(), |cost| format!(" ({})", dollars(cost)));
    Some(match inherited.calls {
        _ if inherited.is_uncertain => format!(
            "A fork of {parent}, whose transcript was not found, so it is uncertain which calls and context came from there."
        ),
        0 => format!("A fork of {parent}."),
        calls => format!(
            "A fork of {parent}. Its own cost leaves out the {}{cost} made there.",
            counted(calls, "call")
        ),
    })
}

/// Names the other live sessions of the project, and how `command` follows the first. None if there are none.
pub fn offer(ids: &[&str], command: &str) -> Option<String> {
    let names = Vec::from_iter(ids.iter().map(|id| name(Some(id), None)));
    let first = names.first()?;
    Some(format!("Also live here: {}. `carrycost {command} {first}` follows that one.", names.join(", ")))
}
