//! Shares a window's rises among the calls that came before them.

use std::collections::BTreeMap;

use super::rises::Rise;
use super::{SessionShare, Spent};
use crate::base::order::sorted;

/// With fewer rises than this, or fewer points, a window's rate would be mostly rounding.
const LEAST_RISES: usize = 5;
const LEAST_POINTS: f64 = 5.0;
/// A rise this many times as steep as the middle one is mostly another machine's.
const STEEPEST: f64 = 4.0;

/// Those of `calls`, which are in the order of time, that the rise is shared among.
fn calls_of<'a>(rise: &Rise, calls: &'a [Spent<'a>]) -> &'a [Spent<'a>] {
    let up_to = |moment| calls.partition_point(|call| call.at <= moment);
    calls.get(up_to(rise.from)..up_to(rise.to)).unwrap_or_default()
}

/// Each session's share, largest first, and the points that no call accounts for.
pub(super) fn by_session(rises: &[Rise], calls: &[Spent]) -> (Vec<SessionShare>, f64) {
    let (mut sessions, mut elsewhere) = (BTreeMap::<&str, SessionShare>::new(), 0.0);
    for rise in rises {
        let calls = calls_of(rise, calls);
        elsewhere += if calls.is_empty() { rise.points } else { 0.0 };
        let priced = calls.iter().filter_map(|call| call.cost);
        let mean = priced.clone().sum::<f64>() / priced.count().max(1) as f64;
        // A call with no price counts as an average one, and where nothing has a price all count alike.
        let weight = |call: &Spent| if mean > 0.0 { call.cost.unwrap_or(mean) / mean } else { 1.0 };
        for call in calls {
            let share = sessions.entry(call.session).or_insert_with(|| SessionShare::of(call.session));
            share.used_percent += rise.points * weight(call) / calls.len() as f64;
            share.calls += 1;
            share.priced_cost += call.cost.unwrap_or(0.0);
            share.unpriced_calls += u64::from(call.cost.is_none());
        }
    }
    let sessions = sessions.into_values().collect();
    (sorted(sessions, |one, other| other.used_percent.total_cmp(&one.used_percent)), elsewhere)
}

/// The points that a dollar at list price has taken; none until there are enough rises to tell.
pub(super) fn percent_per_dollar(rises: &[Rise], calls: &[Spent]) -> Option<f64> {
    let with_cost = |rise: &Rise| {
        let cost = calls_of(rise, calls).iter().map(|call| call.cost).sum::<Option<f64>>()?;
        (cost > 0.0).then_some((rise.points, cost))
    };
    let slope = |&(points, cost): &(f64, f64)| points / cost;
    let mut steps = sorted(rises.iter().filter_map(with_cost).collect(), |one, other| {
        slope(one).total_cmp(&slope(other))
    });
    let middle = slope(steps.get(steps.len() / 2)?);
    steps.retain(|step| slope(step) <= middle * STEEPEST);
    let (points, cost) = steps.iter().fold((0.0, 0.0), |sum, step| (sum.0 + step.0, sum.1 + step.1));
    (steps.len() >= LEAST_RISES && points >= LEAST_POINTS).then(|| points / cost)
}
