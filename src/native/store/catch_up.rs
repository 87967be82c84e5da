//! Reads what the transcripts have gained into the store.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rusqlite::{Connection, params};

use super::survey::Survey;
use super::{Store, calls, forget, quota, sessions};
use crate::discovery::{self, Bookmarks, Catalogue, Entry, Extent, Follower};
use crate::host::Stamp;
use crate::key::{combine, key_of};
use crate::native::discover::{self, Titles};
use crate::native::follow::{self, Pace};
use crate::native::{cache, now};
use crate::record::Records;
use crate::text::counted;
use crate::{Error, Result, Settings};

/// Raise it when the readers find more in the same bytes, and every transcript is read once more.
const READER_VERSION: u64 = 2;
/// A session that has rested for longer is unlikely to go on, and loses its checkpoint.
const CHECKPOINT_LIFE_MS: i64 = 3 * 86_400_000;
/// A kill undoes about this much work.
const COMMIT_EVERY: Duration = Duration::from_secs(2);

/// What was read from one session's files. It is stored whole or not at all.
struct Harvest {
    agent: &'static str,
    session: String,
    title: Option<String>,
    forked_from: Option<String>,
    records: Records,
    /// The sources that were read to their ends, each with its state beforehand.
    sources: Vec<(i64, i64)>,
    checkpoint: Option<(i64, i64, Vec<u8>)>,
}

/// The store, as the reading threads share it.
struct Writer<'a> {
    store: &'a mut Store,
    commit_at: Instant,
    skipped: Vec<Error>,
    failure: Option<Error>,
}

impl Store {
    /// The user's store, caught up; or, with paths, one in memory that holds only those.
    /// Each error beside it names a file that could not be read.
    pub fn caught_up(paths: &[PathBuf]) -> Result<(Self, Vec<Error>)> {
        let mut store = if paths.is_empty() { Self::open()? } else { Self::in_memory()? };
        let skipped = store.catch_up(&discover::catalogue_of(paths)?)?;
        Ok((store, skipped))
    }

    /// Reads the sessions that have changed, and returns an error for each file that could not be read.
    pub fn catch_up(&mut self, catalogue: &Catalogue) -> Result<Vec<Error>> {
        let _turn = self.turn()?;
        let known: HashMap<i64, i64> = self.run(|connection| {
            connection.prepare("SELECT * FROM sources")?.query_map([], |row| row.try_into())?.collect()
        })?;
        let host = Arc::new(Survey::default());
        let states = HashMap::from_iter(
            catalogue.entries().iter().map(|entry| (source_key(entry), state_of(entry, &host))),
        );
        let has_changed = |entry: &&Entry| known.get(&source_key(entry)) != states.get(&source_key(entry));
        let due = catalogue.with_ancestors(catalogue.entries().iter().filter(has_changed).collect());
        let reading =
            Reading { catalogue, host, states, titles: Titles::default(), is_lasting: self.is_lasting() };
        let writer = Mutex::new(Writer {
            store: self,
            commit_at: Instant::now() + COMMIT_EVERY,
            skipped: Vec::new(),
            failure: None,
        });
        discovery::parents_first(due, &mut |entries| {
            follow::on_every_core(entries, |entry, pace| reading.read(entry, pace, &writer)).concat()
        });
        let mut writer = writer.into_inner().expect("no reader panicked");
        writer.commit();
        writer.skipped.sort_by_cached_key(Error::to_string);
        writer.failure.map_or(Ok(writer.skipped), Err)
    }
}

struct Reading<'a> {
    catalogue: &'a Catalogue,
    host: Arc<Survey>,
    /// Taken before any file is read, so that what is written meanwhile shows as a change next time.
    states: HashMap<i64, i64>,
    titles: Titles,
    is_lasting: bool,
}

impl Reading<'_> {
    /// Returns the names of the children that were read with it.
    fn read(&self, entry: &Entry, pace: Pace, writer: &Mutex<Writer>) -> Vec<String> {
        let writer = || writer.lock().expect("no reader panicked");
        if writer().failure.is_some() {
            return Vec::new();
        }
        let (source, fingerprint) = (source_key(entry), cache::fingerprint(READER_VERSION));
        let mut follower =
            Follower::new(entry.source.clone(), &Settings::default(), Extent::Account, self.host.clone());
        let sealed = writer().checkpoint(source);
        if let Some(resumed) = sealed.and_then(|sealed| {
            let (bookmarks, state): (Bookmarks, _) =
                postcard::take_from_bytes(cache::unsealed(&sealed, fingerprint)?).ok()?;
            follower.resumed(bookmarks, state)
        }) {
            follower = resumed;
        }
        let skipped_before = follower.session.status().skipped_lines;
        let relatives = |source: &_, teams: &_| self.catalogue.family_among_copies(source, teams);
        let outcome = follow::refresh_among(&mut follower, &relatives, pace);
        let children = Vec::from_iter(follower.children().map(str::to_owned));
        let is_whole = outcome.as_ref().is_ok_and(|progress| *progress != follow::Progress::Unfinished);
        let Some(agent) = follower.session.any_agent() else {
            writer().skipped.extend(outcome.and_then(|_| follower.check()).err());
            return children;
        };
        if let lines @ 1.. = follower.session.status().skipped_lines.saturating_sub(skipped_before) {
            let (lines, file) = (counted(lines, "line"), entry.source.name());
            writer().skipped.push(Error::Refused(format!(
                "{lines} of {file} that cannot be read, so the totals may be low"
            )));
        }
        let info = follower.session.info();
        let is_own = !info.is_child() || info.parent.is_none();
        let read = children.iter().map(|name| key_of(name) as i64).chain([source]).filter(|_| is_whole);
        let is_live = self.is_lasting && is_whole && now() - entry.active_at() < CHECKPOINT_LIFE_MS;
        let harvest = Harvest {
            agent: agent.key(),
            session: info.parent.clone().or_else(|| info.id.clone()).unwrap_or_default(),
            title: self.titles.of(&follower.session).filter(|_| is_own),
            forked_from: follower.session.forked_from().filter(|_| is_own).map(str::to_owned),
            sources: HashSet::<i64>::from_iter(read)
                .into_iter()
                .filter_map(|source| Some((source, *self.states.get(&source)?)))
                .collect(),
            checkpoint: is_live.then(|| {
                let bookmarks = postcard::to_stdvec(&follower.bookmarks()).unwrap_or_default();
                let content = [bookmarks, follower.session.checkpoint()].concat();
                (source, entry.active_at(), cache::sealed(&content, fingerprint))
            }),
            records: follower.session.take_records(),
        };
        drop(follower);
        writer().take(&harvest);
        writer().skipped.extend(outcome.err());
        children
    }
}

impl Writer<'_> {
    /// Adds to the open transaction, and commits that when it is due.
    fn take(&mut self, harvest: &Harvest) {
        if self.failure.is_some() {
            return;
        }
        let connection = &self.store.connection;
        let begun =
            if connection.is_autocommit() { connection.execute_batch("BEGIN IMMEDIATE") } else { Ok(()) };
        self.attempt(|connection| begun.and_then(|()| store(connection, harvest)));
        if Instant::now() >= self.commit_at {
            self.commit();
        }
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

    /// One that cannot be had means reading afresh.
    fn checkpoint(&self, source: i64) -> Option<Vec<u8>> {
        let mut find =
            self.store.connection.prepare_cached("SELECT sealed FROM checkpoints WHERE source = ?").ok()?;
        find.query_row([source], |row| row.get(0)).ok()
    }
}

fn store(connection: &Connection, harvest: &Harvest) -> rusqlite::Result<()> {
    let Harvest { agent, session, title, forked_from, records, sources, checkpoint } = harvest;
    let horizon = forget::horizon(connection)?;
    calls::add(connection, &records.calls, horizon)?;
    quota::add(connection, agent, &records.quota, horizon)?;
    let is_stored =
        sessions::describe(connection, (agent, session), title.as_deref(), forked_from.as_deref())?;
    for (source, state) in sources {
        connection.prepare_cached("REPLACE INTO sources VALUES (?, ?)")?.execute([source, state])?;
    }
    // A checkpoint names the project, the branch and files, so a forgotten session gets none.
    if let Some((source, active_at, sealed)) = checkpoint.as_ref().filter(|_| is_stored) {
        let mut put = connection.prepare_cached("REPLACE INTO checkpoints VALUES (?, ?, ?)")?;
        put.execute(params![source, active_at, sealed])?;
    }
    Ok(())
}

fn source_key(entry: &Entry) -> i64 {
    key_of(&entry.source.name()) as i64
}

/// Changes whenever the transcript does, or a subagent's file beside it.
fn state_of(entry: &Entry, host: &Survey) -> i64 {
    let with =
        |state, stamp: Stamp| [stamp.length, stamp.modified, stamp.identity].into_iter().fold(state, combine);
    let parts =
        entry.outline.any_agent.map(|agent| (agent.profile().parts_of)(&entry.source.path, entry.id(), host));
    let stamps = parts.into_iter().flatten().map(|part| part.stamp(host).unwrap_or_default());
    stamps.fold(with(READER_VERSION, entry.stamp), with) as i64
}
