//! The spend over time, and its split by project, model and agent.

use super::{OverviewBar, SpendShare, SpendStack};
use crate::agents::Agent;
use crate::base::key::{KeyMap, key_of};
use crate::base::money::Money;
use crate::base::order::sorted;
use crate::project::label::label;
use crate::query::{Day, Key, Period, QUARTER_HOUR_MS, Zone};
use crate::record::Call;

const SPLITS: [Key; 3] = [Key::Project, Key::Model, Key::Agent];
/// More colours than this cannot be told apart.
const MOST_LAYERS: usize = 6;
/// With more bars than this, each spans the next longer stretch.
const MOST_BARS: i64 = 62;
/// Past this many months, which only a wrong clock brings about, the empty ones get no bar.
const MOST_MONTHS: i64 = 120;

/// A cost that may lack some calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub money: Money,
    pub unpriced_calls: u64,
}

impl Sum {
    pub fn add(&mut self, cost: Option<f64>) {
        self.money += Money::of(cost.unwrap_or(0.0));
        self.unpriced_calls += u64::from(cost.is_none());
    }
}

/// The values of one key, in the order that they were met.
#[derive(Default)]
struct Values {
    sums: Vec<(String, Sum)>,
    positions: KeyMap<usize>,
}

/// Calls in a row that agree in their day and in each split's value.
struct Run {
    day: Day,
    values: [usize; 3],
    sum: Sum,
}

#[derive(Default)]
pub(super) struct Spending {
    values: [Values; 3],
    runs: Vec<Run>,
    /// The latest call's quarter of an hour and its day, which spares most questions to the zone.
    latest: Option<(i64, Day)>,
}

impl Spending {
    pub fn add(&mut self, call: &Call, cost: Option<f64>, zone: &dyn Zone) {
        let texts = [call.project.as_deref().unwrap_or_default(), &call.model, call.agent];
        let values = std::array::from_fn(|split| self.values[split].add(texts[split], cost));
        let Some(at) = call.usage.at else { return };
        let quarter = at.div_euclid(QUARTER_HOUR_MS);
        let known = self.latest.filter(|latest| latest.0 == quarter);
        let (_, day) = *self.latest.insert(known.unwrap_or_else(|| (quarter, Day::at(at, zone))));
        if self.runs.last().is_none_or(|run| (run.day, run.values) != (day, values)) {
            self.runs.push(Run { day, values, sum: Sum::default() });
        }
        self.runs.last_mut().into_iter().for_each(|run| run.sum.add(cost));
    }

    /// The bars reach over the whole `period`. An open end stops at the first or the last call.
    pub fn finish(self, period: Period, today: Day) -> (Key, Vec<OverviewBar>, Vec<SpendStack>) {
        let runs = sorted(self.runs, |one, other| one.day.cmp(&other.day));
        let mut stacks = Vec::from_iter(self.values.into_iter().zip(SPLITS).map(Values::stacked));
        let (mut step, mut bars, mut rest) = (Key::Day, Vec::new(), &runs[..]);
        if let Some((first, last)) = runs.first().zip(runs.last()) {
            let mut since = period.since.unwrap_or(first.day);
            let end = period.until.or(period.since.and(Some(today))).map_or(last.day, |day| day.min(today));
            let end = end.max(last.day);
            let days = end.number() - since.number() + 1;
            step = match days {
                ..=MOST_BARS => Key::Day,
                _ if days <= 7 * MOST_BARS => Key::Week,
                _ => Key::Month,
            };
            loop {
                let until = last_of(step, since).min(end);
                let (within, later) = rest.split_at(rest.partition_point(|run| run.day <= until));
                if !within.is_empty() || days <= 31 * MOST_MONTHS {
                    bars.push(bar(since, until, within));
                    for (split, (stack, layer_of)) in stacks.iter_mut().enumerate() {
                        let mut layers = vec![0.0; stack.shares.len().min(stack.named + 1)];
                        for run in within {
                            layers[layer_of[run.values[split]]] += run.sum.money.dollars();
                        }
                        stack.layers.push(layers);
                    }
                }
                if until == end {
                    break;
                }
                (since, rest) = (until.plus(1), later);
            }
        }
        (step, bars, stacks.into_iter().map(|(stack, _)| stack).collect())
    }
}

fn last_of(step: Key, day: Day) -> Day {
    match step {
        Key::Week => day.first_of_week().plus(6),
        Key::Month => day.last_of_month(),
        _ => day,
    }
}

fn bar(since: Day, until: Day, runs: &[Run]) -> OverviewBar {
    let mut money = Money::default();
    runs.iter().for_each(|run| money += run.sum.money);
    let unpriced_calls = runs.iter().map(|run| run.sum.unpriced_calls).sum();
    OverviewBar { since, until, priced_cost: money.dollars(), unpriced_calls }
}

impl Values {
    /// Returns the value's position.
    fn add(&mut self, value: &str, cost: Option<f64>) -> usize {
        let position = *self.positions.entry(key_of(value)).or_insert(self.sums.len());
        if position == self.sums.len() {
            self.sums.push((value.to_owned(), Sum::default()));
        }
        self.sums[position].1.add(cost);
        position
    }

    /// A stack with no layers yet, and the layer of the value at each position.
    fn stacked((Self { sums, .. }, by): (Self, Key)) -> (SpendStack, Vec<usize>) {
        let ranked = sorted(Vec::from_iter(0..sums.len()), |&one, &other| {
            sums[other].1.money.cmp(&sums[one].1.money).then(sums[one].0.cmp(&sums[other].0))
        });
        let keys = Vec::from_iter(sums.iter().map(|(key, _)| &**key));
        let (mut layer_of, mut shares) = (vec![0; sums.len()], Vec::new());
        for (rank, position) in ranked.into_iter().enumerate() {
            let (key, sum) = &sums[position];
            layer_of[position] = rank.min(MOST_LAYERS);
            let label = match by {
                _ if key.is_empty() => "Not recorded".to_owned(),
                Key::Project => label(key, &keys),
                Key::Agent => Agent::named(key).map_or(&**key, |agent| agent.name()).to_owned(),
                _ => key.clone(),
            };
            let (priced_cost, unpriced_calls) = (sum.money.dollars(), sum.unpriced_calls);
            shares.push(SpendShare { key: key.clone(), label, priced_cost, unpriced_calls });
        }
        (SpendStack { by, named: shares.len().min(MOST_LAYERS), shares, layers: Vec::new() }, layer_of)
    }
}
