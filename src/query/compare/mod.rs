//! What changed: a period beside the one before it, and the causes of the difference.

mod causes;
mod movers;
mod report;
mod tally;
mod windows;

use std::collections::BTreeMap;
use std::ops::Range;

use movers::Movers;
pub use report::{
    CauseKind, ComparedPeriod, Comparison, ComparisonCause, ComparisonMover, ComparisonWords, LateStart,
};
pub(crate) use report::{ModelShift, PerCall, Unfairness};
use tally::Tally;
use windows::{Window, Windows};

use super::{Day, EachSession, Period, Query, Zone};
use crate::Settings;
use crate::account::Priced;
use crate::agents::Agent;
use crate::base::money::Money;
use crate::pricing::Prices;
use crate::record::{Call, Usage};

/// When this share of a period is unknown, the difference may come from that alone.
const UNFAIR_SHARE: f64 = 0.05;

/// Each agent's earliest call, by the agent's key.
pub(crate) type Beginnings = BTreeMap<String, i64>;

/// Sets the calls that `query` asks for beside those of the period before. `source` must leave out no session.
/// None if the period has no first day, or has not begun at `now`. It has no sentences until it is
/// [reworded](Comparison::reword).
pub fn compare(
    query: &Query,
    settings: &Settings,
    zone: &dyn Zone,
    now: i64,
    source: EachSession,
) -> Option<Comparison> {
    let mut comparing = Comparing::new(query, settings, zone, now, &Beginnings::new())?;
    source(&mut |calls| comparing.add(calls));
    Some(comparing.finish(&|_| None))
}

/// The moments of a period and of the one before it, which is what a source must cover.
pub fn span_with_earlier(period: &Period, zone: &dyn Zone, now: i64) -> Range<i64> {
    let span = period.span(zone);
    Windows::of(period, zone, now).map_or(span.start, |windows| windows.earlier.span.start)..span.end
}

/// Builds a comparison one session at a time.
pub(crate) struct Comparing<'a> {
    query: &'a Query,
    zone: &'a dyn Zone,
    prices: Prices<'a>,
    multiplier: f64,
    windows: Windows,
    /// The earlier period's, then the later one's.
    tallies: [Tally; 2],
    movers: Movers,
    beginnings: Beginnings,
    /// What each agent cost in the later period.
    agents: BTreeMap<&'static str, Money>,
}

impl<'a> Comparing<'a> {
    /// `beginnings` tells of the sessions that will not be added.
    pub fn new(
        query: &'a Query,
        settings: &'a Settings,
        zone: &'a dyn Zone,
        now: i64,
        beginnings: &Beginnings,
    ) -> Option<Self> {
        Some(Self {
            query,
            zone,
            prices: Prices::new(settings),
            multiplier: settings.usage.price_multiplier(),
            windows: Windows::of(&query.period, zone, now)?,
            tallies: Default::default(),
            movers: Movers::default(),
            beginnings: beginnings.clone(),
            agents: BTreeMap::new(),
        })
    }

    /// Takes in all of one session's calls.
    pub fn add(&mut self, calls: &[Call]) {
        let Some(first_at) = calls.iter().filter_map(|call| call.usage.at).min() else { return };
        let beginning = self.beginnings.entry(calls[0].agent.to_owned()).or_insert(first_at);
        *beginning = first_at.min(*beginning);
        let (query, Windows { earlier, later, .. }) = (self.query, &self.windows);
        let is_counted = |call: &Call| query.counts(call, &earlier.span) || query.counts(call, &later.span);
        if !calls.iter().any(is_counted) {
            return;
        }
        for priced in Priced::all(calls, &mut self.prices, self.multiplier, &is_counted) {
            if !priced.is_counted {
                continue;
            }
            let (call, cost) = (priced.call, Money::of(priced.cost.unwrap_or(0.0)));
            let is_later = call.usage.at >= Some(later.span.start);
            let usage = Usage { at: Some(earlier.span.start), recorded_cost: None, ..call.usage };
            let fixed = priced.charged(self.prices.charge_for(call, &usage), self.multiplier);
            self.tallies[usize::from(is_later)].add(&priced, &fixed);
            self.movers.add(call, usize::from(is_later), cost);
            if is_later {
                *self.agents.entry(call.agent).or_default() += cost;
            }
        }
        self.movers.end_session();
    }

    /// `title_of` gives a session's title by its id.
    pub fn finish(self, title_of: &dyn Fn(&str) -> Option<String>) -> Comparison {
        let (Windows { earlier, later, is_running }, [before, after]) = (self.windows, &self.tallies);
        let (mut late_starts, mut late_cost) = (Vec::new(), 0.0);
        for (key, cost) in &self.agents {
            let since = self.beginnings.get(*key).map_or(later.since, |at| Day::at(*at, self.zone));
            if since > earlier.since {
                late_starts.push(LateStart { agent: Agent::named(key), since });
                late_cost += cost.dollars();
            }
        }
        let lacks_prices = |tally: &Tally| tally.unpriced_calls as f64 > UNFAIR_SHARE * tally.calls as f64;
        let unfairness = if late_cost > UNFAIR_SHARE * after.cost.dollars() {
            Some(Unfairness::ShortHistory)
        } else {
            (lacks_prices(before) || lacks_prices(after)).then_some(Unfairness::UnknownPrices)
        };
        let period = |Window { since, until, span }: Window, tally: &Tally| ComparedPeriod {
            since,
            until,
            calls: tally.calls,
            unpriced_calls: tally.unpriced_calls,
            is_incomplete: false,
            span,
            per_call: tally.per_call(),
        };
        let (projects, sessions) = self.movers.finish(title_of);
        Comparison {
            before: before.cost.dollars(),
            after: after.cost.dollars(),
            causes: causes::between(before, after),
            earlier: period(earlier, before),
            later: period(later, after),
            is_running,
            is_fair: unfairness.is_none(),
            late_starts,
            projects,
            sessions,
            words: ComparisonWords::default(),
            unfairness,
            model_shift: causes::leading_shift(before, after),
        }
    }
}
