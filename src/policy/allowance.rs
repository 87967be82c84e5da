//! The allowance: how far above the session's floor a restarted context stands once the work is under way again.

use super::restart_kind::RestartKind;
use crate::agents::Agent;

/// The allowance of a user whose own restarts have not been measured.
pub const ALLOWANCE_TOKENS: f64 = 25_000.0;
/// That user's allowance after a log, without the log itself.
pub const LOG_ALLOWANCE_TOKENS: f64 = 20_000.0;
/// The default counts as this many measured restarts, since one real restart says little about the next.
const DEFAULT_WEIGHT: f64 = 8.0;
/// One sample counts for no more than this, so that a burst of new work does not pass for a restart's doing.
const SAMPLE_RANGE: (f64, f64) = (-50_000.0, 100_000.0);
/// No restart is taken to be lighter than a summary alone.
const LEAST_ALLOWANCE: f64 = 5_000.0;

/// The mean of measured allowances, pulled toward the default for `kind` while they are few, to the nearest thousand.
pub fn estimate_allowance(kind: RestartKind, samples: &[f64]) -> u64 {
    let measured = samples.iter().filter(|sample| sample.is_finite());
    let (sum, count) = measured
        .fold((assumed(kind) * DEFAULT_WEIGHT, DEFAULT_WEIGHT), |(sum, count), sample| {
            (sum + sample.clamp(SAMPLE_RANGE.0, SAMPLE_RANGE.1), count + 1.0)
        });
    ((sum / count).max(LEAST_ALLOWANCE) / 1_000.0).round() as u64 * 1_000
}

fn assumed(kind: RestartKind) -> f64 {
    if kind == RestartKind::Log { LOG_ALLOWANCE_TOKENS } else { ALLOWANCE_TOKENS }
}

/// The allowance that has been learned for each agent and kind of restart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Allowances(Vec<((Agent, RestartKind), u64)>);

impl Allowances {
    /// Takes `tokens` as the allowance after a restart of this `kind` in `agent`.
    pub fn set(&mut self, agent: Agent, kind: RestartKind, tokens: u64) {
        self.0.retain(|(known, _)| *known != (agent, kind));
        self.0.push(((agent, kind), tokens));
    }

    /// What was set, or else [`ALLOWANCE_TOKENS`] or [`LOG_ALLOWANCE_TOKENS`].
    pub fn of(&self, agent: Option<Agent>, kind: RestartKind) -> f64 {
        let learned = self.0.iter().find(|(known, _)| Some(*known) == agent.map(|agent| (agent, kind)));
        learned.map_or(assumed(kind), |(_, tokens)| *tokens as f64)
    }
}
