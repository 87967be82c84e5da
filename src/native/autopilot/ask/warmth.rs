//! Whether to read the cache again in a pause, so that it does not expire.

use super::Case;
use super::protocol::Answer;
use crate::Result;
use crate::native::follow::{self, Extent};
use crate::native::now;
use crate::native::quota::budgets;
use crate::policy::autopilot::Pings;
use crate::policy::budget::{Budget, Level};
use crate::present::statusline::words::Cache;
use crate::report::Status;

/// From this percentage of a quota window on, what is left of it is for the work.
const NEARLY_FULL: f64 = 90.0;
/// A ping that is sent with fewer seconds left could arrive too late, and write the whole context.
const LEAST_SECONDS_LEFT: u64 = 10;

pub(super) fn in_pause(
    case: &mut Case,
    idle_seconds: u64,
    sent: u64,
    is_between_turns: bool,
) -> Result<Answer> {
    let Some((lifetime, status)) = case.status()?.and_then(|status| Some((status.cache_lifetime?, status)))
    else {
        return Ok(Answer::default());
    };
    let interval = Pings::interval(lifetime);
    let is_warm = Cache::of(&status, &case.live_facts(&status, Some(idle_seconds)))
        .is_some_and(|cache| cache.seconds_left >= LEAST_SECONDS_LEFT);
    let can_log = case.levers.restarts && case.session.unloggable_segment != Some(status.segment);
    let is_wanted =
        status.outlook().is_some_and(|outlook| !can_log || outlook.wants_warmth(is_between_turns));
    if sent >= case.levers.pings.on(lifetime) || !is_warm || !is_wanted {
        return Ok(Answer::default());
    }
    let again = Answer { idle_seconds: Some(interval), ..Answer::default() };
    if idle_seconds < interval {
        return Ok(again);
    }
    if case.question.quota_used >= Some(NEARLY_FULL) || has_passed_a_budget(case, &status)? {
        return Ok(Answer::default());
    }
    case.session.warm_until = Some(now() + lifetime.seconds() as i64 * 1_000);
    Ok(Answer { ping: true, ..again })
}

fn has_passed_a_budget(case: &Case, status: &Status) -> Result<bool> {
    let is_passed = |budget: Budget, spent: f64| budget.level(spent) == Some(Level::Passed);
    let periods = budgets::last_summed(&case.settings).unwrap_or_default();
    if periods.iter().any(|period| is_passed(period.budget, period.priced_cost)) {
        return Ok(true);
    }
    let Some(budget) = status.budget else { return Ok(false) };
    let with_children =
        follow::refresh_cached(&case.question.transcript_path, &case.settings, Extent::TOTALS, case.pace)?;
    Ok(is_passed(budget, with_children.follower.session.status().priced_cost))
}
