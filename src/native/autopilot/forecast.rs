//! What the autopilot would have done on the user's own history, and so how it should steer each agent.

use std::collections::HashSet;

use super::fixed_size::Place;
use super::switch::Steering;
use crate::agents::control::Control;
use crate::agents::{Agent, Compaction};
use crate::backtest::{self, Options, Step};
use crate::native::config::allowance::Learned;
use crate::pricing::canonical_id;
use crate::restarts::{self, Restart};
use crate::{Result, Session, Settings};

/// A fixed size that saves less than this share is not worth the detail that it loses.
const LEAST_SAVING: f64 = 0.01;

/// All that is needed of one past session.
pub struct Past {
    agent: Option<Agent>,
    model: Option<String>,
    peak_context: u64,
    steps: Vec<Step>,
    restarts: Vec<Restart>,
}

impl Past {
    pub fn of(session: &Session) -> Self {
        let history = session.history();
        let model = history.calls.last().map(|call| call.model.clone());
        let of_model = history.calls.iter().filter(|call| Some(&call.model) == model.as_ref());
        Self {
            agent: history.agent,
            peak_context: of_model.map(|call| call.context).max().unwrap_or(0),
            model: model.as_deref().map(canonical_id),
            steps: backtest::steps_of(&history),
            restarts: restarts::measure(&history),
        }
    }
}

/// Learns each agent's allowance from `history`. A restart that a fork has copied counts once.
pub fn learn(history: &[Past]) -> Learned {
    let (mut learned, mut seen) = (Learned::load(), HashSet::new());
    for &agent in Agent::ALL {
        let restarts =
            history.iter().filter(|past| past.agent == Some(agent)).flat_map(|past| &past.restarts);
        let measured =
            restarts.filter(|one| one.allowance.is_some() && seen.insert((one.at, one.before, one.after)));
        learned.learn(agent, &measured.filter_map(|restart| restart.allowance).collect::<Vec<_>>());
    }
    learned
}

/// A simulation of one agent's sessions, in US dollars at list price.
#[derive(Default)]
pub struct Outcome {
    pub sessions: usize,
    pub cost: f64,
    pub saved: f64,
    pub compactions: usize,
}

pub enum Forecast {
    Steer(Steering, Outcome),
    /// No fixed size would have saved enough on this many sessions.
    NoSize(usize),
    /// The size belongs to a model, and the user has chosen none.
    NoModel,
}

/// None for an agent whose compaction cannot be steered.
pub fn of(agent: Agent, history: &[Past], settings: &Settings) -> Result<Option<Forecast>> {
    let allowance = settings.allowances.of(Some(agent));
    let own = || history.iter().filter(move |past| past.agent == Some(agent) && !past.steps.is_empty());
    let setting = match agent.profile().control {
        None => return Ok(None),
        Some(Control::Size(setting)) => setting,
        Some(Control::Hook) => {
            let sessions: Vec<_> = own().map(|past| past.steps.clone()).collect();
            let result = backtest::run(&sessions, Options { tuning: settings.tuning(), allowance });
            let outcome = result.policy("autopilot").map_or_else(Outcome::default, |policy| Outcome {
                sessions: sessions.len(),
                cost: policy.cost + policy.saved,
                saved: policy.saved,
                compactions: policy.restarts,
            });
            return Ok(Some(Forecast::Steer(Steering::Hook, outcome)));
        }
    };
    let Some(place) = Place::of(agent, &setting)? else { return Ok(Some(Forecast::NoModel)) };
    let model = place.model.as_deref().map(canonical_id);
    let relevant = || own().filter(|past| model.is_none() || past.model == model);
    let sessions: Vec<_> = relevant().map(|past| past.steps.clone()).collect();
    // A model's window is only ever lowered, and the history is all that shows how large it is.
    let peak = relevant().map(|past| past.peak_context).max().unwrap_or(0);
    let fits = |size| model.is_none() || peak >= size + place.margin;
    let best = backtest::best_window(&sessions, Compaction::of(Some(agent)), allowance);
    Ok(Some(match best.filter(|best| best.saved >= LEAST_SAVING * best.cost && fits(best.size)) {
        Some(best) => {
            let outcome = Outcome {
                sessions: sessions.len(),
                cost: best.cost,
                saved: best.saved,
                compactions: best.restarts,
            };
            Forecast::Steer(Steering::Size { place, size: best.size, peak }, outcome)
        }
        None => Forecast::NoSize(sessions.len()),
    }))
}
