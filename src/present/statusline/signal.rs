//! The signal at this moment, with what only the host knows: the time, the autopilot, and a handoff under way.

use super::LiveFacts;
use super::words::Cache;
use crate::agents::Agent;
use crate::base::text::{counted, dollars, printable, tokens};
use crate::policy::geometry::Lamp;
use crate::present::quota;
use crate::record::short_id;
use crate::report::{Action, Away, Signal, Status};
pub use crate::state::handoff_stage::Stage;

/// A receipt stays on the line for this many calls after its handoff has paid back.
const RECEIPT_LINGERS: u64 = 10;
/// One that has not paid back by then goes too.
const RECEIPT_PATIENCE: u64 = 60;
/// How an agent without our skills loads a handoff.
const SHELL_LOAD: &str = "run `carrycost handoff load`";

/// What to show and to tell. `status` is none before the session has a transcript.
pub fn now(status: Option<&Status>, live: &LiveFacts) -> Signal {
    if let Some(stage) = live.handoff {
        return of_stage(stage, status, live);
    }
    if status.is_some_and(|status| !status.reliable && status.lacks_context()) {
        let reason = "The agent recorded no call's context, which advice needs.";
        return Signal { reason: reason.to_owned(), ..Signal::default() };
    }
    let Some(status) = status.filter(|status| status.reliable) else { return Signal::default() };
    if let Some(plan) = live.autopilot {
        return plan.signal(status, cold(status, live));
    }
    cold(status, live).map_or(&status.advice.signal, |away| &away.signal).clone()
}

/// The signal, while the autopilot or a handoff under way gives it in place of the advice.
pub fn standing(status: &Status, live: &LiveFacts) -> Option<Signal> {
    (live.autopilot.is_some() || live.handoff.is_some()).then(|| now(Some(status), live))
}

fn of_stage(stage: Stage, status: Option<&Status>, live: &LiveFacts) -> Signal {
    match stage {
        Stage::Writing => Signal::quiet(Lamp::White, "Saving a handoff", "The agent is writing it."),
        Stage::Saved if handoff_skill(status, live).is_none() => Signal::quiet(
            Lamp::Amber,
            &format!("Saved. Have a new session {SHELL_LOAD}"),
            "It can go on from there.",
        ),
        Stage::Saved => Signal::quiet(Lamp::Amber, "Saved. Run /clear", "A fresh session can go on from it."),
        Stage::Waiting => {
            let load = handoff_skill(status, live).map(|skill| skill.replace("-handoff", "-load"));
            let headline = format!("A handoff waits: {}", load.as_deref().unwrap_or(SHELL_LOAD));
            Signal::quiet(Lamp::White, &headline, "It has not been loaded yet.")
        }
        Stage::Loaded => Signal::quiet(Lamp::Green, "Handoff loaded. Type to go on", "The agent has it."),
    }
}

/// What coming back costs, if the cache is cold.
pub fn cold<'a>(status: &'a Status, live: &LiveFacts) -> Option<&'a Away> {
    Cache::of(status, live).filter(|cache| cache.seconds_left == 0).and(status.advice.away.as_ref())
}

/// What starts our handoff skill. With none, no hook loads a handoff after `/clear` either.
fn handoff_skill(status: Option<&Status>, live: &LiveFacts) -> Option<&'static str> {
    let agent = status.and_then(|status| status.agent).unwrap_or(Agent::Claude);
    agent.profile().handoff_skill.filter(|_| !live.lacks_skills)
}

/// What to type, as a sentence without its full stop. None while the signal asks for nothing.
pub fn step(status: &Status, live: &LiveFacts) -> Option<String> {
    if live.autopilot.is_some() || live.handoff.is_some() {
        return None;
    }
    let wants_draft = cold(status, live).is_some_and(|away| away.advises_draft);
    if !wants_draft && status.advice.restart? == Action::Compact {
        return Some("Run /compact".to_owned());
    }
    let id = status.session_id.as_deref().map_or(String::new(), |id| format!(" {}", printable(short_id(id))));
    Some(match handoff_skill(Some(status), live) {
        None => format!("Run `carrycost handoff draft{id}`, and have a new session {SHELL_LOAD}"),
        // Claude Code has the model answer a `!` command, which would pay for the whole context after all.
        Some(_) if wants_draft => {
            format!("Run `carrycost handoff draft{id}` in another terminal, then /clear")
        }
        Some(skill) => format!("Run {skill}"),
    })
}

/// The step and what it is worth, in short sentences. The first matters most, and the last least.
pub fn request(status: &Status, live: &LiveFacts) -> Vec<String> {
    let Some(step) = step(status, live) else { return Vec::new() };
    let (advice, away) = (&status.advice, cold(status, live));
    let in_quota = |say: fn(&Status, f64) -> Option<String>| say(status, live.quota_per_dollar?);
    let sentences = match away.filter(|away| away.advises_draft) {
        Some(away) => {
            let prices = match away.draft_cost.zip(away.resume_cost) {
                Some((fresh, resume)) => format!("{}, against {}", dollars(fresh), dollars(resume)),
                None => {
                    let context = tokens(status.context.unwrap_or_default() as f64);
                    format!("{} tokens, against {context}", tokens(away.draft_context as f64))
                }
            };
            [Some(format!("About {prices} to resume.")), in_quota(quota::resume), None]
        }
        None => {
            let worth = advice.best_restart().and_then(|option| {
                let price = if away.is_some() { option.cost_when_cold } else { option.one_off_cost };
                let price = price.map_or(String::new(), |price| format!("costs {} once, ", dollars(price)));
                let (saving, payback) = (option.saving_in_words(), counted(option.payback_calls?, "call"));
                Some(format!("It {price}saves about {saving} and pays back in {payback}."))
            });
            [worth, advice.loss_in_words(), in_quota(quota::loss).or_else(|| in_quota(quota::restart))]
        }
    };
    [step + "."].into_iter().chain(sentences.into_iter().flatten()).collect()
}

/// The words of the signal's notice, if it has one.
pub fn notice(status: &Status, live: &LiveFacts) -> Option<String> {
    let Signal { notice, headline, .. } = now(Some(status), live);
    notice.map(|_| format!("{headline}. {}", request(status, live).join(" ")))
}

/// What the handoff that opened this session has come to, while that is news.
pub(super) fn receipt(status: &Status) -> Option<String> {
    let receipt = status.receipt.as_ref().filter(|_| status.segment == 0)?;
    let last_call = receipt.paid_back_after.map_or(RECEIPT_PATIENCE, |calls| calls + RECEIPT_LINGERS);
    let outcome = match (receipt.paid_back_after, receipt.cost.zip(receipt.saved)) {
        (Some(calls), _) => format!("paid back after {}", counted(calls, "call")),
        (None, Some((cost, saved))) => {
            format!("has saved about {} of the {} that it cost", dollars(saved), dollars(cost))
        }
        (None, None) => "has not paid back yet".to_owned(),
    };
    let [before, after] = [receipt.previous_context, receipt.fresh_context].map(|size| tokens(size as f64));
    (receipt.calls <= last_call)
        .then(|| format!("The handoff took the context from {before} to {after}, and {outcome}."))
}
