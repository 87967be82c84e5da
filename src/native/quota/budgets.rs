//! What has been spent of the settings' budgets. A hook cannot wait for the store, so the sums are left for it in the cache.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::native::fs::{cache, files, places};
use crate::native::now;
use crate::native::store::HistoryStore;
use crate::policy::budget::{PeriodBudget, Span};
use crate::pricing::Prices;
use crate::query::Day;
use crate::{Result, Settings};

/// The sums do not depend on the build, so the file outlives an update.
const FINGERPRINT: u64 = 1;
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
fn file_for(settings: &Settings) -> Result<PathBuf> {
    let name = xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(settings).unwrap_or_default());
    Ok(places::cache()?.join(format!("{name:016x}.spent")))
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
    let leave = || {
        files::create_private_folder(&places::cache()?)?;
        let content = postcard::to_stdvec(&budgets).unwrap_or_default();
        cache::swap_in(&file_for(settings)?, &cache::sealed(&content, FINGERPRINT))
    };
    leave().unwrap_or_else(|error| crate::native::fs::log::failure(&error));
    Ok(budgets)
}

/// Whether the caller should have the sums brought up to date. Of those who ask within a minute, one is told to.
pub fn claim_refresh(settings: &Settings) -> bool {
    let claim = || {
        settings.budget.each().next()?;
        let path = file_for(settings).ok()?.with_extension("asked");
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        age.is_none_or(|age| age >= REFRESH_EVERY).then_some(())?;
        files::open_creating(&path, File::options().write(true)).ok()?.set_modified(SystemTime::now()).ok()
    };
    claim().is_some()
}

/// The sums that were left last, less those of a period that has ended.
pub fn last_summed(settings: &Settings) -> Option<Vec<PeriodBudget>> {
    let present = Some(unspent(settings)).filter(|budgets| !budgets.is_empty())?;
    let bytes = std::fs::read(file_for(settings).ok()?).ok()?;
    let mut left: Vec<PeriodBudget> = postcard::from_bytes(cache::unsealed(&bytes, FINGERPRINT)?).ok()?;
    left.retain(|left| {
        present.iter().any(|present| (present.span, present.since) == (left.span, left.since))
    });
    Some(left)
}

/// Whether the sums are at other prices than the list's.
pub fn has_own_prices(settings: &Settings) -> bool {
    settings.usage.price_multiplier() != 1.0 || !settings.models.is_empty()
}
