//! Past sessions as they would have gone with some change: a simulation that holds the work constant.
//!
//! One engine prices the backtest, the audit's findings and the autopilot's forecast, so all give the same figure.

mod backtest;
mod call;
mod cheapest;
mod conversation;
mod engine;
mod floor;
mod forecast;
mod history;
mod policies;
pub mod receipts;
pub mod recovery;
mod scenario;
mod window;

pub use backtest::{Backtest, PolicyResult, Saving, SessionResult, advised_contexts, backtest};
pub(crate) use call::{PastCall, Share};
pub use conversation::Conversation;
pub(crate) use conversation::{HeldText, key_of_named};
pub use engine::{Outcome, PROTOCOL_ALLOWANCE};
pub(crate) use floor::LEAST_SESSIONS;
pub use forecast::{Forecast, LeverSavings, Means, Steering, forecast};
pub use history::RecordedHistory;
pub use policies::{Options, Policy};
pub(crate) use scenario::{Rework, Scenario};
