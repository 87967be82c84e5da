//! Sessions and turns, as `carrycost hook` records them.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::work_agent::{Agent, card, cards, exclusions, now, state};

const MINUTE: i64 = 60_000;

fn interrupt() -> Value {
    json!({"type": "user", "message": {"content": [{"type": "text", "text": "[Request interrupted by user for tool use]"}]}})
}

fn reply(stop_reason: &str) -> Value {
    json!({"type": "assistant", "message": {"model": "claude-opus-4-6", "stop_reason": stop_reason, "content": []}})
}

fn codex(kind: &str) -> Value {
    json!({"type": "event_msg", "payload": {"type": kind}})
}

fn minutes(sandbox: &Sandbox) -> f64 {
    card(sandbox, "s1")["minutes"].as_f64().unwrap().round()
}

#[test]
fn a_session_is_a_task_and_a_resume_a_new_incarnation() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.send("SessionStart", json!({"source": "startup", "model": "claude-opus-4-6[1m]"}));
    agent.prompt("Fix the secret cart (rating: 2 by=R)").send("SessionStart", json!({"source": "compact"}));
    agent.send("Stop", json!({"agent_id": "a1"})).stop().prompt("Again").send("StopFailure", json!({}));
    agent.send("SessionEnd", json!({})).send("SessionStart", json!({"source": "resume"}));
    agent.prompt("More (rating: 9)").stop();
    assert_eq!(
        agent.rows("row model rating seq state source event"),
        [
            "spawn claude-opus-4-6_1m_ 2",
            "arm 1 busy claude-hook user-prompt-submit",
            "turn 2 idle claude-hook stop",
            "turn 3 busy claude-hook user-prompt-submit",
            "turn 4 idle claude-hook stop-failure",
            "retire 5 retired claude-hook session-end",
            "spawn 2",
            "arm 1 busy claude-hook user-prompt-submit",
            "turn 2 idle claude-hook stop",
        ]
    );
    assert_ne!(agent.rows("gen")[1], agent.rows("gen")[7]);
    assert_eq!(exclusions(&card(&sandbox, "s1")), [""; 0]);
    for file in walkdir::WalkDir::new(&sandbox.home) {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
    }
}

#[test]
fn a_session_with_no_prompt_is_no_card() {
    let sandbox = Sandbox::new();
    Agent::new(&sandbox, "s1")
        .send("SessionStart", json!({"source": "startup"}))
        .send("SessionEnd", json!({}));
    assert_eq!(cards(&sandbox).len(), 0);
}

#[test]
fn an_interrupted_turn_ends_at_the_interrupt_whoever_notices() {
    let notices: [fn(&Agent); 4] = [
        |agent| assert_eq!(agent.sandbox.ok(&["work", "check"]), ""),
        |agent| _ = agent.prompt("Good morning"),
        |agent| _ = agent.send("SessionEnd", json!({})),
        |agent| _ = agent.send("SessionStart", json!({"source": "resume"})),
    ];
    for (name, notice) in
        ["claude", "codex"].into_iter().flat_map(|name| notices.map(|notice| (name, notice)))
    {
        let sandbox = Sandbox::new();
        let agent = Agent { name, ..Agent::new(&sandbox, "s1") };
        let start = agent.prompt("Go (rating: 1)").backdate(600);
        if name == "codex" {
            agent.log(start + 4 * MINUTE, codex("turn_aborted")).log(now(), codex("task_complete"));
        } else {
            agent.log(start + MINUTE, reply("tool_use")).log(start + 4 * MINUTE, interrupt());
            agent.log(now(), json!({"type": "assistant", "message": {"model": "<synthetic>"}}));
        }
        notice(&agent);
        assert_eq!(agent.rows("ts state event")[2], format!("{} idle interrupt", start / 1_000 + 240));
        assert_eq!((minutes(&sandbox), exclusions(&card(&sandbox, "s1")).len()), (4.0, 0));
    }
}

#[test]
fn an_interrupt_in_a_lane_raises_no_alarm_in_the_primary() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.log(agent.prompt("Go (rating: 1)").backdate(600) + MINUTE, interrupt());
    let primary = |words: &[&str]| sandbox.ok(&[&["work", "--home", "primary"], words].concat());
    primary(&["lane", "add", "api", state(&sandbox).parent().unwrap().to_str().unwrap()]);
    assert_eq!(primary(&["check"]), "");
}

#[test]
fn a_running_turn_stays_open_whatever_resembles_an_interrupt() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    let start = agent.prompt("Go (rating: 1)").backdate(40);
    let like = |key: &str, value: Value| {
        let mut row = interrupt();
        row[key] = value;
        row
    };
    agent.log(start + MINUTE, reply("tool_use")).log(start - 1, interrupt());
    agent.log(now(), like("isSidechain", json!(true))).log(now(), like("type", json!("api-request-blob")));
    agent.log(
        now(),
        like(
            "message",
            json!({"content": [{"type": "tool_result", "content": "[Request interrupted by user]"}]}),
        ),
    );
    assert_has(&sandbox.ok(&["work", "check"]), "over-budget s1");
    agent.prompt("A message that was queued").stop();
    assert_eq!((minutes(&sandbox), exclusions(&card(&sandbox, "s1")).len()), (40.0, 0));
}

#[test]
fn other_ends_that_fire_no_hook_do_not_read_as_work() {
    for (row, event, expected) in [
        (json!({"type": "user", "message": {"content": "Go"}}), "unanswered", 0.0),
        (reply("end_turn"), "last-reply", 3.0),
        (codex("task_complete"), "last-reply", 3.0),
    ] {
        let sandbox = Sandbox::new();
        let agent = Agent::new(&sandbox, "s1");
        agent.log(agent.prompt("Go").backdate(600) + 3 * MINUTE, row);
        assert_eq!((minutes(&sandbox), agent.rows("event")[2].as_str()), (expected, event));
    }
}

#[test]
fn a_slow_first_reply_reopens_its_turn() {
    for is_checked_again in [true, false] {
        let sandbox = Sandbox::new();
        let agent = Agent::new(&sandbox, "s1");
        agent.prompt("Go (rating: 1)").log(now(), json!({"type": "user"})).backdate(8);
        assert_eq!([minutes(&sandbox), minutes(&sandbox)], [0.0; 2]);
        if is_checked_again {
            agent.log(now(), reply("tool_use"));
            assert_eq!(minutes(&sandbox), 8.0);
        }
        assert_eq!(agent.stop().rows("event")[2..], ["unanswered", "continued", "stop"]);
        assert_eq!((minutes(&sandbox), exclusions(&card(&sandbox, "s1")).len()), (8.0, 0));
    }
}

#[test]
fn a_check_just_before_the_stop_hook_leaves_the_turn_to_it() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Go (rating: 1)").log(now(), reply("end_turn"));
    sandbox.ok(&["work", "check"]);
    assert_eq!(agent.stop().rows("event"), ["", "user-prompt-submit", "stop"]);
}

#[test]
fn a_turn_whose_end_or_start_is_unknown_is_incomplete() {
    let sandbox = Sandbox::new();
    let (unlogged, killed) = (Agent::new(&sandbox, "s1"), Agent::new(&sandbox, "s2"));
    unlogged.prompt("Go (rating: 1)").backdate(600);
    unlogged.prompt("Good morning").stop();
    assert!(card(&sandbox, "s1")["minutes"].as_f64() < Some(1.0));
    killed
        .prompt("Go (rating: 1)")
        .log(now(), reply("tool_use"))
        .send("SessionStart", json!({"source": "resume"}));
    Agent::new(&sandbox, "s3").stop();
    for id in ["s1", "s2", "s3"] {
        assert!(exclusions(&card(&sandbox, id)).contains(&"incomplete"), "{id}");
    }
}

#[test]
fn work_after_a_refused_stop_counts() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Go (rating: 1)").stop().backdate(7);
    agent.send("Stop", json!({"stop_hook_active": true}));
    assert_eq!((minutes(&sandbox), exclusions(&card(&sandbox, "s1")).len()), (7.0, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn an_agent_that_is_gone_stops_counting_and_a_superseded_one_is_refused() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    sandbox.write("prompt", agent.payload("UserPromptSubmit", json!({"prompt": "(rating: 1)"})).to_string());
    sandbox.write("stop", agent.payload("Stop", json!({})).to_string());
    // A shell named after the agent stands in for its process.
    let script = format!(
        "cp /bin/sh claude; export ours='{}'
        ./claude -c '\"$ours\" hook <prompt; \"$ours\" work cards --json >alive; \"$ours\" hook <stop
            ./claude -c \"\\\"$ours\\\" hook <prompt; true\"; \"$ours\" hook <stop; true'",
        env!("CARGO_BIN_EXE_carrycost")
    );
    crate::work_agent::shell(&sandbox, &script);
    assert_has(&fs::read_to_string(sandbox.project.join("alive")).unwrap(), "\"inFlight\": true");
    assert_eq!(
        agent.rows("row event")[2..],
        ["turn stop", "retire superseded", "spawn", "arm user-prompt-submit"]
    );
    agent.log(agent.backdate(600) + MINUTE, reply("tool_use"));
    assert_eq!(sandbox.ok(&["work", "check"]), "");
    let card = card(&sandbox, "s1");
    assert_eq!((card["inFlight"].as_bool(), exclusions(&card)), (Some(false), vec!["incomplete"]));
}

#[test]
fn an_unknown_agent_is_unmeasured() {
    let sandbox = Sandbox::new();
    let agent = Agent { name: "other", ..Agent::new(&sandbox, "s1") };
    agent.prompt("Go (rating: 1)").stop().send("SessionEnd", json!({}));
    assert_eq!(agent.rows("row harness capture"), ["spawn other unsupported"]);
    assert_eq!(card(&sandbox, "s1")["minutes"], Value::Null);
}

#[test]
fn capture_can_be_switched_off_and_never_fails_the_hook() {
    let sandbox = Sandbox::new();
    let agent = Agent { variables: vec![("CARRYCOST_CAPTURE", "Off")], ..Agent::new(&sandbox, "s1") };
    agent.send("SessionStart", json!({"source": "resume"})).prompt("Go").stop();
    assert!(!state(&sandbox).exists());
    sandbox.write(state(&sandbox), "a file in the folder's place");
    Agent::new(&sandbox, "s1").prompt("Go").ran("gh pr merge", "").stop().send("SessionEnd", json!({}));
}

#[test]
fn half_an_emoji_in_a_prompt_loses_nothing() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    let payload = agent.payload("UserPromptSubmit", json!({"prompt": "HALF\n(rating: 2)"}));
    sandbox.command(&["hook"]).stdin(payload.to_string().replace("HALF", "\\ud83d")).ok();
    assert_eq!(agent.rows("row rating"), ["spawn 2", "arm"]);
}
