//! Facts about calls and sessions, and the one rule for "the same call".
//!
//! Nothing here is priced or judged, so a corrected price corrects the past.

mod call;
mod gaps;
mod info;
pub(crate) mod masking;
pub mod memory;
mod note;
mod pull_request;
mod quota;
mod same_call;
mod tier;
mod ties;

pub(crate) use call::believable_cost;
pub use call::{Call, CallId, Region, ThreadKind, Usage};
pub use gaps::Gaps;
pub(crate) use info::{Fact, sessions_named};
pub use info::{SessionInfo, short_id};
pub use note::{Item, ItemKind, MissCause, Note, SegmentCause, ToolTally};
pub use pull_request::PullRequest;
pub use quota::{QuotaAccount, QuotaReading};
pub(crate) use same_call::{Admission, RowId, Sighting, admit, inherit};
pub use tier::Tier;
pub use ties::{HandoffMention, Link, Ties};

/// What a session has come across since it was last asked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Records {
    /// Each billed call once. One that was handed over before comes again, under the same id, when a later
    /// row tells more of it.
    pub calls: Vec<Call>,
    /// The readings of all the plan's windows, each time that one of them changed.
    pub quota: Vec<QuotaReading>,
    /// The pull requests and handoffs that it came across.
    pub ties: Ties,
}
