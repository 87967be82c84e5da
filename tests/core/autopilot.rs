//! The autopilot's decision, and the backtest's policies that may restart at any call.

use carrycost::policy::autopilot::{Decision, HEADROOM_TOKENS, Request};
use carrycost::replay::{Options, Policy, backtest, forecast};
use carrycost::{Agent, Session, Settings};
use proptest::prelude::*;
use serde_json::json;

use crate::advice::{growing, options, restarts, steps};
use crate::fixtures::{fed, read};
use crate::support::Script;
use crate::support::rollout::Rollout;

const FAR: u64 = 10_000_000;

fn begun(floor: u64) -> Script {
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go.").call(floor);
    script
}

fn decision(script: &Script) -> Decision {
    read(script.text()).autopilot(&Request::below(FAR))
}

/// Plays a client whose hook resumes a checkpoint before every call.
struct Client {
    script: Script,
    settings: Settings,
    checkpoint: Vec<u8>,
    rows_read: usize,
}

impl Client {
    fn new(script: Script, settings: Settings) -> Self {
        Self { script, checkpoint: Session::new(settings.clone()).checkpoint(), settings, rows_read: 0 }
    }

    fn ask(&mut self, ceiling: u64) -> Decision {
        let mut session = Session::new(self.settings.clone()).resume(&self.checkpoint).unwrap();
        for row in &self.script.rows[self.rows_read..] {
            session.push(format!("{row}\n").as_bytes());
        }
        (self.checkpoint, self.rows_read) = (session.checkpoint(), self.script.rows.len());
        session.autopilot(&Request::below(ceiling))
    }

    /// Makes a call for each growth, and compacts to `fresh` whenever the hook lets it. Returns those calls.
    fn work(mut self, calls: &[(bool, u64)], fresh: u64) -> Vec<usize> {
        let mut compactions = Vec::new();
        for (call, &(prompted, growth)) in (1..).zip(calls) {
            if prompted {
                self.script.prompt("Next.");
            }
            if self.ask(FAR).lets_through() {
                compactions.push(call);
                self.script.compact().call(fresh + growth);
            } else {
                self.script.call(growth);
            }
        }
        compactions
    }
}

fn steady(settings: Settings, floor: u64, fresh: u64) -> Vec<usize> {
    Client::new(begun(floor), settings).work(&[(false, 1_500); 300], fresh)
}

proptest! {
    #![proptest_config(crate::resume::seeded(40))]

    #[test]
    fn the_backtest_names_every_call_that_the_hook_lets_through(
        floor in 5_000..90_000u64,
        allowance in 5_000..60_000u64,
        calls in prop::collection::vec((prop::bool::weighted(0.15), 0..5_000u64), 150..250),
    ) {
        let mut uncompacted = begun(floor);
        for &(prompted, growth) in &calls {
            if prompted {
                uncompacted.prompt("Next.");
            }
            uncompacted.call(growth);
        }
        let named = steps(uncompacted.text()).replay(Policy::Rule, Options { allowance: allowance as f64, ..options() });
        let mut settings = Settings::default();
        settings.allowances.set(Agent::Claude, allowance);
        let let_through = Client::new(begun(floor), settings).work(&calls, floor + allowance);
        prop_assert!(!let_through.is_empty());
        prop_assert_eq!(let_through, restarts(named));
    }

    /// Each call gains its predecessor's output, a tool's result or a prompt, and what the client adds unseen.
    #[test]
    fn the_context_never_passes_the_ceiling(
        floor in 5_000..60_000u64,
        ceiling in 80_000..250_000u64,
        reluctance in 1..50u32,
        calls in prop::collection::vec((any::<bool>(), 0..8_000u64, 0..30_000u64, 0..HEADROOM_TOKENS), 30..60),
    ) {
        let settings = Settings::from_toml(&format!("reluctance = {reluctance}"), "settings").unwrap();
        let (mut client, mut context, mut held) = (Client::new(begun(floor), settings), floor, 0);
        for (id, (is_typed, output, arriving, unseen)) in calls.into_iter().enumerate() {
            let usage = json!({"cache_read_input_tokens": context, "output_tokens": output});
            let (id, text) = (id.to_string(), "x".repeat(2 * arriving as usize));
            if is_typed {
                client.script.reply(usage, json!([])).prompt(&text);
            } else {
                let result = json!([{"type": "tool_result", "tool_use_id": id, "content": text}]);
                client.script.reply(usage, json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {}}]));
                client.script.row(json!({"type": "user", "message": {"role": "user", "content": result}}));
            }
            if client.ask(ceiling).lets_through() {
                client.script.compact();
                context = floor;
            } else {
                (context, held) = (context + output + arriving + unseen, held + 1);
                prop_assert!(context < ceiling, "{context} is past {ceiling}");
            }
        }
        prop_assert!(held > 0);
    }
}

#[test]
fn with_nothing_to_judge_by_it_lets_through() {
    assert_eq!(decision(Script::in_folder("/srv/shop").prompt("Go.")), Decision::CannotJudge);
    assert_eq!(read("not a transcript\n").autopilot(&Request::below(FAR)), Decision::CannotJudge);
    assert!(Decision::CannotJudge.lets_through());
}

#[test]
fn a_due_compaction_stays_due_and_is_never_followed_by_another() {
    let mut script = growing(10);
    assert_eq!(decision(&script), Decision::Pays);
    assert_eq!(decision(script.call(30_000)), Decision::Pays);
    assert_eq!(decision(script.compact().prompt("Go on.")), Decision::TooEarly);
}

#[test]
fn a_high_floor_a_poor_compaction_or_reluctance_puts_the_next_one_off() {
    let gap = |compactions: Vec<usize>| compactions[1] - compactions[0];
    let usual = gap(steady(Settings::default(), 20_000, 45_000));
    assert!(usual >= 30, "{usual}");
    assert!(gap(steady(Settings::default(), 95_000, 120_000)) > usual);
    assert!(gap(steady(Settings::default(), 20_000, 105_000)) > usual);
    assert!(gap(steady(Settings::from_toml("reluctance = 2", "settings").unwrap(), 20_000, 45_000)) > usual);
}

#[test]
fn near_the_point_it_prefers_a_natural_break() {
    let mut script = begun(30_000);
    script.compact().call(30_000);
    let first_due = steady(Settings::default(), 30_000, 30_000);
    // Two calls short of where it would be due, less the tool's own call.
    script.calls(first_due[1] - first_due[0] - 2, 1_500);
    let after = |name, input| decision(script.clone().tool(name, input, "ok"));
    assert_eq!(after("Bash", json!({"command": "git status && echo commit"})), Decision::TooEarly);
    assert_eq!(
        after("TodoWrite", json!({"todos": [{"content": "Test", "status": "pending"}]})),
        Decision::TooEarly
    );

    assert_eq!(after("Bash", json!({"command": "git add . && git -C shop commit -m Done"})), Decision::Pays);
    assert_eq!(
        after("TodoWrite", json!({"todos": [{"content": "Test", "status": "completed"}]})),
        Decision::Pays
    );
    assert_eq!(after("TaskUpdate", json!({"taskId": "1", "status": "completed"})), Decision::Pays);
    assert_eq!(decision(script.clone().prompt("Next.")), Decision::Pays);

    script.tool("Bash", json!({"command": "git commit"}), "nothing to commit");
    script.rows.last_mut().unwrap()["message"]["content"][0]["is_error"] = json!(true);
    assert_eq!(decision(&script), Decision::TooEarly);
}

#[test]
fn a_session_that_ends_at_its_first_compaction_loses_little() {
    for growth in [500, 2_000, 8_000, 30_000] {
        let first =
            restarts(steps(begun(30_000).calls(300, growth).text()).replay(Policy::Rule, options()))[0];
        let result = backtest(&[steps(begun(30_000).calls(first, growth).text())], options());
        let loss = result.policy("autopilot").unwrap().worst_segment;
        assert!(loss > 0.0 && loss <= 0.2, "{loss} at a growth of {growth}");
    }
}

#[test]
fn a_subagent_is_judged_by_its_own_context() {
    let ask = |subagent: &Script| {
        let rows = subagent.text().replace("\"cwd\"", "\"isSidechain\":true,\"cwd\"");
        [read(&rows), fed(Session::new(Settings::default()).wanting(carrycost::Extent::OWN_HISTORY), &rows)]
            .map(|session| session.autopilot(&Request::below(FAR)))
    };
    let mut long = growing(10);
    assert_eq!(ask(&growing(2)), [Decision::CannotJudge, Decision::TooEarly]);
    assert_eq!(ask(&long), [Decision::CannotJudge, Decision::Pays]);
    assert_eq!(ask(long.compact().call(150_000))[1], Decision::TooEarly);
}

#[test]
fn a_learned_allowance_reaches_the_advice_of_its_own_agent() {
    let fresh = |agent| {
        let mut settings = Settings::default();
        settings.allowances.set(agent, 60_000);
        fed(Session::new(settings), growing(12).text().as_bytes()).status().advice.options[1].context
    };
    assert_eq!([fresh(Agent::Claude), fresh(Agent::Codex)], [100_000, 65_000]);
}

#[test]
fn a_fixed_size_is_the_backtests_best_window_and_none_for_short_sessions() {
    let rollout = |calls| {
        [steps(Rollout::new("s", "/srv/shop").settings(json!({})).call(20_000).calls(calls, 1_500).text())]
    };
    let (long, short) = (rollout(400), rollout(10));
    let (forecast_of, result) =
        (|sessions| forecast(sessions, Agent::Codex, None, options()).unwrap(), backtest(&long, options()));
    let [window, autopilot] = ["window", "autopilot"].map(|name| result.policy(name).unwrap());
    assert_eq!(forecast_of(&long).policy, Policy::Window(window.size.unwrap()));
    assert!(
        [window.saved, autopilot.saved].iter().all(|saved| (saved - forecast_of(&long).saved).abs() < 1e-9)
    );
    assert_eq!(forecast_of(&short).policy, Policy::Never);
}
