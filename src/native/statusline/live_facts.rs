//! What this machine knows about a session that its transcript does not, for the signal to go by.

use crate::agents::Agent;
use crate::native::fs::machine::Machine;
use crate::native::handoff::stage;
use crate::native::now;
use crate::native::quota::rate;
use crate::present::Skills;
use crate::present::statusline::LiveFacts;
use crate::report::{Action, Advice, Status};

/// For a surface outside the client, which sends it no payload.
pub fn of(status: &Status) -> LiveFacts {
    LiveFacts { quota_per_dollar: rate::of(status, now()), ..LiveFacts::on(&Machine, status) }
}

/// Adds how far a handoff has come, and whether the agent has our skills if the line could name one.
/// `session` is the id in the client's payload, where there is one.
pub(super) fn add_handoff(session: Option<&str>, status: Option<&Status>, live: &mut LiveFacts) {
    live.handoff = match session {
        Some(session) if status.is_none_or(|status| status.main.spend.calls == 0) => {
            stage::once_started(session)
        }
        _ => session.or_else(|| status?.session_id.as_deref()).and_then(|session| stage::of(session, status)),
    };
    let needs_steps = |advice: &Advice| {
        advice.restart == Some(Action::Handoff) || advice.away.as_ref().is_some_and(|away| away.advises_draft)
    };
    if live.handoff.is_some() || status.is_some_and(|status| needs_steps(&status.advice)) {
        let agent = status.and_then(|status| status.agent).unwrap_or(Agent::Claude);
        live.lacks_skills = Skills::on(&Machine, agent) == Skills::Absent;
    }
}
