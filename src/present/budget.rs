//! A budget's notices.

use super::cost;
use crate::base::text::{dollars, percent};
use crate::policy::budget::{Budget, Level, PeriodBudget};
use crate::report::Status;

/// For a first prompt whose budget is no sum in US dollars.
pub const UNREADABLE: &str = "This session has no budget: the one in its first prompt is not a sum in US dollars, such as (budget: $5).";

/// How a session stands against the budget in its first prompt, if that has one.
pub fn of_session(status: &Status) -> Option<String> {
    let spent = format!(
        "This session has cost {} at {}",
        cost::known(status.priced_cost, status.unpriced_calls),
        cost::basis(status)
    );
    Some(standing(&spent, status.budget?, status.priced_cost, status.unpriced_calls))
}

/// How a day, a week or a month stands against its budget. `has_own_prices` says that the settings change the prices.
pub fn of_period(period: &PeriodBudget, has_own_prices: bool) -> String {
    let (whose, prices) = (period.span.in_words(), cost::named_basis(has_own_prices));
    let (first, rest) = whose.split_at(1);
    let cost = cost::known(period.priced_cost, period.unpriced_calls);
    let spent = format!("{}{rest} has cost {cost} at {prices}", first.to_ascii_uppercase());
    standing(&spent, period.budget, period.priced_cost, period.unpriced_calls)
}

fn standing(spent: &str, budget: Budget, priced_cost: f64, unpriced_calls: u64) -> String {
    let at_least = if unpriced_calls > 0 { "at least " } else { "" };
    let share = match budget.level(priced_cost) {
        Some(Level::Passed) => "which is past".to_owned(),
        _ => format!("{at_least}{}% of", percent(priced_cost / budget.dollars())),
    };
    format!("{spent}, {share} its {} budget.", dollars(budget.dollars()))
}

/// One of those sentences with the next step, which is to run `command`.
pub fn notice(standing: &str, command: &str) -> String {
    format!("{standing} Nothing is stopped; `carrycost {command}` shows where it went.")
}
