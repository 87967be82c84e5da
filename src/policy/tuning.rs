//! What a policy is given besides the calls.

use serde::{Deserialize, Serialize};

use crate::agents::Compaction;

/// The free parameters of the advice and the autopilot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tuning {
    /// Scales the calls within which a restart must pay back to be advised.
    pub horizon: f64,
    /// Scales them for the autopilot's log. It is longer, since the next chance comes only at the next prompt.
    #[serde(default = "log_horizon")]
    pub log_horizon: f64,
    /// Scales them for the autopilot's summary. It is shorter, since the user waits for one, and a log may come soon.
    #[serde(default = "summary_horizon")]
    pub summary_horizon: f64,
    /// The share of a usual turn that the advice adds to those calls, since a user's next chance comes only at its end.
    pub turn_share: f64,
    /// A restart must shed at least this many tokens.
    pub least_shed: f64,
}

fn log_horizon() -> f64 {
    1.1
}

fn summary_horizon() -> f64 {
    0.7
}

impl Default for Tuning {
    fn default() -> Self {
        Self::with_reluctance(1.0)
    }
}

impl Tuning {
    /// The tuning for a user's `reluctance`: at 1 the cheapest, and above it with fewer restarts.
    pub fn with_reluctance(reluctance: f64) -> Self {
        Self {
            horizon: 0.9 / reluctance,
            log_horizon: log_horizon() / reluctance,
            summary_horizon: summary_horizon() / reluctance,
            turn_share: 0.05 / reluctance,
            least_shed: 10_000.0 * reluctance,
        }
    }
}

/// The tuning, and what a restart is like for this user in this client.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub tuning: Tuning,
    pub allowance: f64,
    /// How far above the floor and the log itself a context stands after a log.
    pub log_allowance: f64,
    pub compaction: Compaction,
}
