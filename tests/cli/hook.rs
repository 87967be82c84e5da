//! `carrycost hook`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

pub fn hook(sandbox: &Sandbox, payload: Value) -> Value {
    let text = sandbox.command(&["hook"]).stdin(payload).ok();
    if text.is_empty() { Value::Null } else { serde_json::from_str(&text).unwrap() }
}

/// A session whose verdict has lately turned, with a last call at about `clock`.
pub fn due_for_a_restart(sandbox: &Sandbox, clock: i64) -> Script {
    let mut script = sandbox.script();
    script.clock = clock - 360_000;
    script.prompt("Add discount codes to the cart.").call(40_000).calls(69, 1_100);
    script
}

#[test]
fn whatever_it_is_given_it_exits_0_in_silence() {
    let sandbox = Sandbox::new();
    let mistyped =
        json!({"hook_event_name": "Stop", "transcript_path": 7, "cwd": [], "source": {}}).to_string();
    let missing = json!({"hook_event_name": "Stop", "transcript_path": "absent.jsonl"}).to_string();
    for input in ["", "{", "[1]", "null", "not json", &mistyped, &missing] {
        for arguments in [&["hook"][..], &["hook", "--no-such-flag"], &["hook", "--agent", "nobody"]] {
            let outcome = sandbox.command(arguments).stdin(input).outcome();
            assert_eq!(
                (outcome.code, outcome.stdout, outcome.stderr),
                (Some(0), String::new(), String::new())
            );
        }
    }
}

#[test]
fn the_user_is_told_when_the_verdict_turns_and_when_the_loss_has_doubled() {
    let sandbox = Sandbox::new();
    let mut script = due_for_a_restart(&sandbox, crate::support::now().as_millisecond());
    let file = sandbox.write("s.jsonl", script.text());
    let event = |name| {
        hook(
            &sandbox,
            json!({"hook_event_name": name, "transcript_path": file, "tool_response": "x".repeat(300_000)}),
        )
    };
    let turn = event("PostToolUse");
    assert_eq!(turn.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    assert_has(turn["systemMessage"].as_str().unwrap(), "carrycost: Hand off at the next break. Run ");
    sandbox.write("s.jsonl", script.calls(10, 1_100).text());
    assert_eq!([event("Stop"), event("UserPromptSubmit")], [Value::Null, Value::Null]);
    sandbox.write("s.jsonl", script.calls(35, 1_100).text());
    assert_has(event("Stop")["systemMessage"].as_str().unwrap(), " calls has cost about $");
    assert_eq!(event("Stop"), Value::Null);
}

#[test]
fn a_cold_cache_is_told_once_before_the_prompt_and_never_without_a_place_to_note_it() {
    let sandbox = Sandbox::new();
    let file =
        sandbox.write("s.jsonl", due_for_a_restart(&sandbox, 1_000_000_000_000).prompt("Back.").text());
    let payload = |name| json!({"hook_event_name": name, "source": "resume", "transcript_path": file});
    let unwritable = sandbox.command(&["hook"]).env("XDG_CACHE_HOME", &file);
    assert_eq!(unwritable.stdin(payload("SessionStart")).ok(), "");
    assert_eq!(
        ["Stop", "UserPromptSubmit"].map(|name| hook(&sandbox, payload(name))),
        [Value::Null, Value::Null]
    );
    assert_has(
        hook(&sandbox, payload("SessionStart"))["systemMessage"].as_str().unwrap(),
        "The cache is cold. Run ",
    );
    assert_eq!(hook(&sandbox, payload("SessionStart")), Value::Null);
}

#[test]
fn the_model_hears_of_waiting_handoffs_at_a_fresh_start_only() {
    let sandbox = Sandbox::new();
    let request = json!({"summary": "The private summary.", "next_task": "Refactor the baseline.", "paths_to_keep": []});
    let prepared = crate::mcp::Client::start(&sandbox, &[]).call("prepare_handoff", request).unwrap();
    let start = |source| {
        hook(&sandbox, json!({"hook_event_name": "SessionStart", "source": source, "cwd": sandbox.project}))
    };
    let told = start("clear")["hookSpecificOutput"]["additionalContext"].to_string();
    assert_has(&told, prepared["load_token"].as_str().unwrap());
    assert!(told.contains("Refactor the baseline.") && !told.contains("private"));
    assert_eq!([start("resume"), start("compact")], [Value::Null, Value::Null]);
    sandbox.ok(&["handoff", "load"]);
    assert_eq!(start("startup"), Value::Null);
}

#[test]
fn only_our_own_tools_are_given_the_transcript() {
    let sandbox = Sandbox::new();
    let before = |tool| {
        hook(
            &sandbox,
            json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"query": "q"}, "transcript_path": "/t"}),
        )
    };
    let updated =
        json!({"hookEventName": "PreToolUse", "updatedInput": {"query": "q", "transcript_path": "/t"}});
    assert_eq!(before("mcp__carrycost__load_handoff")["hookSpecificOutput"], updated);
    assert_eq!(before("Bash"), Value::Null);
}

#[test]
fn it_takes_the_settings_that_the_statusline_would() {
    let sandbox = Sandbox::new();
    let transcript = due_for_a_restart(&sandbox, crate::support::now().as_millisecond()).text();
    let stop = |name, arguments| {
        let payload = json!({"hook_event_name": "Stop", "transcript_path": sandbox.write(name, &transcript)});
        sandbox.command(arguments).stdin(payload).ok()
    };
    sandbox.write("Dear-Writes.toml", "cRatio = 100");
    assert_eq!(stop("a.jsonl", &["hook", "--config", "Dear-Writes.toml"]), "");
    assert_eq!(stop("b.jsonl", &["hook", "--config=Dear-Writes.toml"]), "");
    sandbox.settings("floor = 3");
    assert_has(&stop("c.jsonl", &["hook"]), "at the next break");
    assert_has(&sandbox.ok(&["hook", "-h"]), "--config");
}
