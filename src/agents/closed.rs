//! `carrycost::Agent`, which was released with exactly three variants. A program may match it in full, so it cannot grow.
//!
//! The open list is `carrycost::AnyAgent`, and is what the crate itself calls `Agent`.

use serde::{Deserialize, Serialize};

use super::compaction::Compaction;
use super::registry::Agent;

/// One of the first three agents. [`AnyAgent`](crate::AnyAgent) has them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Agent", rename_all = "lowercase")]
pub enum ClosedAgent {
    /// Claude Code.
    Claude,
    /// Codex.
    Codex,
    /// Pi.
    Pi,
}

impl From<ClosedAgent> for Agent {
    fn from(agent: ClosedAgent) -> Self {
        match agent {
            ClosedAgent::Claude => Self::Claude,
            ClosedAgent::Codex => Self::Codex,
            ClosedAgent::Pi => Self::Pi,
        }
    }
}

impl Agent {
    pub(crate) fn closed(self) -> Option<ClosedAgent> {
        ClosedAgent::ALL.iter().copied().find(|&closed| Self::from(closed) == self)
    }
}

impl ClosedAgent {
    /// All three.
    pub const ALL: &[Self] = &[Self::Claude, Self::Codex, Self::Pi];

    /// The product's name.
    pub fn name(self) -> &'static str {
        Agent::from(self).name()
    }

    /// Its name in flags and JSON, such as `claude`.
    pub fn key(self) -> &'static str {
        Agent::from(self).key()
    }

    /// What its user does to hand off, as a sentence starts; and then to load the handoff, as one goes on.
    pub fn handoff_steps(self) -> (&'static str, &'static str) {
        Agent::from(self).handoff_steps()
    }

    /// The one with this key or name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Agent::named(name)?.closed()
    }

    /// Their names as in a sentence, with `conjunction` before the last.
    pub fn listed(conjunction: &str) -> String {
        Agent::listed_where(|agent| agent.closed().is_some(), conjunction)
    }
}

impl Compaction {
    /// How `agent` compacts.
    pub fn of(agent: Option<ClosedAgent>) -> Self {
        Self::of_any(agent.map(Agent::from))
    }
}
