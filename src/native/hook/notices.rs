//! The gate, backstop, cold-cache and budget notices and the work ledger's edges, each told once.

use std::path::Path;
use std::time::{Duration, Instant};

use super::told::is_first_telling;
use super::{Payload, budgets, history, option};
use crate::key::{combine, key_of};
use crate::native::autopilot::health;
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::native::quota::rate;
use crate::native::work::{self, Home};
use crate::native::{allowance, config, log, now};
use crate::present::quota;
use crate::record::ThreadKind;
use crate::report::Status;
use crate::statusline::{Host, words};

/// A hook delays the agent, so it gives a first scan less time than the statusline does.
const SCAN_BUDGET: Duration = Duration::from_millis(100);

pub fn for_the_user(payload: &Payload) -> Option<String> {
    let is_return = match payload.event() {
        "UserPromptSubmit" | "SessionStart" => true,
        "PostToolUse" | "Stop" if payload.agent_id.is_null() => false,
        _ => return None,
    };
    let notice = untold(payload, is_return).map(|notice| format!("carrycost: {notice}"));
    one_below_the_other([notice, Home::of(None).ok().and_then(|home| work::news(&home))])
}

fn one_below_the_other(texts: [Option<String>; 2]) -> Option<String> {
    texts.into_iter().flatten().reduce(|first, second| format!("{first}\n{second}"))
}

fn untold(payload: &Payload, is_return: bool) -> Option<String> {
    let transcript = payload.transcript()?;
    let pace = Pace { deadline: Some(Instant::now() + SCAN_BUDGET), ..Pace::default() };
    // A bad setting is the statusline's to name, and here too the defaults apply.
    let settings = config::load(option("--config").as_deref().map(Path::new)).unwrap_or_default();
    history::catch_up_for_budgets(payload, &settings);
    let refreshed = follow::refresh_cached(transcript, &settings, Extent::Reading, pace)
        .inspect_err(log::failure)
        .ok()?;
    let status = (refreshed.progress != Progress::Unfinished).then(|| refreshed.follower.session.status())?;
    // A review runs hooks of its own, with nothing in the payload to show that.
    (status.thread == ThreadKind::Main).then_some(())?;
    allowance::learn_if_due(&status);
    let session = key_of(&transcript.to_string_lossy());
    let (prepare, load) = status.agent?.handoff_steps();
    let in_quota = |say: fn(&Status, f64) -> Option<String>| {
        rate::of(&status, now())
            .and_then(|rate| say(&status, rate))
            .map(|said| format!(" {said}"))
            .unwrap_or_default()
    };
    let alert = status.alert.filter(|alert| is_first_telling(combine(session, alert.call))).and_then(|_| {
        let advice =
            words::handoff(&status).map(|advice| format!(" {advice}{} {prepare}.", in_quota(quota::restart)));
        Some(words::alert(&status)? + &advice.unwrap_or_default())
    });
    let host = Host { now: Some(now()), ..Host::default() };
    let cold = words::cold_cache(&status, &host)
        .filter(|_| is_return && is_first_telling(combine(!session, status.main.spend.calls)))
        .map(|notice| {
            format!("{notice}{} Run `carrycost handoff draft`, /clear and {load}.", in_quota(quota::resume))
        });
    let advice = one_below_the_other([alert, cold]).filter(|_| !health::is_steering(&status));
    one_below_the_other([advice, budgets::untold(transcript, &status, &settings, pace)])
}
