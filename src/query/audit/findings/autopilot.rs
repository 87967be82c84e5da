//! The autopilot, as its forecast has it.

use super::history::PastSessions;
use super::{Change, Proposal, counted};
use crate::agents::Agent;
use crate::base::text;
use crate::replay::{self, Forecast, Policy, Rework, Scenario};

pub(super) const AUTOPILOT: &str = "autopilot";

/// One forecast for each agent that has calls and would be steered.
pub(super) fn forecasts(history: &PastSessions) -> Vec<Forecast> {
    let of_agent = |&agent: &Agent| replay::forecast(&history.sessions, agent, None, history.options);
    let is_steered = |forecast: &Forecast| forecast.sessions > 0 && forecast.policy != Policy::Never;
    Agent::ALL.iter().filter_map(of_agent).filter(is_steered).collect()
}

pub(super) fn steered_by<'a>(forecasts: Vec<Forecast>) -> Box<Rework<'a>> {
    Box::new(move |scenario: &mut Scenario| {
        let policy = forecasts.iter().find_map(|forecast| forecast.policy_in(scenario.past));
        scenario.policy = policy.unwrap_or(scenario.policy);
    })
}

pub(super) fn change_of(forecast: &Forecast) -> Change {
    match forecast.policy {
        Policy::Window(size) => Change::AutopilotAtSize { size, peak: forecast.peak },
        _ => Change::AutopilotByHook,
    }
}

/// Whether the autopilot is on in the agent, or its user has set a size that is no larger.
pub(super) fn is_in_force(history: &PastSessions, forecast: &Forecast) -> bool {
    [Change::AutopilotByHook, change_of(forecast)]
        .iter()
        .any(|change| (history.setup.is_in_force)(forecast.agent, change))
}

/// For the agents in which it is not on yet.
pub(super) fn autopilot<'a>(history: &PastSessions, forecasts: &[Forecast]) -> Option<Proposal<'a>> {
    let due = Vec::from_iter(forecasts.iter().filter(|forecast| !is_in_force(history, forecast)).cloned());
    let peak = due.iter().map(|forecast| forecast.peak).max()?;
    Some(Proposal {
        id: AUTOPILOT.to_owned(),
        title: "Turn the autopilot on".to_owned(),
        evidence: format!(
            "Contexts grew to {} tokens, and every call pays for all of it. It would have compacted {} in {}.",
            text::tokens(peak as f64),
            counted(due.iter().map(|forecast| forecast.summaries).sum(), "time"),
            counted(due.iter().map(|forecast| forecast.restarted_sessions).sum(), "session")
        ),
        action: "Run `carrycost autopilot on`.".to_owned(),
        gives_up: "A compaction replaces the conversation with a summary, and loses detail.",
        changes: due.iter().map(|forecast| (forecast.agent, change_of(forecast))).collect(),
        rework: steered_by(due),
    })
}
