//! A subscriber's quota windows: how full each is, how fast it fills, and which sessions filled it.

mod plans;
mod rises;
mod shares;

use plans::Plan;
use rises::{QuotaCycle, start_of};
use serde::{Deserialize, Serialize};

use crate::agents::Agent;
use crate::base::order::sorted;
use crate::record::{QuotaAccount, QuotaReading};

const HOUR: i64 = 3_600_000;
/// Readings and calls older than this add nothing to a report: it is the weekly window, and the one before.
pub const REACH: i64 = 14 * 24 * HOUR;
/// A pace is given once this share of the window has gone by.
const LEAST_ELAPSED: f64 = 0.05;

/// A reading, with whose it is.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// The window's state.
    pub reading: QuotaReading,
    /// The account of the session that was told.
    pub account: &'a QuotaAccount,
    /// The readings of that moment are of all the windows that the plan had.
    pub lists_plan: bool,
}

impl From<QuotaReading> for Observation<'_> {
    fn from(reading: QuotaReading) -> Self {
        Self { reading, account: QuotaAccount::UNKNOWN, lists_plan: false }
    }
}

/// What the query needs to know of a call.
#[derive(Clone, Copy, Debug)]
pub struct Spent<'a> {
    /// When it was made, in Unix milliseconds.
    pub at: i64,
    /// The id of the session that pays for it.
    pub session: &'a str,
    /// Its list cost, if it has one.
    pub cost: Option<f64>,
    /// The account of that session.
    pub account: &'a QuotaAccount,
}

impl<'a> Spent<'a> {
    /// A call of `session`, made at `at`.
    pub fn new(at: i64, session: &'a str, cost: Option<f64>) -> Self {
        Self { at, session, cost, account: QuotaAccount::UNKNOWN }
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
    /// What tells its account from the agent's others, such as its folder; null where there is only one.
    pub account: Option<String>,
    /// The agent's folders that are signed in to that account, as far as known.
    #[serde(skip)]
    pub folders: Vec<String>,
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

/// The windows that one agent's readings show at `now`, by account and then shortest first. `calls` holds each of
/// that agent's calls once. Both may come in any order.
pub fn windows(agent: Agent, observations: &[Observation], calls: &[Spent], now: i64) -> Vec<QuotaWindow> {
    let calls = sorted(calls.to_vec(), |one, other| one.at.cmp(&other.at));
    let is_in_reach = |seen: &Observation| (now.saturating_sub(REACH)..=now).contains(&seen.reading.at);
    let plans = plans::of(observations.iter().copied().filter(is_in_reach).collect());
    let mut windows = Vec::new();
    for plan in &plans {
        let calls = Vec::from_iter(calls.iter().copied().filter(|call| plan.serves(call.account)));
        for window in present_periods(plan).iter().filter_map(|periods| window(agent, periods, &calls, now)) {
            let folders = plan.folders().map(str::to_owned).collect();
            windows.push(QuotaWindow { account: plan.name_among(&plans), folders, ..window });
        }
    }
    windows
}

/// The periods of each window that the plan still has, shortest first.
fn present_periods(plan: &Plan) -> Vec<Vec<QuotaCycle>> {
    let readings = sorted(plan.observations.iter().map(|seen| seen.reading).collect(), |one, other| {
        let place = |reading: &QuotaReading| (reading.window_minutes, reading.at);
        place(one).cmp(&place(other)).then(one.used_percent.total_cmp(&other.used_percent))
    });
    let of_one_window = readings.chunk_by(|one, other| one.window_minutes == other.window_minutes);
    let mut windows = Vec::from_iter(of_one_window.map(rises::periods));
    // An idle session repeats an older list, so the one that counts is the latest that brought news.
    let news_at = windows.iter().filter_map(|periods| Some(periods.last()?.peak.at)).max();
    let listed = plan.observations.iter().filter(|seen| seen.lists_plan && Some(seen.reading.at) == news_at);
    let listed = Vec::from_iter(listed.map(|seen| seen.reading.window_minutes));
    windows.retain(|periods| listed.is_empty() || listed.contains(&periods[0].peak.window_minutes));
    windows
}

fn window(agent: Agent, periods: &[QuotaCycle], calls: &[Spent], now: i64) -> Option<QuotaWindow> {
    let QuotaCycle { peak, unseen, rises } = periods.last()?;
    let (sessions, elsewhere_percent) = shares::by_session(rises, calls);
    let all_rises: Vec<_> = periods.iter().flat_map(|period| period.rises.iter().copied()).collect();
    Some(QuotaWindow {
        agent,
        account: None,
        folders: Vec::new(),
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
