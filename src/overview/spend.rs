//! The spend over time.

use super::splits::{SPLITS, Split};
use super::sum::Sum;
use super::{OverviewBar, OverviewMonth, SpendStack};
use crate::base::order::sorted;
use crate::project::label::Labels;
use crate::query::{Day, Key, Period, QUARTER_HOUR_MS, Zone};
use crate::record::Call;

/// With more bars than this, each spans the next longer stretch.
const MOST_BARS: i64 = 62;
/// Past this many months, which only a wrong clock brings about, the empty ones get no bar.
const MOST_MONTHS: i64 = 120;

/// Calls in a row that agree in their day and in each split's value.
struct Run {
    day: Day,
    values: [usize; SPLITS.len()],
    sum: Sum,
}

pub(super) struct SpendOverTime {
    pub step: Key,
    pub bars: Vec<OverviewBar>,
    pub months: Vec<OverviewMonth>,
    pub stacks: Vec<SpendStack>,
}

pub(super) struct Spending {
    splits: [Split; SPLITS.len()],
    runs: Vec<Run>,
    /// The latest call's quarter of an hour and its day, which spares most questions to the zone.
    latest: Option<(i64, Day)>,
}

impl Spending {
    pub fn new() -> Self {
        Self { splits: SPLITS.map(Split::by), runs: Vec::new(), latest: None }
    }

    pub fn add(&mut self, call: &Call, cost: Option<f64>, zone: &dyn Zone) {
        let values = self.splits.each_mut().map(|split| split.add(call, cost));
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
    pub fn finish(self, period: Period, today: Day) -> SpendOverTime {
        let runs = sorted(self.runs, |one, other| one.day.cmp(&other.day));
        let [projects, ..] = &self.splits;
        let labels = Labels::among(projects.keys());
        let mut stacks = Vec::from_iter(self.splits.iter().map(|split| split.stacked(&labels)));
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
        let mut stacks = Vec::from_iter(stacks.into_iter().map(|(stack, _)| stack));
        stacks.retain(|stack| stack.by != Key::Person || stack.shares.iter().any(|it| !it.key.is_empty()));
        SpendOverTime { step, bars, months: months(&runs, period), stacks }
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
    let Sum { money, unpriced_calls, .. } = Sum::of(runs.iter().map(|run| run.sum));
    OverviewBar { since, until, priced_cost: money.dollars(), unpriced_calls }
}

/// `runs` are in the order of their days.
fn months(runs: &[Run], period: Period) -> Vec<OverviewMonth> {
    let month = |runs: &[Run]| {
        let (first, last) = (runs[0].day.first_of_month(), runs[0].day.last_of_month());
        let since = period.since.map_or(first, |day| day.max(first));
        let until = period.until.map_or(last, |day| day.min(last));
        let (Sum { calls, money, unpriced_calls }, is_whole) =
            (Sum::of(runs.iter().map(|run| run.sum)), (since, until) == (first, last));
        OverviewMonth { since, until, is_whole, calls, priced_cost: money.dollars(), unpriced_calls }
    };
    runs.chunk_by(|one, other| one.day.first_of_month() == other.day.first_of_month()).map(month).collect()
}
