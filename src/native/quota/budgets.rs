//! What has been spent of the settings' budgets. A hook cannot wait for the store, so the sums are left for it in the cache.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, files, log};
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::policy::budget::{PeriodBudget, Span};
use crate::pricing::Prices;
use crate::query::Day;
use crate::{Result, Settings};

const REFRESH_EVERY: Duration = Duration::from_secs(60);

/// The budgets for the present day, week and month, with nothing spent.
fn unspent(settings: &Settings) -> Vec<PeriodBudget> {
    let opened = settings.budget.each().map(|(span, budget)| {
        let zone = jiff::tz::TimeZone::system();
        let today = Day::at(now(), &zone);
        let first = match span {
            Span::Day => today,
            Span::Week => today.first_of_week(),
            Span::Month => today.first_of_month(),
        };
        PeriodBudget::new(span, first.start(&zone), budget)
    });
    opened.collect()
}

/// Each set of budgets and prices has a file of its own.
fn key_for(settings: &Settings) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(settings).unwrap_or_default())
}

/// Sums the store's calls for each budget, and leaves the sums for the hooks.
pub fn summed(store: &HistoryStore, settings: &Settings) -> Result<Vec<PeriodBudget>> {
    let (mut budgets, mut prices) = (unspent(settings), Prices::new(settings));
    let Some(earliest) = budgets.iter().map(|budget| budget.since).min() else { return Ok(budgets) };
    store.each_call(earliest..now() + 1, |call| {
        let cost = prices.cost(call);
        for budget in budgets.iter_mut().filter(|budget| Some(budget.since) <= call.usage.at) {
            budget.priced_cost += cost.unwrap_or(0.0);
            budget.unpriced_calls += u64::from(cost.is_none());
        }
    })?;
    if !settings.is_trial {
        cache::write(CacheKind::Spent, key_for(settings), &budgets)
            .unwrap_or_else(|error| log::failure(&error));
    }
    Ok(budgets)
}

/// Whether the caller should have the sums brought up to date. Of those who ask within a minute, one is told to.
pub fn claim_refresh(settings: &Settings) -> bool {
    let claim = || {
        settings.budget.each().next()?;
        let path = cache::path(CacheKind::SpentAsked, key_for(settings)).ok()?;
        files::age_of(&path).is_none_or(|age| age >= REFRESH_EVERY).then_some(())?;
        files::open_creating(&path, File::options().write(true)).ok()?.set_modified(SystemTime::now()).ok()
    };
    claim().is_some()
}

/// The sums that were left last, less those of a period that has ended.
pub fn last_summed(settings: &Settings) -> Option<Vec<PeriodBudget>> {
    let present = Some(unspent(settings)).filter(|budgets| !budgets.is_empty())?;
    let mut left: Vec<PeriodBudget> = CacheKind::Spent.read(key_for(settings), &Machine)?;
    left.retain(|left| {
        present.iter().any(|present| (present.span, present.since) == (left.span, left.since))
    });
    Some(left)
}

/// Whether the sums are at other prices than the list's.
pub fn has_own_prices(settings: &Settings) -> bool {
    settings.usage.price_multiplier() != 1.0 || !settings.models.is_empty()
}
