//! `status`, `history` and `buckets`.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::support::Script;

fn with_session() -> Sandbox {
    let (sandbox, mut script) = (Sandbox::new(), Script::in_folder("/srv/shop"));
    script.prompt("Go").call(30_000).calls(2, 5_000).compact().call(20_000);
    script.read("/srv/shop/cart.rs", 500).read("/opt/notes.md", 200).calls(3, 9_000);
    sandbox.write("s.jsonl", script.text());
    sandbox
}

#[test]
fn tables() {
    let sandbox = with_session();
    for command in ["status", "history", "buckets"] {
        insta::assert_snapshot!(command, sandbox.ok(&[command, "s.jsonl"]));
    }
}

#[test]
fn json_reports() {
    let sandbox = with_session();
    let [status, history, buckets] =
        ["status", "history", "buckets"].map(|name| sandbox.json(&[name, "s.jsonl"]));
    assert_eq!(json!([status["L"], status["segment"], status["main"]["calls"]]), json!([54_600, 1, 11]));
    assert_eq!(history["calls"].as_array().unwrap().len(), 11);
    assert_eq!(json!([buckets["floor"], buckets["files"][0]["name"]]), json!([20_000, "cart.rs"]));
    assert_eq!(buckets["files"][1]["reason"], "outside_project");
}

#[test]
fn subagents_count_in_both_layouts() {
    let sandbox = with_session();
    let subagent = |name: &str, session: &str| {
        let text = sandbox.script().prompt("Look").calls(2, 1_000).text();
        let text = text
            .replace("\"sessionId\":\"s1\"", &format!("\"isSidechain\":true,\"sessionId\":\"{session}\""));
        text.replace("\"id\":\"m", &format!("\"id\":\"{name}")).replace(":\"u0\"", ":\"first\"")
    };
    sandbox.write("s/subagents/agent-a.jsonl", subagent("a", "s1"));
    sandbox.write("agent-b.jsonl", subagent("b", "s1"));
    sandbox.write("agent-c.jsonl", subagent("c", "another"));
    let status = sandbox.json(&["status", "s.jsonl"]);
    assert_eq!(
        json!([status["L"], status["main"]["calls"], status["subagents"]["calls"]]),
        json!([54_600, 11, 4])
    );
}

#[test]
fn a_file_read_on_every_core_gives_the_history_of_one_pass() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.prompt("Go").call(40_000);
    // The longest line outgrows a chunk with its overhang, and the last one has no newline.
    for bytes in [100, 300_000, 9_000, 1_500_000, 70_000] {
        script.calls(150, 100).tool("Bash", serde_json::json!({"command": "make"}), &"x".repeat(bytes));
    }
    let text = script.call(100).text();
    let mut session = carrycost::Session::new(carrycost::Settings::default());
    session.push(text.as_bytes());
    let read = sandbox.json(&["history", &sandbox.write("long.jsonl", text.trim_end())]);
    let expected = serde_json::to_string(&session.history()).unwrap();
    assert!(read == serde_json::from_str::<serde_json::Value>(&expected).unwrap(), "the histories differ");
}

#[test]
fn status_says_what_it_assumes_only_of_a_model_with_no_price() {
    let sandbox = with_session();
    let assumption = "assumes that writing the cache costs 10 times as much as reading it";
    assert!(!sandbox.ok(&["status", "s.jsonl"]).contains("assumes"));
    let text = sandbox.script().prompt("Go").call(30_000).calls(2, 5_000).text();
    sandbox.write("house.jsonl", text.replace("claude-opus-4-6", "house-model-7"));
    assert!(sandbox.ok(&["status", "house.jsonl"]).contains(assumption));
}
