//! Which agents an install acts on.

use crate::agents::Agent;
use crate::native::fs::places;

/// The agent with this key; or else those whose folder exists, or the default one.
pub fn chosen(key: Option<&str>) -> Vec<Agent> {
    let is_chosen = |&agent: &Agent| match key {
        Some(key) => agent.key().eq_ignore_ascii_case(key),
        None => places::of(agent).is_ok_and(|folder| folder.is_dir()),
    };
    let found = Vec::from_iter(Agent::ALL.iter().copied().filter(is_chosen));
    if found.is_empty() { vec![Agent::DEFAULT] } else { found }
}
