//! Finds a session's relatives among a catalogue's entries without looking at all the others.

use std::path::Path;

use super::entry::Entry;
use crate::base::key::{Key, KeyMap, combine, key_of};

const DAY_MS: i64 = 86_400_000;
/// A session that claims to have lasted longer is filed under this many of its days, and its last.
const MOST_DAYS: i64 = 400;

/// What some entries have in common.
#[derive(Clone, Copy)]
pub(super) enum Trait<'a> {
    Id(&'a str),
    ChildOf(&'a str),
    InTeam(&'a str),
    FirstCall(Key),
    /// Its file is in this folder, and it was at work on the day of this moment.
    AtWork(Option<&'a Path>, i64),
    /// It begins with a summary, and its file is in this folder.
    OpensCompacted(Option<&'a Path>),
    /// It copied nothing, and goes on from another file.
    HasBase,
}

impl Trait<'_> {
    fn key(self) -> Key {
        let of_folder = |folder: Option<&Path>| key_of(&folder.unwrap_or(Path::new("")).to_string_lossy());
        match self {
            Self::Id(id) => combine(key_of(id), 0),
            Self::ChildOf(id) => combine(key_of(id), 1),
            Self::InTeam(team) => combine(key_of(team), 2),
            Self::FirstCall(call) => combine(call, 3),
            Self::AtWork(folder, at) => combine(combine(of_folder(folder), at.div_euclid(DAY_MS) as u64), 4),
            Self::OpensCompacted(folder) => combine(of_folder(folder), 5),
            Self::HasBase => 0,
        }
    }
}

/// The places of the entries that have each trait, in rising order.
pub(super) struct Index(KeyMap<Vec<usize>>);

impl Index {
    pub fn of(entries: &[Entry]) -> Self {
        let mut places = KeyMap::<Vec<usize>>::default();
        for (place, entry) in entries.iter().enumerate() {
            let (outline, folder) = (&entry.outline, entry.source.path.parent());
            let mut file = |found: Option<Trait>| {
                if let Some(found) = found {
                    places.entry(found.key()).or_default().push(place);
                }
            };
            file(entry.id().map(Trait::Id));
            file(outline.first_call.map(Trait::FirstCall));
            file(outline.opens_compacted.then_some(Trait::OpensCompacted(folder)));
            file(outline.info.history_base.is_some().then_some(Trait::HasBase));
            if outline.info.is_child() {
                file(outline.info.parent.as_deref().map(Trait::ChildOf));
                for team in &outline.info.teams {
                    file(Some(Trait::InTeam(team)));
                }
            }
            if let Some(last_at) = outline.last_call_at {
                let first_at = outline.info.began_at.or(outline.first_call_at).unwrap_or(last_at);
                let days = first_at.div_euclid(DAY_MS)..last_at.div_euclid(DAY_MS);
                for day in days.take(MOST_DAYS as usize) {
                    file(Some(Trait::AtWork(folder, day * DAY_MS)));
                }
                file(Some(Trait::AtWork(folder, last_at)));
            }
        }
        Self(places)
    }

    pub fn places(&self, wanted: Trait) -> &[usize] {
        self.0.get(&wanted.key()).map_or(&[], Vec::as_slice)
    }
}
