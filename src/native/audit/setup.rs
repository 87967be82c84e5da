//! How the user's agents are set up now, as far as the audit asks.

use super::layers::Layers;
use crate::agents::Agent;
use crate::agents::control::value_for;
use crate::agents::wish::{Placing, Setting};
use crate::native::autopilot::fixed_size::Place;
use crate::native::autopilot::plan::Limit;
use crate::native::fs::machine::Machine;
use crate::native::quota;
use crate::query::audit::{AgentSetup, Change};
use crate::replay::{Forecast, Means, Steering};
use crate::state::applied;

/// Runs `audit` with what carrycost has recorded, and what the user has set without it.
pub fn with<T>(audit: impl FnOnce(&AgentSetup) -> T) -> T {
    let layers = Layers::default();
    applied::with_setup(&Machine, |recorded| {
        let is_in_force = |agent: Agent, change: &Change| match (
            change,
            agent.profile().control.and_then(|control| control.size_setting()),
        ) {
            (Change::Setting(setting), _) => layers.has(agent, setting),
            (Change::Autopilot(Forecast { steering: Steering::Size(size), .. }), Some(place)) => {
                let value = value_for(size + place.margin, place.share_of).to_string();
                layers.has(agent, &Setting::new(place.file, place.key, &value, Placing::AtMost))
                    || (recorded.is_in_force)(agent, change)
            }
            _ => (recorded.is_in_force)(agent, change),
        };
        audit(&AgentSetup {
            is_in_force: &is_in_force,
            is_overridden: &|agent, project, setting| layers.overrides(agent, project, setting),
            hooked_servers: &|agent, project| layers.hooked_servers(agent, project),
            has_quota: &quota::has_been_told,
            autopilot_means: &|agent| {
                let model = Place::of(agent).ok().flatten().and_then(|place| place.model);
                (Limit::of(agent).map_or(Means::All, |limit| limit.means()), model)
            },
            applied: recorded.applied,
        })
    })
}
