//! The allowance that the user's own restarts have shown, kept where every command can read it cheaply.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::agents::Agent;
use crate::base::key::{combine, key_of};
use crate::native::fs::{log, places, versioned};
use crate::native::now;
use crate::native::process::background::Job;
use crate::policy::{Allowances, estimate_allowance};
use crate::report::Status;
use crate::restarts::RECOVERY_CALLS;

const VERSION: u32 = 1;
/// However many restarts there are, the history is read no more often than this for them.
const LEARN_EVERY_MILLISECONDS: i64 = 6 * 3_600_000;

#[derive(Default, Serialize, Deserialize)]
pub struct Learned {
    /// By the agent's key.
    agents: BTreeMap<String, Allowance>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Allowance {
    pub tokens: u64,
    /// How many restarts it was measured on.
    pub restarts: usize,
}

impl Learned {
    fn file() -> Result<PathBuf> {
        Ok(places::data()?.join("autopilot/allowance.json"))
    }

    /// A damaged file counts as none, and is replaced by the next [`save`](Self::save).
    pub fn load() -> Self {
        let read = Self::file().and_then(|file| versioned::read(&file, VERSION));
        read.inspect_err(log::failure).ok().flatten().unwrap_or_default()
    }

    /// Takes in all that an agent's transcripts show. With no sample, what was learned from deleted ones stays.
    pub fn learn(&mut self, agent: Agent, samples: &[f64]) {
        if !samples.is_empty() {
            let allowance = Allowance { tokens: estimate_allowance(samples), restarts: samples.len() };
            self.agents.insert(agent.key().to_owned(), allowance);
        }
    }

    pub fn save(&self) -> Result<()> {
        if self.agents.is_empty() { Ok(()) } else { versioned::write(&Self::file()?, VERSION, self) }
    }

    pub fn of(&self, agent: Agent) -> Allowance {
        let assumed = Allowance { tokens: estimate_allowance(&[]), restarts: 0 };
        self.agents.get(agent.key()).copied().unwrap_or(assumed)
    }

    pub fn allowances(&self) -> Allowances {
        let mut allowances = Allowances::default();
        for agent in Agent::ALL.iter().copied().filter(|&agent| self.of(agent).restarts > 0) {
            allowances.set(agent, self.of(agent).tokens);
        }
        allowances
    }
}

/// Starts `carrycost autopilot learn` in the background once `status` shows a restart that can be measured.
pub fn learn_if_due(status: &Status) {
    let has_restarted = status.segment > 0 || status.receipt.is_some();
    if !has_restarted || status.advice.habits.calls <= RECOVERY_CALLS as u64 {
        return;
    }
    // Creating the mark is atomic, so one of all hooks and statuslines starts it.
    let period = combine(key_of("allowance"), (now() / LEARN_EVERY_MILLISECONDS) as u64);
    let is_first = places::cache()
        .is_ok_and(|cache| File::create_new(cache.join(format!("{period:016x}.learned"))).is_ok());
    if is_first && let Err(error) = Job::Learn.ask("", None) {
        log::failure(&error);
    }
}
