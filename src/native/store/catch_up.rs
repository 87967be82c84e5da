//! Reads what the transcripts have gained into the store.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::HistoryStore;
use super::contents::{Contents, SourceRow, session_key};
use super::fault::{Checked, Fault};
use super::merge::Seniorities;
use super::objects::{ObjectKind, Sealed};
use super::revision::WholeReading;
use super::table::RowKey;
use super::update::{CHECKPOINT_LIFE_MS, READER_VERSION, SessionUpdate};
use crate::agents::source_at;
use crate::base::key::{combine, key_of};
use crate::discovery::{self, Bookmarks, Catalogue, Entry, Extent, Follower};
use crate::host::{Source, Stamp};
use crate::native::follow::discover::{self, Titles};
use crate::native::follow::{self, ListingCache, Pace};
use crate::native::fs::cache;
use crate::native::now;
use crate::query::TranscriptGaps;
use crate::{Error, Result, Settings};

/// A kill undoes about this much work.
const COMMIT_EVERY: Duration = Duration::from_secs(2);
/// Version 1 of the store began its digests of stamps with this, and they are carried over.
const STATE_SEED: u64 = 2;

impl HistoryStore {
    /// The user's store, caught up; or, with paths, one in memory that holds only those.
    /// Each error beside it names a file or folder that could not be read.
    pub fn caught_up(paths: &[PathBuf]) -> Result<(Self, Vec<Error>)> {
        if !paths.is_empty() {
            return Self::of_paths(paths, None);
        }
        let mut store = Self::own()?;
        let skipped = store.catch_up(&discover::catalogue()?)?;
        Ok((store, skipped))
    }

    /// Reads the sessions that have changed, and returns an error for each file or folder that could not be read.
    pub fn catch_up(&mut self, catalogue: &Catalogue) -> Result<Vec<Error>> {
        self.catch_up_on(catalogue, Arc::default())
    }

    /// Reads a transcript that was deleted from `path` while `file` was open.
    pub fn catch_up_with_deleted(&mut self, path: &Path, file: File) -> Result<()> {
        let (mut catalogue, host) =
            (discover::catalogue()?, ListingCache::with_deleted(path.to_owned(), file));
        catalogue.add(Source::lines(path), &host);
        self.catch_up_on(&catalogue, Arc::new(host)).map(drop)
    }

    fn catch_up_on(&mut self, catalogue: &Catalogue, host: Arc<ListingCache>) -> Result<Vec<Error>> {
        let is_lasting = self.is_lasting();
        let skipped = self.change(|contents| contents.catch_up(catalogue, host.clone(), is_lasting))?;
        self.unreadable_files = skipped.len() as u64;
        Ok(skipped)
    }
}

impl Contents<'_> {
    /// `is_lasting` says that the store is a file, so that checkpoints are worth keeping.
    pub fn catch_up(
        &mut self,
        catalogue: &Catalogue,
        host: Arc<ListingCache>,
        is_lasting: bool,
    ) -> Checked<Vec<Error>> {
        let known = HashMap::<RowKey, SourceRow>::from_iter(self.sources.all(&self.objects)?.copied());
        let entries = || catalogue.entries().iter();
        let states = HashMap::from_iter(entries().map(|entry| (source_key(entry), state_of(entry, &host))));
        let is_due = |entry: &&Entry| {
            let key = source_key(entry);
            known.get(&key).is_none_or(|row| row.reader < READER_VERSION || row.state != states[&key])
        };
        let mut due = Vec::from_iter(entries().filter(is_due));
        if due.is_empty() {
            return Ok(Vec::new());
        }
        // A fork that was read before its parent turned up took the copied calls for its own.
        let arrived =
            Vec::from_iter(due.iter().copied().filter(|entry| !known.contains_key(&source_key(entry))));
        let forks = catalogue.copiers_of(&arrived);
        let afresh = HashSet::<RowKey>::from_iter(forks.iter().copied().map(source_key));
        due.extend(forks.into_iter().filter(|fork| !is_due(fork)));
        let mut checkpoints = HashMap::new();
        let due = catalogue.with_ancestors(due);
        for key in due.iter().copied().map(source_key).filter(|key| !afresh.contains(key)) {
            if let Some(row) = known.get(&key) {
                checkpoints.extend(self.checkpoint(row)?.map(|checkpoint| (key, checkpoint)));
            }
        }
        let titles = Titles::default();
        let reading = Reading { catalogue, host, known, states, checkpoints, titles, is_lasting };
        self.drop_checkpoints(now() - CHECKPOINT_LIFE_MS)?;
        let skipped = reading.store_all(due, self)?;
        self.settle_losses()?;
        Ok(skipped)
    }
}

/// What the threads of one catch-up share.
struct Reading<'a> {
    catalogue: &'a Catalogue,
    host: Arc<ListingCache>,
    known: HashMap<RowKey, SourceRow>,
    /// Taken before any file is read, so that what is written meanwhile shows as a change next time.
    states: HashMap<RowKey, u64>,
    checkpoints: HashMap<RowKey, Sealed>,
    titles: Titles,
    is_lasting: bool,
}

/// The store, as the reading threads take turns at it. After its first fault it stores nothing more.
struct Writer<'a, 'b> {
    contents: &'a mut Contents<'b>,
    commit_at: Instant,
    fault: Option<Fault>,
    skipped: Vec<Error>,
}

impl Writer<'_, '_> {
    fn add(&mut self, update: SessionUpdate, present: &Seniorities) -> Checked<()> {
        self.contents.store(update, present)?;
        let start = Instant::now();
        if start >= self.commit_at {
            self.contents.commit()?;
            // In a large store a commit takes long, and should still be a small part of the work.
            self.commit_at = Instant::now() + COMMIT_EVERY.max(start.elapsed() * 10);
        }
        Ok(())
    }
}

impl Reading<'_> {
    fn store_all(&self, due: Vec<&Entry>, contents: &mut Contents) -> Checked<Vec<Error>> {
        let present = seniorities(self.catalogue);
        let commit_at = Instant::now() + COMMIT_EVERY;
        let writer = Mutex::new(Writer { contents, commit_at, fault: None, skipped: Vec::new() });
        let turn = || writer.lock().expect("no reader panicked");
        let store_one = |entry: &Entry, pace: Pace| {
            if turn().fault.is_some() {
                return Vec::new();
            }
            let (update, children, problem) = self.read(entry, pace);
            let mut writer = turn();
            writer.skipped.extend(problem);
            if let (Some(update), None) = (update, &writer.fault) {
                writer.fault = writer.add(update, &present).err();
            }
            children
        };
        discovery::parents_first(due, &mut |entries| follow::on_every_core(entries, store_one).concat());
        let Writer { fault, mut skipped, .. } = writer.into_inner().expect("no reader panicked");
        skipped.sort_by_cached_key(Error::to_string);
        skipped.dedup_by_key(|error| error.to_string());
        fault.map_or(Ok(skipped), Err)
    }

    /// What a session's files hold, the names of the children among them, and why any could not be read.
    fn read(&self, entry: &Entry, pace: Pace) -> (Option<SessionUpdate>, Vec<String>, Option<Error>) {
        let mut follower = self.follower(entry);
        let relatives = |source: &_, teams: &_| self.catalogue.family_among_copies(source, teams);
        let outcome = follow::refresh_among(&mut follower, &relatives, pace);
        let children = Vec::from_iter(follower.children().map(str::to_owned));
        let is_whole = outcome.as_ref().is_ok_and(|progress| *progress != follow::Progress::Unfinished);
        match self.update(entry, &mut follower, &children, is_whole) {
            Some(update) => (Some(update), children, outcome.err()),
            None => (None, children, outcome.and_then(|_| follower.check()).err()),
        }
    }

    fn follower(&self, entry: &Entry) -> Follower {
        let fresh = Follower::of_entry(entry, &Settings::default(), Extent::ACCOUNT, self.host.clone());
        let resumed = self.checkpoints.get(&source_key(entry)).and_then(|checkpoint| {
            let (build, bookmarks, state): (u64, Bookmarks, &[u8]) = checkpoint.decoded().ok()?;
            (build == build_fingerprint()).then(|| fresh.resumed(bookmarks, state))?
        });
        resumed.unwrap_or(fresh)
    }

    /// None for a file that is no transcript.
    fn update(
        &self,
        entry: &Entry,
        follower: &mut Follower,
        children: &[String],
        is_whole: bool,
    ) -> Option<SessionUpdate> {
        let (agent, info) = (follower.session.agent()?.key(), follower.session.info());
        let session = info.id.clone().unwrap_or_default();
        let thread = if info.is_child() { session.clone() } else { String::new() };
        let (source, gaps) = (source_key(entry), follower.session.gaps());
        let read = [source].into_iter().chain(children.iter().map(|name| RowKey(key_of(name))));
        let has_changed = self.known.get(&source).is_some_and(|row| row.state != self.states[&source]);
        let files = children.iter().map(|name| source_at(name, &*self.host));
        let is_live = self.is_lasting && is_whole && now() - entry.active_at() < CHECKPOINT_LIFE_MS;
        Some(SessionUpdate {
            title: self.titles.given(&follower.session),
            first_line: follower.session.first_line().map(str::to_owned),
            forked_from: follower.session.forked_from().map(str::to_owned),
            account: discovery::quota_account(&follower.session, &entry.source.path, &*self.host),
            whole: (!follower.is_resumed()).then(|| WholeReading {
                sources: [entry.source.clone()].into_iter().chain(files).collect(),
                thread: thread.as_str().into(),
                may_be_cut: has_changed || gaps.cut_files > 0,
            }),
            gaps: (!self.catalogue.is_lesser_copy(entry))
                .then(|| TranscriptGaps::of(&follower.session, entry)),
            sources: read
                .filter(|_| is_whole)
                .filter_map(|key| Some((key, *self.states.get(&key)?)))
                .collect(),
            checkpoint: is_live.then(|| checkpoint_of(follower)).flatten().map(|it| (it, entry.active_at())),
            records: follower.session.take_records(),
            agent,
            session,
        })
    }
}

fn checkpoint_of(follower: &Follower) -> Option<Sealed> {
    let content = (build_fingerprint(), follower.bookmarks(), follower.session.checkpoint());
    let sealed = Sealed::of(ObjectKind::Checkpoint, &content);
    follow::may_be_kept(sealed.content()).then_some(sealed)
}

fn build_fingerprint() -> u64 {
    cache::fingerprint(READER_VERSION.into())
}

fn source_key(entry: &Entry) -> RowKey {
    RowKey(entry.source.key())
}

/// Changes whenever the transcript does, or a subagent's file beside it.
fn state_of(entry: &Entry, host: &ListingCache) -> u64 {
    let with =
        |state, stamp: Stamp| [stamp.length, stamp.modified, stamp.identity].into_iter().fold(state, combine);
    let parts =
        entry.outline.agent.map(|agent| (agent.profile().parts_of)(&entry.source.path, entry.id(), host));
    let stamps = parts.into_iter().flatten().map(|part| part.stamp(host).unwrap_or_default());
    stamps.fold(with(STATE_SEED, entry.stamp), with)
}

fn seniorities(catalogue: &Catalogue) -> Seniorities {
    let mut all = Seniorities::new();
    for entry in catalogue.entries() {
        if let Some((agent, id)) = entry.outline.agent.zip(entry.id()) {
            let known = all.entry(session_key(agent.key(), id)).or_insert(entry.seniority());
            *known = entry.seniority().min(*known);
        }
    }
    all
}
