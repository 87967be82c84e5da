//! Whether the autopilot is at work in each agent.

use serde::Serialize;

use crate::agents::Agent;
use crate::present::autopilot::standing;
use crate::query::Zone;
use crate::replay::receipts::Lever;
use crate::state::autopilot::Engagement;
use crate::state::health::Health;

/// The autopilot in one agent, as it is now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AutopilotState {
    /// Which agent it is.
    pub agent: Agent,
    /// As in `carrycost autopilot status --json`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "\"off\" | \"on\" | \"idle\" | \"broken\""))]
    pub state: &'static str,
    /// Since when and with which levers, or what keeps it from acting.
    pub words: String,
    /// The levers that are set up.
    pub levers: Vec<Lever>,
}

impl AutopilotState {
    pub(crate) fn of<Edit>(
        agent: Agent,
        health: &Health,
        engagement: Option<&Engagement<Edit>>,
        zone: &dyn Zone,
    ) -> Self {
        Self {
            agent,
            state: health.key(),
            words: standing(health, engagement, &|at| super::clock(at, zone)),
            levers: engagement.map(Engagement::levers_in_use).unwrap_or_default(),
        }
    }
}
