//! A subscriber's quota windows: how full each is, how fast it fills, and which sessions filled it.

mod rises;
mod shares;

use rises::{QuotaCycle, start_of};
use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::base::order::sorted;
use crate::record::QuotaReading;

const HOUR: i64 = 3_600_000;
/// Readings and calls older than this add nothing to a report: it is the weekly window, and the one before.
pub const REACH: i64 = 14 * 24 * HOUR;
/// A pace is given once this share of the window has gone by.
const LEAST_ELAPSED: f64 = 0.05;

/// What the query needs to know of a call.
#[derive(Clone, Copy, Debug)]
pub struct Spent<'a> {
    /// When it was made, in Unix milliseconds.
    pub at: i64,
    /// The id of the session that pays for it.
    pub session: &'a str,
    /// Its list cost, if it has one.
    pub cost: Option<f64>,
}

impl<'a> Spent<'a> {
    /// A call of `session`, made at `at`.
    pub fn new(at: i64, session: &'a str, cost: Option<f64>) -> Self {
        Self { at, session, cost }
    }
}

/// One window of one agent's plan, since its latest reset. Times are Unix milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuotaWindow {
    /// Whose plan it belongs to.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Agent"))]
    pub agent: Agent,
    /// Its length: 300 for five hours.
    pub window_minutes: u32,
    /// How much of it was used at `readAt`, from 0 to 100.
    pub used_percent: f64,
    /// When that was read.
    pub read_at: i64,
    /// When it starts afresh.
    pub resets_at: Option<i64>,
    /// It has started afresh since, so these figures are those of the period that ended.
    pub has_reset: bool,
    /// How it fills; null when it has reset, has only just begun, or has no reset time.
    pub pace: Option<QuotaPace>,
    /// The sessions that used it, by estimate, largest first.
    pub sessions: Vec<SessionShare>,
    /// What it rose by while this machine made no call.
    pub elsewhere_percent: f64,
    /// What was used already at the first reading. With the sessions and `elsewherePercent` it makes `usedPercent`.
    pub before_readings_percent: f64,
    /// How much of it a dollar at list price takes, by estimate; null until there are enough readings.
    pub percent_per_dollar: Option<f64>,
}

/// Where a window is heading, if it goes on filling as it has on average since its start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct QuotaPace {
    /// That average.
    pub percent_per_hour: f64,
    /// Its use at the reset, which may be above 100.
    pub percent_at_reset: f64,
    /// When it is full; null if it lasts until the reset.
    pub full_at: Option<i64>,
}

/// One session's part of a window, with its children's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SessionShare {
    /// The agent's id for it.
    pub session_id: String,
    /// Its part of the whole window, by estimate.
    pub used_percent: f64,
    /// The calls that this is for.
    pub calls: u64,
    /// The list cost of those that have a price.
    pub priced_cost: f64,
    /// How many have none.
    pub unpriced_calls: u64,
    /// Its repository or folder, where the caller knows it.
    pub project: Option<String>,
    /// The client's title for it, likewise.
    pub title: Option<String>,
}

impl SessionShare {
    fn of(session: &str) -> Self {
        Self { session_id: session.to_owned(), ..Self::default() }
    }
}

/// The windows that one agent's `readings` show at `now`, shortest first. `calls` holds each of that agent's calls
/// once. Both may come in any order.
pub fn windows(agent: Agent, readings: &[QuotaReading], calls: &[Spent], now: i64) -> Vec<QuotaWindow> {
    let calls = sorted(calls.to_vec(), |one, other| one.at.cmp(&other.at));
    let is_in_reach = |reading: &QuotaReading| (now.saturating_sub(REACH)..=now).contains(&reading.at);
    let readings = sorted(readings.iter().copied().filter(is_in_reach).collect(), |one, other| {
        let place = |reading: &QuotaReading| (reading.window_minutes, reading.at);
        place(one).cmp(&place(other)).then(one.used_percent.total_cmp(&other.used_percent))
    });
    let of_one_window = readings.chunk_by(|one, other| one.window_minutes == other.window_minutes);
    of_one_window.filter_map(|readings| window(agent, &rises::periods(readings), &calls, now)).collect()
}

fn window(agent: Agent, periods: &[QuotaCycle], calls: &[Spent], now: i64) -> Option<QuotaWindow> {
    let QuotaCycle { peak, unseen, rises } = periods.last()?;
    let (sessions, elsewhere_percent) = shares::by_session(rises, calls);
    let all_rises: Vec<_> = periods.iter().flat_map(|period| period.rises.iter().copied()).collect();
    Some(QuotaWindow {
        agent,
        window_minutes: peak.window_minutes,
        used_percent: peak.used_percent,
        read_at: peak.at,
        resets_at: peak.resets_at,
        has_reset: !peak.stands_at(now),
        pace: pace(peak, now),
        sessions,
        elsewhere_percent,
        before_readings_percent: *unseen,
        percent_per_dollar: shares::percent_per_dollar(&all_rises, calls),
    })
}

fn pace(peak: &QuotaReading, now: i64) -> Option<QuotaPace> {
    let (start, reset) = (start_of(peak)? as f64, peak.resets_at.filter(|&reset| now < reset)? as f64);
    let elapsed = Some(now as f64 - start).filter(|&elapsed| elapsed >= (reset - start) * LEAST_ELAPSED)?;
    let per_millisecond = peak.used_percent / elapsed;
    let percent_at_reset = per_millisecond * (reset - start);
    let full_at = if peak.used_percent >= 100.0 { peak.at } else { (start + 100.0 / per_millisecond) as i64 };
    Some(QuotaPace {
        percent_per_hour: per_millisecond * HOUR as f64,
        percent_at_reset,
        full_at: (percent_at_reset > 100.0).then_some(full_at),
    })
}
