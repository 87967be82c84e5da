//! What changed between two periods: each cause by hand, and all of them together.

use std::sync::{Arc, LazyLock};

use carrycost::query::{
    CallSet, CauseKind, Comparison, Day, Period, Query, Summing, Utc, Zone, audit, compare,
};
use carrycost::record::{Call, CallId, MissCause, Note, ThreadKind, Tier};
use carrycost::{Extent, Session, Settings, Tokens};
use proptest::prelude::*;
use proptest::sample::select;

use crate::fixtures::{fed, started};
use crate::resume::seeded;
use crate::support::START;

const HOUR: i64 = 3_600_000;

/// 10:00 UTC on that day of December 2026.
fn december(day: i64) -> i64 {
    START + (day - 1) * 24 * HOUR
}

/// $0.10 of Opus 4.6: $0.05 to read 100k, $0.025 to write 4k, and $0.025 for 1k of output.
fn usual(day: i64) -> Call {
    static READ: LazyLock<Call> = LazyLock::new(|| {
        let session = Session::new(Settings::default()).wanting(Extent::ACCOUNT);
        fed(session, started().text()).take_records().calls.remove(0)
    });
    let mut call = Call { note: None, ..READ.clone() };
    call.usage.tokens =
        Tokens { cache_read: 100_000, cache_write_5m: 4_000, output: 1_000, ..Tokens::default() };
    (call.usage.at, call.usage.context) = (Some(december(day)), 104_000);
    call
}

fn ten(day: i64) -> Vec<Call> {
    vec![usual(day); 10]
}

fn miss(call: &mut Call) {
    let tokens = &mut call.usage.tokens;
    let previous = std::mem::take(&mut tokens.cache_read);
    tokens.cache_write_5m += previous;
    call.note = Some(Arc::new(Note { number: 2, previous, miss: Some(MissCause::Pause), ..Note::default() }));
}

fn set_of(mut calls: Vec<Call>) -> CallSet {
    for (number, call) in calls.iter_mut().enumerate() {
        call.id = CallId(number as u64);
    }
    let mut set = CallSet::default();
    set.add(calls);
    set
}

fn of_period(period: &str, now: i64) -> Query {
    Query { period: Period::asked(Some(period), None, None, Day::at(now, &Utc)).unwrap(), ..Query::default() }
}

fn asked(query: &Query, now: i64, zone: &dyn Zone, calls: Vec<Call>) -> Option<Comparison> {
    let calls = set_of(calls);
    let mut comparison = compare(query, &Settings::default(), zone, now, &|visit| calls.each_session(visit))?;
    comparison.reword();
    Some(comparison)
}

/// 4 December beside the 3rd.
fn compared(before: Vec<Call>, after: Vec<Call>) -> Comparison {
    asked(&of_period("2026-12-04", december(9)), december(9), &Utc, [before, after].concat()).unwrap()
}

/// Ten usual calls, and then ten of which the first `count` are changed.
fn with_change(count: usize, change: impl Fn(&mut Call)) -> Comparison {
    let mut after = ten(4);
    after[..count].iter_mut().for_each(change);
    compared(ten(3), after)
}

/// Every other cause must be 0.
#[track_caller]
fn assert_causes(comparison: &Comparison, wanted: &[(CauseKind, f64)]) {
    let found = Vec::from_iter(comparison.causes.iter().filter(|cause| cause.cost != 0.0));
    let found = Vec::from_iter(found.iter().map(|cause| (cause.name, (cause.cost * 1e8).round() / 1e8)));
    assert_eq!(found, wanted);
}

#[test]
fn the_same_calls_have_no_cause() {
    let same = compared(ten(3), ten(4));
    assert_causes(&same, &[]);
    assert_eq!(same.words.headline, "About the same as $1.00 in the day before.");
}

#[test]
fn more_or_fewer_calls() {
    let more = compared(ten(3), vec![usual(4); 15]);
    assert_causes(&more, &[(CauseKind::Calls, 0.5)]);
    assert_eq!(
        more.words.headline,
        "Up $0.50 (50%) from $1.00 in the day before. Largest cause: more calls (+$0.50)."
    );
    assert_causes(&compared(ten(3), vec![usual(4); 4]), &[(CauseKind::Calls, -0.6)]);
    assert_causes(&compared(ten(3), Vec::new()), &[(CauseKind::Calls, -1.0)]);
}

#[test]
fn larger_contexts() {
    // 60k more to read at $0.50 a million, ten times.
    assert_causes(
        &with_change(10, |call| call.usage.tokens.cache_read = 160_000),
        &[(CauseKind::Context, 0.3)],
    );
}

#[test]
fn the_mix_of_models_tiers_and_lifetimes() {
    // Sonnet costs three fifths, fast mode six times, and an hour's write $3.75 a million more.
    let sonnet = with_change(5, |call| call.model = "claude-sonnet-4-6".into());
    assert_causes(&sonnet, &[(CauseKind::Mix, -0.2)]);
    assert_eq!(sonnet.causes[0].note, "claude-sonnet-4-6: 0% to 50% of calls");
    assert_causes(&with_change(1, |call| call.usage.tier = Tier::Fast), &[(CauseKind::Mix, 0.5)]);
    let hour = with_change(10, |call| {
        call.usage.tokens.cache_write_1h = std::mem::take(&mut call.usage.tokens.cache_write_5m);
    });
    assert_causes(&hour, &[(CauseKind::Mix, 0.15)]);
}

#[test]
fn a_new_list_price() {
    // On 4 December, Groq's input went from $0.15 a million to $0.33.
    let calls = |day, count| {
        let mut call = Call { model: "gpt-oss-120b".into(), provider: Some("groq".into()), ..usual(day) };
        call.usage.tokens = Tokens { input: 100_000, ..Tokens::default() };
        vec![call; count]
    };
    assert_causes(&compared(calls(3, 10), calls(4, 10)), &[(CauseKind::Prices, 0.18)]);
    assert_causes(
        &compared(calls(3, 10), calls(4, 20)),
        &[(CauseKind::Prices, 0.36), (CauseKind::Calls, 0.15)],
    );
}

#[test]
fn cache_misses() {
    // Twice 100k at $6.25 a million in place of $0.50.
    assert_causes(&with_change(2, miss), &[(CauseKind::Misses, 1.15)]);
}

#[test]
fn output() {
    assert_causes(&with_change(10, |call| call.usage.tokens.output = 3_000), &[(CauseKind::Output, 0.5)]);
}

fn beside(thread: &str, kind: ThreadKind) -> Call {
    Call { thread: thread.into(), kind, ..usual(4) }
}

#[test]
fn subagents_pay_for_their_own_compactions_and_the_main_thread_for_its_side_calls() {
    let others = vec![
        beside("a1", ThreadKind::Subagent),
        beside("a1", ThreadKind::Compaction),
        beside("", ThreadKind::Compaction),
        beside("log", ThreadKind::CacheWarming),
        beside("log", ThreadKind::Aside),
    ];
    let comparison = compared(ten(3), [ten(4), others.clone()].concat());
    assert_causes(&comparison, &[(CauseKind::SideCalls, 0.3), (CauseKind::Subagents, 0.2)]);
    let calls = set_of(others);
    let audit = audit(&Query::default(), &Settings::default(), &Utc, &|visit| calls.each_session(visit));
    let parts = audit.account.parts.iter().filter(|part| part.cost > 0.0);
    let cents = Vec::from_iter(parts.map(|part| (&*part.name, (part.cost * 100.0).round())));
    assert_eq!(cents, [("subagents", 20.0), ("side_calls", 30.0)]);
}

#[test]
fn fees_and_calls_that_only_the_client_priced() {
    assert_causes(&with_change(2, |call| call.usage.searches = 3), &[(CauseKind::Fees, 0.06)]);
    let mut own = Call { model: "homemade".into(), ..usual(4) };
    own.usage.recorded_cost = Some(0.7);
    assert_causes(&compared(ten(3), [ten(4), vec![own]].concat()), &[(CauseKind::Unsplit, 0.7)]);
}

#[test]
fn several_causes_at_once() {
    // Ten more calls at the old $0.10; then twenty times 60k more at Opus's price; then Sonnet's two fifths off $0.13.
    let mut call = Call { model: "claude-sonnet-4-6".into(), ..usual(4) };
    call.usage.tokens.cache_read = 160_000;
    let wanted = [(CauseKind::Mix, -1.04), (CauseKind::Calls, 1.0), (CauseKind::Context, 0.6)];
    let comparison = compared(ten(3), vec![call; 20]);
    assert_causes(&comparison, &wanted);
    assert!(comparison.words.headline.ends_with("Largest cause: more calls (+$1.00)."));
}

#[test]
fn the_movers_are_ranked_whatever_their_sign_and_follow_the_filter() {
    let work = |name: &str, day, count| {
        vec![Call { session: name.into(), project: Some(format!("/srv/{name}").into()), ..usual(day) }; count]
    };
    let calls =
        [work("shop", 3, 9), work("shop", 4, 1), work("blog", 4, 3), work("idle", 3, 2), work("idle", 4, 2)];
    let all = compared(calls.concat(), Vec::new());
    for movers in [&all.projects, &all.sessions] {
        let moves = Vec::from_iter(movers.iter().map(|mover| (&*mover.label, mover.before, mover.after)));
        assert_eq!(moves, [("shop", 0.9, 0.1), ("blog", 0.0, 0.3)]);
    }
    let query = Query { projects: Some(vec!["/srv/blog".into()]), ..of_period("2026-12-04", december(9)) };
    let blog = asked(&query, december(9), &Utc, calls.concat()).unwrap();
    assert_causes(&blog, &[(CauseKind::Calls, 0.3)]);
    assert_eq!((blog.is_fair, &*blog.words.headline), (true, "There were no calls in the day before."));
}

#[test]
fn each_kind_of_period_has_its_earlier_one() {
    // It is Wednesday, 16 December.
    for (period, wanted) in [
        ("last week", "2026-12-07 to 2026-12-13 beside 2026-11-30 to 2026-12-06"),
        ("this week", "2026-12-14 to 2026-12-16 beside 2026-12-07 to 2026-12-09"),
        ("this month", "2026-12-01 to 2026-12-16 beside 2026-11-01 to 2026-11-16"),
        ("november", "2026-11-01 to 2026-11-30 beside 2026-10-01 to 2026-10-31"),
        ("q3", "2026-07-01 to 2026-09-30 beside 2026-04-01 to 2026-06-30"),
        ("7d", "2026-12-10 to 2026-12-16 beside 2026-12-03 to 2026-12-09"),
        ("today", "2026-12-16 beside 2026-12-15"),
    ] {
        let comparison = asked(&of_period(period, december(16)), december(16), &Utc, ten(3));
        assert_eq!(comparison.unwrap().words.periods, wanted);
    }
    for period in ["all", "2027-02"] {
        assert_eq!(asked(&of_period(period, december(16)), december(16), &Utc, ten(3)), None);
    }
    let period = Period::typed(Some("this week"), None, Day::at(december(16), &Utc)).unwrap();
    let since = asked(&Query { period, ..Query::default() }, december(16), &Utc, ten(3)).unwrap();
    assert_eq!(since.earlier.since.to_string(), "2026-12-07");
}

#[test]
fn a_running_period_meets_the_earlier_one_at_the_same_time_of_day() {
    struct FallsBack;
    impl Zone for FallsBack {
        fn offset_at(&self, at: i64) -> i32 {
            if at < december(13) { 3_600 } else { 0 }
        }
    }
    let at = |hours: i64| {
        let mut call = usual(9);
        call.usage.at = Some(december(9) + hours * HOUR);
        call
    };
    let (calls, now) = (vec![usual(1), usual(7), at(-2), at(0), at(2), usual(15)], december(16) + 60_000);
    let plain = asked(&of_period("this week", now), now, &Utc, calls.clone()).unwrap();
    assert_eq!((plain.is_running, plain.earlier.calls), (true, 3));
    assert!(plain.words.headline.contains("from $0.30 at this point of the week before"));
    assert_eq!(asked(&of_period("this week", now), now, &FallsBack, calls).unwrap().earlier.calls, 2);
}

#[test]
fn a_short_history_or_unknown_prices_claim_no_change() {
    let codex = Call { agent: "codex", session: "x".into(), ..usual(1) };
    let calls = [vec![codex], ten(5), ten(8), ten(9)].concat();
    let short = asked(&of_period("last week", december(16)), december(16), &Utc, calls).unwrap();
    assert!(!short.is_fair);
    assert_eq!(short.words.headline, "No fair comparison yet: Claude Code's history begins on 2026-12-05.");

    let unknown = with_change(8, |call| call.model = "homemade".into());
    assert_eq!((unknown.is_fair, unknown.later.unpriced_calls), (false, 8));
    assert_eq!(unknown.words.headline, "No fair comparison: no price for 8 of both periods' 20 calls.");

    let stray = Call { model: "homemade".into(), ..usual(3) };
    let nearly = compared([ten(3), ten(3), vec![stray]].concat(), ten(4));
    assert!(nearly.words.headline.starts_with("Down about $1.00 (50%) from at least $2.00"));
}

fn any_call() -> impl Strategy<Value = Call> {
    let models = ["claude-opus-4-6", "claude-sonnet-4-6", "gpt-oss-120b", "homemade", "some:free"];
    let kinds = [&[ThreadKind::Main; 6], ThreadKind::ALL].concat();
    let what = (select(models.to_vec()), select(kinds), select(Tier::ALL), select(vec!["", "a", "b"]));
    let counts = prop::array::uniform5(prop_oneof![Just(0), 0..300_000u64]);
    let extras = (0..3u16, prop::option::weighted(0.3, 0.01..2.0), any::<bool>());
    (2..6i64, what, counts, extras).prop_map(|(day, (model, kind, tier, thread), counts, extras)| {
        let mut call = Call { model: model.into(), kind, thread: thread.into(), ..usual(day) };
        call.provider = (model == "gpt-oss-120b").then(|| "groq".into());
        let [input, cache_read, cache_write_5m, cache_write_1h, output] = counts;
        let usage = &mut call.usage;
        usage.tokens = Tokens { input, cache_read, cache_write_5m, cache_write_1h, output };
        (usage.context, usage.tier) = (usage.tokens.prompt(), tier);
        (usage.searches, usage.recorded_cost) = (extras.0, extras.1);
        if extras.2 {
            miss(&mut call);
        }
        call
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_causes_add_up_to_the_difference_of_two_usage_reports(calls in prop::collection::vec(any_call(), 0..60)) {
        let settings = Settings::default();
        let [before, after] = ["2026-12-03", "2026-12-04"].map(|day| {
            let query = of_period(day, december(9));
            let mut summing = Summing::new(&query, &settings, &Utc);
            calls.iter().for_each(|call| summing.add(call));
            summing.report().total.priced_cost
        });
        let comparison = compared(calls, Vec::new());
        prop_assert_eq!((comparison.before, comparison.after), (before, after));
        let sum: f64 = comparison.causes.iter().map(|cause| cause.cost).sum();
        prop_assert!((sum - (after - before)).abs() < 1e-9, "{sum} is not {after} - {before}");
        let cents = |dollars: f64| (dollars * 100.0).round();
        prop_assert_eq!(cents(comparison.rounded_causes().iter().sum()), cents(after) - cents(before));
    }
}
