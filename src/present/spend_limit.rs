//! How a cost stands to a limit, in a sentence.

use crate::base::text::dollars;
use crate::query::Standing;

/// The verdict on a report.
pub fn verdict(standing: Standing, limit: f64) -> String {
    match standing {
        Standing::Within => format!("Within the limit of {}.", dollars(limit)),
        Standing::Over(spent) => {
            format!("Over the limit of {} by {}.", dollars(limit), dollars(spent - limit))
        }
        Standing::Unpriced => unknown(limit, "some calls have no price"),
        Standing::LowerBound => unknown(limit, "the total is only a lower bound"),
    }
}

/// The verdict where the cost is not known, for the reason `why`.
pub fn unknown(limit: f64, why: &str) -> String {
    format!("The cost cannot be checked against the limit of {}: {why}.", dollars(limit))
}
