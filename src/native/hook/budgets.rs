//! Tells the user once when a budget is nearly spent, and once when it is passed.

use std::path::Path;

use crate::Settings;
use crate::base::key::{Key, combine, key_of};
use crate::host::CacheKind;
use crate::native::follow::{self, Extent, Pace, Progress};
use crate::native::fs::cache;
use crate::native::fs::log;
use crate::native::quota::budgets;
use crate::policy::budget::{Budget, PeriodBudget};
use crate::present::budget as words;
use crate::record::short_id;
use crate::report::Status;

/// The notices that are due, one a line. With no budget set, it touches no file.
pub fn untold(transcript: &Path, reading: &Status, settings: &Settings, pace: Pace) -> Option<String> {
    let periods = budgets::last_summed(settings).unwrap_or_default();
    let of_periods = periods.iter().filter_map(|period| of_period(period, settings));
    of_session(transcript, reading, settings, pace)
        .into_iter()
        .chain(of_periods)
        .reduce(|all, next| all + "\n" + &next)
}

/// `reading` leaves out the subagents, so a session with a budget is read once more with them.
fn of_session(transcript: &Path, reading: &Status, settings: &Settings, pace: Pace) -> Option<String> {
    // A transcript can move, and a rewind gives a session a second file, so the id comes first.
    let subject = || !key_of(reading.session_id.as_deref().unwrap_or(&transcript.to_string_lossy()));
    if reading.is_budget_unreadable {
        return cache::is_first_to_mark(CacheKind::Told, subject()).then(|| words::UNREADABLE.to_owned());
    }
    let budget = reading.budget?;
    let totals =
        follow::refresh_cached(transcript, settings, Extent::TOTALS, pace).inspect_err(log::failure).ok()?;
    let status = (totals.progress != Progress::Unfinished).then(|| totals.follower.session.status())?;
    is_news(subject(), budget, status.priced_cost).then_some(())?;
    let command =
        status.session_id.as_deref().map_or("status".to_owned(), |id| format!("status {}", short_id(id)));
    Some(words::notice(&words::of_session(&status)?, &command))
}

fn of_period(period: &PeriodBudget, settings: &Settings) -> Option<String> {
    let since = period.span.in_words();
    is_news(combine(key_of(since), period.since as u64), period.budget, period.priced_cost).then(|| {
        let standing = words::of_period(period, budgets::has_own_prices(settings));
        words::notice(&standing, &format!("usage --by session --since {}", since.trim_start_matches("this ")))
    })
}

/// Each line is told once for each subject and sum, so a budget that is changed starts afresh.
fn is_news(subject: Key, budget: Budget, spent: f64) -> bool {
    let sum = combine(subject, budget.dollars().to_bits());
    budget
        .level(spent)
        .is_some_and(|level| cache::is_first_to_mark(CacheKind::Told, combine(sum, level as u64)))
}
