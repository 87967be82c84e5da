//! Controls and direction marks in a user's text, at each door that hands out JSON.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::usage::file;
use crate::viewer::{Viewer, data_of};

const NAME: &str = "é\u{7f}\u{85}\u{9b}31m\u{61c}\u{200f}\u{2028}\u{202e}\u{2066}😀";
const ESCAPED: &str = r"é\u007f\u0085\u009b31m\u061c\u200f\u2028\u202e\u2066😀";

#[track_caller]
fn assert_escaped(json: &str) {
    assert_has(json, ESCAPED);
    assert!(!json.contains(['\u{9b}', '\u{202e}']), "{json}");
    assert_has(&serde_json::from_str::<Value>(json).unwrap().to_string(), NAME);
}

fn with_session() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(1);
    script.model = NAME.to_owned();
    let transcript = file(&sandbox, "s1", script.prompt("Go").calls(2, 1_000).text());
    (sandbox, transcript)
}

#[test]
fn in_commands_and_saved_reports() {
    let (sandbox, transcript) = with_session();
    for command in ["status", "sessions", "usage", "audit"] {
        assert_escaped(&sandbox.ok(&[command, "--json"]));
    }
    sandbox.ok(&["report", &transcript]);
    assert_escaped(data_of(&fs::read_to_string(sandbox.project.join("report.html")).unwrap()));
}

#[test]
fn over_http() {
    let (sandbox, transcript) = with_session();
    let viewer = Viewer::start(&sandbox, &[&transcript]);
    for answer in [
        viewer.get("/api/status"),
        viewer.get("/api/report"),
        viewer.post("/api/overview", "{}"),
        viewer.post("/api/follow", json!({NAME: 1})),
    ] {
        assert_eq!(answer.header("content-type"), Some("application/json"));
        assert_escaped(&answer.body);
    }
}

#[test]
fn in_a_hooks_answer() {
    let payload = json!({"hook_event_name": "PreToolUse", "transcript_path": "/t.jsonl",
        "tool_name": "mcp__carrycost__prepare_handoff", "tool_input": {"summary": NAME}});
    assert_escaped(&Sandbox::new().command(&["hook"]).stdin(payload).ok());
}

#[test]
fn in_a_servers_reply_and_in_the_json_within_it() {
    let sandbox = Sandbox::new();
    let call = |name: &str, arguments: Value| {
        let params = json!({"name": name, "arguments": arguments});
        let request = json!({"jsonrpc": "2.0", "id": NAME, "method": "tools/call", "params": params});
        sandbox.command(&["mcp"]).stdin(request).ok()
    };
    call("prepare_handoff", json!({"summary": NAME, "next_task": "Go on.", "paths_to_keep": []}));
    let reply = call("load_handoff", json!({}));
    assert_escaped(&reply);
    let reply: Value = serde_json::from_str(&reply).unwrap();
    assert_escaped(reply["result"]["content"][0]["text"].as_str().unwrap());
}
