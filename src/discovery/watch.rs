//! Chooses the session that a live surface shows. It stays with one, and moves only to that one's successor.

use super::catalogue::Catalogue;
use super::entry::Entry;
use super::folders::agent_folder_of;
use crate::host::{Host, Source};

/// The longest that a prompt cache lasts. A session that has been silent for longer is not live.
const LIVE_FOR_MS: i64 = 3_600_000;
/// A client closes one transcript and opens the next within this time.
const CLEARING_MS: i64 = 3_000;

/// The choice among a project's sessions.
#[derive(Default)]
pub struct Watch {
    /// As it last stood, since its file may go.
    followed: Option<Entry>,
    /// The sessions that were there at the latest move. None of them is a successor.
    known: Vec<Source>,
    /// The sessions that it has moved on from, each with when it was last at work.
    left: Vec<(Source, i64)>,
    /// Nothing was live when the watch began, so the session shown only stands in until one starts.
    is_stand_in: bool,
}

impl Watch {
    /// The session that is followed.
    pub fn followed(&self) -> Option<&Entry> {
        self.followed.as_ref()
    }

    /// Follows `entry` from now on, as when the user has picked it.
    pub fn follow(&mut self, entry: &Entry, catalogue: &Catalogue) {
        let known = catalogue.entries().iter().filter(|entry| entry.outline.active_at().is_some());
        *self = Self {
            followed: Some(entry.clone()),
            known: known.map(|entry| entry.source.clone()).collect(),
            ..Self::default()
        };
    }

    /// Looks at `sessions`, which are the project's with the best first. Tells whether it has moved to another source.
    pub fn update(&mut self, sessions: &[&Entry], catalogue: &Catalogue, host: &dyn Host, now: i64) -> bool {
        let Some(followed) = &mut self.followed else {
            let Some(best) = sessions.first() else { return false };
            self.follow(best, catalogue);
            self.is_stand_in = now - best.stamp.modified_at() > LIVE_FOR_MS;
            return true;
        };
        let still_there = catalogue.entry(&followed.source);
        if let Some(current) = still_there {
            self.is_stand_in &= current.stamp == followed.stamp;
            *followed = current.clone();
        }
        let is_next = |entry: &&&Entry| {
            let is_new =
                entry.outline.active_at().is_some() && self.known.binary_search(&entry.source).is_err();
            let was_moved = still_there.is_none() && entry.id().is_some() && entry.id() == followed.id();
            let is_at_work = now - entry.stamp.modified_at() < LIVE_FOR_MS;
            entry.source != followed.source
                && (was_moved
                    || (self.is_stand_in && is_at_work)
                    || (is_new && succeeds(entry, followed, sessions, host)))
        };
        // After two quick clears, the earlier successor comes first.
        let next = sessions.iter().rev().find(is_next).copied();
        if let Some(next) = next {
            self.left.push((followed.source.clone(), followed.active_at()));
            self.known.insert(self.known.partition_point(|known| *known < next.source), next.source.clone());
            (self.followed, self.is_stand_in) = (Some(next.clone()), false);
        }
        next.is_some()
    }

    /// Those of `sessions` that are live and not followed, to offer in its place.
    pub fn others<'a>(&self, sessions: &[&'a Entry], now: i64) -> Vec<&'a Entry> {
        // A session that was cleared is over, whoever's it was.
        let is_left = |entry: &Entry| {
            self.followed.as_ref().is_some_and(|followed| followed.source == entry.source)
                || self.left.iter().any(|(source, at)| *source == entry.source && *at == entry.active_at())
                || sessions
                    .iter()
                    .any(|next| next.source != entry.source && is_cleared_into(next, entry, sessions))
        };
        sessions.iter().copied().filter(|entry| entry.is_live_at(now) && !is_left(entry)).collect()
    }
}

impl Entry {
    /// Whether it was at work so shortly before `now` that its cache may still be warm.
    pub fn is_live_at(&self, now: i64) -> bool {
        now - self.active_at() < LIVE_FOR_MS
    }
}

/// Whether the user has gone on in `next` from `previous`: by `/clear`, a rewind, a resume or fork, or a handoff.
fn succeeds(next: &Entry, previous: &Entry, sessions: &[&Entry], host: &dyn Host) -> bool {
    let (new, old) = (&next.outline, &previous.outline);
    let is_fork = (new.info.forked_from.is_some() && new.info.forked_from == old.info.id)
        || (new.first_call.is_some() && new.first_call == old.first_call);
    let loads_its_handoff = new.handoffs.zip(old.handoffs).is_some_and(|(new, old)| new.first == old.latest);
    let has_closed = || {
        let (agent, id) = (old.agent.filter(|_| old.agent == new.agent)?, previous.id()?);
        let folder = agent_folder_of(agent, &previous.source.path, host)?;
        Some(
            new.info.began_at >= old.active_at()
                && next.source.path.starts_with(&folder)
                && (agent.profile().has_closed)(&folder, id, host),
        )
    };
    // A fork in a second terminal leaves its parent at work.
    let has_gone_quiet =
        previous.stamp.modified_at() <= next.stamp.created_at.unwrap_or(next.active_at()) + CLEARING_MS;
    next.replaces(previous)
        || is_cleared_into(next, previous, sessions)
        || loads_its_handoff
        || (is_fork && has_gone_quiet)
        || has_closed() == Some(true)
}

/// The process's id decides. Until the first call shows it, the moment that the older file was closed does.
/// Where the client records neither, it was the session that was last at work before.
fn is_cleared_into(next: &Entry, previous: &Entry, sessions: &[&Entry]) -> bool {
    let (new, old) = (&next.outline.info, &previous.outline.info);
    let is_same_client = || match (&new.process, old.process.as_ref().or(old.id.as_ref())) {
        (Some(process), Some(earlier)) => process == earlier,
        _ if old.process.is_none() && old.closed_at.is_none() => {
            let earlier = sessions
                .iter()
                .filter(|other| other.source != next.source && other.outline.active_at() <= new.began_at);
            earlier.map(|other| other.outline.active_at()).max() <= Some(previous.outline.active_at())
        }
        _ => new
            .began_at
            .zip(old.closed_at)
            .is_some_and(|(began, closed)| (began - closed).abs() < CLEARING_MS),
    };
    new.follows_clear && new.began_at >= previous.outline.active_at() && is_same_client()
}
