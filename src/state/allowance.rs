//! The allowance that the user's own restarts have shown, kept where every command can read it cheaply.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::stored::StoredJson;
use crate::agents::Agent;
use crate::policy::autopilot::RestartKind;
use crate::policy::{Allowances, estimate_allowance};

pub const FILE: StoredJson = StoredJson { name: "autopilot/allowance.json", version: 1 };

#[derive(Default, Serialize, Deserialize)]
pub struct Learned {
    /// After a summary or a handoff, by the agent's key.
    agents: BTreeMap<String, Allowance>,
    /// After a log and without the log itself, by the agent's key.
    #[serde(default)]
    logs: BTreeMap<String, Allowance>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Allowance {
    pub tokens: u64,
    /// How many restarts it was measured on.
    pub restarts: usize,
}

impl Learned {
    /// Takes in all that an agent's transcripts show. With no sample, what was learned from deleted ones stays.
    pub fn learn(&mut self, agent: Agent, kind: RestartKind, samples: &[f64]) {
        if !samples.is_empty() {
            let allowance = Allowance { tokens: estimate_allowance(kind, samples), restarts: samples.len() };
            let by_agent = if kind == RestartKind::Log { &mut self.logs } else { &mut self.agents };
            by_agent.insert(agent.key().to_owned(), allowance);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.agents.is_empty() && self.logs.is_empty()
    }

    pub fn of(&self, agent: Agent, kind: RestartKind) -> Allowance {
        let by_agent = if kind == RestartKind::Log { &self.logs } else { &self.agents };
        let assumed = Allowance { tokens: estimate_allowance(kind, &[]), restarts: 0 };
        by_agent.get(agent.key()).copied().unwrap_or(assumed)
    }

    pub fn allowances(&self) -> Allowances {
        let mut allowances = Allowances::default();
        for kind in [RestartKind::Summary, RestartKind::Log] {
            for agent in Agent::ALL.iter().copied().filter(|&agent| self.of(agent, kind).restarts > 0) {
                allowances.set(agent, kind, self.of(agent, kind).tokens);
            }
        }
        allowances
    }
}
