//! How the autopilot should steer each agent of this machine, by the user's own history.

use std::collections::HashSet;

use super::fixed_size::Place;
use super::switch::Steering;
use crate::agents::Agent;
use crate::agents::control::Control;
use crate::native::config::allowance::Learned;
use crate::replay::{self, Conversation, Forecast, Options, Policy};
use crate::restarts::Restart;
use crate::{Result, Settings};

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

// There is one for each agent, so its size does not matter.
#[allow(clippy::large_enum_variant)]
pub enum Plan {
    Steer(Steering, Forecast),
    /// No fixed size would have saved enough on this many sessions.
    NoSize(usize),
    /// The size belongs to a model, and the user has chosen none.
    NoModel,
}

/// None for an agent whose compaction cannot be steered.
pub fn plan(agent: Agent, history: &[Conversation], settings: &Settings) -> Result<Option<Plan>> {
    let place = match agent.profile().control {
        Some(Control::Size(setting)) => match Place::of(agent, &setting)? {
            None => return Ok(Some(Plan::NoModel)),
            place => place,
        },
        _ => None,
    };
    let model = place.as_ref().and_then(|place| place.model.as_deref());
    let Some(forecast) = replay::forecast(history, agent, model, Options::under(settings)) else {
        return Ok(None);
    };
    Ok(Some(match (place, forecast.policy) {
        (None, _) => Plan::Steer(Steering::Hook, forecast),
        (Some(place), Policy::Window(size))
            if place.model.is_none() || forecast.peak >= size + place.margin =>
        {
            Plan::Steer(Steering::Size { place, size, peak: forecast.peak }, forecast)
        }
        _ => Plan::NoSize(forecast.sessions),
    }))
}
