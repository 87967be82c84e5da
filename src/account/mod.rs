//! Where the money went: every priced dollar of some sessions' calls, in exactly one part.

mod accounting;
mod holdings;
mod parts;
mod rename;
mod report;
mod side_calls;
mod split;

pub(crate) use accounting::Accounting;
pub(crate) use parts::Heading;
pub use report::{Account, CompactionCost, DearResult, Part, Unpriced};
pub(crate) use split::{Priced, Split};
