//! OpenCode's SQLite files, which also hold its credentials.
//! Every statement that carrycost runs on them is here, and reads only sessions, messages, parts and models' limits.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use serde_json::Value;

use crate::host::{Host, Source, Storage};

const COLUMNS: &str = "SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c \
    WHERE t.type = 'table' AND (t.name GLOB 'session*' OR t.name IN ('message', 'part'))";
const UPDATE: &str = "a newer OpenCode may have written it, so update carrycost";

/// The tables of sessions, of OpenCode 1 and 2. The move to 2 copies each session, and leaves the old tables.
const OLD_SESSIONS: &str = "session";
const NEW_SESSIONS: &str = "session_v2";

// Each of these selects a row's JSON, and three columns that put it in order.
const MESSAGES: &str = "SELECT '{\"opencodeMessage\":' || data || '}', time_created, id, '' \
    FROM message WHERE session_id = ?1 \
    UNION ALL SELECT '{\"opencodePart\":' || p.data || '}', m.time_created, m.id, p.id \
    FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ?1";
const ENTRIES: &str = "SELECT '{\"opencodeEntry\":' || data || ',\"kind\":' || json_quote(type) || '}', \
    time_created, seq, -1 FROM session_message e WHERE e.session_id = ?1";
const CONTENTS: &str = "SELECT '{\"opencodeContent\":' || c.data || '}', e.time_created, e.seq, c.ordinal \
    FROM session_message e JOIN session_part c ON c.message_id = e.id WHERE e.session_id = ?1";
/// The move to OpenCode 2 keeps a message's id, and drops what summaries and earlier steps cost. So the original counts.
const IS_NO_COPY: &str = " AND e.id NOT IN (SELECT id FROM message WHERE session_id = ?1)";

/// The columns of a database's tables of sessions, messages and parts, each as `table.column`.
struct Schema(BTreeSet<String>);

impl Schema {
    fn of(database: &Path, host: &dyn Host) -> io::Result<Self> {
        Ok(Self(host.select(database, COLUMNS, &[])?.into_iter().collect()))
    }

    fn has(&self, table: &str, columns: &str) -> bool {
        columns.split(' ').all(|column| self.0.contains(&format!("{table}.{column}")))
    }

    fn has_table(&self, table: &str) -> bool {
        self.tables().any(|name| name == table)
    }

    fn tables(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|column| Some(column.split_once('.')?.0))
    }

    fn has_messages(&self) -> bool {
        self.has("message", "id session_id time_created time_updated data")
            && self.has("part", "id message_id data")
    }

    fn has_entries(&self) -> bool {
        self.has("session_message", "id session_id type seq time_created time_updated data")
    }

    /// Whether the sessions in `table` can be read.
    fn can_read(&self, table: &str) -> bool {
        let is_new = table == NEW_SESSIONS || !self.has_table("message");
        self.has(table, "id parent_id directory title time_created time_updated")
            && if is_new { self.has_entries() } else { self.has_messages() }
    }

    /// The tables of sessions that can be read, the newest form last.
    fn readable(&self) -> impl DoubleEndedIterator<Item = &'static str> {
        [OLD_SESSIONS, NEW_SESSIONS].into_iter().filter(|table| self.can_read(table))
    }

    /// Whether it has sessions or replies in a form that is not known.
    fn hides_some(&self, database: &Path, host: &dyn Host) -> bool {
        let is_of_sessions = |table: &&str| {
            let number = table.strip_prefix("session_v");
            *table == OLD_SESSIONS || number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let has_reply = || {
            let reply = "SELECT type FROM session_message WHERE type = 'assistant' LIMIT 1";
            host.select(database, reply, &[]).is_ok_and(|found| !found.is_empty())
        };
        self.readable().next().is_none()
            || self.tables().filter(is_of_sessions).any(|table| self.readable().all(|known| known != table))
            || (!self.has_entries() && has_reply())
    }

    /// For a session in `table`: its header, then each message followed by its parts; and after the semicolon, its
    /// state. A message is written again whenever a call or its tools end, so the state can leave out the parts.
    fn query(&self, table: &str) -> String {
        let optional = |column| if self.has(table, column) { column } else { "NULL" };
        let mut rows = vec![format!(
            "SELECT json_object('opencodeSession', id, 'parent', parent_id, 'directory', directory, 'title', title, \
            'created', time_created, 'version', {}, 'forkOf', {}), 0, '', '' FROM {table} WHERE id = ?1",
            optional("version"),
            optional("fork_session_id"),
        )];
        let mut holders = Vec::new();
        if self.has_messages() {
            rows.push(MESSAGES.to_owned());
            holders.push("message");
        }
        if self.has_entries() {
            let unless_copied = match (self.has_messages(), table) {
                (false, _) => "",
                (true, NEW_SESSIONS) => IS_NO_COPY,
                // Nothing ties an entry that OpenCode 1 wrote to its message, so a session has one or the other.
                (true, _) => " AND NOT EXISTS (SELECT 1 FROM message WHERE session_id = ?1)",
            };
            rows.push(format!("{ENTRIES}{unless_copied}"));
            if self.has("session_part", "message_id ordinal data") {
                rows.push(format!("{CONTENTS}{unless_copied}"));
            }
            holders.push("session_message");
        }
        let sizes = Vec::from_iter(holders.iter().map(|holder| {
            format!("SELECT octet_length(data) AS size, time_updated FROM {holder} WHERE session_id = ?1")
        }));
        format!(
            "{} ORDER BY 2, 3, 4;SELECT format('%d %d %d', 1 + total(m.size), \
            max(s.time_updated, ifnull(max(m.time_updated), 0)), s.time_created) \
            FROM {table} s LEFT JOIN ({}) m WHERE s.id = ?1 GROUP BY s.id",
            rows.join(" UNION ALL "),
            sizes.join(" UNION ALL "),
        )
    }
}

/// Every session, and an unreadable source for what cannot be had.
pub(super) fn sessions(database: &Path, host: &dyn Host) -> Vec<Source> {
    listed(database, host).unwrap_or_else(|error| vec![unreadable(database, error.to_string())])
}

fn listed(database: &Path, host: &dyn Host) -> io::Result<Vec<Source>> {
    let (schema, mut queries) = (Schema::of(database, host)?, BTreeMap::new());
    for table in schema.readable() {
        let query = schema.query(table);
        for id in host.select(database, &format!("SELECT id FROM {table}"), &[])? {
            queries.insert(id, query.clone());
        }
    }
    let mut sources = Vec::from_iter(queries.into_iter().map(|(id, query)| rows(database, query, id)));
    if schema.hides_some(database, host) {
        sources.push(of_unknown_form(database));
    }
    Ok(sources)
}

/// The session with this id. If there is none, reading it says so.
pub(super) fn session(database: &Path, id: &str, host: &dyn Host) -> Source {
    let schema = match Schema::of(database, host) {
        Ok(schema) => schema,
        Err(error) => return unreadable(database, error.to_string()),
    };
    let holds = |table: &&str| {
        let found = host.select(database, &format!("SELECT id FROM {table} WHERE id = ?1"), &[id]);
        found.is_ok_and(|found| !found.is_empty())
    };
    match schema.readable().rfind(holds).or(schema.readable().next_back()) {
        Some(table) => rows(database, schema.query(table), id.to_owned()),
        None => of_unknown_form(database),
    }
}

/// The source for a database that was named where one session is wanted.
pub(super) fn as_a_whole(database: &Path, host: &dyn Host) -> Source {
    let many = "it holds all of OpenCode's sessions; name one by its id, which `carrycost sessions` lists";
    match Schema::of(database, host) {
        Ok(schema) if schema.readable().next().is_some() => unreadable(database, many.to_owned()),
        Ok(_) => of_unknown_form(database),
        Err(error) => unreadable(database, error.to_string()),
    }
}

/// The ids of a session's messages in the tables of OpenCode 1; none if those cannot be read.
pub(super) fn message_ids(database: &Path, session: &str, host: &dyn Host) -> BTreeSet<String> {
    let ids = "SELECT m.id FROM session s JOIN message m ON m.session_id = s.id WHERE s.id = ?1";
    host.select(database, ids, &[session]).unwrap_or_default().into_iter().collect()
}

/// Whether OpenCode 2 has opened the database, and OpenCode 1 has not worked in it since.
pub(super) fn is_of_version_2(database: &Path, host: &dyn Host) -> bool {
    let latest = |table| {
        let time = format!("SELECT format('%d', max(time_updated)) FROM {table}");
        host.select(database, &time, &[]).ok()?.first()?.parse::<i64>().ok()
    };
    latest(NEW_SESSIONS).is_some_and(|new| Some(new) >= latest(OLD_SESSIONS))
}

/// A model's limits, from the list of models that OpenCode 2 has fetched; null if they are not there.
pub(super) fn limits(database: &Path, provider: &str, model: &str, host: &dyn Host) -> Value {
    let limits = "SELECT (value ->> 'body') -> ?1 FROM kv WHERE key = 'models-dev:v2:catalog'";
    let path = format!("$.{}.models.{}.limit", Value::from(provider), Value::from(model));
    let found = host.select(database, limits, &[&path]).unwrap_or_default();
    found.first().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

fn rows(database: &Path, query: String, session: String) -> Source {
    Source { path: database.to_owned(), storage: Storage::Rows { query, session } }
}

fn of_unknown_form(database: &Path) -> Source {
    unreadable(database, format!("it has tables that are not those of OpenCode 1.19 or 2.2; {UPDATE}"))
}

fn unreadable(database: &Path, reason: String) -> Source {
    Source { path: database.to_owned(), storage: Storage::Unreadable(reason) }
}
