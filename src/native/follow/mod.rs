//! Follows a session on this machine: against the clock, on several cores, or from a checkpoint.

mod archive;
mod checkpoint;
pub mod discover;
mod file_archive;
pub mod given;
mod listing_cache;
pub mod live;
pub mod live_catalogue;
pub mod live_picker;
mod many;
mod parallel;
mod shelf;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

pub use checkpoint::refresh_cached;
pub use listing_cache::ListingCache;
pub use many::{on_every_core, with_progress};
pub use shelf::Shelf;

use super::fs::machine::Machine;
use crate::agents::source_at;
use crate::discovery::{self, BulkRead, Catalogue, Entry, Relatives};
pub use crate::discovery::{Extent, Follower, Progress};
use crate::secrets::{self, Kind};
use crate::{Error, Result, Settings};

/// When to stop reading, and whom to tell how far it has come.
#[derive(Clone, Copy, Default)]
pub struct Pace<'a> {
    pub deadline: Option<Instant>,
    /// Use every core for this one file, and read it to its end.
    pub parallel: bool,
    pub on_bytes: Option<&'a (dyn Fn(u64) + Sync)>,
}

/// A follower of the transcript at `path` that has read nothing yet.
pub fn follower_of(path: &Path, settings: &Settings, extent: Extent) -> Follower {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    Follower::new(source_at(path, &Machine), settings, extent, Machine::shared())
}

/// Reads a whole transcript, and refuses a file that is none.
pub fn read(path: &Path, settings: &Settings, extent: Extent, pace: Pace) -> Result<Follower> {
    let mut follower = follower_of(path, settings, extent);
    refresh(&mut follower, pace)?;
    follower.check().map(|()| follower)
}

/// Reads what is new, and looks for the session's relatives if it may have any.
pub fn refresh(follower: &mut Follower, pace: Pace) -> Result<Progress> {
    refresh_among(follower, &discover::family_of, pace)
}

/// Reads what is new, for a caller that has a catalogue at hand.
pub fn refresh_among(follower: &mut Follower, relatives: Relatives, pace: Pace) -> Result<Progress> {
    let is_late = || pace.deadline.is_some_and(|deadline| Instant::now() >= deadline);
    let bulk: BulkRead = &|session, agent, path, range| {
        parallel::feed(session, agent, &File::open(path)?, range, pace.on_bytes)
    };
    let on_bytes = pace.on_bytes.map(|tell| tell as &dyn Fn(u64));
    follower.refresh(
        relatives,
        discovery::Pace { is_late: Some(&is_late), on_bytes, bulk: pace.parallel.then_some(bulk) },
    )
}

/// Whether a checkpoint may outlast its session. Not where a path in it holds a key, which a checkpoint cannot mask.
pub fn may_be_kept(checkpoint: &[u8]) -> bool {
    secrets::find(&String::from_utf8_lossy(checkpoint), Kind::Name).is_empty()
}

/// Reads entries of `catalogue` on every core and keeps what `digest` takes from each.
/// A session on the `shelf` goes on from there, and has no title.
/// `skip` hears of each file that cannot be read. A session counts with those of its files that can.
pub fn read_each<T: Send>(
    entries: &[&Entry],
    catalogue: &Catalogue,
    (settings, extent): (&Settings, Extent),
    shelf: Option<&Shelf>,
    skip: &dyn Fn(&Error),
    digest: impl Fn(&Entry, &mut Follower) -> T + Sync,
) -> Vec<T> {
    let host = Arc::new(ListingCache::default());
    let outcomes = on_every_core(entries, |entry, pace| {
        let fresh = Follower::of_entry(entry, settings, extent, host.clone());
        let mut follower = shelf.and_then(|shelf| shelf.resumed(entry, &fresh)).unwrap_or(fresh);
        let relatives = |source: &_, teams: &_| catalogue.family_among_copies(source, teams);
        let (refreshed, checked) = (refresh_among(&mut follower, &relatives, pace), follower.check());
        if let (Some(shelf), Ok(Progress::Advanced), Ok(())) = (shelf, &refreshed, &checked) {
            shelf.put(entry, &follower);
        }
        (checked.is_ok().then(|| digest(entry, &mut follower)), refreshed.and(checked).err())
    });
    let (digests, problems): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
    problems.iter().flatten().for_each(skip);
    digests.into_iter().flatten().collect()
}
