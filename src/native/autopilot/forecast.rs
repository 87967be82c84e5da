//! What the user's own restarts show that one leaves behind.

use std::collections::HashSet;

use crate::agents::Agent;
use crate::native::config::allowance::Learned;
use crate::restarts::Restart;

/// Learns each agent's allowance from its sessions' restarts. One that a fork has copied counts once.
pub fn learn(sessions: &[(Option<Agent>, Vec<Restart>)]) -> Learned {
    let (mut learned, mut seen) = (Learned::load(), HashSet::new());
    for &agent in Agent::ALL {
        let restarts =
            sessions.iter().filter(|(own, _)| *own == Some(agent)).flat_map(|(_, restarts)| restarts);
        let measured =
            restarts.filter(|one| one.allowance.is_some() && seen.insert((one.at, one.before, one.after)));
        learned.learn(agent, &measured.filter_map(|restart| restart.allowance).collect::<Vec<_>>());
    }
    learned
}
