//! Any lines as an MCP client's messages. Each request gets one answer, in turn, and nothing else does.

use carrycost_fuzz::home::Home;
use serde_json::Value;

fn messages(line: Value) -> Vec<Value> {
    if let Value::Array(batch) = line { batch } else { vec![line] }
}

/// Whether a tool might be led to a file outside the temporary home.
fn names_a_path(message: &Value) -> bool {
    let arguments = message["params"]["arguments"].to_string();
    arguments.contains('/') || arguments.contains("..")
}

pub fn run(text: &str) {
    // The server reads past a byte order mark and a lone surrogate, where serde_json does not.
    let text = text.replace('\u{feff}', "").replace("\\ud", "").replace("\\uD", "");
    let lines = text.split('\n').filter_map(|line| serde_json::from_str(line.trim_ascii()).ok());
    let sent = Vec::from_iter(lines.flat_map(messages));
    if sent.iter().any(names_a_path) {
        return;
    }
    let home = Home::emptied();
    home.write("a.rs", "struct Cart;\nimpl Cart {\n    fn total() {}\n}\n");
    let printed = home.run("mcp --with usage", text.as_bytes()).expect("the server ends with its input");
    let lines = printed.lines().map(|line| serde_json::from_str(line).expect("each line is JSON"));
    let answers = Vec::from_iter(lines.flat_map(messages));
    for answer in &answers {
        assert!(answer["jsonrpc"] == "2.0" && answer["result"].is_object() != answer["error"].is_object());
    }
    let is_response = |message: &Value| {
        !message["method"].is_string() && message.get("result").or(message.get("error")).is_some()
    };
    let requests = sent.iter().filter(|message| !is_response(message)).map(|message| &message["id"]);
    let asked = Vec::from_iter(requests.filter(|id| id.is_string() || id.is_i64() || id.is_u64()));
    assert_eq!(Vec::from_iter(answers.iter().filter_map(|answer| answer.get("id"))), asked);
}
