//! Where OpenCode keeps its sessions: in SQLite files that also hold its credentials.
//! Every statement that carrycost runs on them is here, and names only tables of sessions, messages and parts.

use std::io;
use std::path::{Path, PathBuf};

use crate::host::{self, Host, Places, Source, Storage};

/// The joins select nothing, and fail if the tables are not those that [`ROWS`] reads.
const SESSIONS: &str = "SELECT id FROM session UNION ALL \
    SELECT m.data || p.data || s.directory || s.title || s.parent_id FROM message m \
    JOIN part p ON p.message_id = m.id JOIN session s ON s.id = m.session_id WHERE 0";

/// A session's header, then each message followed by its parts; and after the semicolon, its state.
/// A message is written again whenever a call or its tools end, so the state can leave out the parts.
const ROWS: &str = "SELECT json_object('opencodeSession', id, 'parent', parent_id, 'directory', directory, \
    'title', title, 'created', time_created), 0, '', '' FROM session WHERE id = ?1 \
    UNION ALL SELECT '{\"opencodeMessage\":' || data || '}', time_created, id, '' FROM message WHERE session_id = ?1 \
    UNION ALL SELECT '{\"opencodePart\":' || p.data || '}', m.time_created, m.id, p.id \
    FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ?1 ORDER BY 2, 3, 4;\
    SELECT format('%d %d %d', 1 + total(octet_length(m.data)), max(s.time_updated, ifnull(max(m.time_updated), 0)), \
    s.time_created) FROM session s LEFT JOIN message m ON m.session_id = s.id WHERE s.id = ?1 GROUP BY s.id";

/// OpenCode 1.19 has made this table for its next format, and writes no reply there yet.
const NEWER_REPLY: &str = "SELECT type FROM session_message WHERE type = 'assistant' LIMIT 1";
const UPDATE: &str = "a newer OpenCode may have written it, so update carrycost";

/// The databases themselves. The folder around them holds whole repositories, and is never walked.
pub(super) fn files(_settings: &Path, places: Places) -> Vec<PathBuf> {
    let Ok(folder) = places.named_or("XDG_DATA_HOME", ".local/share").map(|data| data.join("opencode"))
    else {
        return Vec::new();
    };
    let mut names = places.0.list(&folder);
    names.retain(|name| name != "opencode.db" && has_usual_name(host::file_name(name)));
    let names = ["opencode.db".into()].into_iter().chain(names).chain(places.named_by("OPENCODE_DB"));
    names.map(|name| folder.join(name)).collect()
}

/// A session's relatives are all in its own database.
pub(super) fn around(path: &Path) -> Vec<PathBuf> {
    Vec::from_iter(has_usual_name(host::file_name(path)).then(|| path.to_owned()))
}

/// Each release channel has a file of its own.
fn has_usual_name(name: &str) -> bool {
    name.starts_with("opencode") && name.ends_with(".db")
}

fn is_database(path: &Path, host: &dyn Host) -> bool {
    let name = host::file_name(path);
    has_usual_name(name)
        || host.variable("OPENCODE_DB").is_some_and(|moved| moved.file_name() == Some(name.as_ref()))
}

pub(super) fn sessions_in(path: &Path, host: &dyn Host) -> Vec<Source> {
    if !is_database(path, host) {
        return Vec::new();
    }
    match host.select(path, SESSIONS, &[]) {
        Ok(ids) => {
            let has_newer = host.select(path, NEWER_REPLY, &[]).is_ok_and(|found| !found.is_empty());
            let rest = has_newer
                .then(|| unreadable(path, format!("some of its replies are in an unknown form; {UPDATE}")));
            ids.into_iter().map(|id| session(path, id)).chain(rest).collect()
        }
        Err(error) => vec![unreadable(path, explained(&error))],
    }
}

/// A session goes by its database's path, a slash and its id.
pub(super) fn named(path: &Path, host: &dyn Host) -> Option<Source> {
    let id = host::file_name(path);
    if let Some(database) = path.parent().filter(|parent| id.starts_with("ses_") && is_database(parent, host))
    {
        return Some(session(database, id.to_owned()));
    }
    is_database(path, host).then(|| {
        let many =
            "it holds all of OpenCode's sessions; name one by its id, which `carrycost sessions` lists";
        unreadable(
            path,
            host.select(path, SESSIONS, &[]).map_or_else(|error| explained(&error), |_| many.to_owned()),
        )
    })
}

fn explained(error: &io::Error) -> String {
    let reason = error.to_string();
    if reason.starts_with("no such") {
        format!("its tables are not those of OpenCode 1.19; {UPDATE}")
    } else {
        reason
    }
}

fn session(database: &Path, session: String) -> Source {
    Source { path: database.to_owned(), storage: Storage::Rows { query: ROWS.to_owned(), session } }
}

fn unreadable(database: &Path, reason: String) -> Source {
    Source { path: database.to_owned(), storage: Storage::Unreadable(reason) }
}
