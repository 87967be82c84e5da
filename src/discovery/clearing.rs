//! Tells which session a `/clear` ended. Where two could be meant, it names neither.

use super::catalogue::Catalogue;
use super::entry::Entry;
use super::folders::agent_folder_of;
use super::presence::{Presence, PresenceState};
use crate::base::key::key_of;
use crate::base::order::sorted;
use crate::host::Host;

/// A client closes one transcript and opens the next within this time.
pub(super) const CLEARING_MS: i64 = 3_000;
/// Of two files that were closed about then, the one that is nearer by this much was the one.
const DECISIVE_MS: i64 = 500;
/// A session that has been silent for up to a working day may still be open in some terminal.
pub(super) const MAY_BE_OPEN_MS: i64 = 12 * 3_600_000;

impl Entry {
    /// What its hooks last told. An end that later calls have overtaken tells nothing.
    pub(super) fn presence(&self, host: &dyn Host) -> Option<Presence> {
        let holds = |it: &Presence| it.state == PresenceState::Open || it.at >= self.active_at();
        Presence::of(self.id()?, host).filter(holds)
    }

    /// Whether its agent's own files show that no client holds it.
    pub(super) fn is_let_go(&self, host: &dyn Host) -> bool {
        let Some((agent, id)) = self.outline.agent.zip(self.id()) else { return false };
        agent_folder_of(agent, &self.source.path, host)
            .is_some_and(|folder| (agent.profile().has_closed)(&folder, id, host))
    }

    /// A client that names its process also records when it leaves a session.
    fn records_its_end(&self) -> bool {
        self.outline.info.process.is_some() || self.outline.info.closed_at.is_some()
    }

    /// How far from `moment` it was closed, if that is near enough for a `/clear`.
    fn closed_near(&self, moment: i64) -> Option<i64> {
        Some((moment - self.outline.info.closed_at?).abs()).filter(|gap| *gap < CLEARING_MS)
    }
}

/// Whether the hooks saw `next` take the place of the session that had this `presence`.
pub(super) fn is_named_successor(next: &Entry, presence: Option<&Presence>) -> bool {
    let named = next.id().map(|id| PresenceState::Cleared { successor: Some(key_of(id)) });
    presence.is_some_and(|presence| Some(presence.state) == named)
}

/// Goes by the transcripts. The process's id decides; until a call shows it, the moment that the older file was
/// closed does; and where the client records neither, only one terminal may have been open.
pub(super) fn is_cleared_into(next: &Entry, previous: &Entry, all: &Catalogue, host: &dyn Host) -> bool {
    let (new, old) = (&next.outline.info, &previous.outline.info);
    let Some(began_at) = new.began_at.filter(|_| new.follows_clear) else { return false };
    let came_before = |other: &&Entry| {
        other.source != next.source
            && other.outline.agent == next.outline.agent
            && !other.outline.info.is_child()
            && other.active_at() <= began_at
    };
    if !came_before(&previous) {
        return false;
    }
    let first_of_process = old.process.as_ref().or(old.id.as_ref().filter(|_| !old.follows_clear));
    if let Some((process, earlier)) = new.process.as_ref().zip(first_of_process) {
        return process == earlier;
    }
    // Its hooks would have told of a `/clear`.
    if previous.presence(host).is_some_and(|it| it.state != PresenceState::Cleared { successor: None }) {
        return false;
    }
    let is_in_its_folder = |other: &&Entry| {
        [&other.outline.info.directory, &other.outline.info.first_directory].contains(&&new.first_directory)
    };
    let beside = all.entries().iter().filter(came_before).filter(is_in_its_folder);
    let rivals = beside.filter(|other| other.source != previous.source);
    if previous.records_its_end() {
        let nearest_rival = rivals.filter_map(|rival| rival.closed_near(began_at)).min();
        return previous
            .closed_near(began_at)
            .is_some_and(|own| nearest_rival.is_none_or(|gap| gap > own + DECISIVE_MS));
    }
    let may_be_open = |rival: &&Entry| {
        let was_closed =
            rival.outline.info.closed_at >= Some(rival.active_at()) && rival.closed_near(began_at).is_none();
        !was_closed
            && (began_at - rival.active_at() < MAY_BE_OPEN_MS || rival.active_at() > previous.active_at())
    };
    is_in_its_folder(&previous) && is_one_terminal(rivals.filter(may_be_open).collect(), previous)
}

/// Whether each of the `earlier` sessions was cleared into the next, and the last of them into `latest`.
fn is_one_terminal<'a>(earlier: Vec<&'a Entry>, latest: &'a Entry) -> bool {
    let mut chain = sorted(earlier, |one, other| one.active_at().cmp(&other.active_at()));
    chain.push(latest);
    chain.windows(2).all(|pair| {
        let next = &pair[1].outline.info;
        // Such a client would have recorded that `/clear`, so the session is another terminal's.
        !pair[0].records_its_end() && next.follows_clear && next.began_at >= Some(pair[0].active_at())
    })
}
