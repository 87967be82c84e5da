//! Splits the difference between two periods. Each cause is one step from the earlier cost to the later one,
//! so nothing is left over.

use std::collections::BTreeMap;

use super::tally::{Class, Goods, MISSED, NEW, OUTPUT, READ, Tally};
use super::{CauseKind, ComparisonCause, ModelShift};
use crate::base::order::sorted;

/// What is left of a sum below this many dollars is rounding.
const DUST: f64 = 1e-10;

/// The largest first, whatever its sign.
pub(super) fn between(before: &Tally, after: &Tally) -> Vec<ComparisonCause> {
    let difference = after.cost.dollars() - before.cost.dollars();
    let has_priced_calls = |tally: &Tally| tally.calls > tally.unpriced_calls;
    let mut steps = steps(before, after);
    if !has_priced_calls(before) || !has_priced_calls(after) {
        steps = steps.map(|(kind, _)| (kind, if kind == CauseKind::Calls { difference } else { 0.0 }));
    }
    let mut causes = Vec::new();
    for (name, cost) in steps {
        let cost = if cost.abs() < DUST { 0.0 } else { cost };
        if cost != 0.0 || !matches!(name, CauseKind::SideCalls | CauseKind::Fees | CauseKind::Unsplit) {
            causes.push(ComparisonCause { name, cost, label: String::new(), note: String::new() });
        }
    }
    sorted(causes, |one, other| other.cost.abs().total_cmp(&one.cost.abs()))
}

fn steps(before: &Tally, after: &Tally) -> [(CauseKind, f64); 10] {
    let (mut calls, mut mix, mut per_call) = (0.0, 0.0, [0.0; 4]);
    for place in [READ, NEW, MISSED, OUTPUT] {
        let (earlier, later) = (before.total(place).cost, after.total(place).cost);
        // What the later calls would have cost if each were like the average earlier one.
        let alike = match before.main_calls {
            0 => later,
            count => earlier * after.main_calls as f64 / count as f64,
        };
        let shifted: f64 = shifts(before, after, place).iter().map(|(_, cost)| cost).sum();
        calls += alike - earlier;
        mix += shifted;
        per_call[place] = later - alike - shifted;
    }
    let listed_cost = |tally: &Tally| tally.cost.dollars() - tally.unsplit;
    // Takes the fixed prices to those that the earlier period paid.
    let level = if before.fixed_cost > 0.0 { listed_cost(before) / before.fixed_cost } else { 1.0 };
    let prices = listed_cost(after) - listed_cost(before) - level * (after.fixed_cost - before.fixed_cost);
    [
        (CauseKind::Calls, level * calls),
        (CauseKind::Context, level * (per_call[READ] + per_call[NEW])),
        (CauseKind::Mix, level * mix),
        (CauseKind::Prices, prices),
        (CauseKind::Misses, level * per_call[MISSED]),
        (CauseKind::Output, level * per_call[OUTPUT]),
        (CauseKind::Subagents, level * (after.subagents - before.subagents)),
        (CauseKind::SideCalls, level * (after.side_calls - before.side_calls)),
        (CauseKind::Fees, level * (after.fees - before.fees)),
        (CauseKind::Unsplit, after.unsplit - before.unsplit),
    ]
}

/// What the later tokens at one place cost over the same tokens, shared among the classes as the earlier ones were.
/// A class adds by gaining a share while dearer than the average, or by losing one while cheaper.
fn shifts<'a>(before: &'a Tally, after: &'a Tally, place: usize) -> Vec<(&'a Class, f64)> {
    let price = |goods: Goods| (goods.tokens > 0.0).then(|| goods.cost / goods.tokens);
    let (earlier, later) = (before.total(place), after.total(place));
    let Some(average) = price(earlier) else { return Vec::new() };
    let mut shifts = Vec::new();
    let newcomers = after.classes.iter().filter(|(key, _)| !before.classes.contains_key(key));
    for (key, class) in before.classes.iter().chain(newcomers) {
        let [old, new] = [before, after]
            .map(|tally| tally.classes.get(key).map_or(Goods::default(), |it| it.goods[place]));
        let gained = new.tokens - old.tokens * later.tokens / earlier.tokens;
        // A class keeps its earlier price, so that the surcharge on a long context is no change of model.
        shifts.push((class, gained * (price(old).or(price(new)).unwrap_or(average) - average)));
    }
    shifts
}

/// The model and tier that moved the mix furthest in the direction that it took.
pub(super) fn leading_shift(before: &Tally, after: &Tally) -> Option<ModelShift> {
    let mut costs = BTreeMap::new();
    for (class, cost) in
        [READ, NEW, MISSED, OUTPUT].into_iter().flat_map(|place| shifts(before, after, place))
    {
        costs.entry((&class.model, class.tier.key())).or_insert((class, 0.0)).1 += cost;
    }
    let direction = costs.values().map(|(_, cost)| cost).sum::<f64>().signum();
    let (leader, _) =
        costs.values().max_by(|one, other| (one.1 * direction).total_cmp(&(other.1 * direction)))?;
    let [before, after] = [before, after].map(|tally| {
        let alike = tally.classes.values().filter(|it| it.model == leader.model && it.tier == leader.tier);
        alike.map(|class| class.calls).sum::<u64>() as f64 / tally.main_calls.max(1) as f64
    });
    Some(ModelShift { model: leader.model.to_string(), tier: leader.tier, before, after })
}
