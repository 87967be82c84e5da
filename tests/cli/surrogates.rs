//! Half an emoji, which JavaScript writes as `\ud83d` when it cuts a string, at each door that takes JSON.

use std::fs;

use carrycost::project::Overrides;
use serde_json::{Value, json};

use crate::mcp::Client;
use crate::sandbox::{Sandbox, assert_has};
use crate::support::case;

/// The JSON text, with half an emoji for each `<half>`.
pub fn written(value: &Value) -> String {
    value.to_string().replace("<half>", "\\ud83d")
}

#[test]
fn the_statusline_and_the_one_beside_it_still_show() {
    let payload = json!({"transcript_path": case("steady-red"), "session_name": "cut <half>"});
    let sandbox = Sandbox::new();
    let command = sandbox.command(&["statusline", "--beside", "grep -o cut"]).env("PATH", "/usr/bin:/bin");
    let lines = command.stdin(written(&payload)).ok();
    assert!(lines.starts_with("cut\n🔴"), "{lines}");
}

#[test]
fn the_hook_still_answers() {
    let payload = json!({"hook_event_name": "PreToolUse", "transcript_path": "/t.jsonl",
        "tool_name": "mcp__carrycost__prepare_handoff", "tool_input": {"summary": "cut <half>"}});
    let answer = Sandbox::new().command(&["hook"]).stdin(written(&payload)).json();
    let input = &answer["hookSpecificOutput"]["updatedInput"];
    assert_eq!(*input, json!({"summary": "cut \u{fffd}", "transcript_path": "/t.jsonl"}));
}

#[test]
fn a_handoff_is_stored_through_the_server_and_through_the_command() {
    let sandbox = Sandbox::new();
    let request = json!({"summary": "cut <half>", "next_task": "Go on.", "paths_to_keep": []});
    let mut client = Client::start(&sandbox, &[]);
    client.call("prepare_handoff", request.clone()).unwrap();
    assert_eq!(client.call("load_handoff", json!({})).unwrap()["summary"], "cut \u{fffd}");
    assert_has(&sandbox.command(&["handoff", "prepare"]).stdin(written(&request)).ok(), "Stored");
}

#[test]
fn settings_keep_it_through_install_and_uninstall() {
    // Two keys that differ only by their halves, and the first stand-ins in use already.
    let settings = r#"{
  "\ud83d": "\udb80\udc00",
  "\uDE00": "FIRST \\ud83d \ud83d\ude00",
  "statusLine": {"type": "command", "command": "echo \ud83d"},
  "hooks": {
    "Stop": [
      {"hooks": [{"type": "command", "command": "echo \udc00"}]}
    ]
  }
}
"#
    .replace("FIRST", "\u{f0001}");
    let history = "{\n  \"history\": [{\"display\": \"cut \\ud83d\"}]\n}\n";
    let sandbox = Sandbox::new();
    let files = [(".claude/settings.json", settings.as_str()), (".claude.json", history)]
        .map(|(name, text)| (sandbox.write(sandbox.home.join(name), text), text));

    sandbox.ok(&["install", "--yes"]);
    assert_has(&fs::read_to_string(&files[0].0).unwrap(), r"--beside 'echo \ud83d'");
    assert_has(&fs::read_to_string(&files[1].0).unwrap(), r"cut \ud83d");
    assert_has(&sandbox.command(&["doctor"]).env("PATH", "/usr/bin:/bin").ok(), "prepare_handoff");

    sandbox.ok(&["uninstall", "--yes"]);
    for (file, text) in files {
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }
}

#[test]
fn the_librarys_own_formats_take_it() {
    let entry = carrycost::ledger::progress::Entry::from_json(&written(&json!({"text": "cut <half>"})));
    assert_eq!(entry.unwrap().text, "cut \u{fffd}");
    let stored = Overrides::default().to_json("/cut <half>").replace("<half>", "\\ud83d");
    assert_has(&stored, r"\ud83d");
    assert_eq!(Overrides::from_json(&stored, "overrides").unwrap(), Overrides::default());
}
