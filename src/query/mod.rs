//! What a period cost, summed from records of calls wherever they come from. Prices are applied here,
//! so a corrected price corrects the past.
//!
//! ```
//! use carrycost::query::{Key, Query, Summing, Utc};
//! use carrycost::{Session, Settings};
//!
//! let settings = Settings::default();
//! let mut session = Session::new(settings.clone()).wanting(carrycost::Extent::EVERYTHING);
//! session.push(carrycost::demo::transcript(0).as_bytes());
//! let query = Query::by(&[Key::Month]);
//! let mut summing = Summing::new(&query, &settings, &Utc);
//! session.take_records().calls.iter().for_each(|call| summing.add(call));
//! assert_eq!(summing.report().total.cost.map(f64::round), session.status().cost.map(f64::round));
//! ```

mod attribution;
pub(crate) mod audit;
pub(crate) mod budgets;
mod calendar;
mod call_set;
pub(crate) mod compare;
mod key;
mod missing;
mod only;
mod outputs;
mod period;
pub mod quota;
mod report;
mod selection;
mod spend_limit;
mod summing;

pub use attribution::Attribution;
pub use audit::{Audit, AuditWords, Figure, Finding, FollowUp, audit, conversations};
pub(crate) use calendar::QUARTER_HOUR_MS;
pub use calendar::{Day, Utc, Zone};
pub use call_set::CallSet;
pub use compare::{
    CauseKind, ComparedPeriod, Comparison, ComparisonCause, ComparisonMover, ComparisonWords, LateStart,
    compare, span_with_earlier,
};
pub use key::Key;
pub(crate) use missing::TranscriptGaps;
pub use missing::{CallsLeftOut, ExportsRead, LostCalls, Missing};
pub use only::Only;
pub use outputs::SavedOutputs;
pub use period::Period;
pub use report::{PlanFee, UsageReport, UsageRow, UsageSum};
pub use selection::{EachSession, Query};
pub use spend_limit::Standing;
pub use summing::Summing;
