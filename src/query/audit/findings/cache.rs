//! Cache misses that a setting or a habit would spare: the cache's lifetime, switches, and cold resumes.

use super::history::PastSessions;
use super::past::PastCall;
use super::replay::Replay;
use super::{Proposal, counted, spelled_out};
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::base::text;
use crate::policy::DRAFT_GAP_TOKENS;
use crate::pricing::Lifetime::{self, FiveMinutes, OneHour};
use crate::record::MissCause;

pub(super) const LIFETIME: &str = "cache-lifetime";
/// A context is worth leaving behind after a break from this size on, if a fresh one is at most half of it.
const BIG_CONTEXT: u64 = 100_000;

pub(super) fn lifetime<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let options =
        Agent::ALL.iter().flat_map(|&agent| [OneHour, FiveMinutes].map(|lifetime| (agent, lifetime)));
    let proposals = options.filter_map(|(agent, lifetime)| with_lifetime(history, agent, lifetime));
    let savings = proposals.map(|proposal| (history.saving(&[&*proposal.rework]), proposal));
    savings.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, proposal)| proposal)
}

/// Whether the call's provider sells both lifetimes.
fn has_choice(call: &PastCall) -> bool {
    call.tokens.cache_write() > 0
        && call.rates.is_some_and(|rates| rates.cache_write_1h > rates.cache_write_5m)
}

/// Whether the pause before `call` outlasts a five-minute cache and not an hour's.
fn is_between_lifetimes(call: &PastCall) -> bool {
    !call.opens_segment && (FiveMinutes.seconds() + 1..=OneHour.seconds()).contains(&call.pause)
}

fn with_lifetime<'a>(history: &'a PastSessions, agent: Agent, lifetime: Lifetime) -> Option<Proposal<'a>> {
    let changes =
        history.changes_for(agent, if lifetime == OneHour { Wish::HourCache } else { Wish::FiveMinuteCache });
    if changes.is_empty() || !history.has_lately(agent, &|call| has_choice(call) && call.lifetime != lifetime)
    {
        return None;
    }
    let is_affected = move |before: &PastCall, call: &PastCall| {
        let hinges_on_lifetime = if lifetime == OneHour {
            call.miss == Some(MissCause::Pause) && !call.voids_cache
        } else {
            call.miss.is_none()
        };
        before.lifetime != lifetime && has_choice(call) && is_between_lifetimes(call) && hinges_on_lifetime
    };
    let pauses = history.calls_that(&|owner, before, call| owner == agent && is_affected(before, call)).len();
    let (title, evidence, gives_up) = match lifetime {
        OneHour => (
            "Keep the cache for an hour",
            format!(
                "{} of 5 to 60 minutes outlasted the cache, so the context was written again.",
                counted(pauses, "pause")
            ),
            "Every cache write costs 60% more. The saving counts that.",
        ),
        FiveMinutes => {
            let calls =
                history.calls_that(&|owner, before, _| owner == agent && before.lifetime == OneHour).len();
            (
                "Keep the cache for five minutes",
                format!(
                    "An hour's cache costs 60% more to write, and only {pauses} of {} came after a pause that needed it.",
                    counted(calls, "call")
                ),
                "After a pause of over five minutes, the context is written again. The saving counts that.",
            )
        }
    };
    let rework = move |replay: &mut Replay| {
        if replay.past.agent != agent
            || !replay.calls.iter().any(|call| has_choice(call) && call.lifetime != lifetime)
        {
            return;
        }
        replay.spare_misses(&is_affected);
        let mut before: Option<PastCall> = None;
        for call in replay.calls.to_mut() {
            let expires = before.replace(*call).is_some_and(|before| is_affected(&before, call));
            if lifetime == FiveMinutes && expires {
                call.tokens.cache_write_5m += std::mem::take(&mut call.tokens.cache_read).min(call.context);
                call.miss = Some(MissCause::Pause);
            }
            if has_choice(call) {
                call.write_for(lifetime);
            }
        }
    };
    let (title, action) = (title.to_owned(), spelled_out(&changes));
    Some(Proposal {
        id: LIFETIME.to_owned(),
        title,
        evidence,
        action,
        gives_up,
        changes,
        rework: Box::new(rework),
    })
}

pub(super) fn switches<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let is_switch =
        |_: &PastCall, call: &PastCall| matches!(call.miss, Some(MissCause::Model | MissCause::Effort));
    let switches = history.calls_that(&|_, before, call| is_switch(before, call));
    Some(Proposal {
        id: "switches".to_owned(),
        title: "Choose the model and effort before the work starts".to_owned(),
        evidence: format!(
            "{} of model or effort in mid-session threw away a warm cache, of {} tokens on average.",
            counted(switches.len(), "change"),
            mean_context(&switches)?
        ),
        action: "Run /model at the start of a session, or just after a compaction.".to_owned(),
        gives_up: "A change of model or effort has to wait for such a moment.",
        changes: Vec::new(),
        rework: Box::new(move |replay: &mut Replay| replay.spare_misses(&is_switch)),
    })
}

pub(super) fn cold_resumes<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    // The tokens that a fresh session with a drafted handoff would not hold; none where that is not worth it.
    let shed = |agent: Agent, before: &PastCall, call: &PastCall| {
        let fresh = call.floor + (history.settings.allowances.of(Some(agent)) + DRAFT_GAP_TOKENS) as u64;
        let is_cold = call.miss.is_some() && call.after_prompt && call.pause > OneHour.seconds();
        let carried = before.context.min(call.context);
        (call.is_counted && is_cold && carried >= BIG_CONTEXT.max(2 * fresh)).then(|| carried - fresh)
    };
    let resumes = history.calls_that(&|agent, before, call| shed(agent, before, call).is_some());
    let rework = move |replay: &mut Replay| {
        let mut left_behind = 0;
        for index in 1..replay.calls.len() {
            let mut call = replay.calls[index];
            left_behind = if call.opens_segment { 0 } else { left_behind };
            call.shed(left_behind.min(call.context.saturating_sub(call.floor)), 0);
            if let Some(shed) = shed(replay.past.agent, &replay.calls[index - 1], &call) {
                call.shed(shed, 0);
                call.opens_segment = true;
                left_behind += shed;
            }
            if left_behind > 0 {
                replay.calls.to_mut()[index] = call;
            }
        }
    };
    Some(Proposal {
        id: "cold-resumes".to_owned(),
        title: "Start fresh after a long break".to_owned(),
        evidence: format!(
            "{} after over an hour away wrote a whole context again, of {} tokens on average, and carried it on.",
            counted(resumes.len(), "prompt"),
            mean_context(&resumes)?
        ),
        action: "After such a break, run `carrycost handoff draft`, then /clear, and load the handoff."
            .to_owned(),
        gives_up: "The new session knows your requests, to-dos and files, and not the rest of the conversation.",
        changes: Vec::new(),
        rework: Box::new(rework),
    })
}

fn mean_context(calls: &[&PastCall]) -> Option<String> {
    let sum: u64 = calls.iter().map(|call| call.context).sum();
    Some(text::tokens(sum.checked_div(calls.len() as u64)? as f64))
}
