//! The autopilot: has each agent run its own compaction at the point where that pays.
//!
//! [`switch`] changes the agents' settings, and [`record`] remembers what they were. Claude Code then asks
//! [`steer`] before every call; the other agents get a [`fixed_size`]. [`receipts`] says what came of it.

pub mod doctor;
pub mod edit;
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
mod window;

use std::path::PathBuf;

use super::fs::places;
use super::install::agents::Owner;
use crate::Result;
use crate::agents::Agent;

/// The agents that can be steered, or the one of them with this key.
pub fn agents(key: Option<&str>) -> Vec<Agent> {
    let is_named = |agent: &Agent| key.is_none_or(|key| Agent::named(key) == Some(*agent));
    Agent::ALL.iter().copied().filter(|agent| agent.profile().control.is_some()).filter(is_named).collect()
}

/// An agent's folder, spelled the same from any working directory.
pub fn folder_of(agent: Agent) -> Result<PathBuf> {
    places::of(agent).map(|folder| std::path::absolute(&folder).unwrap_or(folder))
}

pub fn owner(agent: Agent) -> Result<Owner> {
    Ok(Owner { key: agent.key(), name: agent.name(), folder: folder_of(agent)? })
}
