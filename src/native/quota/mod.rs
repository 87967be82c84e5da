//! This machine's quota readings, and what they say.

pub mod budgets;
mod inbox;
pub mod rate;

use std::collections::HashMap;
use std::iter::repeat;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::fs::machine::Machine;
use super::fs::{files, log};
use super::now;
use super::store::HistoryStore;
use crate::agents::Agent;
use crate::host::Stamp;
use crate::pricing::Prices;
use crate::query::quota::{self, QuotaWindow, REACH, Spent};
use crate::record::QuotaAccount;
use crate::report::Status;
use crate::{Error, Result, Settings, discovery};

/// The agent whose statusline fills the inbox.
const INBOX_AGENT: Agent = Agent::Claude;

/// Keeps the readings in a statusline's payload, and gives a subscriber's session its rate for a dollar.
pub fn for_the_line(payload: &Value, status: Option<&Status>) -> Option<f64> {
    payload["rate_limits"].as_object()?;
    let folder = || {
        let transcript = Path::new(payload["transcript_path"].as_str().unwrap_or_default());
        let folder = discovery::agent_folder_of(INBOX_AGENT, transcript, &Machine);
        folder
            .map(|folder| discovery::account_folder(&folder, &Machine))
            .or_else(|| rate::own_folder(INBOX_AGENT))
    };
    inbox::keep(payload, folder, now()).unwrap_or_else(|error| log::failure(&error));
    rate::of(status?, now())
}

/// Changes whenever a statusline has been told of a new reading.
pub fn inbox_stamp() -> Option<Stamp> {
    files::stamp_at(&inbox::file_for(now()).ok()?)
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
    let sessions = store.sessions(span)?;
    let sessions = HashMap::<_, _>::from_iter(sessions.iter().map(|it| ((it.agent, &*it.id), it)));
    let mut windows = Vec::new();
    for &agent in Agent::ALL {
        let calls = calls.iter().filter(|(own, ..)| *own == agent.key()).map(|(own, at, session, cost)| {
            let account = sessions.get(&(*own, &**session)).map_or(QuotaAccount::UNKNOWN, |it| &it.account);
            Spent { at: *at, session, cost: *cost, account }
        });
        windows.extend(quota::windows(agent, &readings.of(agent.key()), &Vec::from_iter(calls), now));
    }
    let shares = windows.iter_mut().flat_map(|window| window.sessions.iter_mut().zip(repeat(window.agent)));
    for (share, agent) in shares {
        share.title = sessions.get(&(agent.key(), &*share.session_id)).and_then(|it| it.title.clone());
        share.project = projects.get(share.session_id.as_str()).and_then(Option::as_deref).map(str::to_owned);
    }
    if !settings.is_trial {
        rate::save(&windows).unwrap_or_else(|error| log::failure(&error));
    }
    Ok(windows)
}

/// Moves the statusline's readings into the store. A day's file goes only once all of it is stored.
fn take_in(store: &HistoryStore, skipped: &mut Vec<Error>) -> Result<()> {
    for day in inbox::days(now())? {
        match inbox::read(&day.path) {
            Ok(payloads) => {
                let observations = Vec::from_iter(payloads.iter().flat_map(inbox::Payload::observations));
                store.add_quota(INBOX_AGENT.key(), &observations)?;
            }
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
