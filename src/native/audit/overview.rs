//! The overview of a store, with what only this machine knows: its agents' setup, its quota and the autopilot.

use std::collections::{HashMap, HashSet};

use super::setup;
use crate::native::autopilot::receipts;
use crate::native::autopilot::record::Record;
use crate::native::fs::log;
use crate::native::store::HistoryStore;
use crate::native::{now, quota};
use crate::overview::{
    AutopilotAccount, AutopilotLever, AutopilotReceipt, Overview, OverviewInputs, overview,
};
use crate::query::quota::QuotaWindow;
use crate::query::{Query, Zone, span_with_earlier};
use crate::replay::receipts::{LeverTotal, Receipt, ReceiptsTotal};
use crate::{Result, Settings};

/// With the titles and the quota, for the user's own eyes. `store` is the user's own, and has caught up.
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
    made(store, query, zone, settings, (&titles, &windows))
}

/// Without titles, which may quote a prompt, and without the quota, which is soon out of date.
pub fn shared(store: &HistoryStore, query: &Query, zone: &dyn Zone, settings: &Settings) -> Result<Overview> {
    made(store, query, zone, settings, (&HashMap::new(), &[]))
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
