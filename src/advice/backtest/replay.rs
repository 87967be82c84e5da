//! Replays one segment under a policy.

use super::protocol::Step;
use super::{Options, Policy};
use crate::advice::{Advisor, Situation};
use crate::geometry::{Lamp, Position};

/// One segment as it would have gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    /// In US dollars.
    pub cost: f64,
    /// The indices of the calls that a restart came before.
    pub restarts: Vec<usize>,
    /// The simulated context of each call.
    pub contexts: Vec<f64>,
}

/// All that a policy sees when a prompt arrives.
struct Past<'a> {
    next_call: usize,
    situation: Situation,
    advisor: &'a Advisor,
    /// The idle gap has outlasted a lifetime that some write showed.
    is_cold: bool,
}

/// Replays the calls of one segment under `policy`.
pub fn replay(steps: &[Step], policy: Policy, options: Options) -> Replay {
    let at_lamp = |lamp: Lamp| run(steps, options, |past| past.situation.position.geometry().lamp >= lamp);
    match policy {
        Policy::Never => replay_schedule(steps, &[], options),
        Policy::At(limit) => run(steps, options, |past| past.situation.position.context >= f64::from(limit)),
        Policy::Amber => at_lamp(Lamp::Amber),
        Policy::Red => at_lamp(Lamp::Red),
        Policy::Advice => run(steps, options, |past| match past.is_cold {
            true => past.advisor.advises_draft(&past.situation, options.tuning),
            false => past.advisor.advises_handoff,
        }),
        Policy::Hindsight => replay_schedule(steps, &cheapest_schedule(steps, options.allowance), options),
    }
}

/// Replays with a restart before each call in the ascending `schedule` that allows one.
pub fn replay_schedule(steps: &[Step], schedule: &[usize], options: Options) -> Replay {
    run(steps, options, |past| schedule.binary_search(&past.next_call).is_ok())
}

fn run(steps: &[Step], options: Options, restarts: impl Fn(&Past) -> bool) -> Replay {
    let (mut replay, mut advisor, mut shed) = (Replay::default(), Advisor::default(), 0.0);
    let mut latest: Option<(&Step, Situation)> = None;
    for (index, step) in steps.iter().enumerate() {
        let restart = latest.filter(|&(previous, situation)| {
            let is_cold = previous.cache_lifetime.is_some() && step.finds_cache_cold(previous);
            step.allows_restart()
                && restarts(&Past { next_call: index, situation, advisor: &advisor, is_cold })
        });
        let (outcome, age) = match restart {
            Some((previous, situation)) => {
                let outcome = step.restarted(previous, situation.position.context, options.allowance);
                shed = step.context - outcome.context;
                replay.restarts.push(index);
                (outcome, 0.0)
            }
            None => (step.carried(shed), latest.map_or(0.0, |(_, situation)| situation.age + 1.0)),
        };
        let position =
            Position::after_calls(outcome.context, step.baseline.min(outcome.context), age, step.c_ratio);
        let situation = Situation { position, age, rates: step.rates };
        let missed = latest.is_some_and(|(previous, _)| step.missed_cache(previous));
        advisor.observe(step.after_prompt, missed, &situation, options.tuning);
        replay.cost += outcome.cost;
        replay.contexts.push(outcome.context);
        latest = Some((step, situation));
    }
    replay
}

/// Dynamic programming over the latest restart, which alone decides what later calls carry.
fn cheapest_schedule(steps: &[Step], allowance: f64) -> Vec<usize> {
    /// The cheapest way to the present whose latest restart is `restart`: a call, and the way before it.
    struct Way {
        restart: Option<(usize, usize)>,
        shed: f64,
        context: f64,
        cost: f64,
    }
    let cheaper = |one: &Way, other: &Way| one.cost.total_cmp(&other.cost);
    let mut ways = vec![Way { restart: None, shed: 0.0, context: 0.0, cost: 0.0 }];
    for (index, step) in steps.iter().enumerate() {
        let restart_from = |(origin, way): (usize, &Way)| {
            let outcome = step.restarted(&steps[index - 1], way.context, allowance);
            let shed = step.context - outcome.context;
            Way {
                restart: Some((index, origin)),
                shed,
                context: outcome.context,
                cost: way.cost + outcome.cost,
            }
        };
        let may_restart = index > 0 && step.allows_restart();
        let restarted =
            may_restart.then(|| ways.iter().enumerate().map(restart_from).min_by(cheaper)).flatten();
        for way in &mut ways {
            let outcome = step.carried(way.shed);
            (way.context, way.cost) = (outcome.context, way.cost + outcome.cost);
        }
        ways.extend(restarted);
    }
    let last = ways.iter().min_by(|one, other| cheaper(one, other)).and_then(|way| way.restart);
    let mut schedule: Vec<usize> =
        std::iter::successors(last, |&(_, origin)| ways[origin].restart).map(|(call, _)| call).collect();
    schedule.reverse();
    schedule
}
