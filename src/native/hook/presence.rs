//! Notes which sessions are open, and which one each `/clear` began, for the surfaces that follow a session.

use super::handoffs::cleared_session;
use super::payload::{Occasion, Payload, agent_key};
use crate::agents::hooks::HookEvent;
use crate::base::key::key_of;
use crate::discovery::presence::{Presence, PresenceState};
use crate::host::{CacheKind, Client};
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, log};
use crate::native::now;

pub fn note(payload: &Payload) {
    let Some(session) = payload.session_id.as_deref().filter(|_| payload.is_from_main_thread()) else {
        return;
    };
    let state = match payload.event() {
        Some(HookEvent::SessionEnd) if payload.reason == Some(Occasion::Clear) => {
            PresenceState::Cleared { successor: None }
        }
        Some(HookEvent::SessionEnd) => PresenceState::Left,
        // These come with a call, which the transcript shows.
        Some(HookEvent::PreToolUse | HookEvent::PostToolUse | HookEvent::Stop) | None => return,
        Some(_) => PresenceState::Open,
    };
    let presence = Presence { at: now(), state, client: Client::of_this_hook(&agent_key()) };
    write(session, &presence);
    if payload.source == Some(Occasion::Clear) {
        note_successor(session, presence.client.as_ref());
    }
}

fn note_successor(successor: &str, client: Option<&Client>) {
    let Some(cleared) = cleared_session() else { return };
    // Another terminal may have been cleared at the same moment.
    let is_ours = |presence: &Presence| {
        presence.state == PresenceState::Cleared { successor: None } && presence.client.as_ref() == client
    };
    if let Some(presence) = Presence::of(&cleared, &Machine).filter(is_ours) {
        let state = PresenceState::Cleared { successor: Some(key_of(successor)) };
        write(&cleared, &Presence { state, ..presence });
    }
}

fn write(session: &str, presence: &Presence) {
    cache::write(CacheKind::Presence, key_of(session), presence).unwrap_or_else(|error| log::failure(&error));
}
