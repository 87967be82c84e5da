//! The overview of a store, with what only this machine knows: its agents' setup, its quota and the autopilot.

use std::collections::{HashMap, HashSet};

use super::setup;
use crate::native::autopilot::record::Record;
use crate::native::autopilot::{health, receipts};
use crate::native::fs::log;
use crate::native::store::HistoryStore;
use crate::native::{now, quota};
use crate::overview::{
    AutopilotAccount, AutopilotLever, AutopilotReceipt, AutopilotState, BudgetLine, Overview, OverviewInputs,
    overview,
};
use crate::query::quota::QuotaWindow;
use crate::query::{Query, Zone, span_with_earlier};
use crate::replay::receipts::{LeverTotal, Receipt, ReceiptsTotal};
use crate::{Result, Settings};

/// With the titles, the quota, the budgets and the autopilot's state, for the user's own eyes. `store` is the user's own, and has caught up.
pub fn private(
    store: &HistoryStore,
    query: &Query,
    zone: &dyn Zone,
    settings: &Settings,
) -> Result<Overview> {
    let mut skipped = Vec::new();
    let windows = quota::windows(store, settings, &mut skipped)?;
    skipped.iter().for_each(log::failure);
    let sessions = store.sessions(span_with_earlier(&query.period, zone, now()))?.into_iter();
    let titles = sessions.filter_map(|session| Some((session.id, session.title?))).collect();
    let overview = made(store, query, zone, settings, (&titles, &windows))?;
    let autopilot_states = autopilot_states(zone).inspect_err(log::failure).unwrap_or_default();
    Ok(Overview { budgets: budget_lines(store, settings)?, autopilot_states, ..overview })
}

/// Without titles, which may quote a prompt. `is_history` tells that `store` is the user's own.
///
/// The quota and the budgets are of all the user's work and of today, so only a report on all of it up to today has them.
pub fn shared(
    store: &HistoryStore,
    is_history: bool,
    query: &Query,
    zone: &dyn Zone,
    settings: &Settings,
) -> Result<Overview> {
    let is_whole = *query == Query { period: query.period, by: query.by.clone(), ..Query::default() };
    if !(is_history && is_whole && query.period.span(zone).contains(&now())) {
        return made(store, query, zone, settings, (&HashMap::new(), &[]));
    }
    let mut skipped = Vec::new();
    let windows = quota::windows(store, settings, &mut skipped)?;
    skipped.iter().for_each(log::failure);
    let overview = made(store, query, zone, settings, (&HashMap::new(), &windows))?;
    Ok(Overview { budgets: budget_lines(store, settings)?, ..overview })
}

fn budget_lines(store: &HistoryStore, settings: &Settings) -> Result<Vec<BudgetLine>> {
    Ok(BudgetLine::all(&quota::budgets::summed(store, settings)?, settings))
}

fn autopilot_states(zone: &dyn Zone) -> Result<Vec<AutopilotState>> {
    let record = Record::load()?;
    let state = |(agent, health)| AutopilotState::of(agent, &health, record.engagement(agent), zone);
    Ok(health::of_agents(&record)?.into_iter().map(state).collect())
}

fn made(
    store: &HistoryStore,
    query: &Query,
    zone: &dyn Zone,
    settings: &Settings,
    (titles, windows): (&HashMap<String, String>, &[QuotaWindow]),
) -> Result<Overview> {
    let (span, title_of) = (query.period.span(zone), |id: &str| titles.get(id).cloned());
    let (now, beginnings) = (now(), &store.beginnings()?);
    let mut overview = setup::with(|setup| {
        let inputs = OverviewInputs { settings, setup, zone, now, title_of: &title_of, windows, beginnings };
        store.over_sessions(&span_with_earlier(&query.period, zone, now), |sessions| {
            overview(query, &inputs, sessions)
        })
    })?;
    store.complete_audit(query, &span, &mut overview.audit)?;
    overview.mark_incomplete_sessions();
    // `doctor` and `autopilot status` tell of a record that cannot be read.
    let record = Record::load().unwrap_or_default();
    let mut receipts = receipts::since(span.start, &receipts::doings(&record)?, store, settings)?.each;
    let listed = HashSet::<&str>::from_iter(overview.sessions.iter().map(|row| &*row.id));
    receipts.retain(|receipt| {
        listed.contains(&*receipt.session_id) && receipt.at.is_some_and(|at| span.contains(&at))
    });
    overview.autopilot = (!receipts.is_empty()).then(|| account(&receipts));
    Ok(overview)
}

fn account(receipts: &[Receipt]) -> AutopilotAccount {
    let total = ReceiptsTotal::of(receipts.iter());
    let lever = |total: &LeverTotal| AutopilotLever {
        lever: total.lever,
        name: total.lever.name().to_owned(),
        words: total.in_words(),
        net: total.net,
    };
    let restart = |receipt: &Receipt| AutopilotReceipt {
        lever: receipt.lever,
        at: receipt.at,
        session: receipt.session_id.clone(),
        before: receipt.before,
        after: receipt.after,
        net: receipt.net(),
    };
    AutopilotAccount {
        summary: total.in_words("in this period"),
        levers: total.levers.iter().map(lever).collect(),
        receipts: receipts.iter().filter(|receipt| receipt.lever.restarts()).map(restart).collect(),
    }
}
