//! Cache misses that a setting or a habit would spare: the cache's lifetime, switches, and cold resumes.

use super::history::PastSessions;

use super::{LEAST_SAVING, Nameless, Proposal, autopilot, counted, spelled_out};
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::base::text;
use crate::policy::autopilot::RestartKind;
use crate::pricing::Lifetime::{self, FiveMinutes, OneHour};
use crate::record::MissCause;
use crate::replay::{PastCall, Scenario};

pub(super) const LIFETIME: &str = "cache-lifetime";

/// Cheap restarts and pings make up for a short cache, so the lifetime that is best beside the autopilot comes first.
pub(super) fn lifetime<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let options =
        Agent::ALL.iter().flat_map(|&agent| [OneHour, FiveMinutes].map(|lifetime| (agent, lifetime)));
    let proposals = options.filter_map(|(agent, lifetime)| with_lifetime(history, agent, lifetime));
    let steered = autopilot::steered_by(history.forecasts.clone());
    let worth_telling = LEAST_SAVING * history.costs(&[]).iter().sum::<f64>();
    let savings = proposals.map(|proposal| {
        let beside_autopilot = history.saving(&[&*proposal.rework, &*steered]) - history.saving(&[&*steered]);
        let beside_autopilot = if beside_autopilot >= worth_telling { beside_autopilot } else { 0.0 };
        ((beside_autopilot, history.saving(&[&*proposal.rework])), proposal)
    });
    let best =
        savings.max_by(|(one, _), (other, _)| one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1)));
    best.map(|((beside_autopilot, alone), proposal)| Proposal {
        needs_autopilot: beside_autopilot > 2.0 * alone.max(0.0),
        ..proposal
    })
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
    // How a subscription's quota weighs the two lifetimes is not known.
    if lifetime == FiveMinutes && history.is_subscriber(agent) {
        return None;
    }
    if changes.is_empty() || !history.has_lately(agent, &|call| has_choice(call) && call.lifetime != lifetime)
    {
        return None;
    }
    let is_affected = move |before: &PastCall, call: &PastCall| {
        let hinges_on_lifetime =
            if lifetime == OneHour { call.missed_for_pause() } else { call.miss.is_none() };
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
                "After a longer pause the context is written again, which the saving counts. It is only for those who pay by the token.",
            )
        }
    };
    let rework = move |scenario: &mut Scenario| {
        if scenario.past.agent != Some(agent)
            || !scenario.calls.iter().any(|call| has_choice(call) && call.lifetime != lifetime)
        {
            return;
        }
        scenario.spare_misses(&is_affected);
        let mut before: Option<PastCall> = None;
        for call in scenario.calls.to_mut() {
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
        nameless: Nameless::AS_IT_IS,
        needs_autopilot: false,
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
        nameless: Nameless::AS_IT_IS,
        needs_autopilot: false,
        rework: Box::new(move |scenario: &mut Scenario| scenario.spare_misses(&is_switch)),
    })
}

pub(super) fn cold_resumes<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let rework = |scenario: &mut Scenario| scenario.leaves_cold = true;
    let mut resumes = Vec::new();
    for past in &history.sessions {
        let restarts = Scenario::outcome(past, &[&rework], history.options).restarts.into_iter();
        resumes.extend(
            restarts.filter(|(_, kind)| *kind == RestartKind::Log).map(|(call, _)| &past.calls[call]),
        );
    }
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
        nameless: Nameless::AS_IT_IS,
        needs_autopilot: false,
        rework: Box::new(rework),
    })
}

fn mean_context(calls: &[&PastCall]) -> Option<String> {
    let sum: u64 = calls.iter().map(|call| call.context).sum();
    Some(text::tokens(sum.checked_div(calls.len() as u64)? as f64))
}
