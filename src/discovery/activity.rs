//! Whether a session is running, idle or over, by its hooks, its transcript and the sessions beside it.

use super::catalogue::Catalogue;
use super::clearing::{CLEARING_MS, MAY_BE_OPEN_MS, is_cleared_into};
use super::entry::Entry;
use super::presence::{Presence, PresenceState};
use crate::host::Host;

/// The longest that a prompt cache lasts. A session that has been silent for longer is idle.
const RUNNING_FOR_MS: i64 = 3_600_000;
/// A session that has made calls since its process was last seen must be silent this long to count as killed.
const KILLED_AFTER_MS: i64 = 300_000;

/// How a session stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// It has been at work within the hour, and is not known to be over.
    Running,
    /// It has been silent for an hour, and is not known to be over.
    Idle,
    /// Its client has let go of it.
    Ended {
        /// When, or else when it was last at work, in Unix milliseconds.
        at: i64,
        /// It is known to have ended by `/clear`.
        was_cleared: bool,
    },
}

impl Catalogue {
    /// How the session of `entry` stands at `now`.
    pub fn activity(&self, entry: &Entry, host: &dyn Host, now: i64) -> Activity {
        let (worked_at, presence) = (entry.active_at(), entry.presence(host));
        let ended = |at, was_cleared| Activity::Ended { at, was_cleared };
        let seen_at = match presence {
            Some(Presence { state: PresenceState::Open, at, client }) => {
                let is_dead = client.is_some_and(|client| host.is_running(&client) == Some(false));
                if is_dead && (at >= worked_at || now - worked_at > KILLED_AFTER_MS) {
                    return ended(at.max(worked_at), false);
                }
                at.max(worked_at)
            }
            Some(Presence { state, at, .. }) => return ended(at, state != PresenceState::Left),
            None => worked_at,
        };
        let is_successor = |next: &&Entry| {
            next.outline.info.began_at >= Some(seen_at) && is_cleared_into(next, entry, self, host)
        };
        if let Some(next) = self.entries().iter().find(is_successor) {
            return ended(next.outline.info.began_at.unwrap_or(seen_at), true);
        }
        match entry.outline.info.closed_at.filter(|closed_at| *closed_at >= seen_at) {
            Some(closed_at) => ended(closed_at, false),
            // A client may tell its hook of a session before it takes hold of it.
            None if now - seen_at > CLEARING_MS && entry.is_let_go(host) => ended(seen_at, false),
            None if now - seen_at < RUNNING_FOR_MS => Activity::Running,
            None if now - seen_at < MAY_BE_OPEN_MS && self.has_child_at_work(entry, host, now) => {
                Activity::Running
            }
            None => Activity::Idle,
        }
    }

    /// A session makes no call of its own while it waits for a subagent.
    fn has_child_at_work(&self, entry: &Entry, host: &dyn Host, now: i64) -> bool {
        let Some((agent, id)) = entry.outline.agent.zip(entry.id()) else { return false };
        let children = self.entries().iter().filter(|other| other.outline.info.parent.as_deref() == Some(id));
        let parts = (agent.profile().parts_of)(&entry.source.path, Some(id), host);
        let written = parts.iter().filter_map(|part| Some(part.stamp(host).ok()?.modified_at()));
        children.map(Entry::active_at).chain(written).any(|at| now - at < RUNNING_FOR_MS)
    }

    /// Those of `sessions` that are running. Nothing is read for one whose file has long been still.
    pub fn running<'a>(&self, sessions: &[&'a Entry], host: &dyn Host, now: i64) -> Vec<&'a Entry> {
        let is_running = |entry: &&Entry| {
            now - entry.active_at().max(entry.stamp.modified_at()) < MAY_BE_OPEN_MS
                && self.activity(entry, host, now) == Activity::Running
        };
        sessions.iter().copied().filter(is_running).collect()
    }
}
