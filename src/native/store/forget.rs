//! Removes a part of the history for good.

use rusqlite::Connection;

use super::block::{Block, UNDATED};
use super::{HistoryStore, origins};
use crate::Result;
use crate::record::Call;

/// The calls that meet every condition that is given.
#[derive(Default)]
pub struct Unwanted {
    pub project: Option<String>,
    pub session: Option<String>,
    /// In Unix milliseconds.
    pub before: Option<i64>,
}

impl Unwanted {
    pub fn holds(&self, call: &Call) -> bool {
        self.project.as_deref().is_none_or(|project| call.project.as_deref() == Some(project))
            && self.session.as_deref().is_none_or(|session| *call.session == *session)
            && self.before.is_none_or(|before| call.usage.at.unwrap_or(UNDATED) < before)
    }
}

impl HistoryStore {
    /// Leaves only the calls' ids, which are digests, so that no transcript brings them back.
    pub fn forget(&self, unwanted: &Unwanted) -> Result<()> {
        let _lock = self.write_lock()?;
        self.run(|connection| connection.pragma_update(None, "secure_delete", true))?;
        self.transact(|connection| {
            remove_calls(connection, unwanted)?;
            if let Unwanted { project: None, session: None, before: Some(before) } = unwanted {
                connection.execute("INSERT OR IGNORE INTO forgotten_before VALUES (?)", [before])?;
                connection.execute("DELETE FROM quota WHERE at < ?", [before])?;
            }
            connection.execute_batch(&format!(
                "DELETE FROM origins WHERE key NOT IN (SELECT origin FROM blocks);
                 DELETE FROM sessions WHERE key NOT IN (SELECT session FROM origins);
                 DELETE FROM checkpoints;
                 UPDATE sessions SET first_at = remaining.first_at, last_at = remaining.last_at
                 FROM (SELECT session, min(first_at) AS first_at, max(last_at) AS last_at
                       FROM blocks JOIN origins ON origins.key = origin
                       WHERE first_at > {UNDATED} GROUP BY session) AS remaining
                 WHERE key = session;"
            ))
        })?;
        // Earlier changes may have left copies in pages that are free.
        self.run(|connection| connection.execute_batch("VACUUM")).map_err(|error| {
            error
                .because("the calls are forgotten, but traces may remain in the file's free space".to_owned())
        })
    }
}

fn remove_calls(connection: &Connection, unwanted: &Unwanted) -> rusqlite::Result<()> {
    let mut keys = connection.prepare("SELECT key FROM blocks WHERE first_at < ?")?;
    let keys = keys.query_map([unwanted.before.unwrap_or(i64::MAX)], |row| row.get(0))?;
    let mut ids = Vec::new();
    for key in keys.collect::<rusqlite::Result<Vec<i64>>>()? {
        let mut block = Block::load(connection, key)?;
        let (mut origin, before) = (origins::load(connection, block.origin)?, ids.len());
        ids.extend(
            block
                .calls
                .extract_if(.., |call| unwanted.holds(call.onto(&mut origin)))
                .map(|call| call.id as i64),
        );
        if ids.len() > before {
            block.save(connection)?;
        }
    }
    ids.sort_unstable();
    let mut mark = connection.prepare("UPDATE call_ids SET block = NULL WHERE id = ?")?;
    ids.iter().try_for_each(|id| mark.execute([id]).map(drop))
}

/// The latest moment that `forget --before` was given. Nothing from before it is stored again.
pub(super) fn horizon(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("SELECT ifnull(max(at), ?) FROM forgotten_before", [UNDATED], |row| row.get(0))
}
