//! Telling an agent that was killed from one that is working.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::work_agent::{Agent, card, exclusions, shell, state};

/// Runs `script` where `claude` and `node` are shells, `$ours` is carrycost, and `prompt` and `stop` are payloads.
fn play(agent: &Agent, script: &str) {
    let prompt = agent.payload("UserPromptSubmit", json!({"prompt": "(rating: 1)"}));
    agent.sandbox.write("prompt", prompt.to_string());
    agent.sandbox.write("stop", agent.payload("Stop", json!({})).to_string());
    let ours = env!("CARGO_BIN_EXE_carrycost");
    shell(agent.sandbox, &format!("cp /bin/sh claude; cp /bin/sh node; export ours='{ours}'; {script}"));
}

fn standing(sandbox: &Sandbox) -> (Option<f64>, bool, bool) {
    let card = card(sandbox, "s1");
    let minutes = card["minutes"].as_f64().map(f64::round);
    (minutes, card["inFlight"] == true, exclusions(&card).contains(&"incomplete"))
}

fn write_transcript(agent: &Agent, at: i64) {
    let reply = json!({"model": "claude-opus-4-6", "stop_reason": "tool_use", "content": []});
    agent.log(at, json!({"type": "assistant", "message": reply}));
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis((at - *crate::support::CLOCK_OFFSET) as u64);
    File::open(agent.transcript()).unwrap().set_modified(time).unwrap();
}

/// A session whose turn began ten hours ago in a container, and that last wrote five minutes later.
fn in_a_container(sandbox: &Sandbox) -> Agent<'_> {
    let agent = Agent::new(sandbox, "s1");
    write_transcript(&agent, agent.prompt("(rating: 1)").backdate(600) + 5 * 60_000);
    let file = state(sandbox).join("work-sessions/s1.json");
    let mut memory: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    memory["note"]["client"] = json!({"pid": 7, "started": 1, "namespace": "pid:[1]"});
    fs::write(file, memory.to_string()).unwrap();
    agent
}

#[test]
fn a_killed_agent_that_ran_as_node_stops_counting() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    play(&agent, r#"./node -c '"$ours" hook <prompt; true'"#);
    agent.backdate(600);
    assert_eq!(sandbox.ok(&["work", "check"]), "");
    assert_eq!(standing(&sandbox), (None, false, true));
}

#[test]
fn a_script_that_only_passes_the_hook_on_is_not_the_agent() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    sandbox.write("wrapper", r#"sh -c '"$ours" hook; true'; true"#);
    sandbox.write("hook", "./node wrapper; true");
    play(&agent, r#"./claude -c 'sh hook <prompt; "$ours" work check; sh hook <stop; true'"#);
    assert_eq!(agent.rows("row event"), ["spawn", "arm user-prompt-submit", "turn stop"]);
}

#[test]
fn an_agent_that_cannot_be_seen_counts_until_its_last_sign_of_life() {
    for has_transcript in [true, false] {
        let sandbox = Sandbox::new();
        let agent = in_a_container(&sandbox);
        if !has_transcript {
            fs::remove_file(agent.transcript()).unwrap();
        }
        assert_eq!(sandbox.ok(&["work", "check"]), "");
        assert_eq!(standing(&sandbox), (has_transcript.then_some(5.0), false, true));
        assert_eq!(agent.rows("event")[2..], ["silent"]);
    }
}

#[test]
fn any_sign_of_life_gives_a_silent_turn_its_time_back() {
    let signs: [fn(&Agent); 3] = [
        |agent| write_transcript(agent, crate::work_agent::now()),
        |agent| _ = agent.send("PostToolUse", json!({"agent_id": "a1", "tool_name": "Read"})),
        |agent| _ = agent.stop(),
    ];
    for sign in signs {
        let sandbox = Sandbox::new();
        let agent = in_a_container(&sandbox);
        assert_eq!(standing(&sandbox), (Some(5.0), false, true));
        sign(&agent);
        assert_eq!(standing(&sandbox), (Some(600.0), true, false));
    }
}

#[test]
fn coming_back_to_a_silent_session_does_not_count_the_night() {
    for event in ["UserPromptSubmit", "SessionStart", "SessionEnd"] {
        let sandbox = Sandbox::new();
        let agent = in_a_container(&sandbox);
        sandbox.ok(&["work", "check"]);
        agent.log(crate::work_agent::now(), json!({"type": "user"})).send(event, json!({}));
        let (minutes, _, is_incomplete) = standing(&sandbox);
        assert_eq!((minutes, is_incomplete), (Some(5.0), true), "{event}");
    }
}

#[test]
fn an_idle_agent_that_cannot_be_seen_retires_after_a_day_and_may_return() {
    let sandbox = Sandbox::new();
    let agent = Agent::new(&sandbox, "s1");
    agent.prompt("Go").stop().backdate(23 * 60);
    assert!(standing(&sandbox).1);
    agent.backdate(2 * 60);
    assert!(!standing(&sandbox).1);
    agent.prompt("Again").stop();
    assert_eq!(standing(&sandbox), (Some(0.0), true, false));
}
