//! Reads what the transcripts have gained into the store.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::HistoryStore;
use super::listing_cache::ListingCache;
use super::writer::{
    BatchWriter, CHECKPOINT_LIFE_MS, SessionUpdate, SourceKey, SourceState, StoredCheckpoint,
};
use crate::discovery::{self, Bookmarks, Catalogue, Entry, Extent, Follower};
use crate::host::Stamp;
use crate::key::combine;
use crate::native::discover::{self, Titles};
use crate::native::follow::{self, Pace};
use crate::native::{cache, now};
use crate::text::counted;
use crate::{Error, Result, Settings};

/// Raise it when the readers find more in the same bytes, and every transcript is read once more.
const READER_VERSION: u64 = 2;

impl HistoryStore {
    /// The user's store, caught up; or, with paths, one in memory that holds only those.
    /// Each error beside it names a file that could not be read.
    pub fn caught_up(paths: &[PathBuf]) -> Result<(Self, Vec<Error>)> {
        let mut store = if paths.is_empty() { Self::open()? } else { Self::in_memory()? };
        let skipped = store.catch_up(&discover::catalogue_of(paths)?)?;
        Ok((store, skipped))
    }

    /// Reads the sessions that have changed, and returns an error for each file that could not be read.
    pub fn catch_up(&mut self, catalogue: &Catalogue) -> Result<Vec<Error>> {
        let _lock = self.write_lock()?;
        let known = self.source_states()?;
        let host = Arc::new(ListingCache::default());
        let states = HashMap::from_iter(
            catalogue.entries().iter().map(|entry| (source_key(entry), state_of(entry, &host))),
        );
        let has_changed = |entry: &&Entry| known.get(&source_key(entry)) != states.get(&source_key(entry));
        let due = catalogue.with_ancestors(catalogue.entries().iter().filter(has_changed).collect());
        let catch_up =
            CatchUp { catalogue, host, states, titles: Titles::default(), is_lasting: self.is_lasting() };
        let writer = Mutex::new(BatchWriter::new(self));
        discovery::parents_first(due, &mut |entries| {
            follow::on_every_core(entries, |entry, pace| catch_up.read(entry, pace, &writer)).concat()
        });
        writer.into_inner().expect("no reader panicked").finish()
    }
}

/// What the threads of one catch-up share.
struct CatchUp<'a> {
    catalogue: &'a Catalogue,
    host: Arc<ListingCache>,
    /// Taken before any file is read, so that what is written meanwhile shows as a change next time.
    states: HashMap<SourceKey, SourceState>,
    titles: Titles,
    /// The store is a file, so a checkpoint is worth keeping.
    is_lasting: bool,
}

impl CatchUp<'_> {
    /// Returns the names of the children that were read with it.
    fn read(&self, entry: &Entry, pace: Pace, writer: &Mutex<BatchWriter>) -> Vec<String> {
        let writer = || writer.lock().expect("no reader panicked");
        if writer().has_failed() {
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
        let read = children.iter().map(|name| SourceKey::of(name)).chain([source]).filter(|_| is_whole);
        let is_live = self.is_lasting && is_whole && now() - entry.active_at() < CHECKPOINT_LIFE_MS;
        let update = SessionUpdate {
            agent: agent.key(),
            session: info.parent.clone().or_else(|| info.id.clone()).unwrap_or_default(),
            title: self.titles.of(&follower.session).filter(|_| is_own),
            forked_from: follower.session.forked_from().filter(|_| is_own).map(str::to_owned),
            sources: HashSet::<SourceKey>::from_iter(read)
                .into_iter()
                .filter_map(|source| Some((source, *self.states.get(&source)?)))
                .collect(),
            checkpoint: is_live.then(|| {
                let bookmarks = postcard::to_stdvec(&follower.bookmarks()).unwrap_or_default();
                let content = [bookmarks, follower.session.checkpoint()].concat();
                let sealed = cache::sealed(&content, fingerprint);
                StoredCheckpoint { source, active_at: entry.active_at(), sealed }
            }),
            records: follower.session.take_records(),
        };
        drop(follower);
        writer().add(&update);
        writer().skipped.extend(outcome.err());
        children
    }
}

fn source_key(entry: &Entry) -> SourceKey {
    SourceKey::of(&entry.source.name())
}

/// Changes whenever the transcript does, or a subagent's file beside it.
fn state_of(entry: &Entry, host: &ListingCache) -> SourceState {
    let with =
        |state, stamp: Stamp| [stamp.length, stamp.modified, stamp.identity].into_iter().fold(state, combine);
    let parts =
        entry.outline.any_agent.map(|agent| (agent.profile().parts_of)(&entry.source.path, entry.id(), host));
    let stamps = parts.into_iter().flatten().map(|part| part.stamp(host).unwrap_or_default());
    SourceState(stamps.fold(with(READER_VERSION, entry.stamp), with) as i64)
}
