//! Chooses the session that a live surface shows. It stays with one while that runs, and never guesses.

use super::activity::Activity;
use super::catalogue::Catalogue;
use super::clearing::{CLEARING_MS, is_cleared_into, is_named_successor};
use super::entry::Entry;
use super::folders::agent_folder_of;
use crate::host::{Host, Source};

/// The choice among a project's sessions.
#[derive(Default)]
pub struct Watch {
    /// As it last stood, since its file may go.
    followed: Option<Entry>,
    /// The sessions that were there at the latest move. None of them is a successor.
    known: Vec<Source>,
    /// The sessions that it has moved on from, each with when it was last at work.
    left: Vec<(Source, i64)>,
    /// The user has picked the session and it has not run since, so they want to read it as it is.
    is_picked_at_rest: bool,
}

impl Watch {
    /// The session that is followed.
    pub fn followed(&self) -> Option<&Entry> {
        self.followed.as_ref()
    }

    /// Follows `entry` from now on, because the user has picked it.
    pub fn follow(&mut self, entry: &Entry, catalogue: &Catalogue) {
        *self = Self { is_picked_at_rest: true, ..Self::starting_at(entry, catalogue) };
    }

    fn starting_at(entry: &Entry, catalogue: &Catalogue) -> Self {
        let known = catalogue.entries().iter().filter(|entry| entry.outline.active_at().is_some());
        Self {
            followed: Some(entry.clone()),
            known: known.map(|entry| entry.source.clone()).collect(),
            ..Self::default()
        }
    }

    /// Looks at `sessions`, which are the project's with the best first. Tells whether it has moved to another source.
    pub fn update(&mut self, sessions: &[&Entry], catalogue: &Catalogue, host: &dyn Host, now: i64) -> bool {
        let Some(last_seen) = self.followed.take() else {
            let running = catalogue.running(sessions, host, now);
            let Some(best) = running.first().or(sessions.first()) else { return false };
            *self = Self::starting_at(best, catalogue);
            return true;
        };
        let followed = catalogue.entry(&last_seen.source).unwrap_or(&last_seen);
        self.followed = Some(followed.clone());
        let activity = catalogue.activity(followed, host, now);
        self.is_picked_at_rest &= activity != Activity::Running;
        if let Some(next) = self.successor(followed, sessions, catalogue, host) {
            self.left.push((followed.source.clone(), followed.active_at()));
            self.known.insert(self.known.partition_point(|known| *known < next.source), next.source.clone());
            self.followed = Some(next.clone());
            return true;
        }
        let running_since = match activity {
            _ if self.is_picked_at_rest => return false,
            Activity::Running => return false,
            // A successor gets the time to show itself.
            Activity::Ended { at, .. } if (now - at).abs() < CLEARING_MS => return false,
            // Its terminal goes on, so a session that was already running is another's.
            Activity::Ended { at, was_cleared: true } => Some(at - CLEARING_MS),
            Activity::Ended { .. } | Activity::Idle => None,
        };
        match self.others(sessions, catalogue, host, now)[..] {
            [only] if only.outline.info.began_at >= running_since => {
                *self = Self { left: std::mem::take(&mut self.left), ..Self::starting_at(only, catalogue) };
                true
            }
            _ => false,
        }
    }

    fn successor<'a>(
        &self,
        followed: &Entry,
        sessions: &[&'a Entry],
        catalogue: &Catalogue,
        host: &dyn Host,
    ) -> Option<&'a Entry> {
        let (is_gone, presence) = (catalogue.entry(&followed.source).is_none(), followed.presence(host));
        let is_next = |entry: &&Entry| {
            let is_new =
                entry.outline.active_at().is_some() && self.known.binary_search(&entry.source).is_err();
            let was_moved = is_gone && entry.id().is_some() && entry.id() == followed.id();
            let is_named = is_named_successor(entry, presence.as_ref());
            entry.source != followed.source
                && (was_moved || (is_new && (is_named || succeeds(entry, followed, catalogue, host))))
        };
        // After two quick clears, the earlier successor comes first.
        sessions.iter().rev().copied().find(is_next)
    }

    /// Those of `sessions` that are running and not followed, to offer in its place.
    pub fn others<'a>(
        &self,
        sessions: &[&'a Entry],
        catalogue: &Catalogue,
        host: &dyn Host,
        now: i64,
    ) -> Vec<&'a Entry> {
        let is_left = |entry: &Entry| {
            self.followed.as_ref().is_some_and(|followed| followed.source == entry.source)
                || self.left.iter().any(|(source, at)| *source == entry.source && *at == entry.active_at())
        };
        let mut running = catalogue.running(sessions, host, now);
        running.retain(|entry| !is_left(entry));
        running
    }
}

/// Whether the user has gone on in `next` from `previous`: by `/clear`, a rewind, a resume or fork, or a handoff.
fn succeeds(next: &Entry, previous: &Entry, catalogue: &Catalogue, host: &dyn Host) -> bool {
    let (new, old) = (&next.outline, &previous.outline);
    let is_fork = (new.info.forked_from.is_some() && new.info.forked_from == old.info.id)
        || (new.first_call.is_some() && new.first_call == old.first_call);
    let loads_its_handoff = new.handoffs.zip(old.handoffs).is_some_and(|(new, old)| new.first == old.latest);
    let takes_its_place = || {
        let folder = |entry: &Entry| agent_folder_of(entry.outline.agent?, &entry.source.path, host);
        new.agent == old.agent
            && new.info.began_at >= old.active_at()
            && previous.is_let_go(host)
            && folder(next) == folder(previous)
    };
    // A fork in a second terminal leaves its parent at work.
    let has_gone_quiet =
        previous.stamp.modified_at() <= next.stamp.created_at.unwrap_or(next.active_at()) + CLEARING_MS;
    next.replaces(previous)
        || is_cleared_into(next, previous, catalogue, host)
        || loads_its_handoff
        || (is_fork && has_gone_quiet)
        || takes_its_place()
}
