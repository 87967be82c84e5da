//! Short ways to build a transcript and to check its reading.

use carrycost::{Session, Settings};
use serde_json::{Value, json};

use crate::support::{Script, case};

/// A session in `/p` whose first call wrote 40,000 tokens.
pub fn started() -> Script {
    Script::in_folder("/p").prompt("Begin").call(40_000).clone()
}

pub fn fed(mut session: Session, bytes: impl AsRef<[u8]>) -> Session {
    session.push(bytes.as_ref());
    session.flush();
    session
}

pub fn read(bytes: impl AsRef<[u8]>) -> Session {
    fed(Session::new(Settings::default()), bytes)
}

pub fn read_with(settings: &str, script: &Script) -> Session {
    fed(Session::new(Settings::from_toml(settings, "settings.toml").unwrap()), script.text())
}

pub fn case_text(name: &str) -> String {
    std::fs::read_to_string(case(name)).unwrap()
}

pub fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

/// A Codex rollout: a call, a tool's use in a second call, its output, and the call that pays for it.
pub fn codex(tool: &str, input: &str, output: &str) -> String {
    let row = |kind, payload| json!({"type": kind, "timestamp": "2026-12-01T10:00:00Z", "payload": payload});
    let count = |last, total| {
        let info =
            json!({"last_token_usage": {"input_tokens": last}, "total_token_usage": {"input_tokens": total}});
        row("event_msg", json!({"type": "token_count", "info": info}))
    };
    lines(&[
        row("session_meta", json!({"id": "x", "cwd": "/p", "model": "gpt-5.5"})),
        count(20_000, 20_000),
        row(
            "response_item",
            json!({"type": "custom_tool_call", "call_id": "c", "name": tool, "input": input}),
        ),
        count(20_100, 40_100),
        row("response_item", json!({"type": "custom_tool_call_output", "call_id": "c", "output": output})),
        count(25_000, 65_100),
    ])
}

/// A Pi session that reads `a.rs`, and whose last call hangs under `parent`.
pub fn pi(parent: &str) -> String {
    let entry = |id, parent, message| json!({"type": "message", "id": id, "parentId": parent, "timestamp": "2026-12-01T10:00:00Z", "message": message});
    let call = |input, content| json!({"role": "assistant", "model": "claude-opus-4-6", "usage": {"input": input}, "content": content});
    let tool = json!([{"type": "toolCall", "id": "t", "name": "read", "arguments": {"path": "a.rs"}}]);
    lines(&[
        json!({"type": "session", "version": 3, "id": "p", "cwd": "/p"}),
        entry("e0", None, call(20_000, json!([]))),
        entry("e1", Some("e0"), call(20_100, tool)),
        entry(
            "e2",
            Some("e1"),
            json!({"role": "toolResult", "toolCallId": "t", "content": "é".repeat(1_451)}),
        ),
        entry("e3", Some("e2"), call(22_000, json!([]))),
        entry("e4", Some(parent), call(23_000, json!([]))),
    ])
}

/// Checks the fields of the status that `wanted` names. A pair of numbers is a range.
#[track_caller]
pub fn expect(session: &Session, wanted: Value) {
    compare(&json!(session.status()), &wanted, "status");
}

#[track_caller]
pub fn compare(found: &Value, wanted: &Value, place: &str) {
    let is_within =
        |least: f64, most: f64| found.as_f64().is_some_and(|found| (least..=most).contains(&found));
    let agrees = match wanted {
        Value::Object(fields) => {
            for (name, wanted) in fields {
                compare(found.get(name).expect(name), wanted, &format!("{place}.{name}"));
            }
            return;
        }
        Value::Array(ends) => is_within(ends[0].as_f64().unwrap(), ends[1].as_f64().unwrap()),
        Value::Number(number) => {
            number.as_f64().is_some_and(|number| is_within(number - 1e-6, number + 1e-6))
        }
        _ => found == wanted,
    };
    assert!(agrees, "{place}: found {found}, wanted {wanted}");
}
