//! Finds the cheapest schedule by dynamic programming over the latest restart, which alone decides what is carried.

use super::call::PastCall;
use super::engine::Segment;
use crate::policy::autopilot::RestartKind;

/// The cheapest way to the present among those with the same latest restart.
struct Way {
    /// The place of that restart in the list of all that were tried.
    restart: Option<usize>,
    shed: f64,
    context: f64,
    cost: f64,
}

/// The calls to have a summary written before, of those that `is_chance` allows.
pub(super) fn schedule(segment: &Segment, is_chance: fn(&PastCall) -> bool) -> Vec<usize> {
    let cheaper = |one: &Way, other: &Way| one.cost.total_cmp(&other.cost);
    // Each restart tried: its call, and the restart before it.
    let mut tried: Vec<(usize, Option<usize>)> = Vec::new();
    // In descending order of what they shed.
    let mut ways = vec![Way { restart: None, shed: 0.0, context: 0.0, cost: 0.0 }];
    let mut previous = None;
    for (index, call) in segment.calls.iter().enumerate() {
        let restarted = previous.filter(|_| call.is_in_period && is_chance(call)).and_then(|previous| {
            let restart_from = |way: &Way| {
                let outcome = segment.restarted(call, RestartKind::Summary, previous, way.context);
                let (context, cost) = (outcome.context, way.cost + outcome.cost);
                Way { restart: way.restart, shed: call.context as f64 - context, context, cost }
            };
            ways.iter().map(restart_from).min_by(cheaper)
        });
        for way in &mut ways {
            let outcome = segment.carried(call, way.shed);
            (way.context, way.cost) = (outcome.context, way.cost + outcome.cost);
        }
        if let Some(way) = restarted {
            tried.push((index, way.restart));
            let place = ways.partition_point(|other| other.shed > way.shed);
            ways.insert(place, Way { restart: Some(tried.len() - 1), ..way });
            drop_beaten(&mut ways);
        }
        previous = Some(call);
    }
    let last = ways.iter().rev().min_by(|one, other| cheaper(one, other)).and_then(|way| way.restart);
    let mut schedule: Vec<usize> =
        std::iter::successors(last, |&place| tried[place].1).map(|place| tried[place].0).collect();
    schedule.reverse();
    schedule
}

/// A way that has cost more than one that sheds more can never catch up. Dropping it keeps a long segment quick.
/// One that sheds nothing is priced as it really went, which may beat that, so it is weighed only against its like.
fn drop_beaten(ways: &mut Vec<Way>) {
    let mut least = [f64::INFINITY; 2];
    ways.retain(|way| {
        let least = &mut least[usize::from(way.shed > 0.0)];
        *least = least.min(way.cost);
        way.cost <= *least
    });
}
