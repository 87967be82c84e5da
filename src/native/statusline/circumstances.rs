//! What this machine knows about a session that its transcript does not, for the signal to go by.

use crate::agents::{Agent, SHELL_HANDOFF_STEPS};
use crate::native::autopilot::health;
use crate::native::fs::machine::Machine;
use crate::native::handoff::stage;
use crate::native::now;
use crate::native::quota::rate;
use crate::present::statusline::{Host, signal};
use crate::present::{SessionWords, Skills};
use crate::report::{Action, Advice, Status};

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
        host.handoff_steps = older_steps(status.and_then(|status| status.agent).unwrap_or(Agent::Claude));
    }
}

/// The steps for an agent that lacks the skills under our own name.
fn older_steps(agent: Agent) -> Option<(&'static str, &'static str)> {
    match (Skills::on(&Machine, agent), agent) {
        (Skills::Current, Agent::Pi) => Some(("Run /skill:carrycost-handoff", "/skill:carrycost-load")),
        (Skills::Current, _) => None,
        (Skills::FirstRelease, _) => Some(("Run /sw-handoff", "/sw-load")),
        (_, Agent::Codex) => {
            Some(("Ask Codex to prepare a carrycost handoff", "ask Codex to load the handoff"))
        }
        _ => Some(SHELL_HANDOFF_STEPS),
    }
}

/// What a page says of the session, with what is installed and what stands in place of the advice.
pub fn words(status: &Status, title: Option<&str>) -> SessionWords {
    let skills = status.agent.map(|agent| Skills::on(&Machine, agent)).unwrap_or_default();
    let host = of(status);
    let standing = (host.autopilot || host.handoff.is_some()).then(|| signal::now(Some(status), &host));
    SessionWords { standing, ..SessionWords::with_skills(status, title, skills) }
}
