//! The autopilot, replayed in the backtest's simulator.

use super::history::PastSessions;
use super::past::PastCall;
use super::replay::Replay;
use super::{Change, Proposal, counted};
use crate::Settings;
use crate::agents::control::Control;
use crate::agents::{Agent, Compaction};
use crate::backtest::{self, Options, Step};
use crate::base::text;

pub(super) const AUTOPILOT: &str = "autopilot";

pub(super) fn autopilot<'a>(history: &'a PastSessions) -> Option<Proposal<'a>> {
    let settings = history.settings;
    let (mut changes, mut compactions, mut sessions, mut peak) = (Vec::new(), 0, 0, 0);
    for &agent in Agent::ALL {
        let Some(change) = steering(history, agent) else { continue };
        let outcomes = history.of_agent(agent).map(|past| steered(&past.calls, agent, &change, settings));
        let outcomes = Vec::from_iter(outcomes.filter(|(_, compactions)| *compactions > 0));
        if outcomes.iter().map(|(saved, _)| saved).sum::<f64>() > 0.0 {
            compactions += outcomes.iter().map(|(_, compactions)| compactions).sum::<usize>();
            sessions += outcomes.len();
            peak = peak.max(peak_of(history, agent));
            changes.push((agent, change));
        }
    }
    let steered_by = changes.clone();
    (!changes.is_empty()).then(|| Proposal {
        id: AUTOPILOT.to_owned(),
        title: "Turn the autopilot on".to_owned(),
        evidence: format!(
            "Contexts grew to {} tokens, and every call pays for all of it. It would have compacted {} in {}.",
            text::tokens(peak as f64),
            counted(compactions, "time"),
            counted(sessions, "session")
        ),
        action: "Run `carrycost autopilot on`.".to_owned(),
        gives_up: "A compaction replaces the conversation with a summary, and loses detail.",
        changes,
        rework: Box::new(move |replay: &mut Replay| {
            if let Some((agent, change)) = steered_by.iter().find(|(agent, _)| *agent == replay.past.agent) {
                replay.saved_besides += steered(&replay.calls, *agent, change, settings).0;
            }
        }),
    })
}

/// None where the autopilot is on already, or would need to know which model the user has chosen.
fn steering(history: &PastSessions, agent: Agent) -> Option<Change> {
    if (history.setup.is_in_force)(agent, &Change::AutopilotByHook) {
        return None;
    }
    match agent.profile().control? {
        Control::Hook => Some(Change::AutopilotByHook),
        Control::Size(setting) if setting.choices_file.is_some() || setting.locate.is_some() => None,
        Control::Size(_) => {
            let sessions = Vec::from_iter(
                history.of_agent(agent).map(|past| steps(&past.calls, agent, history.settings)),
            );
            let allowance = history.settings.allowances.of(Some(agent));
            let size = backtest::best_window(&sessions, Compaction::of(Some(agent)), allowance)?.size;
            let change = Change::AutopilotAtSize { size, peak: peak_of(history, agent) };
            Some(change).filter(|change| !(history.setup.is_in_force)(agent, change))
        }
    }
}

fn peak_of(history: &PastSessions, agent: Agent) -> u64 {
    history.of_agent(agent).flat_map(|past| past.counted()).map(|call| call.context).max().unwrap_or(0)
}

/// The dollars saved, and the compactions made.
fn steered(calls: &[PastCall], agent: Agent, change: &Change, settings: &Settings) -> (f64, usize) {
    let size = if let Change::AutopilotAtSize { size, .. } = change { Some(*size) } else { None };
    let earliest = size.unwrap_or(Compaction::of(Some(agent)).earliest as u64);
    if calls.iter().all(|call| call.context < earliest) {
        return (0.0, 0);
    }
    let options = Options { tuning: settings.tuning(), allowance: settings.allowances.of(Some(agent)) };
    backtest::steered(&steps(calls, agent, settings), size, options)
}

fn steps(calls: &[PastCall], agent: Agent, settings: &Settings) -> Vec<Step> {
    let mut segment = 0;
    let step = |(index, call): (usize, &PastCall)| {
        segment += u32::from(call.opens_segment && index > 0);
        let c_ratio = settings.c_ratio.map(|fixed| fixed.0).or_else(|| call.rates?.c_ratio(call.lifetime));
        Step {
            id: None,
            segment,
            after_prompt: call.after_prompt,
            after_milestone: call.after_milestone,
            context: call.context as f64,
            baseline: call.floor as f64,
            c_ratio: c_ratio.unwrap_or_else(|| crate::pricing::assumed_c_ratio("", call.lifetime)),
            tokens: call.tokens,
            rates: call.rates,
            cache_lifetime: Some(call.lifetime),
            agent: Some(agent),
            is_shared: !call.is_counted,
        }
    };
    calls.iter().enumerate().map(step).collect()
}
