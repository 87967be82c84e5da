//! A budget's notices.

use super::cost;
use super::work::time;
use crate::base::text::{dollars, percent};
use crate::ledger::work::Stint;
use crate::policy::budget::{Budget, Level, PeriodBudget};
use crate::report::Status;

/// For a first prompt whose budget is no sum in US dollars.
pub const UNREADABLE: &str = "This session has no budget: the one in its first prompt is not a sum in US dollars, such as (budget: $5).";

/// For a first prompt whose budget is neither money nor a time.
pub const UNREADABLE_TIME: &str = "This session has no budget: the one in its first prompt is neither a time nor a sum, such as (budget: 30m) or (budget: $5).";
/// For a time budget in an agent whose turns the hooks cannot see.
pub const UNTIMED: &str = "This session has no budget: this agent's work cannot be timed. A sum works in its place, such as (budget: $5).";

/// How work stands against its typed time, with the next step.
pub fn of_time(stint: &Stint) -> String {
    let share = share(stint.minutes, stint.budget_minutes, "");
    format!(
        "This work has taken {}, {share} its budget of {}. Nothing is stopped; `carrycost buckets` shows what the agent keeps coming back to.",
        time(stint.minutes),
        time(stint.budget_minutes)
    )
}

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

/// A period's budget in a few words: `Budget this week: $12.00 of $50.00`.
pub fn headline(period: &PeriodBudget) -> String {
    let spent = cost::in_cell(period.priced_cost, period.unpriced_calls > 0);
    format!("Budget {}: {spent} of {}", period.span.in_words(), dollars(period.budget.dollars()))
}

fn standing(spent: &str, budget: Budget, priced_cost: f64, unpriced_calls: u64) -> String {
    let at_least = if unpriced_calls > 0 { "at least " } else { "" };
    format!(
        "{spent}, {} its {} budget.",
        share(priced_cost, budget.dollars(), at_least),
        dollars(budget.dollars())
    )
}

fn share(spent: f64, budget: f64, at_least: &str) -> String {
    match Level::of(spent, budget) {
        Some(Level::Passed) => "which is past".to_owned(),
        _ => format!("{at_least}{}% of", percent(spent / budget)),
    }
}

/// One of those sentences with the next step, which is to run `command`.
pub fn notice(standing: &str, command: &str) -> String {
    format!("{standing} Nothing is stopped; `carrycost {command}` shows where it went.")
}
