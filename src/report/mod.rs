//! The typed reports. Every surface draws these and computes nothing.
//!
//! Money is in US dollars at list price, and null when a price is unknown. Times are Unix milliseconds.

mod advice;
mod autopilot;
mod buckets;
mod history;
mod preview;
mod receipt;
mod redact;
mod spend;
mod status;

pub(crate) use advice::Grounds;
pub use advice::{Action, Advice, Away, PricedOption, Signal};
pub use autopilot::{ReceiptLine, SessionReceipts};
pub use buckets::{Buckets, FileBucket, ResidualBucket};
pub use history::{CacheMiss, CallPoint, History, SegmentSpan};
#[cfg(target_arch = "wasm32")]
pub(crate) use preview::Standing;
pub use preview::{Preview, Selection, preview};
pub use receipt::Receipt;
pub(crate) use redact::Names;
pub use spend::{ChildSpend, Inherited, MainSpend, ModelSpend, SideSpend, Spend};
pub use status::{Alert, AlertKind, Depth, Reason, Status};

/// All three reports on one session.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    /// The present reading and the totals.
    pub status: Status,
    /// The reading after each call.
    pub history: History,
    /// What the context holds.
    pub buckets: Buckets,
    /// What the autopilot came to in the session; left out if it has not acted, or its records are not at hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipts: Option<SessionReceipts>,
}
