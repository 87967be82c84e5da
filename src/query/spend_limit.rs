//! Whether a report is known to stay within a sum.

use super::UsageReport;
use crate::base::money::Money;

/// How a report's cost stands to a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// The whole cost is known, and no more than the limit.
    Within,
    /// At least these US dollars were spent, which is more.
    Over(f64),
    /// Some calls have no price.
    Unpriced,
    /// Some calls may be missing.
    LowerBound,
}

impl UsageReport {
    /// How it stands to `limit` US dollars. What outputs show beyond their transcripts was spent too.
    pub fn standing(&self, limit: f64) -> Standing {
        let missing = &self.missing;
        let spent = self.total.priced_cost + missing.outputs.map_or(0.0, |outputs| outputs.unrecorded_cost);
        if Money::of(spent) > Money::of(limit) {
            Standing::Over(spent)
        } else if missing.lowers_the_total() || missing.undated.calls + missing.postdated.calls > 0 {
            Standing::LowerBound
        } else if self.total.unpriced_calls > 0 {
            Standing::Unpriced
        } else {
            Standing::Within
        }
    }
}
