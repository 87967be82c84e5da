//! The work ledger on disk.

mod arming;
mod bundles;
mod capture;
mod check;
mod copy;
mod firstmate;
mod home;
pub mod lanes;
mod reach;
pub mod record;
mod secondary;
mod snapshot;
mod store_lock;
mod tidy;

pub use arming::{arm, disarm, is_armed, news};
pub use capture::{Happening, Report, capture, hand_on, settle, settle_others};
pub use check::{check, copy};
pub use home::Home;
pub use secondary::{add_lane, retire_lane};
pub use snapshot::{Snapshot, board};
pub use tidy::{in_background_if_due as tidy_if_due, tidy};
