//! The signal's, cold-cache and budget notices and the work ledger's edges, each told once.

use std::time::{Duration, Instant};

use super::told::is_first_telling;
use super::{Payload, budgets, history};
use crate::key::{Key, combine, key_of};
use crate::native::follow::Pace;
use crate::native::work::{self, Home};
use crate::native::{allowance, circumstances};
use crate::report::Status;
use crate::statusline::signal;

/// A hook delays the agent, so it gives a first scan less time than the statusline does.
const SCAN_BUDGET: Duration = Duration::from_millis(100);

pub fn for_the_user(payload: &Payload) -> Option<String> {
    match payload.event() {
        "UserPromptSubmit" | "SessionStart" => {}
        "PostToolUse" | "Stop" if payload.agent_id.is_null() => {}
        _ => return None,
    }
    let notice = untold(payload).map(|notice| format!("carrycost: {notice}"));
    one_below_the_other([notice, Home::of(None).ok().and_then(|home| work::news(&home))])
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

fn advice(payload: &Payload, status: &Status, session: Key) -> Option<String> {
    let away = status.advice.away.as_ref()?;
    // Most events end here, before anything more is read.
    (status.advice.signal.notice.is_some() || away.advises_draft).then_some(())?;
    let host = circumstances::of(status);
    // Only a resumed session can be told of a cold cache before its prompt has paid for it.
    if payload.event() == "SessionStart" && signal::cold(status, &host).is_some() && away.advises_draft {
        let request = Some(signal::request(status, &host).join(" ")).filter(|said| !said.is_empty())?;
        let is_news = is_first_telling(combine(!session, status.main.spend.calls));
        return is_news.then(|| format!("The cache is cold. {request}"));
    }
    let (number, words) = signal::notice(status, &host)?;
    is_first_telling(combine(combine(session, status.segment.into()), number.into())).then_some(words)
}
