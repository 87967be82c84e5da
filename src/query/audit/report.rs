//! What an audit answers.

use serde::Serialize;

use super::findings::SessionSaving;
use super::{Finding, FollowUp};
use crate::account::Account;
use crate::pricing::PriceCheck;
use crate::query::{Comparison, Day, Missing};

/// Where a period's money went, and what to change. Money is in US dollars.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    /// The first day that was asked for; none for no limit.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub since: Option<Day>,
    /// The last day that was asked for; none for no limit.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | null"))]
    pub until: Option<Day>,
    /// How many sessions have a call in the period.
    pub sessions: u64,
    /// What every cost was multiplied by.
    pub price_multiplier: f64,
    /// Whether any call counts at a price from the settings.
    pub has_own_prices: bool,
    /// The price table's date, and any sign that it is wrong.
    pub price_check: PriceCheck,
    /// Where the money went.
    #[serde(flatten)]
    pub account: Account,
    /// There are enough priced calls to look for changes. If not, there is no finding and no saving.
    pub is_enough: bool,
    /// The changes, the best first.
    pub findings: Vec<Finding>,
    /// What all the changes together would have saved, as a simulation.
    pub saving: f64,
    /// What has come of each change that `audit apply` made.
    pub applied: Vec<FollowUp>,
    /// The period beside the one before it; null if it has no first day, or has not begun.
    pub comparison: Option<Comparison>,
    /// What the total leaves out.
    pub missing: Missing,
    /// The same in sentences.
    pub words: AuditWords,
    /// Each session's part of the saving, in the order of their ids.
    #[serde(skip)]
    pub(super) savings: Vec<SessionSaving>,
}

impl Audit {
    /// What the session with this id would have saved with all the changes, and with the autopilot alone.
    pub(crate) fn saving_in(&self, session: &str) -> (f64, f64) {
        let place = self.savings.binary_search_by(|saving| (*saving.session).cmp(session));
        place.map_or((0.0, 0.0), |place| (self.savings[place].together, self.savings[place].autopilot))
    }
}

/// An audit's sentences.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AuditWords {
    /// What the period cost.
    pub headline: String,
    /// What the changes would have saved, or why there is none.
    pub verdict: String,
    /// What to know about the prices, a sentence or two in each.
    pub notes: Vec<String>,
}
