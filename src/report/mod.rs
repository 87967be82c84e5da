//! The typed reports. Every surface draws these and computes nothing.
//!
//! Money is in US dollars at list price, and null when a price is unknown. Times are Unix milliseconds.

mod buckets;
mod history;
mod status;

pub use buckets::{Buckets, FileBucket, ResidualBucket};
pub use history::{CacheMiss, CallPoint, History, SegmentCause, SegmentSpan};
pub use status::{Alert, AlertKind, Depth, MainSpend, ModelSpend, Reason, Spend, Status};
