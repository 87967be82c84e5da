//! The autopilot's rule, live and in the replay, and its forecast.

use carrycost::policy::autopilot::{Levers, Moment, Pings, RestartKind};
use carrycost::replay::{Conversation, Forecast, Means, Options, Policy, Steering, backtest, forecast};
use carrycost::{Agent, Session, Settings};
use proptest::prelude::*;
use serde_json::json;

use crate::advice::{growing, options, steps};
use crate::fixtures::{fed, read};
use crate::support::Script;
use crate::support::rollout::Rollout;

pub const RESTARTS: Policy = Policy::Autopilot { pings: NO_PINGS, logs: true, summaries: true };
const NO_PINGS: Pings = Pings { five_minutes: 0, one_hour: 0 };
const MINUTE: i64 = 60_000;

fn begun(floor: u64) -> Script {
    let mut script = Script::in_folder("/srv/shop");
    script.prompt("Go.").call(floor);
    script
}

fn due(script: &Script, moment: Moment) -> Option<RestartKind> {
    read(script.text()).status().outlook()?.restart(moment)
}

/// A prompt after so many minutes, whose call finds the cache expired.
fn cold_return(script: &mut Script, minutes: i64) -> &mut Script {
    script.clock += minutes * MINUTE;
    let whole = std::mem::take(&mut script.context) + 100;
    script.prompt("Back.").call(whole)
}

fn claude_forecast(sessions: &[Conversation], means: Means) -> Forecast {
    forecast(sessions, Agent::Claude, (means, None), options()).unwrap()
}

fn levers(sessions: &[Conversation], means: Means) -> Levers {
    let Steering::Levers(levers) = claude_forecast(sessions, means).steering else { panic!("no levers") };
    levers
}

proptest! {
    #![proptest_config(crate::resume::seeded(25))]

    /// The live session resumes a checkpoint before every call, as it does when a plugin asks.
    #[test]
    fn the_replay_restarts_where_a_live_session_does(
        floor in 5_000..90_000u64,
        allowance in 5_000..60_000u64,
        calls in prop::collection::vec((prop::bool::weighted(0.03), 0..5_000u64), 150..250),
    ) {
        let mut plain = begun(floor);
        for &(prompted, growth) in &calls {
            if prompted {
                plain.prompt("Next.");
            }
            plain.call(growth);
        }
        let replayed = steps(plain.text()).replay(RESTARTS, Options { allowance: allowance as f64, ..options() });
        let mut settings = Settings::default();
        settings.allowances.set(Agent::Claude, RestartKind::Summary, allowance);
        settings.allowances.set(Agent::Claude, RestartKind::Log, allowance - 5_000);
        let (mut script, mut rows_read, mut made) = (begun(floor), 0, Vec::new());
        let mut checkpoint = Session::new(settings.clone()).checkpoint();
        for (call, &(prompted, growth)) in (1..).zip(&calls) {
            let mut session = Session::new(settings.clone()).resume(&checkpoint).unwrap();
            for row in &script.rows[rows_read..] {
                session.push(format!("{row}\n").as_bytes());
            }
            (checkpoint, rows_read) = (session.checkpoint(), script.rows.len());
            let moment = if prompted { Moment::Prompt } else { Moment::Step };
            if prompted {
                script.prompt("Next.");
            }
            match session.status().outlook().unwrap().restart(moment) {
                Some(kind) => {
                    made.push((call, kind));
                    script.compact().call(replayed.contexts[call] as u64)
                }
                None => script.call(growth),
            };
        }
        prop_assert!(!made.is_empty());
        prop_assert_eq!(made, replayed.restarts);
    }
}

#[test]
fn with_no_call_there_is_nothing_to_judge_by() {
    assert_eq!(read(Script::in_folder("/srv/shop").prompt("Go.").text()).status().outlook(), None);
    assert_eq!(read("not a transcript\n").status().outlook(), None);
}

#[test]
fn a_cold_log_comes_first_then_a_warm_one_and_a_summary_last() {
    let at = |turns| [Moment::ColdPrompt, Moment::Prompt, Moment::Step].map(|it| due(&growing(turns), it));
    let (log, summary) = (Some(RestartKind::Log), Some(RestartKind::Summary));
    assert_eq!(at(2), [None, None, None]);
    assert_eq!(at(3), [log, None, None]);
    assert_eq!(at(6), [log, log, None]);
    assert_eq!(at(12), [log, log, summary]);
}

#[test]
fn no_restart_follows_another_at_once() {
    let mut script = growing(12);
    assert_eq!(due(script.compact().prompt("Go on."), Moment::ColdPrompt), None);
    assert_eq!(due(script.call(60_000).calls(4, 60_000), Moment::ColdPrompt), None);
    assert_eq!(due(script.call(100), Moment::ColdPrompt), Some(RestartKind::Log));
}

#[test]
fn reluctance_and_a_learned_allowance_put_each_kind_off_apart() {
    let from = |settings| {
        let outlook = fed(Session::new(settings), growing(4).text().as_bytes()).status().outlook().unwrap();
        (outlook.log_from, outlook.summary_from)
    };
    let learned = |agent, kind| {
        let mut settings = Settings::default();
        settings.allowances.set(agent, kind, 60_000);
        from(settings)
    };
    let (log, summary) = from(Settings::default());
    let reluctant = from(Settings::from_toml("reluctance = 2", "settings").unwrap());
    assert!(reluctant.0 > log && reluctant.1 > summary);
    let after_logs = learned(Agent::Claude, RestartKind::Log);
    assert!(after_logs.0 > log + 40_000.0 && after_logs.1 == summary);
    let after_summaries = learned(Agent::Claude, RestartKind::Summary);
    assert!(after_summaries.0 == log && after_summaries.1 > summary + 35_000.0);
    assert_eq!(learned(Agent::Codex, RestartKind::Log), (log, summary));
}

#[test]
fn pings_are_paid_for_in_every_pause_and_turn_a_miss_into_a_hit() {
    let gain = |minutes| {
        let conversation = steps(cold_return(&mut begun(100_000), minutes).text());
        let pings = Pings { five_minutes: 2, one_hour: 0 };
        let warm = conversation.replay(Policy::Autopilot { pings, logs: false, summaries: false }, options());
        (warm.pings, ((conversation.replay(Policy::Never, options()).cost - warm.cost) * 1e6).round())
    };
    // In millionths of a dollar: a token costs 0.5 to read and 6.25 to write. Two pings follow the last call.
    assert_eq!(gain(7), (3, 100_000.0 * (5.75 - 0.5) - 2.0 * 100_100.0 * 0.5));
    assert_eq!(gain(20), (4, -2.0 * 200_100.0 * 0.5));
}

#[test]
fn the_number_of_pings_comes_from_the_users_own_pauses() {
    let pings = |sessions: usize, minutes| {
        let session = |_| steps(cold_return(&mut begun(50_000), minutes).text());
        levers(&Vec::from_iter((0..sessions).map(session)), Means::Lossless).pings.five_minutes
    };
    assert_eq!([pings(10, 7), pings(10, 16), pings(10, 600)], [1, 3, 0]);
    assert_eq!(pings(9, 600), Pings::USUAL.five_minutes);
}

#[test]
fn only_tools_that_a_long_history_never_calls_are_deferred() {
    let deferred = |sessions: usize| {
        let session = |number| {
            let tool = if number == 3 { "AskUserQuestion" } else { "Bash" };
            steps(begun(30_000).tool(tool, json!({}), "An answer of some length.").call(100).text())
        };
        levers(&Vec::from_iter((0..sessions).map(session)), Means::All).deferred_tools
    };
    assert_eq!(deferred(10), ["Workflow", "ScheduleWakeup", "ReportFindings", "ListAgents", "Agent"]);
    assert!(deferred(9).is_empty());
}

#[test]
fn the_levers_add_up_to_the_backtests_figure_and_the_lossless_ones_restart_nothing() {
    let sessions =
        [steps(cold_return(&mut growing(2), 7).calls(200, 1_500).text()), steps(growing(30).text())];
    let (all, lossless) =
        (claude_forecast(&sessions, Means::All), claude_forecast(&sessions, Means::Lossless));
    let (parts, result) = (all.by_lever(&sessions, options()), backtest(&sessions, options()));
    assert!(parts.pings != 0.0 && parts.logs > 0.0 && parts.summaries > 0.0, "{parts:?}");
    for (name, forecast) in [("autopilot", &all), ("lossless", &lossless)] {
        let policy = result.policy(name).unwrap();
        assert!((policy.saved - forecast.saved).abs() < 1e-9);
        assert_eq!(
            (policy.logs, policy.summaries, policy.pings),
            (forecast.logs, forecast.summaries, forecast.pings)
        );
    }
    assert_eq!((lossless.logs, lossless.summaries), (0, 0));
    assert!((lossless.saved - parts.floor - parts.pings).abs() < 1e-9);
}

#[test]
fn a_learned_allowance_reaches_the_advice_of_its_own_agent() {
    let fresh = |agent| {
        let mut settings = Settings::default();
        settings.allowances.set(agent, RestartKind::Summary, 60_000);
        fed(Session::new(settings), growing(12).text().as_bytes()).status().advice.options[1].context
    };
    assert_eq!([fresh(Agent::Claude), fresh(Agent::Codex)], [100_000, 65_000]);
}

#[test]
fn a_fixed_size_gets_most_of_the_best_ones_saving_from_fewer_summaries() {
    let rollout = |calls| {
        [steps(Rollout::new("s", "/srv/shop").settings(json!({})).call(20_000).calls(calls, 1_500).text())]
    };
    let (long, short) = (rollout(400), rollout(10));
    let of = |sessions: &[Conversation], means| forecast(sessions, Agent::Codex, (means, None), options());
    let result = backtest(&long, options());
    let [window, autopilot] = ["window", "autopilot"].map(|name| result.policy(name).unwrap());
    assert!((0.8..0.9).contains(&(autopilot.saved / window.saved)), "{autopilot:?} against {window:?}");
    assert!(2 * autopilot.summaries < window.summaries);
    assert!((autopilot.saved - of(&long, Means::All).unwrap().saved).abs() < 1e-9);
    assert_eq!(of(&short, Means::All).unwrap().steering, Steering::Nothing);
    assert_eq!(of(&long, Means::Lossless), None);
}
