//! The quota's windows and the money budgets, as they stand whatever the period.

use serde::Serialize;

use crate::Settings;
use crate::policy::budget::{Level, PeriodBudget};
use crate::present::{budget, cost, quota};
use crate::project::path;
use crate::query::quota::{QuotaWindow, SessionShare};
use crate::query::{Zone, budgets};
use crate::record::short_id;

/// One quota window in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuotaLine {
    /// Whose window it is, and how full.
    pub headline: String,
    /// When it resets, and whether it will last.
    pub outlook: String,
    /// From 0 to 100.
    pub used_percent: f64,
    /// It has started afresh since it was last read, so nothing is known of it now.
    pub has_reset: bool,
    /// Whether it is nearly or wholly used up.
    pub pressure: Pressure,
    /// The sessions that used it, largest first, and then what no session accounts for. They add up to `usedPercent`.
    pub users: Vec<QuotaUser>,
    /// What a point of it is worth, and how `users` is estimated.
    pub notes: Vec<String>,
    /// What the headline is made from.
    #[serde(skip)]
    pub(super) window: QuotaWindow,
}

/// A part of a quota window, by estimate.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuotaUser {
    /// The session's id; null for a part that is no session's, or whose session a shared report does not list.
    pub session: Option<String>,
    /// The session's title or short id, or else what the part is.
    pub name: String,
    /// The name of the session's project.
    pub project: Option<String>,
    /// Its part of the whole window, from 0 to 100.
    pub used_percent: f64,
    /// The same as `carrycost quota` prints it.
    pub used: String,
    /// The session's calls in the window.
    pub calls: u64,
    /// The list cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
    #[serde(skip)]
    pub(super) project_path: Option<String>,
}

/// One of the settings' budgets.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BudgetLine {
    /// Its period, as `OverviewQuery.period` takes it: `today`, `this week` or `this month`.
    pub period: String,
    /// What has been spent of how much, in a few words.
    pub headline: String,
    /// The same in the sentence that `carrycost quota` prints.
    pub standing: String,
    /// The sum that was set.
    pub budget: f64,
    /// The cost so far of the calls that have a price.
    pub priced_cost: f64,
    /// Whether it is nearly or wholly used up.
    pub pressure: Pressure,
}

/// How near a limit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Pressure {
    /// Under 80% is used.
    Low,
    /// From there on.
    Near,
    /// A window is full, or a budget is passed.
    Over,
}

impl Pressure {
    fn of(used: f64, limit: f64) -> Self {
        match Level::of(used, limit) {
            None => Self::Low,
            Some(Level::Nearly) => Self::Near,
            Some(Level::Passed) => Self::Over,
        }
    }
}

impl QuotaLine {
    pub(super) fn of(window: &QuotaWindow, settings: &Settings, now: i64, zone: &dyn Zone) -> Self {
        let used_percent = if window.has_reset { 0.0 } else { window.used_percent };
        let (mut users, mut notes) = (Vec::new(), Vec::new());
        if used_percent > 0.0 {
            users.extend(window.sessions.iter().map(QuotaUser::of));
            users.extend(quota::unaccounted(window).map(|(name, used)| QuotaUser::part(name, used)));
            notes.extend(quota::worth(window, cost::basis_under(settings)));
            notes.extend((!window.sessions.is_empty()).then(|| quota::METHOD.to_owned()));
        }
        Self {
            headline: quota::headline(window),
            outlook: quota::outlook(window, now, &|at| super::clock(at, zone)),
            used_percent,
            has_reset: window.has_reset,
            pressure: if used_percent >= 100.0 { Pressure::Over } else { Pressure::of(used_percent, 100.0) },
            users,
            notes,
            window: window.clone(),
        }
    }
}

impl QuotaUser {
    fn part(name: &str, used_percent: f64) -> Self {
        Self { name: name.to_owned(), used_percent, used: quota::points(used_percent), ..Self::default() }
    }

    fn of(share: &SessionShare) -> Self {
        let name = share.title.as_deref().unwrap_or(short_id(&share.session_id));
        Self {
            session: Some(share.session_id.clone()),
            project: share.project.as_deref().map(|project| path::name(project).to_owned()),
            project_path: share.project.clone(),
            calls: share.calls,
            priced_cost: share.priced_cost,
            unpriced_calls: share.unpriced_calls,
            ..Self::part(name, share.used_percent)
        }
    }
}

impl BudgetLine {
    /// A line for each of `summed`, which are the budgets of `settings`.
    pub(crate) fn all(summed: &[PeriodBudget], settings: &Settings) -> Vec<Self> {
        let line = |period: &PeriodBudget| Self {
            period: period.span.in_words().to_owned(),
            headline: budget::headline(period),
            standing: budget::of_period(period, budgets::has_own_prices(settings)),
            budget: period.budget.dollars(),
            priced_cost: period.priced_cost,
            pressure: Pressure::of(period.priced_cost, period.budget.dollars()),
        };
        summed.iter().map(line).collect()
    }
}
