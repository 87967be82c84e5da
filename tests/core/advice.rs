//! The verdict, and the backtest that measures it.

use carrycost::agents::Compaction;
use carrycost::policy::Verdict;
use carrycost::policy::geometry::Lamp;
use carrycost::policy::geometry::Position;
use carrycost::present::statusline::{LiveFacts, Look, render};
use carrycost::replay::{Conversation, Options, Outcome, Policy, RecordedHistory, backtest};
use carrycost::report::{Action, Advice};
use carrycost::settings::Style;
use carrycost::{Agent, Session, Settings};
use proptest::prelude::*;
use serde_json::json;

use crate::fixtures::{case_text, fed, read};
use crate::support::{Script, corpus};

pub fn options() -> Options {
    Options::under(&Settings::default())
}

pub fn steps(text: impl AsRef<[u8]>) -> Conversation {
    let mut session =
        fed(Session::new(Settings::default()).wanting(carrycost::Extent::EVERYTHING), text.as_ref());
    Conversation::of_records(&session.take_records().calls, &Settings::default()).unwrap()
}

/// The calls that a restart came before.
pub fn restarts(outcome: Outcome) -> Vec<usize> {
    outcome.restarts.into_iter().map(|(call, _)| call).collect()
}

fn replay(conversation: &Conversation, policy: Policy, options: Options) -> Outcome {
    conversation.replay(policy, options)
}

/// As the histories of files that were each read alone.
fn conversations<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>) -> Vec<Conversation> {
    let recorded = |text: T| serde_json::from_value(json!(read(text).history())).unwrap();
    RecordedHistory::conversations(texts.into_iter().map(recorded).collect())
}

pub fn growing(turns: usize) -> Script {
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go.").call(40_000);
    for _ in 0..turns {
        script.prompt("More.").calls(10, 1_500);
    }
    script
}

/// Each call: whether a prompt precedes it, whether a cold gap does, its growth, and whether it reads a file.
type Plan = Vec<(bool, bool, u64, bool)>;

fn plan(most_calls: usize) -> impl Strategy<Value = Plan> {
    prop::collection::vec(
        (any::<bool>(), prop::bool::weighted(0.2), 0..90_000u64, prop::bool::weighted(0.2)),
        1..most_calls,
    )
}

fn steps_by(plan: &[(bool, bool, u64, bool)]) -> Conversation {
    let mut script = growing(0);
    for (number, &(prompted, cold, growth, reads)) in plan.iter().enumerate() {
        script.clock += if cold { 600_000 } else { 0 };
        if prompted {
            script.prompt("Next.");
        }
        let cached = if cold { 0 } else { script.context };
        script.context += growth;
        let usage = json!({"cache_read_input_tokens": cached, "cache_creation_input_tokens": script.context - cached, "output_tokens": 300});
        let write = json!({"type": "tool_use", "id": number.to_string(), "name": "Write", "input": {"file_path": number.to_string(), "content": "x".repeat(9_000)}});
        script.reply(usage, json!(Vec::from_iter(reads.then_some(write))));
        let result = json!([{"type": "tool_result", "tool_use_id": number.to_string(), "content": "ok"}]);
        script.row(json!({"type": "user", "message": {"role": "user", "content": result}}));
    }
    steps(script.text())
}

proptest! {
    #![proptest_config(crate::resume::seeded(120))]

    #[test]
    fn hindsight_equals_brute_force(plan in plan(10)) {
        let steps = steps_by(&plan);
        let schedule = |bits: u32| Vec::from_iter((1..=plan.len()).filter(|call| bits >> (call - 1) & 1 == 1 && plan[call - 1].0));
        let costs = (0..1 << plan.len()).map(|bits| replay(&steps, Policy::Schedule(&schedule(bits)), options()).cost);
        let cheapest = costs.fold(f64::INFINITY, f64::min);
        prop_assert!((replay(&steps, Policy::Hindsight, options()).cost - cheapest).abs() < 1e-9);
    }

    #[test]
    fn the_limit_is_hindsight_with_a_prompt_before_every_call(plan in plan(40)) {
        let prompted: Plan = plan.iter().map(|&(_, cold, growth, reads)| (true, cold, growth, reads)).collect();
        let result = backtest(&[steps_by(&plan)], options());
        let limit = result.policy("limit").unwrap().cost;
        prop_assert!((limit - replay(&steps_by(&prompted), Policy::Hindsight, options()).cost).abs() < 1e-9);
        prop_assert!(result.policies.iter().all(|policy| policy.logs > 0 || policy.pings > 0 || policy.cost > limit - 1e-9));
    }

    #[test]
    fn no_policy_sees_the_coming_call_or_a_later_one(past in plan(25), cold: bool, one in plan(8), other in plan(8)) {
        let next_call = past.len() + 1;
        let chosen = |future: &Plan, policy| {
            let mut plan = [past.as_slice(), future].concat();
            (plan[past.len()].0, plan[past.len()].1) = (true, cold);
            let mut restarts = restarts(replay(&steps_by(&plan), policy, options()));
            restarts.retain(|&call| call <= next_call);
            restarts
        };
        for policy in [Policy::BetweenTurnsAt(100_000), Policy::AtLamp(Lamp::Amber), Policy::Advice, Policy::Window(90_000), crate::autopilot::RESTARTS] {
            prop_assert_eq!(chosen(&one, policy), chosen(&other, policy), "{:?}", policy);
        }
    }
}

#[test]
fn a_restart_costs_what_the_protocol_says() {
    for (cached, reading) in [(200_000, 0.5), (0, 6.25)] {
        let mut script = growing(0);
        script.call(160_000).prompt("Next.").context += 1_000;
        let usage = json!({"cache_read_input_tokens": cached, "cache_creation_input_tokens": 201_000 - cached, "output_tokens": 100});
        script.reply(usage, json!([])).call(500);
        let replayed = replay(&steps(script.text()), Policy::Schedule(&[2]), options());
        let (fresh, summary) = (40_000.0 + 25_000.0 + 1_000.0, 200_000.0 * reading + 4_000.0 * 25.0);
        let before = 200_000.0 * 6.25 + 40_000.0 * 0.5;
        let after = fresh * 6.25 + 3.0 * (fresh * 0.5 + 150.0 * 25.0) + fresh * 0.5 + 500.0 * 6.25;
        assert_eq!((restarts(replayed.clone()), replayed.contexts[3]), (vec![2], fresh + 500.0));
        assert!(
            (replayed.cost - (before + summary + after + 400.0 * 25.0) / 1e6).abs() < 1e-9,
            "{replayed:?}"
        );
    }
}

#[test]
fn after_a_restart_a_miss_writes_all_but_what_it_read_of_the_floor() {
    let mut script = growing(0);
    script.call(160_000).prompt("Next.").call(0);
    let cost = |script: &Script| replay(&steps(script.text()), Policy::Schedule(&[2]), options()).cost;
    let before = cost(&script);
    script
        .reply(json!({"cache_read_input_tokens": 90_000, "cache_creation_input_tokens": 110_000}), json!([]));
    assert!((cost(&script) - before - (40_000.0 * 0.5 + 25_000.0 * 6.25) / 1e6).abs() < 1e-9);
}

#[test]
fn never_costs_what_was_recorded_and_a_fork_is_replayed_once() {
    let (parent, mut fork) = (growing(4), growing(4));
    fork.prompt("Fork.").calls(3, 100);
    let both = backtest(&conversations([parent.text(), fork.text(), case_text("unknown-model")]), options());
    assert_eq!((both.segments, both.calls, both.unpriced_segments), (2, 44, 1));
    assert!((both.policies[0].cost - read(fork.text()).status().cost.unwrap()).abs() < 1e-9);
}

#[test]
fn the_verdict_turns_once_and_the_backtest_restarts_at_the_next_prompt() {
    let history = read(growing(12).text()).history();
    let turn = history.calls.iter().position(|call| call.verdict == Verdict::HandOff).unwrap();
    assert!(history.calls[turn..].iter().all(|call| call.verdict == Verdict::HandOff));
    let next_prompt = (turn + 1..).find(|&call| history.calls[call].after_prompt);
    assert_eq!(
        restarts(replay(&steps(growing(12).text()), Policy::Advice, options())).first().copied(),
        next_prompt
    );
}

#[test]
fn nothing_is_advised_straight_after_a_compaction() {
    let mut script = growing(12);
    assert_eq!(read(script.compact().text()).status().advice.verdict, Verdict::NotEnoughData);
    let advice = read(script.call(30_000).call(400_000).calls(3, 100).text()).status().advice;
    assert_eq!((advice.verdict, advice.away.unwrap().advises_draft), (Verdict::KeepGoing, false));
}

#[test]
fn the_three_choices_and_a_break_are_priced() {
    let advice = read(case_text("steady-red")).status().advice;
    let handoff = advice.handoff().unwrap();
    assert_eq!(
        advice.options.iter().map(|option| option.action).collect::<Vec<_>>(),
        [Action::Carry, Action::Compact, Action::Handoff]
    );
    assert_eq!((handoff.context, handoff.payback_calls), (65_000, Some(7)));
    let away = advice.away.as_ref().unwrap();
    let figures =
        [handoff.one_off_cost, handoff.saving_per_call, away.resume_cost, away.handoff_cost, away.draft_cost];
    for (figure, expected) in figures.into_iter().zip([0.35275, 0.05075, 1.040625, 0.5395, 0.46875]) {
        assert!((figure.unwrap() - expected).abs() < 1e-9, "{figure:?} is not {expected}");
    }
    assert!(advice.reason.contains("finishing it here is cheaper"));
}

#[test]
fn a_handoffs_price_follows_the_kept_files_and_the_cheaper_restart_is_named() {
    let advice = |lines| read(growing(12).read("cart.rs", lines).text()).status().advice;
    let contexts = |advice: &Advice| [1, 2].map(|option| advice.options[option].context);
    let (few, many) = (advice(100), advice(6_000));
    assert_eq!((contexts(&few), few.restart), ([65_000, 65_000], Some(Action::Handoff)));
    assert_eq!((contexts(&many), many.restart), ([65_000, 102_000], Some(Action::Compact)));
    assert_eq!([few.headline, many.headline], ["Hand off at the next break", "Compact at the next break"]);
}

#[test]
fn a_compaction_is_priced_as_the_client_makes_it() {
    let mut status = read(case_text("steady-red")).status();
    let position = Position::after_calls(166_500.0, 40_000.0, 115.0, 12.5);
    let claude = (65_000, 4_000.0 * 25.0 + 18_000.0 * 0.5 + 47_000.0 * 6.25);
    let pi_sends = 0.35 * (166_500.0 - 40_000.0 - 20_000.0);
    let pi = (85_000, 4_000.0 * 25.0 + pi_sends * 5.0 - 166_500.0 * 0.5 + 85_000.0 * 6.25);
    for (agent, (context, microdollars)) in [(Agent::Claude, claude), (Agent::Pi, pi)] {
        status.advice.basis.compaction = Compaction::of(Some(agent));
        let compact = Advice::supposing(&status, position).options[1];
        assert_eq!(compact.context, context);
        assert!((compact.one_off_cost.unwrap() - microdollars / 1e6).abs() < 1e-9, "{compact:?}");
    }
}

#[test]
fn after_a_simulated_restart_the_advice_starts_over_as_it_does_live() {
    let mut script = growing(0);
    // Misses raise the rent, and would bring the second restart forward if they were remembered.
    for _ in 0..20 {
        script.reply(json!({"cache_creation_input_tokens": 40_000, "output_tokens": 100}), json!([]));
    }
    let mut live = script.clone();
    let mut advised = Vec::new();
    for call in 21..140 {
        script.prompt("More.").call(1_500);
        if read(live.prompt("More.").text()).status().advice.verdict == Verdict::HandOff {
            advised.push(call);
            live.compact().call(66_500);
        } else {
            live.call(1_500);
        }
    }
    assert!(advised.len() > 1);
    assert_eq!(restarts(replay(&steps(script.text()), Policy::Advice, options())), advised);
}

#[test]
fn the_cache_countdown_is_the_clients_or_is_labelled() {
    let status = read(case_text("steady-red")).status();
    let last_call = status.last_call_at.unwrap();
    let line = |seconds_later: i64, expiry: Option<i64>| {
        let mut host = LiveFacts::default();
        (host.now, host.cache_expires_at) = (Some(last_call + seconds_later * 1_000), expiry);
        render(Some(&status), &host, Look { style: Style::Plain, ..Look::default() })
    };
    assert!(line(60, None).contains("cache warm 4m (est.) ·"));
    assert!(line(600, Some(last_call + 3_600_000)).contains("cache warm 50m ·"));
    assert!(line(600, None).contains("cache cold (est.) ·"));
}

#[test]
fn an_unknown_price_gives_advice_without_money() {
    let status = read(case_text("steady-red").replace("claude-opus-4-6", "house-model-7")).status();
    let said =
        json!(status.advice).to_string() + &render(Some(&status), &LiveFacts::default(), Look::default());
    assert_eq!(
        (status.advice.verdict, status.advice.handoff().unwrap().one_off_cost),
        (Verdict::HandOff, None)
    );
    assert!(!said.contains('$') && said.contains("102k tokens a call"), "{said}");
}

#[test]
fn reluctance_asks_for_fewer_restarts() {
    let reluctant = Settings::from_toml("reluctance = 3", "settings").unwrap();
    let restarts = |options| replay(&steps(growing(40).text()), Policy::Advice, options).restarts.len();
    assert!(restarts(Options::under(&reluctant)) < restarts(options()));
    let text = growing(6).text();
    let verdicts = [read(&text), fed(Session::new(reluctant), text.as_bytes())]
        .map(|session| session.status().advice.verdict);
    assert_eq!(verdicts, [Verdict::HandOff, Verdict::KeepGoing]);
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn on_the_corpus_the_advice_comes_close_to_hindsight() {
    let corpus = corpus();
    let files = std::fs::read_dir(corpus.join("claude"))
        .unwrap()
        .filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    let result = backtest(&conversations(files), options());
    let [others @ .., advice, hindsight] = &result.policies[..8] else { panic!("too few policies") };
    assert!(
        advice.share >= Some(0.94) && advice.restarts <= hindsight.restarts && advice.worst_segment <= 0.1,
        "{advice:?}"
    );
    assert!(others.iter().all(|other| other.saving < advice.saving));
    assert!(result.withdrawn * 10 <= result.advised);
}
