//! Fast mode's surcharge.

use super::history::PastSessions;

use super::{Nameless, Proposal, counted, spelled_out};
use crate::agents::Agent;
use crate::agents::wish::Wish;
use crate::record::MissCause;
use crate::replay::{PastCall, Scenario};

pub(super) const FAST_MODE: &str = "fast-mode";

pub(super) fn is_fast(call: &PastCall) -> bool {
    call.surcharge > 0.0
}

pub(super) fn fast_mode<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let users = Agent::ALL.iter().filter(|&&agent| history.has_lately(agent, &is_fast));
    let changes = Vec::from_iter(users.flat_map(|&agent| history.changes_for(agent, Wish::StandardSpeed)));
    let agents = Vec::from_iter(changes.iter().map(|(agent, _)| *agent));
    let sessions = agents.iter().flat_map(|&agent| history.of_agent(agent));
    let fast = Vec::from_iter(sessions.flat_map(|past| past.counted()).filter(|call| is_fast(call)));
    let times = 1.0 / (1.0 - fast.first()?.surcharge);
    Some(Proposal {
        id: FAST_MODE.to_owned(),
        title: "Turn fast mode off".to_owned(),
        evidence: format!(
            "{} ran in fast mode, lately at {} times the standard price.",
            counted(fast.len(), "call"),
            (times * 10.0).round() / 10.0
        ),
        action: spelled_out(&changes),
        gives_up: "The same model answers more slowly. /fast turns it on again.",
        changes,
        nameless: Nameless::AS_IT_IS,
        needs_autopilot: false,
        rework: Box::new(move |scenario: &mut Scenario| {
            if scenario.past.agent.is_some_and(|agent| agents.contains(&agent)) {
                slow_down(scenario);
            }
        }),
    })
}

fn slow_down(scenario: &mut Scenario) {
    scenario.extra_cost -= scenario.past.side_surcharge;
    if scenario.calls.iter().any(is_fast) {
        scenario.spare_misses(&|_, call| call.miss == Some(MissCause::Speed));
        for call in scenario.calls.to_mut() {
            call.rates = call.rates.map(|rates| rates.times(1.0 - call.surcharge));
        }
    }
}
