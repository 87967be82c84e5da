//! The autopilot: has each agent run its own compaction at the point where that pays.
//!
//! [`switch`] changes the agents' settings, and [`record`] remembers what they were. Claude Code then asks
//! [`steer`] before every call; the other agents get a [`fixed_size`]. [`receipts`] says what came of it.

pub mod doctor;
pub mod fixed_size;
pub mod forecast;
pub mod health;
mod keep_list;
pub mod line;
pub mod receipts;
pub mod record;
pub mod steer;
pub mod switch;
mod thread;

pub use super::agent_config::folder_of;
use crate::agents::Agent;

/// The agents that can be steered, or the one of them with this key.
pub fn agents(key: Option<&str>) -> Vec<Agent> {
    let is_named = |agent: &Agent| key.is_none_or(|key| Agent::named(key) == Some(*agent));
    Agent::ALL.iter().copied().filter(|agent| agent.profile().control.is_some()).filter(is_named).collect()
}
