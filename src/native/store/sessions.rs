//! The stored sessions. One is stored only while it has a call.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, params};

use super::HistoryStore;
use super::block::UNDATED;
use crate::Result;
use crate::agents::Agent;

/// A session that pays for calls. Times are Unix milliseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredSession {
    pub agent: &'static str,
    pub id: String,
    pub title: Option<String>,
    pub forked_from: Option<String>,
    /// Its first call.
    pub first_at: Option<i64>,
    /// Its latest call.
    pub last_at: Option<i64>,
}

impl HistoryStore {
    /// The sessions that were at work within `span`, the eldest first.
    pub fn sessions(&self, span: Range<i64>) -> Result<Vec<StoredSession>> {
        self.run(|connection| {
            let mut statement = connection.prepare(
                "SELECT agent, id, title, forked_from, first_at, last_at FROM sessions \
                 WHERE ifnull(last_at, ?3) >= ?1 AND ifnull(first_at, ?3) < ?2 ORDER BY first_at, id",
            )?;
            let rows = statement.query_map([span.start, span.end, UNDATED], |row| {
                let (agent, id, title, forked_from, first_at, last_at): (String, _, _, _, _, _) =
                    row.try_into()?;
                Ok(StoredSession { agent: agent_key(&agent), id, title, forked_from, first_at, last_at })
            })?;
            rows.collect()
        })
    }

    /// How many sessions it holds, and when the first call was made.
    pub fn reach(&self) -> Result<(u64, Option<i64>)> {
        let query = "SELECT count(*), min(first_at) FROM sessions";
        let (count, first): (i64, _) =
            self.run(|connection| connection.query_row(query, [], |row| row.try_into()))?;
        Ok((count as u64, first))
    }
}

pub(super) fn key_of(connection: &Connection, agent: &str, id: &str) -> rusqlite::Result<i64> {
    let mut find = connection.prepare_cached("SELECT key FROM sessions WHERE agent = ? AND id = ?")?;
    match find.query_row([agent, id], |row| row.get(0)).optional()? {
        Some(key) => Ok(key),
        None => {
            connection.prepare_cached("INSERT INTO sessions (agent, id) VALUES (?, ?)")?.insert([agent, id])
        }
    }
}

/// Makes a session's times include these.
pub(super) fn widen(connection: &Connection, key: i64, (first, last): (i64, i64)) -> rusqlite::Result<()> {
    let mut update = connection.prepare_cached(
        "UPDATE sessions SET first_at = min(ifnull(first_at, ?2), ?2), last_at = max(ifnull(last_at, ?3), ?3) \
         WHERE key = ?1",
    )?;
    update.execute([key, first, last]).map(drop)
}

/// Notes what a transcript tells of its session, and says whether the store has that session.
pub(super) fn describe(
    connection: &Connection,
    (agent, id): (&str, &str),
    title: Option<&str>,
    forked_from: Option<&str>,
) -> rusqlite::Result<bool> {
    let mut update = connection.prepare_cached(
        "UPDATE sessions SET title = ifnull(?, title), forked_from = ifnull(forked_from, ?) WHERE agent = ? AND id = ?",
    )?;
    Ok(update.execute(params![title, forked_from, agent, id])? > 0)
}

/// A later release may have stored an agent that this one does not know.
pub(super) fn agent_key(stored: &str) -> &'static str {
    Agent::named(stored).map_or("other", Agent::key)
}
