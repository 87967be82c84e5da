//! The signal's, cold-cache and budget notices and the work ledger's edges, each told once.

use std::time::{Duration, Instant};

use super::payload::Payload;
use super::{budgets, history, time_budget};
use crate::agents::hooks::HookEvent;
use crate::base::key::{Key, combine, key_of};
use crate::base::text::printable;
use crate::host::CacheKind;
use crate::native::config::allowance;
use crate::native::follow::Pace;
use crate::native::fs::cache;
use crate::native::fs::notice;
use crate::native::now;
use crate::native::statusline::live_facts;
use crate::native::work::{self, Home};
use crate::present::statusline::{LiveFacts, signal};
use crate::report::Status;

/// A hook delays the agent, so it gives a first scan less time than the statusline does.
const SCAN_BUDGET: Duration = Duration::from_millis(100);

pub fn for_the_user(payload: &Payload) -> Option<String> {
    match payload.event() {
        Some(HookEvent::UserPromptSubmit | HookEvent::SessionStart) => {}
        Some(HookEvent::PostToolUse | HookEvent::Stop) if payload.is_from_main_thread() => {}
        _ => return None,
    }
    let is_user_there =
        matches!(payload.event(), Some(HookEvent::SessionStart | HookEvent::UserPromptSubmit));
    let waiting = if is_user_there { notice::take() } else { Vec::new() };
    let home = Home::of(None).ok();
    let of_time = home.as_ref().and_then(|home| time_budget::untold(home, payload.session_id.as_deref()?));
    let notices = waiting.iter().map(|line| printable(line)).chain(untold(payload)).chain(of_time);
    let notices = notices.map(|notice| format!("carrycost: {notice}")).reduce(|all, next| all + "\n" + &next);
    one_below_the_other([notices, home.as_ref().and_then(work::news)])
}

fn one_below_the_other(texts: [Option<String>; 2]) -> Option<String> {
    texts.into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"))
}

fn untold(payload: &Payload) -> Option<String> {
    let transcript = payload.transcript()?;
    let pace = Pace { deadline: Some(Instant::now() + SCAN_BUDGET), ..Pace::default() };
    history::catch_up_for_budgets(payload, payload.settings());
    let status = payload.reading(pace)?;
    allowance::learn_if_due(&status);
    let advice = advice(payload, &status, key_of(&transcript.to_string_lossy()));
    one_below_the_other([advice, budgets::untold(transcript, &status, payload.settings(), pace)])
}

/// Most events have nothing new to tell, so the machine is asked about the circumstances last.
fn advice(payload: &Payload, status: &Status, session: Key) -> Option<String> {
    if let Some(away) = signal::cold(status, &LiveFacts { now: Some(now()), ..LiveFacts::default() }) {
        // Only a resumed session can be told of a cold cache before its prompt has paid for it.
        let is_in_time = payload.event() == Some(HookEvent::SessionStart) && away.advises_draft;
        (is_in_time && cache::is_first_to_mark(CacheKind::Told, combine(!session, status.main.spend.calls)))
            .then_some(())?;
        let request = signal::request(status, &live_facts::of(status));
        return (!request.is_empty()).then(|| format!("The cache is cold. {}", request.join(" ")));
    }
    let number = status.advice.signal.notice?;
    cache::is_first_to_mark(CacheKind::Told, combine(combine(session, status.segment.into()), number.into()))
        .then_some(())?;
    signal::notice(status, &live_facts::of(status))
}
