//! Stores what a catch-up has read, many sessions to one transaction.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rusqlite::{Connection, params};

use super::{HistoryStore, calls, forget, quota, sessions};
use crate::key::key_of;
use crate::native::now;
use crate::record::Records;
use crate::{Error, Result};

/// A session that has rested for longer is unlikely to go on, and loses its checkpoint.
pub(super) const CHECKPOINT_LIFE_MS: i64 = 3 * 86_400_000;
/// A kill undoes about this much work.
const COMMIT_EVERY: Duration = Duration::from_secs(2);

/// A digest of a transcript's name, which the store keeps in the place of its path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SourceKey(i64);

impl SourceKey {
    pub fn of(name: &str) -> Self {
        Self(key_of(name) as i64)
    }
}

/// A digest of the stamps of a transcript's files. While it stays the same, there is nothing new to read.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SourceState(pub i64);

/// Lets the next catch-up go on where this one stopped in a live session.
pub(super) struct StoredCheckpoint {
    pub source: SourceKey,
    pub active_at: i64,
    pub sealed: Vec<u8>,
}

/// What was read from one session's files. It is stored whole or not at all.
pub(super) struct SessionUpdate {
    pub agent: &'static str,
    pub session: String,
    pub title: Option<String>,
    pub forked_from: Option<String>,
    pub records: Records,
    /// The sources that were read to their ends, each with its state beforehand.
    pub sources: Vec<(SourceKey, SourceState)>,
    pub checkpoint: Option<StoredCheckpoint>,
}

impl HistoryStore {
    /// The state that each source was in when it was last read to its end.
    pub(super) fn source_states(&self) -> Result<HashMap<SourceKey, SourceState>> {
        self.run(|connection| {
            let mut statement = connection.prepare("SELECT source, state FROM sources")?;
            statement.query_map([], |row| Ok((SourceKey(row.get(0)?), SourceState(row.get(1)?))))?.collect()
        })
    }
}

/// The store, as the reading threads share it. After its first failure it stores nothing more.
pub(super) struct BatchWriter<'a> {
    store: &'a mut HistoryStore,
    commit_at: Instant,
    failure: Option<Error>,
    /// One error for each file that could not be read, wholly or in part.
    pub skipped: Vec<Error>,
}

impl<'a> BatchWriter<'a> {
    /// The caller holds the store's write lock.
    pub fn new(store: &'a mut HistoryStore) -> Self {
        Self { store, commit_at: Instant::now() + COMMIT_EVERY, failure: None, skipped: Vec::new() }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Adds to the open transaction, and commits that when it is due.
    pub fn add(&mut self, update: &SessionUpdate) {
        if self.has_failed() {
            return;
        }
        let connection = &self.store.connection;
        let begun =
            if connection.is_autocommit() { connection.execute_batch("BEGIN IMMEDIATE") } else { Ok(()) };
        self.attempt(|connection| begun.and_then(|()| store(connection, update)));
        if Instant::now() >= self.commit_at {
            self.commit();
        }
    }

    /// Commits the rest, and returns the errors of the files that were skipped.
    pub fn finish(mut self) -> Result<Vec<Error>> {
        self.commit();
        self.skipped.sort_by_cached_key(Error::to_string);
        self.failure.map_or(Ok(self.skipped), Err)
    }

    /// None if it cannot be had for any reason, which only means reading the source afresh.
    pub fn checkpoint(&self, source: SourceKey) -> Option<Vec<u8>> {
        let mut find =
            self.store.connection.prepare_cached("SELECT sealed FROM checkpoints WHERE source = ?").ok()?;
        find.query_row([source.0], |row| row.get(0)).ok()
    }

    fn commit(&mut self) {
        let start = Instant::now();
        if !self.store.connection.is_autocommit() {
            self.attempt(|connection| {
                connection
                    .execute("DELETE FROM checkpoints WHERE active_at < ?", [now() - CHECKPOINT_LIFE_MS])?;
                connection.execute_batch("COMMIT")
            });
        }
        // In a large store a commit takes long, and should still be a small part of the work.
        self.commit_at = Instant::now() + COMMIT_EVERY.max(start.elapsed() * 10);
    }

    fn attempt(&mut self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) {
        if let Err(failure) = self.store.run(work) {
            // After some failures SQLite has rolled back already.
            let _ = self.store.connection.execute_batch("ROLLBACK");
            self.failure = Some(failure);
        }
    }
}

fn store(connection: &Connection, update: &SessionUpdate) -> rusqlite::Result<()> {
    let SessionUpdate { agent, session, title, forked_from, records, sources, checkpoint } = update;
    let horizon = forget::horizon(connection)?;
    calls::add(connection, &records.calls, horizon)?;
    quota::add(connection, agent, &records.quota, horizon)?;
    let is_stored =
        sessions::describe(connection, (agent, session), title.as_deref(), forked_from.as_deref())?;
    for (source, state) in sources {
        connection.prepare_cached("REPLACE INTO sources VALUES (?, ?)")?.execute([source.0, state.0])?;
    }
    // A checkpoint names the project, the branch and files, so a forgotten session gets none.
    if let Some(StoredCheckpoint { source, active_at, sealed }) = checkpoint.as_ref().filter(|_| is_stored) {
        let mut put = connection.prepare_cached("REPLACE INTO checkpoints VALUES (?, ?, ?)")?;
        put.execute(params![source.0, active_at, sealed])?;
    }
    Ok(())
}
