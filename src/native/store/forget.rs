//! Removes a part of the history for good.

use rusqlite::Connection;

use super::Store;
use super::calls::UNDATED;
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

impl Store {
    /// Leaves only the calls' ids, which are digests, so that no transcript brings them back.
    pub fn forget(&self, unwanted: &Unwanted) -> Result<()> {
        let _turn = self.turn()?;
        let mut ids = Vec::new();
        self.each_call(UNDATED..unwanted.before.unwrap_or(i64::MAX), |call| {
            ids.extend(unwanted.holds(call).then_some(call.id.0 as i64));
        })?;
        ids.sort_unstable();
        self.run(|connection| connection.pragma_update(None, "secure_delete", true))?;
        self.transact(|connection| {
            let mut note = connection.prepare("INSERT OR IGNORE INTO forgotten_calls VALUES (?)")?;
            ids.iter().try_for_each(|id| note.execute([id]).map(drop))?;
            if let Unwanted { project: None, session: None, before: Some(before) } = unwanted {
                connection.execute("INSERT OR IGNORE INTO forgotten_before VALUES (?)", [before])?;
                connection.execute("DELETE FROM quota WHERE at < ?", [before])?;
            }
            connection.execute_batch(&format!(
                "DELETE FROM calls WHERE id IN forgotten_calls;
                 DELETE FROM origins WHERE key NOT IN (SELECT origin FROM calls);
                 DELETE FROM sessions WHERE key NOT IN (SELECT session FROM origins);
                 DELETE FROM checkpoints;
                 UPDATE sessions SET first_at = remaining.first_at, last_at = remaining.last_at
                 FROM (SELECT session, min(at) AS first_at, max(at) AS last_at
                       FROM calls JOIN origins ON key = origin WHERE at > {UNDATED} GROUP BY session) AS remaining
                 WHERE key = session;"
            ))
        })?;
        // Earlier changes may have left copies in pages that are free.
        self.run(|connection| connection.execute_batch("VACUUM"))
    }
}

/// Nothing from before this moment is stored.
pub(super) fn horizon(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("SELECT ifnull(max(at), ?) FROM forgotten_before", [UNDATED], |row| row.get(0))
}
