//! What has been spent of the settings' budgets. A hook cannot wait for the store, so the sums are left for it in the cache.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, files, log};
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::policy::budget::PeriodBudget;
use crate::pricing::Prices;
use crate::query::budgets;
pub use crate::query::budgets::has_own_prices;
use crate::{Result, Settings};

const REFRESH_EVERY: Duration = Duration::from_secs(60);

fn unspent(settings: &Settings) -> Vec<PeriodBudget> {
    // Every hook comes by here, and most users have no budget to look the zone up for.
    let zone = settings.budget.each().next().map(|_| jiff::tz::TimeZone::system());
    zone.map_or_else(Vec::new, |zone| budgets::unspent(settings, now(), &zone))
}

/// Each set of budgets and prices has a file of its own.
fn key_for(settings: &Settings) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(settings).unwrap_or_default())
}

/// Sums the store's calls for each budget, and leaves the sums for the hooks.
pub fn summed(store: &HistoryStore, settings: &Settings) -> Result<Vec<PeriodBudget>> {
    let (mut budgets, mut prices) = (unspent(settings), Prices::new(settings));
    let Some(earliest) = budgets.iter().map(|budget| budget.since).min() else { return Ok(budgets) };
    let now = now();
    store.each_call(earliest..now + 1, |call| budgets::spend(&mut budgets, call, &mut prices, now))?;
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
