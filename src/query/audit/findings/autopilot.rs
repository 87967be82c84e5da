//! The autopilot, as its forecast has it.

use super::history::PastSessions;
use super::{Change, Nameless, Proposal, counted};
use crate::base::text;
use crate::replay::{Forecast, Rework, Scenario};

pub(crate) const AUTOPILOT: &str = "autopilot";

pub(super) fn steered_by<'a>(forecasts: Vec<Forecast>) -> Box<Rework<'a>> {
    Box::new(move |scenario: &mut Scenario| {
        for forecast in &forecasts {
            forecast.apply(scenario);
        }
    })
}

pub(super) fn change_of(forecast: &Forecast) -> Change {
    Change::Autopilot(forecast.clone())
}

/// Whether the autopilot is on in the agent, or its user has set a size that is no larger.
pub(super) fn is_in_force(history: &PastSessions, forecast: &Forecast) -> bool {
    (history.setup.is_in_force)(forecast.agent, &change_of(forecast))
}

/// For the agents in which it is not on yet.
pub(super) fn autopilot<'a>(history: &PastSessions) -> Option<Proposal<'a>> {
    let due =
        Vec::from_iter(history.forecasts.iter().filter(|forecast| !is_in_force(history, forecast)).cloned());
    let peak = due.iter().map(|forecast| forecast.peak).max()?;
    let sum = |count: fn(&Forecast) -> usize| due.iter().map(count).sum::<usize>();
    let (logs, summaries) = (sum(|it| it.logs), sum(|it| it.summaries));
    let restarted = counted(sum(|it| it.restarted_sessions), "session");
    let grew =
        format!("Contexts grew to {} tokens, and every call pays for all of it.", text::tokens(peak as f64));
    let evidence = match (logs, summaries) {
        (0, 0) => "It keeps the cache warm through short pauses, and leaves out the descriptions of what you never use.".to_owned(),
        (_, 0) => format!("{grew} It would have restarted {} in {restarted}, with no wait.", counted(logs, "time")),
        (0, _) => format!("{grew} It would have compacted {} in {restarted}.", counted(summaries, "time")),
        _ => format!(
            "{grew} It would have restarted {} in {restarted}, {} of them with no wait.",
            counted(logs + summaries, "time"),
            text::count(logs as u64)
        ),
    };
    Some(Proposal {
        id: AUTOPILOT.to_owned(),
        title: "Turn the autopilot on".to_owned(),
        evidence,
        action: "Run `carrycost autopilot on`.".to_owned(),
        gives_up: "A restart replaces the conversation with a log or a summary, and loses detail.",
        changes: due.iter().map(|forecast| (forecast.agent, change_of(forecast))).collect(),
        nameless: Nameless::AS_IT_IS,
        needs_autopilot: false,
        rework: steered_by(due),
    })
}
