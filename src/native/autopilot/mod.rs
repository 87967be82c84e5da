//! The autopilot: keeps each agent's context small and its cache warm, where that pays.
//!
//! [`plan`] chooses what each agent gets, [`switch`] sets that up, and [`record`] remembers how. Our plugins in Claude
//! Code and Pi then [`ask`] what to do; the other agents get a [`fixed_size`]. [`receipts`] says what came of it.

pub mod acts;
pub mod ask;
pub mod doctor;
pub mod fixed_size;
pub mod health;
mod keep_list;
pub mod learn;
pub mod plan;
pub mod receipts;
pub mod record;
pub mod switch;
pub mod upgrade;

pub use super::agent_config::folder_of;
use crate::agents::Agent;

/// The agents that can be steered, or the one of them with this key.
pub fn agents(key: Option<&str>) -> Vec<Agent> {
    let is_named = |agent: &Agent| key.is_none_or(|key| Agent::named(key) == Some(*agent));
    Agent::ALL.iter().copied().filter(|agent| agent.profile().control.is_some()).filter(is_named).collect()
}
