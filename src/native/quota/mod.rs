//! This machine's quota readings, and what they say.

pub mod budgets;
mod inbox;
pub mod rate;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::fs::{files, log};
use super::now;
use super::store::HistoryStore;
use crate::agents::Agent;
use crate::pricing::Prices;
use crate::query::quota::{self, QuotaWindow, REACH, Spent};
use crate::report::Status;
use crate::{Error, Result, Settings};

/// The agent whose statusline fills the inbox.
const INBOX_AGENT: Agent = Agent::Claude;

/// Keeps the readings in a statusline's payload, and gives a subscriber's session its rate for a dollar.
pub fn for_the_line(payload: &Value, status: Option<&Status>) -> Option<f64> {
    payload["rate_limits"].as_object()?;
    inbox::keep(payload, now()).unwrap_or_else(|error| log::failure(&error));
    rate::of(status?, now())
}

/// Whether the agent's statusline has lately been told of a quota.
pub fn has_been_told(agent: Agent) -> bool {
    agent == INBOX_AGENT && inbox::days(now()).is_ok_and(|days| !days.is_empty())
}

/// Every agent's windows, from a store that has caught up. A file of readings that cannot be used is added to `skipped`.
pub fn windows(
    store: &HistoryStore,
    settings: &Settings,
    skipped: &mut Vec<Error>,
) -> Result<Vec<QuotaWindow>> {
    take_in(store, skipped)?;
    let now = now();
    let span = now - REACH..now + 1;
    let readings = store.quota(span.clone())?;
    if readings.is_empty() {
        return Ok(Vec::new());
    }
    let (mut prices, mut calls) = (Prices::new(settings), Vec::new());
    let mut projects = HashMap::<Arc<str>, Option<Arc<str>>>::new();
    store.each_call(span.clone(), |call| {
        projects.entry(call.session.clone()).or_insert_with(|| call.project.clone());
        calls
            .extend(call.usage.at.map(|at| (call.agent, at, call.session.clone(), prices.charge(call).cost)));
    })?;
    let of_agent = |&agent: &Agent| {
        let readings = readings.iter().filter(|(own, _)| *own == agent.key()).map(|(_, reading)| *reading);
        let calls = calls.iter().filter(|(own, ..)| *own == agent.key());
        let calls = calls.map(|(_, at, session, cost)| Spent::new(*at, session, *cost));
        quota::windows(agent, &Vec::from_iter(readings), &Vec::from_iter(calls), now)
    };
    let mut windows = Vec::from_iter(Agent::ALL.iter().flat_map(of_agent));
    let titles: HashMap<_, _> =
        store.sessions(span)?.into_iter().map(|session| (session.id, session.title)).collect();
    for share in windows.iter_mut().flat_map(|window| &mut window.sessions) {
        share.title = titles.get(&share.session_id).cloned().flatten();
        share.project = projects.get(share.session_id.as_str()).and_then(Option::as_deref).map(str::to_owned);
    }
    rate::save(&windows).unwrap_or_else(|error| log::failure(&error));
    Ok(windows)
}

/// Moves the statusline's readings into the store. A day's file goes only once all of it is stored.
fn take_in(store: &HistoryStore, skipped: &mut Vec<Error>) -> Result<()> {
    for day in inbox::days(now())? {
        match inbox::read(&day.path) {
            Ok(readings) => store.add_quota(INBOX_AGENT.key(), &readings)?,
            Err(error) => {
                skipped.push(error);
                continue;
            }
        }
        if day.is_over {
            let _ = std::fs::remove_file(&day.path)
                .map_err(files::failed("remove", &day.path))
                .inspect_err(log::failure);
        }
    }
    Ok(())
}
