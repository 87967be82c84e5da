//! When a restart is worth its price. The statusline, the autopilot and the backtest all run this code.

mod allowance;
pub mod autopilot;
pub mod budget;
mod course;
mod delay;
pub mod geometry;
mod restart;
mod restart_kind;
mod tuning;

pub use allowance::{ALLOWANCE_TOKENS, Allowances, LOG_ALLOWANCE_TOKENS, estimate_allowance};
#[cfg(all(feature = "native", not(target_arch = "wasm32")))]
pub(crate) use course::SETTLING_CALLS;
pub(crate) use course::{Course, Observation};
pub use course::{Habits, Verdict};
pub(crate) use delay::Delay;
pub use delay::Overstay;
pub use restart::Basis;
pub(crate) use restart::{MOST_KEPT_TOKENS, RelativePrices, Restart, Situation};
pub(crate) use tuning::Rules;
pub use tuning::Tuning;
