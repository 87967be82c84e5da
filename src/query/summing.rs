//! Sums a stream of calls. Its memory follows the rows, not the calls.

use std::ops::Range;

use super::calendar::QUARTER_HOUR_MS;
use super::{Day, Key, Missing, Period, PlanFee, Query, UsageReport, UsageRow, UsageSum, Zone};
use crate::base::key::{KeyMap, combine, key_of};
use crate::base::money::Money;
use crate::base::order::sorted;
use crate::pricing::{PriceChecking, Prices};
use crate::record::Call;
use crate::{Settings, Tokens};

impl Query {
    fn value<'a>(&'a self, key: Key, call: &'a Call, day: Option<Day>) -> Value<'a> {
        let text = match key {
            Key::Day => return day.map_or(Value::Text(""), Value::Day),
            Key::Week => return day.map_or(Value::Text(""), |day| Value::Day(day.first_of_week())),
            Key::Month => return day.map_or(Value::Text(""), |day| Value::Day(day.first_of_month())),
            Key::Project => call.project.as_deref(),
            Key::Branch => call.branch.as_deref(),
            Key::Model => Some(&*call.model),
            Key::Agent => Some(call.agent),
            Key::Session => Some(&*call.session),
            Key::Thread => Some(call.kind.key()),
            Key::Pr => call.pr.as_deref(),
            Key::Person => call.person.as_deref(),
            Key::Card => self.cards.get(&*call.session).map(String::as_str),
        };
        Value::Text(text.unwrap_or_default())
    }

    /// The project that tells the call's branch from others of its name, unless that is a key too.
    fn branch_project<'a>(&self, call: &'a Call) -> Option<&'a str> {
        let is_needed = self.by.contains(&Key::Branch) && !self.by.contains(&Key::Project);
        call.project.as_deref().filter(|_| is_needed && call.branch.is_some())
    }
}

/// A call's value for a key. An empty text stands for not known.
enum Value<'a> {
    Day(Day),
    Text(&'a str),
}

#[derive(Clone, Copy, Default)]
struct Sum {
    calls: u64,
    tokens: Tokens,
    money: Money,
    unpriced_calls: u64,
}

impl Sum {
    fn add(&mut self, other: &Self) {
        self.calls += other.calls;
        self.tokens = self.tokens.zip(other.tokens, u64::saturating_add);
        self.money += other.money;
        self.unpriced_calls += other.unpriced_calls;
    }

    fn finished(&self) -> UsageSum {
        let Self { calls, tokens, money, unpriced_calls } = *self;
        let priced_cost = money.dollars();
        UsageSum {
            calls,
            tokens,
            cost: (unpriced_calls == 0).then_some(priced_cost),
            priced_cost,
            unpriced_calls,
        }
    }
}

/// A row that is still being summed.
struct Group {
    row: UsageRow,
    sum: Sum,
    /// A digest of its first value, of its first two, and so on.
    prefixes: Vec<u64>,
}

/// Boxed, since growing and sorting a list each hold two copies of it, and a team's report can have 100,000 rows.
type Groups = Vec<Box<Group>>;

/// A query's answer so far. Each call must be given once, in any order.
pub struct Summing<'a> {
    query: &'a Query,
    settings: &'a Settings,
    zone: &'a dyn Zone,
    span: Range<i64>,
    prices: Prices<'a>,
    /// Each child of a session gets a row of its own.
    splits_children: bool,
    groups: Groups,
    positions: KeyMap<usize>,
    /// The latest call's quarter of an hour and its day, which spares most questions to the zone.
    latest: Option<(i64, Day)>,
    /// The first and the last day that has a call.
    days: Option<(Day, Day)>,
    unpriced_models: Vec<String>,
    has_own_prices: bool,
    checking: PriceChecking,
    missing: Missing,
}

impl<'a> Summing<'a> {
    /// An answer with no call in it yet.
    pub fn new(query: &'a Query, settings: &'a Settings, zone: &'a dyn Zone) -> Self {
        Self {
            query,
            settings,
            zone,
            span: query.period.span(zone),
            prices: Prices::new(settings),
            splits_children: query.by.contains(&Key::Session) && query.by.contains(&Key::Thread),
            groups: Vec::new(),
            positions: KeyMap::default(),
            latest: None,
            days: None,
            unpriced_models: Vec::new(),
            has_own_prices: false,
            checking: PriceChecking::default(),
            missing: Missing::default(),
        }
    }

    /// Counts a call, if the query asks for it.
    pub fn add(&mut self, call: &Call) {
        if !self.query.counts(call, &self.span) {
            return self.missing.add_if_misdated(call, self.query, &self.span, &mut self.prices);
        }
        let cost = self.prices.cost(call);
        self.has_own_prices |= self.prices.is_own(call);
        self.checking.add(call, &mut self.prices);
        if cost.is_none() && !self.unpriced_models.iter().any(|model| **model == *call.model) {
            self.unpriced_models.push(call.model.to_string());
        }
        let day = call.usage.at.map(|at| self.day_at(at));
        self.group_of(call, day).sum.add(&Sum {
            calls: 1,
            tokens: call.usage.tokens,
            money: Money::of(cost.unwrap_or(0.0)),
            unpriced_calls: cost.is_none().into(),
        });
    }

    fn day_at(&mut self, at: i64) -> Day {
        let quarter = at.div_euclid(QUARTER_HOUR_MS);
        if let Some((_, day)) = self.latest.filter(|latest| latest.0 == quarter) {
            return day;
        }
        let day = Day::at(at, self.zone);
        self.latest = Some((quarter, day));
        self.days = Some(self.days.map_or((day, day), |(first, last)| (first.min(day), last.max(day))));
        day
    }

    fn group_of(&mut self, call: &Call, day: Option<Day>) -> &mut Group {
        let query = self.query;
        let branch_project = query.branch_project(call);
        let prefixes = query.by.iter().scan(0, |digest, &key| {
            *digest = match query.value(key, call, day) {
                Value::Day(day) => combine(*digest, day.number() as u64),
                Value::Text(text) => combine(*digest, key_of(text)),
            };
            if let (Key::Branch, Some(project)) = (key, branch_project) {
                *digest = combine(*digest, key_of(project));
            }
            Some(*digest)
        });
        let child = Some(&*call.thread).filter(|thread| self.splits_children && !thread.is_empty());
        let digest = prefixes.clone().last().unwrap_or(0) ^ child.map_or(0, key_of);
        let position = *self.positions.entry(digest).or_insert(self.groups.len());
        if position == self.groups.len() {
            let written = |key| match query.value(key, call, day) {
                Value::Day(day) if key == Key::Month => Some(day.to_string()[..7].to_owned()),
                Value::Day(day) => Some(day.to_string()),
                Value::Text(text) => (!text.is_empty()).then(|| text.to_owned()),
            };
            let row = UsageRow {
                values: query.by.iter().map(|&key| (key, written(key))).collect(),
                thread_id: child.map(str::to_owned),
                branch_project: branch_project.map(str::to_owned),
                title: None,
                sum: UsageSum::default(),
            };
            self.groups.push(Box::new(Group { row, sum: Sum::default(), prefixes: prefixes.collect() }));
        }
        &mut self.groups[position]
    }

    /// The rows and their total.
    pub fn report(self) -> UsageReport {
        let mut total = Sum::default();
        self.groups.iter().for_each(|group| total.add(&group.sum));
        UsageReport {
            by: self.query.by.clone(),
            since: self.query.period.since,
            until: self.query.period.until,
            total: total.finished(),
            price_multiplier: self.settings.usage.price_multiplier(),
            has_own_prices: self.has_own_prices,
            plan: self.plan(),
            price_check: self.checking.finish(self.settings),
            unpriced_models: sorted(self.unpriced_models, Ord::cmp),
            rows: in_order(self.groups),
            missing: self.missing,
        }
    }

    fn plan(&self) -> Option<PlanFee> {
        let (monthly_fee, (first, last)) = (self.settings.usage.plan_fee()?, self.days?);
        let Period { since, until, .. } = self.query.period;
        let (first, last) = (since.unwrap_or(first), until.unwrap_or(last));
        let days = last.number() - first.number() + 1;
        let months: f64 = (0..days).map(|day| 1.0 / first.plus(day).days_in_month() as f64).sum();
        Some(PlanFee { monthly_fee, days: days as u32, fee: (months * monthly_fee * 100.0).round() / 100.0 })
    }
}

/// Rows that share their first values stand together, ranked by what they cost together.
fn in_order(groups: Groups) -> Vec<UsageRow> {
    let (mut positions, mut costs) = (KeyMap::default(), Vec::new());
    for group in &groups {
        for &prefix in &group.prefixes {
            let position = *positions.entry(prefix).or_insert(costs.len());
            costs.resize(costs.len().max(position + 1), Money::default());
            costs[position] += group.sum.money;
        }
    }
    let groups = sorted(groups, |one, other| {
        let by_key = one.row.values.iter().enumerate().map(|(level, (key, value))| {
            let cost = |group: &Group| {
                if key.is_time() { Money::default() } else { costs[positions[&group.prefixes[level]]] }
            };
            let by_project = || match key {
                Key::Branch => one.row.branch_project.cmp(&other.row.branch_project),
                _ => std::cmp::Ordering::Equal,
            };
            cost(other)
                .cmp(&cost(one))
                .then_with(|| value.cmp(&other.row.values[level].1))
                .then_with(by_project)
        });
        let by_child =
            || other.sum.money.cmp(&one.sum.money).then(one.row.thread_id.cmp(&other.row.thread_id));
        by_key.into_iter().find(|order| order.is_ne()).unwrap_or_else(by_child)
    });
    groups.into_iter().map(|group| UsageRow { sum: group.sum.finished(), ..group.row }).collect()
}
