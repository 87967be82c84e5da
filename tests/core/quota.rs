//! The quota query: rises, who made them, pace, and the rate for a dollar.

use carrycost::Agent;
use carrycost::query::quota::{Observation, QuotaWindow, Spent, windows};
use carrycost::record::{QuotaAccount, QuotaReading};
use proptest::prelude::*;

use crate::support::START;

fn minute(number: i64) -> i64 {
    START + number * 60_000
}

/// A five-hour reading, with its time and reset in minutes from the start.
fn reading(at: i64, used: f64, reset: i64) -> QuotaReading {
    QuotaReading::new(minute(at), 300, used, Some(minute(reset) as f64 / 1e3)).unwrap()
}

fn call(at: i64, session: &str, cost: f64) -> Spent<'_> {
    Spent::new(minute(at), session, Some(cost))
}

fn window(readings: &[QuotaReading], calls: &[Spent], now: i64) -> QuotaWindow {
    let readings = Vec::from_iter(readings.iter().copied().map(Observation::from));
    let mut found = windows(Agent::Codex, &readings, calls, minute(now));
    assert_eq!(found.len(), 1);
    found.remove(0)
}

fn shares(window: &QuotaWindow) -> Vec<(&str, f64)> {
    let rounded = |percent: f64| (percent * 1e6).round() / 1e6;
    window.sessions.iter().map(|share| (share.session_id.as_str(), rounded(share.used_percent))).collect()
}

#[test]
fn a_rise_is_shared_by_cost_among_the_calls_since_the_reading_before() {
    let readings =
        [reading(10, 5.0, 300), reading(20, 13.0, 300), reading(30, 20.0, 300), reading(40, 21.0, 300)];
    let calls = [
        call(10, "early", 9.0),
        call(15, "a", 3.0),
        call(20, "b", 1.0),
        call(35, "b", 0.1),
        call(41, "late", 9.0),
    ];
    let window = window(&readings, &calls, 45);
    assert_eq!(shares(&window), [("a", 6.0), ("b", 3.0)]);
    assert_eq!(
        (window.used_percent, window.elsewhere_percent, window.before_readings_percent),
        (21.0, 7.0, 5.0)
    );
}

#[test]
fn a_call_with_no_price_counts_as_an_average_one() {
    let readings = [reading(0, 0.0, 300), reading(10, 12.0, 300), reading(20, 14.0, 300)];
    let unpriced = |at, session| Spent::new(minute(at), session, None);
    let calls =
        [call(1, "a", 1.0), call(2, "b", 3.0), unpriced(3, "c"), unpriced(11, "c"), unpriced(12, "d")];
    let window = window(&readings, &calls, 20);
    assert_eq!(shares(&window), [("b", 6.0), ("c", 5.0), ("a", 2.0), ("d", 1.0)]);
    assert_eq!(window.sessions[1].unpriced_calls, 2);
}

#[test]
fn an_idle_sessions_stale_readings_are_no_fall_and_no_new_rise() {
    let fresh =
        [reading(0, 10.0, 300), reading(40, 20.0, 300), reading(80, 30.0, 300), reading(120, 40.0, 300)];
    let stale = (1..130).map(|at| reading(at, 10.0, 300)).chain((81..130).map(|at| reading(at, 20.0, 300)));
    let of_the_period_before = (1..130).map(|at| reading(at, 90.0, 0));
    let all: Vec<_> = fresh.into_iter().chain(stale).chain(of_the_period_before).collect();
    let calls = [call(30, "a", 1.0), call(70, "b", 1.0), call(110, "a", 1.0)];
    assert_eq!(window(&all, &calls, 130), window(&fresh, &calls, 130));
    assert_eq!(shares(&window(&all, &calls, 130)), [("a", 20.0), ("b", 10.0)]);
}

#[test]
fn after_a_reset_the_window_rises_from_nothing() {
    let readings =
        [reading(290, 80.0, 300), reading(410, 4.0, 700), reading(411, 80.0, 300), reading(420, 6.0, 701)];
    let window = window(&readings, &[call(295, "old", 5.0), call(405, "a", 1.0), call(415, "b", 1.0)], 420);
    assert_eq!(shares(&window), [("a", 4.0), ("b", 2.0)]);
    assert_eq!((window.used_percent, window.before_readings_percent, window.has_reset), (6.0, 0.0, false));
}

#[test]
fn a_fall_is_believed_once_use_has_climbed_from_it_for_a_while() {
    let readings = [
        reading(0, 70.0, 300),
        reading(10, 5.0, 300),
        reading(20, 6.0, 300),
        reading(30, 7.0, 300),
        reading(45, 9.0, 300),
    ];
    let calls = [call(15, "a", 1.0), call(25, "a", 1.0), call(40, "b", 1.0)];
    assert_eq!(window(&readings, &calls, 35).used_percent, 70.0);
    let window = window(&readings, &calls, 50);
    assert_eq!((window.used_percent, shares(&window)), (9.0, vec![("a", 2.0), ("b", 2.0)]));
}

#[test]
fn a_reset_that_moves_earlier_is_believed_and_a_repeat_from_before_is_not() {
    let readings = [reading(10, 26.0, 300), reading(20, 27.0, 300), reading(30, 97.0, 100)];
    assert_eq!(window(&readings, &[], 30).used_percent, 97.0);
    let later = [reading(40, 99.0, 100), reading(50, 27.0, 300)];
    let window = window(&[&readings[..], &later].concat(), &[call(35, "a", 1.0)], 50);
    assert_eq!((window.used_percent, window.resets_at), (99.0, Some(minute(100))));
    assert_eq!((window.before_readings_percent, shares(&window)), (97.0, vec![("a", 2.0)]));
}

#[test]
fn after_a_spell_under_another_sign_in_the_window_goes_on_where_it_was() {
    let readings = [
        reading(10, 60.0, 100),
        reading(20, 62.0, 100),
        reading(30, 5.0, 300),
        reading(40, 9.0, 300),
        reading(50, 63.0, 100),
    ];
    let calls = [call(15, "a", 1.0), call(35, "other", 1.0), call(45, "a", 1.0)];
    assert_eq!(shares(&window(&readings, &calls, 40)), [("other", 4.0)]);
    assert_eq!(shares(&window(&readings, &calls, 50)), [("a", 3.0)]);
}

fn account(folder: &str, login: Option<u32>) -> QuotaAccount {
    QuotaAccount { folder: Some(folder.to_owned()), login }
}

fn seen(account: &QuotaAccount, reading: QuotaReading) -> Observation<'_> {
    Observation { reading, account, lists_plan: true }
}

/// Each window's account, length and percentage.
fn outline(observations: &[Observation]) -> Vec<String> {
    let line = |it: QuotaWindow| {
        format!("{} {} {}", it.account.unwrap_or_default(), it.window_minutes, it.used_percent)
    };
    windows(Agent::Codex, observations, &[], minute(90)).into_iter().map(line).collect()
}

#[test]
fn a_window_that_the_plan_no_longer_lists_is_left_out() {
    let home = account("home", None);
    let week = |at, used| seen(&home, QuotaReading { window_minutes: 10_080, ..reading(at, used, 5_000) });
    let both = |at, used| [seen(&home, reading(at, used, 300)), week(at, 40.0)];
    let before = [both(10, 5.0), both(20, 6.0)].concat();
    assert_eq!(outline(&before), [" 300 6", " 10080 40"]);
    let after = [&before[..], &[week(30, 41.0)]].concat();
    assert_eq!(outline(&after), [" 10080 41"]);
    // An idle session's repeat neither brings a window back nor takes one away.
    assert_eq!(outline(&[&after[..], &both(40, 6.0)].concat()), [" 10080 41"]);
    assert_eq!(outline(&[&before[..], &[week(30, 40.0)]].concat()), [" 300 6", " 10080 40"]);
}

#[test]
fn accounts_are_kept_apart_though_they_reset_together() {
    let turns = |one: &QuotaAccount, other: &QuotaAccount, gap: f64| {
        let reading = |at: i64| reading(at * 10, at as f64 + gap * (at % 2) as f64, 300);
        outline(&Vec::from_iter((1..7).map(|at| seen([one, other][at as usize % 2], reading(at)))))
    };
    let (home, work) = (account("home", None), account("work", None));
    assert_eq!(turns(&home, &work, 50.0), ["home 300 6", "work 300 55"]);
    assert_eq!(turns(&home, &work, 0.0), [" 300 6"], "one plan, used from two folders");
    let (mine, theirs) = (account("home", Some(0xa << 16)), account("home", Some(0xb << 16)));
    assert_eq!(turns(&mine, &theirs, 0.0), ["sign-in 000a 300 6", "sign-in 000b 300 5"]);
    assert_eq!(turns(&mine, &account("work", mine.login), 50.0), [" 300 55"]);
    assert_eq!(turns(&mine, &home, 0.0), [" 300 6"], "an older client names no sign-in");
    assert_eq!(turns(&home, QuotaAccount::UNKNOWN, 0.0), [" 300 6"], "an older history names no folder");
}

#[test]
fn a_rise_is_not_shared_with_the_calls_of_another_account() {
    let (plan, api_key) = (account("home", Some(1)), account("home", None));
    let readings = [seen(&plan, reading(10, 5.0, 300)), seen(&plan, reading(20, 8.0, 300))];
    let calls =
        [Spent { account: &plan, ..call(12, "a", 1.0) }, Spent { account: &api_key, ..call(14, "b", 9.0) }];
    assert_eq!(shares(&windows(Agent::Codex, &readings, &calls, minute(20))[0]), [("a", 3.0)]);
}

#[test]
fn the_pace_says_when_the_window_is_full() {
    let pace = |used, now| window(&[reading(1, used, 300)], &[], now).pace;
    let fast = pace(40.0, 60).unwrap();
    assert!((fast.percent_per_hour - 40.0).abs() < 1e-9 && (fast.percent_at_reset - 200.0).abs() < 1e-9);
    assert!(fast.full_at.unwrap().abs_diff(minute(150)) <= 1);
    assert_eq!(pace(10.0, 60).unwrap().full_at, None);
    assert_eq!(pace(0.0, 60).unwrap().percent_at_reset, 0.0);
    assert_eq!([pace(10.0, 5), pace(10.0, 300)], [None, None]);
    assert!(window(&[reading(1, 10.0, 300)], &[], 300).has_reset);
}

#[test]
fn a_dollars_share_needs_enough_rises_and_ignores_another_machines() {
    let mut readings: Vec<_> = (0..=6).map(|step| reading(step * 10, step as f64 * 2.0, 300)).collect();
    readings.push(reading(70, 60.0, 300));
    let calls: Vec<_> = (0..7).map(|step| call(step * 10 + 5, "a", 0.5)).collect();
    assert_eq!(window(&readings, &calls, 45).percent_per_dollar, None);
    assert_eq!(window(&readings, &calls, 70).percent_per_dollar, Some(4.0));
}

proptest! {
    #[test]
    fn the_parts_add_up_whatever_the_readings_and_their_order(
        readings in prop::collection::vec((0..900i64, 0..110u8, 0..4i64), 1..40),
        calls in prop::collection::vec((0..900i64, 0..3usize, prop::option::of(0..5u8)), 0..40),
    ) {
        let mut seen = std::collections::BTreeSet::new();
        let readings = readings.into_iter().filter(|(at, ..)| seen.insert(*at));
        let mut readings: Vec<_> = readings.map(|(at, used, reset)| reading(at, used.into(), reset * 300)).collect();
        let spent = |(at, session, cost): (i64, usize, Option<u8>)| Spent::new(minute(at), ["a", "b", "c"][session], cost.map(f64::from));
        let calls: Vec<_> = calls.into_iter().map(spent).collect();
        let found = window(&readings, &calls, 900);
        let sessions: f64 = found.sessions.iter().map(|share| share.used_percent).sum();
        prop_assert!((sessions + found.elsewhere_percent + found.before_readings_percent - found.used_percent).abs() < 1e-9);
        readings.reverse();
        prop_assert_eq!(window(&readings, &calls, 900), found);
    }
}
