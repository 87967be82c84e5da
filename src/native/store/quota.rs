//! The stored readings of quota windows.

use std::ops::Range;

use rusqlite::{Connection, params};

use super::sessions::agent_key;
use super::{HistoryStore, forget};
use crate::Result;
use crate::record::QuotaReading;

impl HistoryStore {
    /// The readings that were taken within `span`, each with its agent's key, in the order of time.
    pub fn quota(&self, span: Range<i64>) -> Result<Vec<(&'static str, QuotaReading)>> {
        self.run(|connection| {
            let mut statement = connection.prepare(
                "SELECT agent, at, window_minutes, used_percent, resets_at FROM quota \
                 WHERE at >= ? AND at < ? ORDER BY at",
            )?;
            let rows = statement.query_map([span.start, span.end], |row| {
                let (agent, at, window_minutes, used_percent, resets_at): (String, _, _, _, _) =
                    row.try_into()?;
                Ok((agent_key(&agent), QuotaReading { at, window_minutes, used_percent, resets_at }))
            })?;
            rows.collect()
        })
    }

    /// Adds readings from outside the transcripts. One that is stored already changes nothing.
    pub fn add_quota(&self, agent: &str, readings: &[QuotaReading]) -> Result<()> {
        let _lock = self.write_lock()?;
        self.transact(|connection| add(connection, agent, readings, forget::horizon(connection)?))
    }
}

pub(super) fn add(
    connection: &Connection,
    agent: &str,
    readings: &[QuotaReading],
    forgotten_before: i64,
) -> rusqlite::Result<()> {
    let mut put = connection.prepare_cached("INSERT OR IGNORE INTO quota VALUES (?, ?, ?, ?, ?)")?;
    for reading in readings.iter().filter(|reading| reading.at >= forgotten_before) {
        put.execute(params![
            agent,
            reading.window_minutes,
            reading.at,
            reading.used_percent,
            reading.resets_at
        ])?;
    }
    Ok(())
}
