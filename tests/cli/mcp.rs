//! `carrycost mcp`, and the receipt that follows a handoff through it.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Running, Sandbox, assert_has};

pub struct Client {
    server: Running,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["mcp"], arguments].concat()).command;
        let mut server = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let replies = BufReader::new(server.0.stdout.take().unwrap());
        let mut client = Self { server, replies };
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "carrycost");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        let message = crate::surrogates::written(&message);
        writeln!(self.server.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn tools(&mut self) -> Vec<String> {
        let listed = self.request("tools/list", json!({}));
        listed["result"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().into())
            .collect()
    }

    /// The tool's answer, as JSON where it is that, or its refusal.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().ok_or(reply.to_string())?;
        if reply["result"]["isError"] == true {
            Err(text.into())
        } else {
            Ok(serde_json::from_str(text).unwrap_or(text.into()))
        }
    }
}

#[test]
fn bad_requests_are_refused_and_the_server_goes_on() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(&sandbox, &[]);
    assert_has(&client.call("prepare_handoff", json!({"summary": 7})).unwrap_err(), "bad arguments");
    assert_has(&client.call("get_bucket_summary", json!({})).unwrap_err(), "no transcript yet");
    assert_has(&client.call("no_such_tool", json!({})).unwrap_err(), "no tool called");
    assert_eq!(client.tools(), ["get_bucket_summary", "prepare_handoff", "load_handoff", "search_handoff"]);
}

#[test]
fn each_line_gets_the_answer_that_its_version_of_the_protocol_expects() {
    let meta = |version| json!({"_meta": {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}});
    let without_capabilities = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}});
    let ask =
        |method, params: Value| json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
    let exchanges = [
        (ask("server/discover", meta("2026-07-28")), "/result/supportedVersions/4", json!("2026-07-28")),
        (ask("tools/list", meta("2026-07-28")), "/result/resultType", json!("complete")),
        (
            ask("ping", meta("2026-07-28")),
            "/result/_meta/io.modelcontextprotocol~1serverInfo/name",
            json!("carrycost"),
        ),
        (ask("tools/list", without_capabilities), "/error/code", json!(-32602)),
        (ask("tools/list", meta("2099-01-01")), "/error/data/requested", json!("2099-01-01")),
        (
            ask("initialize", json!({"protocolVersion": "2024-11-05"})),
            "/result/protocolVersion",
            json!("2024-11-05"),
        ),
        (
            ask("initialize", json!({"protocolVersion": "2099-01-01"})),
            "/result/protocolVersion",
            json!("2025-11-25"),
        ),
        (ask("ping", Value::Null), "/result", json!({})),
        (ask("tools/list", Value::Null), "/result/tools/3/annotations/readOnlyHint", json!(true)),
        (ask("resources/list", json!({})), "/error/code", json!(-32601)),
        (ask("tools/call", json!({"name": "load_handoff", "arguments": 3})), "/error/code", json!(-32602)),
        (json!({"id": 3}), "/error/code", json!(-32600)),
        (json!([]), "/error/code", json!(-32600)),
    ];
    let unanswered = "\r\n{\"method\": \"notifications/cancelled\"}\n{\"id\": 1, \"result\": {}}\n";
    let lines = String::from_iter(exchanges.iter().map(|(request, ..)| format!("{request}\r\n{unanswered}")));
    let output = Sandbox::new().command(&["mcp"]).stdin(format!("\u{feff}{lines}{{\"cut")).ok();
    let replies = Vec::from_iter(output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    for ((request, place, expected), reply) in exchanges.iter().zip(&replies) {
        assert_eq!((reply.pointer(place), reply.get("id")), (Some(expected), request.get("id")), "{reply}");
    }
    assert_eq!(replies.len(), exchanges.len() + 1);
    assert_eq!(replies[exchanges.len()]["error"]["code"], -32700);
}

#[test]
fn a_batch_gets_one_reply_for_each_request_and_a_null_id_is_refused() {
    let ping = |id: Value| json!({"jsonrpc": "2.0", "id": id, "method": "ping"});
    let notice = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let lines = [json!([ping(json!(1)), notice, 7, ping(json!("b"))]), json!([notice]), ping(Value::Null)];
    let output = Sandbox::new().command(&["mcp"]).stdin(lines.map(|line| format!("{line}\n")).concat()).ok();
    let replies = Vec::from_iter(output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let [batch, refusal] = &replies[..] else { panic!("{output}") };
    let outline = |reply: &Value| json!([reply["id"], reply["result"], reply["error"]["code"]]);
    let batch = Value::from_iter(batch.as_array().unwrap().iter().map(outline));
    assert_eq!(batch, json!([[1, {}, null], [null, null, -32600], ["b", {}, null]]));
    assert_eq!(outline(refusal), json!([null, null, -32600]));
}

#[test]
fn a_handoff_crosses_to_a_new_session_and_earns_a_receipt() {
    let sandbox = Sandbox::new();
    sandbox.write("cart.rs", "fn total() {}\n");
    let mut old = sandbox.script();
    old.prompt("Go.").call(20_000).read("cart.rs", 500).read("tax.rs", 100).call(173_400);
    let old_file = sandbox.write(sandbox.home.join(".claude/projects/shop/old.jsonl"), old.text());
    let mut client = Client::start(&sandbox, &[]);
    assert_eq!(client.call("get_bucket_summary", json!({})).unwrap()["files"][0]["path"], "cart.rs");
    let kept = json!([{"path": "cart.rs"}, {"path": "tax.rs"}]);
    client
        .call(
            "prepare_handoff",
            json!({"summary": "Half done.", "next_task": "Finish the cart.", "paths_to_keep": kept}),
        )
        .unwrap();

    let loaded = client.call("load_handoff", json!({})).unwrap();
    let mut new = sandbox.script();
    new.clock = old.clock;
    new.prompt("/sw-load").call(20_000).tool("mcp__carrycost__load_handoff", json!({}), &loaded.to_string());
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/new.jsonl"), new.call(400).text());
    assert_eq!(client.call("get_bucket_summary", json!({})).unwrap()["reading"]["L"], 20_500);
    assert_eq!(
        client.call("get_bucket_summary", json!({"transcript_path": old_file})).unwrap()["reading"]["L"],
        200_000
    );
    assert_has(&sandbox.ok(&["status", &file]), "It has not paid back yet, after 1 call.");

    sandbox.write(&file, new.read("cart.rs", 500).calls(5, 900).text());
    let receipt = &sandbox.json(&["status", &file])["receipt"];
    let fields = ["previousContext", "freshContext", "keptFiles", "rereadFiles", "calls", "paidBackAfter"];
    assert_eq!(fields.map(|field| receipt[field].as_u64().unwrap()), [200_000, 25_500, 2, 1, 8, 6]);
    let written = receipt["cost"].as_f64().unwrap() - loaded["origin"]["cost"].as_f64().unwrap();
    assert!((written - 25_500.0 * 6.25e-6).abs() < 1e-9);
    assert!((receipt["saved"].as_f64().unwrap() - (2.0 * 179_500.0 + 6.0 * 174_500.0) * 0.5e-6).abs() < 1e-9);
}

#[test]
fn of_two_sessions_at_work_none_is_guessed() {
    let sandbox = Sandbox::new();
    // Writes a session whose file was last changed that many seconds from now.
    let store = |id: &str, hours_ago, seconds: i64| {
        let text = crate::usage::as_session(id, sandbox.script().hours_ago(hours_ago).call(20_000));
        let file = sandbox.write(sandbox.home.join(format!(".claude/projects/shop/{id}.jsonl")), text);
        let changed_at =
            std::time::SystemTime::now() + jiff::SignedDuration::from_secs(seconds + 60).unsigned_abs();
        std::fs::File::open(file)
            .unwrap()
            .set_modified(changed_at - std::time::Duration::from_secs(60))
            .unwrap();
    };
    let ask = |arguments| {
        let answer = Client::start(&sandbox, &[]).call("get_bucket_summary", arguments);
        answer.map(|answer| answer["reading"]["session_id"].clone())
    };
    store("second", 0, 0);
    store("first", 1, 5);
    assert_eq!(ask(json!({})), Ok(json!("second")), "the first is idle");
    store("first", 0, -30);
    store("second", 0, 0);
    assert_eq!(ask(json!({})), Ok(json!("second")), "the first ended before the second began");
    store("first", 0, 5);
    store("second", 0, 5);
    let refusal = ask(json!({})).unwrap_err();
    for part in ["first", "second", "`calling_session`"] {
        assert_has(&refusal, part);
    }
    assert_eq!(ask(json!({"calling_session": "first"})), Ok(json!("first")));
}
