//! What this machine knows about a session that its transcript does not, for the signal to go by.

use super::autopilot::health;
use super::quota::rate;
use super::{now, places, stage};
use crate::agents::Agent;
use crate::report::{Action, Advice, Status};
use crate::statusline::Host;

/// For a surface outside the client, which sends it no payload.
pub fn of(status: &Status) -> Host {
    let mut host = Host {
        now: Some(now()),
        autopilot: health::is_steering(status),
        quota_per_dollar: rate::of(status, now()),
        ..Host::default()
    };
    add_handoff(None, Some(status), &mut host);
    host
}

/// Adds how far a handoff has come, and the steps that work with what is installed.
/// `session` is the id in the client's payload, where there is one.
pub fn add_handoff(session: Option<&str>, status: Option<&Status>, host: &mut Host) {
    host.handoff = match session {
        Some(session) if status.is_none_or(|status| status.main.spend.calls == 0) => {
            stage::once_started(session)
        }
        _ => session.or_else(|| status?.session_id.as_deref()).and_then(|session| stage::of(session, status)),
    };
    let needs_steps = |advice: &Advice| {
        advice.restart == Some(Action::Handoff) || advice.away.as_ref().is_some_and(|away| away.advises_draft)
    };
    if host.handoff.is_some() || status.is_some_and(|status| needs_steps(&status.advice)) {
        host.handoff_steps = older_steps(status.and_then(|status| status.any_agent).unwrap_or(Agent::Claude));
    }
}

/// An update of the binary installs no skill, so whoever installed earlier lacks those under our own name.
fn older_steps(agent: Agent) -> Option<(&'static str, &'static str)> {
    let has = |skill: &str| places::of(agent).is_ok_and(|folder| folder.join("skills").join(skill).exists());
    match agent {
        _ if has("carrycost-handoff") => None,
        Agent::Claude if has("sw-handoff") => Some(("Run /sw-handoff", "/sw-load")),
        Agent::Codex => Some(("Ask Codex to prepare a carrycost handoff", "ask Codex to load the handoff")),
        _ => Some(Agent::Pi.handoff_steps()),
    }
}
