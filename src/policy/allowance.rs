//! The allowance: how far above the session's floor a restarted context stands once the work is under way again.

use crate::agents::Agent;

/// The allowance of a user whose own restarts have not been measured.
pub const ALLOWANCE_TOKENS: f64 = 25_000.0;
/// The default counts as this many measured restarts, since one real restart says little about the next.
const DEFAULT_WEIGHT: f64 = 8.0;
/// One sample counts for no more than this, so that a burst of new work does not pass for a restart's doing.
const SAMPLE_RANGE: (f64, f64) = (-50_000.0, 100_000.0);
/// No restart is taken to be lighter than its own summary.
const LEAST_ALLOWANCE: f64 = 5_000.0;

/// The mean of measured allowances, pulled toward [`ALLOWANCE_TOKENS`] while they are few, to the nearest thousand.
pub fn estimate_allowance(samples: &[f64]) -> u64 {
    let measured = samples.iter().filter(|sample| sample.is_finite());
    let (sum, count) = measured
        .fold((ALLOWANCE_TOKENS * DEFAULT_WEIGHT, DEFAULT_WEIGHT), |(sum, count), sample| {
            (sum + sample.clamp(SAMPLE_RANGE.0, SAMPLE_RANGE.1), count + 1.0)
        });
    ((sum / count).max(LEAST_ALLOWANCE) / 1_000.0).round() as u64 * 1_000
}

/// The allowance that has been learned for each agent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allowances(Vec<(Agent, u64)>);

impl Allowances {
    /// Takes `tokens` as the allowance of `agent`.
    pub fn set(&mut self, agent: Agent, tokens: u64) {
        self.0.retain(|(known, _)| *known != agent);
        self.0.push((agent, tokens));
    }

    /// What was set for `agent`, or else [`ALLOWANCE_TOKENS`].
    pub fn of(&self, agent: Option<Agent>) -> f64 {
        let learned = self.0.iter().find(|(known, _)| Some(*known) == agent);
        learned.map_or(ALLOWANCE_TOKENS, |(_, tokens)| *tokens as f64)
    }
}
