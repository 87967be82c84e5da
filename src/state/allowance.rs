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
    /// By the agent's key.
    pub agents: BTreeMap<String, Allowance>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Allowance {
    pub tokens: u64,
    /// How many restarts it was measured on.
    pub restarts: usize,
}

impl Learned {
    /// Takes in all that an agent's transcripts show. With no sample, what was learned from deleted ones stays.
    pub fn learn(&mut self, agent: Agent, samples: &[f64]) {
        if !samples.is_empty() {
            let allowance = Allowance { tokens: estimate_allowance(samples), restarts: samples.len() };
            self.agents.insert(agent.key().to_owned(), allowance);
        }
    }

    pub fn of(&self, agent: Agent) -> Allowance {
        let assumed = Allowance { tokens: estimate_allowance(&[]), restarts: 0 };
        self.agents.get(agent.key()).copied().unwrap_or(assumed)
    }

    pub fn allowances(&self) -> Allowances {
        let mut allowances = Allowances::default();
        for agent in Agent::ALL.iter().copied().filter(|&agent| self.of(agent).restarts > 0) {
            allowances.set(agent, RestartKind::Summary, self.of(agent).tokens);
        }
        allowances
    }
}
