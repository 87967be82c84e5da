//! Splits the difference between two periods. Each cause is one step from the earlier cost to the later one,
//! so nothing is left over.

use super::tally::{Goods, MISSED, NEW, OUTPUT, READ, Tally};
use super::{CauseKind, ComparisonCause};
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
        let shifted = shift_between_classes(before, after, place);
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
fn shift_between_classes(before: &Tally, after: &Tally, place: usize) -> f64 {
    let earlier = before.total(place);
    if earlier.tokens == 0.0 {
        return 0.0;
    }
    let price = |goods: Goods| (goods.tokens > 0.0).then(|| goods.cost / goods.tokens);
    let mut shift = 0.0;
    for (key, class) in &after.classes {
        let goods = class.goods[place];
        // A class keeps its earlier price, so that the surcharge on a long context is no change of model.
        let known = before.classes.get(key).and_then(|class| price(class.goods[place]));
        shift += goods.tokens * (known.or(price(goods)).unwrap_or(0.0) - earlier.cost / earlier.tokens);
    }
    shift
}
