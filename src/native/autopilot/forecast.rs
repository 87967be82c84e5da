//! How the autopilot should steer each agent of this machine, by the user's own history.

use super::fixed_size::Place;
use super::switch::Steering;
use crate::agents::Agent;
use crate::agents::control::Control;
use crate::replay::{self, Conversation, Forecast, Means, Options};
use crate::{Result, Settings};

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
    let Some(forecast) = replay::forecast(history, agent, (Means::All, model), Options::under(settings))
    else {
        return Ok(None);
    };
    Ok(Some(match (place, forecast.steering.clone()) {
        (_, replay::Steering::Levers(levers)) => Plan::Steer(Steering::Plugin(levers), forecast),
        (Some(place), replay::Steering::Size(size))
            if place.model.is_none() || forecast.peak >= size + place.margin =>
        {
            Plan::Steer(Steering::Size { place, size, peak: forecast.peak }, forecast)
        }
        _ => Plan::NoSize(forecast.sessions),
    }))
}
