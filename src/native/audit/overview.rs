//! The overview of a store, with what only this machine knows: its agents' setup, its quota and the autopilot.

use std::collections::HashMap;

use super::setup;
use crate::native::autopilot::receipts::{self, Entry, Total};
use crate::native::autopilot::record::Record;
use crate::native::fs::log;
use crate::native::store::HistoryStore;
use crate::native::{now, quota};
use crate::overview::{AutopilotAccount, AutopilotReceipt, Overview, OverviewInputs, overview};
use crate::query::quota::QuotaWindow;
use crate::query::{Query, Zone};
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
    let sessions = store.sessions(query.period.span(zone))?.into_iter();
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
    let mut overview = setup::with(|setup| {
        let inputs = OverviewInputs { settings, setup, zone, now: now(), title_of: &title_of, windows };
        store.over_sessions(&span, |sessions| overview(query, &inputs, sessions))
    })?;
    store.add_missing(query, &span, &mut overview.audit.missing)?;
    overview.audit.reword();
    // `doctor` and `autopilot status` tell of a record that cannot be read.
    let record = Record::load().unwrap_or_default();
    let mut entries =
        receipts::since(span.start.max(now() - receipts::REACH), &record, settings, &log::failure)?;
    entries.retain(|entry| {
        let is_listed = overview.sessions.iter().any(|row| Some(&row.id) == entry.session_id.as_ref());
        is_listed && entry.receipt.restart.at < Some(span.end)
    });
    overview.autopilot =
        (!entries.is_empty()).then(|| account(&entries, span.start < now() - receipts::REACH));
    Ok(overview)
}

fn account(entries: &[Entry], is_cut_short: bool) -> AutopilotAccount {
    let receipt =
        |Entry { receipt: crate::restarts::Receipt { restart, .. }, session_id, net, .. }: &Entry| {
            let session = session_id.clone().unwrap_or_default();
            AutopilotReceipt {
                at: restart.at,
                session,
                before: restart.before,
                after: restart.after,
                net: *net,
            }
        };
    let period = if is_cut_short { "within the last 30 days" } else { "in this period" };
    AutopilotAccount {
        summary: Total::since(i64::MIN, entries).in_words(period),
        receipts: entries.iter().map(receipt).collect(),
    }
}
