//! The advice, its policy and its backtest, gathered under one name.

pub use crate::backtest;
pub use crate::policy::{ALLOWANCE_TOKENS, Habits, Tuning, Verdict};
pub use crate::report::{Action, Advice, Away, PricedOption};
