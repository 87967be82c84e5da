//! Holds back one prompt that would pay more for a cold cache than the user allows. It is off unless they set a sum.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::payload::Payload;
use crate::agents::Agent;
use crate::agents::hooks::HookEvent;
use crate::base::key::{combine, key_of};
use crate::base::text::{dollars, tokens};
use crate::host::CacheKind;
use crate::native::follow::Pace;
use crate::native::fs::cache;
use crate::native::fs::log;
use crate::native::quota::rate;
use crate::native::{handoff, now};
use crate::present::quota;
use crate::present::statusline::{LiveFacts, signal};
use crate::report::Status;

/// The user has asked for this, so a first scan gets longer than a notice's. The client waits three seconds at least.
const SCAN_BUDGET: Duration = Duration::from_secs(1);

/// Why the prompt is held back, in the words that the user sees. In any doubt it goes through.
pub fn holds(payload: &Payload) -> Option<String> {
    (payload.event() == Some(HookEvent::UserPromptSubmit) && payload.is_from_main_thread()).then_some(())?;
    let (most, transcript) = (payload.settings().guard?.dollars(), payload.transcript()?);
    let prompt = Some(&payload.prompt).filter(|prompt| is_from_a_person(prompt))?;
    let status = payload.reading(Pace { deadline: Some(Instant::now() + SCAN_BUDGET), ..Pace::default() })?;
    let away = signal::cold(&status, &LiveFacts { now: Some(now()), ..LiveFacts::default() })?;
    let cost = away.resume_cost.filter(|cost| *cost > most)?;
    let pause = combine(key_of(&format!("guard {}", transcript.display())), status.main.spend.calls);
    let mark = cache::path(CacheKind::Told, pause).ok()?;
    if !cache::is_first_to_mark(CacheKind::Told, pause) {
        forget_draft(&mark, payload);
        return None;
    }
    let fresh_start = away.draft_cost.filter(|draft| *draft < cost).filter(|_| {
        let draft = handoff::draft_with_prompt(transcript, payload.settings(), prompt);
        draft.inspect_err(log::failure).map(|draft| fs::write(&mark, draft.load_token)).is_ok()
    });
    Some(in_words(&status, cost, fresh_start))
}

/// Nobody can press Enter again for a script, or for the report of a background agent.
fn is_from_a_person(prompt: &str) -> bool {
    let is_unattended = std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "0");
    !is_unattended && !["<task-notification", "<teammate-message"].iter().any(|tag| prompt.starts_with(tag))
}

/// The prompt is on its way after all, so a later `/clear` must not load it as work that is still to do.
fn forget_draft(mark: &Path, payload: &Payload) -> Option<()> {
    let token = fs::read_to_string(mark).ok().filter(|token| !token.is_empty())?;
    fs::write(mark, "").ok()?;
    handoff::forget(&payload.project()?, &[token]).inspect_err(log::failure).ok().map(drop)
}

fn in_words(status: &Status, cost: f64, fresh_start: Option<f64>) -> String {
    let in_quota =
        rate::of(status, now()).map_or(String::new(), |rate| format!(" ({})", quota::share(cost, rate)));
    let (cost, context) = (dollars(cost), tokens(status.context.unwrap_or_default() as f64));
    let hooks = Agent::hooks_of(status.agent);
    let (send, clear) = (hooks.resend_keys, hooks.clear_held_prompt);
    let instead = fresh_start.map_or(String::new(), |cost| {
        format!("\nOr {clear}: a handoff with this prompt is ready, and starts for about {}.", dollars(cost))
    });
    format!(
        "carrycost held this prompt. The cache is cold, so writing {context} tokens again costs about {cost}{in_quota}.\n\
         Press {send} to send it anyway.{instead}"
    )
}
