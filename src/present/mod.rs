//! Reports in words and money, the same on every surface.

mod account;
mod activity;
mod advice;
mod audit;
pub(crate) mod autopilot;
pub mod autopilot_line;
pub mod budget;
pub mod comparison;
pub mod cost;
pub mod exports;
pub mod gaps;
mod handoff;
pub mod markdown;
pub mod missing;
pub mod prices;
pub mod quota;
pub mod reading;
pub mod relations;
pub mod session_autopilot;
pub mod spend_limit;
pub mod statusline;
mod steps;
mod words;
pub mod work;

pub use activity::ActivityWords;
pub use steps::{CopiedStep, RestartSteps, Skills};
pub use words::SessionWords;
