//! A handoff in two steps, through the hook, and what it cost.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::mcp::Client;
use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

fn hook(sandbox: &Sandbox, agent: &str, mut payload: Value) -> Value {
    payload["cwd"] = json!(sandbox.project);
    serde_json::from_str(&sandbox.command(&["hook", "--agent", agent]).stdin(payload).ok())
        .unwrap_or_default()
}

fn start(sandbox: &Sandbox, agent: &str, source: &str) -> String {
    let answer = hook(sandbox, agent, json!({"hook_event_name": "SessionStart", "source": source}));
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
}

/// What the model is told after `session` is cleared.
fn clear(sandbox: &Sandbox, session: &str) -> String {
    hook(
        sandbox,
        "claude",
        json!({"hook_event_name": "SessionEnd", "reason": "clear", "session_id": session}),
    );
    start(sandbox, "claude", "clear")
}

/// A session that has just called `prepare_handoff`, after one call to find the tool.
fn handed_off(sandbox: &Sandbox, summary: &str) -> (Script, Value) {
    let mut old = sandbox.script().hours_ago(1);
    old.prompt("Round the totals").call(200_000).prompt("<command-name>/carrycost-handoff</command-name>");
    old.tool("ToolSearch", json!({}), "found").tool("mcp__carrycost__prepare_handoff", json!({}), "saved");
    let request = json!({
        "summary": summary, "next_task": "Add tax", "paths_to_keep": [],
        "transcript_path": sandbox.write("old.jsonl", old.text()),
    });
    let prepared = Client::start(sandbox, &[]).call("prepare_handoff", request).unwrap();
    (old.hours_ago(0), prepared)
}

#[test]
fn the_user_sees_the_note_and_only_that_sessions_clear_loads_it() {
    let sandbox = Sandbox::new();
    let (_, prepared) = handed_off(&sandbox, "Totals are in cents.\x1b[2J");
    let after_tool = json!({
        "hook_event_name": "PostToolUse", "tool_name": "mcp__carrycost__prepare_handoff",
        "tool_response": [{"type": "text", "text": prepared.to_string()}],
    });
    let shown = hook(&sandbox, "claude", after_tool)["systemMessage"].take();
    assert_has(shown.as_str().unwrap(), "Totals are in cents.?[2J\nNext task: Add tax\nRun /clear");
    for told in
        [start(&sandbox, "claude", "startup"), start(&sandbox, "codex", "clear"), clear(&sandbox, "s2")]
    {
        assert!(told.starts_with("Handoffs waiting") && !told.contains("cents"), "{told}");
    }
    assert_has(&clear(&sandbox, "s1"), "Totals are in cents.");
    assert_eq!(clear(&sandbox, "s1"), "");
}

#[test]
fn the_receipt_counts_every_call_of_the_handoff() {
    let sandbox = Sandbox::new();
    let (mut old, _) = handed_off(&sandbox, "Totals are in cents.");
    sandbox.write("old.jsonl", old.call(100).prompt("Before I go, what is the time?").call(100).text());
    let attachment =
        json!({"type": "hook_additional_context", "content": ["another hook's", clear(&sandbox, "s1")]});
    let mut new = sandbox.script();
    new.row(json!({"type": "attachment", "attachment": attachment})).prompt("go").call(20_000);
    let file = sandbox.write("new.jsonl", new.text());
    let receipt = &sandbox.json(&["status", &file])["receipt"];
    let three_calls = (200_000.0 + 200_100.0 + 200_200.0) * 0.5 + 300.0 * 6.25 + 300.0 * 25.0;
    let expected = (three_calls + 20_000.0 * 6.25) / 1e6;
    assert!((receipt["cost"].as_f64().unwrap() - expected).abs() < 1e-9, "{receipt}");
    assert_has(&sandbox.ok(&["handoff", "draft", &file]), "loaded handoff: Totals are in cents.");
}

#[test]
fn a_handoff_that_the_session_outlived_is_only_announced_and_an_old_one_not_at_all() {
    let sandbox = Sandbox::new();
    let (mut old, _) = handed_off(&sandbox, "Totals are in cents.");
    sandbox.write("old.jsonl", old.prompt("On second thoughts, go on here").calls(11, 100).text());
    assert!(clear(&sandbox, "s1").starts_with("Handoffs waiting"));
    let database = Connection::open(sandbox.home.join(".local/share/carrycost/handoffs.db")).unwrap();
    database.execute("UPDATE handoffs SET created_at = created_at - 4 * 86400000", []).unwrap();
    assert_eq!(start(&sandbox, "claude", "startup"), "");
    assert_eq!(sandbox.json(&["handoff", "load"])["next_task"], "Add tax");
}

#[test]
fn a_handoff_too_long_for_a_hook_is_fetched_by_the_model() {
    let sandbox = Sandbox::new();
    let (_, prepared) = handed_off(&sandbox, &"word ".repeat(2_000));
    let token = prepared["load_token"].as_str().unwrap();
    assert_has(&clear(&sandbox, "s1"), &format!("load_handoff tool with load_token {token}."));
    assert!(sandbox.json(&["handoff", "list"])[0]["delivered_at"].is_null());
}

#[test]
fn a_new_draft_takes_the_place_of_one_that_waits() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    sandbox.ok(&[
        "handoff",
        "draft",
        &sandbox.write("s.jsonl", script.prompt("Round the totals").call(9).text()),
    ]);
    sandbox.ok(&["handoff", "draft", &sandbox.write("s.jsonl", script.prompt("Now add tax to them").text())]);
    assert_eq!(sandbox.json(&["handoff", "list"]).as_array().unwrap().len(), 1);
    assert_has(&clear(&sandbox, "s1"), "\"next_task\":\"Now add tax to them");
}

#[test]
fn the_session_after_a_handoff_works_on_the_same_card() {
    let sandbox = Sandbox::new();
    let send = |session: &str, event: &str| {
        let payload =
            json!({"hook_event_name": event, "session_id": session, "source": "clear", "reason": "clear"});
        hook(&sandbox, "claude", payload)
    };
    send("s1", "UserPromptSubmit");
    handed_off(&sandbox, "Totals are in cents.");
    send("s1", "SessionEnd");
    send("s2", "SessionStart");
    send("s2", "UserPromptSubmit");
    let cards = crate::work_agent::cards(&sandbox);
    assert_eq!((cards.len(), &cards[0]["id"], &cards[0]["tasks"][1]["id"]), (1, &json!("s1"), &json!("s2")));
}
