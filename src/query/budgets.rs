//! What has been spent of the settings' budgets.

use super::{Day, Zone};
use crate::Settings;
use crate::policy::budget::{PeriodBudget, Span};
use crate::pricing::Prices;
use crate::record::Call;

/// The budgets for the present day, week and month, with nothing spent.
pub fn unspent(settings: &Settings, now: i64, zone: &dyn Zone) -> Vec<PeriodBudget> {
    let opened = settings.budget.each().map(|(span, budget)| {
        let today = Day::at(now, zone);
        let first = match span {
            Span::Day => today,
            Span::Week => today.first_of_week(),
            Span::Month => today.first_of_month(),
        };
        PeriodBudget::new(span, first.start(zone), budget)
    });
    opened.collect()
}

/// Counts a call in each budget whose period it was made in, up to `now`.
pub fn spend(budgets: &mut [PeriodBudget], call: &Call, prices: &mut Prices, now: i64) {
    let Some(at) = call.usage.at else { return };
    for budget in budgets.iter_mut().filter(|budget| (budget.since..=now).contains(&at)) {
        let cost = prices.cost(call);
        budget.priced_cost += cost.unwrap_or(0.0);
        budget.unpriced_calls += u64::from(cost.is_none());
    }
}

/// Whether the sums are at other prices than the list's.
pub fn has_own_prices(settings: &Settings) -> bool {
    settings.usage.price_multiplier() != 1.0 || !settings.models.is_empty()
}
