//! What the statusline says about the autopilot, and what it notes for the hook.

use std::path::Path;

use serde_json::Value;

use super::record::Record;
use super::thread::Thread;
use crate::agents::Agent;
use crate::native::fs::machine::Machine;
use crate::present::statusline::LiveFacts;
use crate::state::health::{self, Health};
use crate::state::window::{ASSUMED_REAL_WINDOW, WindowSettings};
use crate::{Result, Session};

/// Enough to get from any floor to any window.
const FORECAST_CALLS: u32 = 400;
/// The forecast is rounded to this many tokens, so that it does not move with every call.
const FORECAST_STEP: u64 = 10_000;

/// The autopilot in one session.
pub struct Observed {
    health: Health,
    /// The context at which the client would have compacted alone.
    ceiling: u64,
}

/// Tells `live` whether the autopilot steers, and else what to mend. A `bad_setting` of ours stops the hook too.
pub fn show(
    observed: std::result::Result<Observed, String>,
    bad_setting: Option<&str>,
    session: Option<&Session>,
    live: &mut LiveFacts,
) {
    let fault = match (observed, bad_setting) {
        (Ok(Observed { health: Health::Working, ceiling }), None) => {
            let next = session.and_then(|session| session.next_compaction(ceiling, FORECAST_CALLS));
            (live.autopilot, live.compacts_near) =
                (true, next.map(|tokens| tokens.next_multiple_of(FORECAST_STEP)));
            return;
        }
        (Ok(Observed { health: Health::Working, .. }), Some(cause)) => {
            format!("{}: {cause}", health::too_early())
        }
        (Ok(Observed { health: Health::Broken(problem), .. }), _) => problem,
        (Ok(_), _) => return,
        (Err(cause), _) => format!("the autopilot is not working: {cause}"),
    };
    live.notice = Some(format!("carrycost: {fault}"));
}

/// Looks at the session of Claude Code's statusline `payload`.
///
/// The payload's context percentages go by the low window, and would stand at 100 for most of a session.
/// They are put back to a share of the user's own, for the sake of a statusline that runs beside ours.
pub fn observe(payload: &mut Value) -> Result<Observed> {
    let record = Record::load()?;
    let Some(engagement) = record.engagement(Agent::Claude) else {
        return Ok(Observed { health: super::health::here(Agent::Claude, &record)?, ceiling: 0 });
    };
    let session = payload["session_id"].as_str().unwrap_or_default();
    let context = &payload["context_window"];
    let real_window = context["context_window_size"].as_u64();
    if let Some(tokens) = real_window {
        Thread::new(session, None).note_real_window(tokens);
    }
    let project = payload["workspace"]["project_dir"].as_str().or(payload["cwd"].as_str());
    let (layers, model) =
        (WindowSettings::read(&Machine, project.map(Path::new))?, payload["model"]["id"].as_str());
    let edits = engagement.values();
    let health = match health::of_hook(&Machine, &edits, &layers, model) {
        Health::Working if record.leaves_out(&Machine, session) => Health::Off,
        health => health,
    };
    let real_window = real_window.unwrap_or(ASSUMED_REAL_WINDOW);
    let window = layers.own_window(&edits, model, real_window);
    let ceiling = layers.own_trigger(&edits, model, real_window);
    let is_off_scale = layers.is_lowest(model) && context["used_percentage"].is_number();
    if let Some(tokens) = context["total_input_tokens"].as_u64().filter(|_| is_off_scale) {
        let used = (tokens as f64 * 100.0 / window as f64).round().min(100.0) as u64;
        payload["context_window"]["used_percentage"] = used.into();
        payload["context_window"]["remaining_percentage"] = (100 - used).into();
    }
    Ok(Observed { health, ceiling })
}
