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
