//! A shell command, a zero byte, and its output: as Claude Code's Bash and as each of Codex's tools.

use carrycost_fuzz::{lines, read};
use serde_json::{Value, json};

const GROWTH: u64 = 500;

pub fn claude(command: &str, output: &str) -> Vec<Value> {
    let call = |id: &str, tokens: u64, content: Value| {
        let message = json!({"id": id, "usage": {"input_tokens": tokens}, "content": content});
        json!({"type": "assistant", "cwd": "/home/u/p", "message": message})
    };
    let tool = json!([{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": command}}]);
    let result = json!([{"type": "tool_result", "tool_use_id": "t", "content": output}]);
    let result = json!({"type": "user", "message": {"content": result}});
    vec![call("a", 1_000, tool), result, call("b", 1_000 + GROWTH, Value::Null)]
}

pub fn codex(tool: &str, input: &str, output: &str) -> Vec<Value> {
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let call =
        |tokens: u64| json!({"type": "token_usage_record", "payload": {"usage": {"input_tokens": tokens}}});
    vec![
        json!({"type": "turn_context", "payload": {"cwd": "C:\\Users\\u"}}),
        item(json!({"type": "function_call", "call_id": "t", "name": tool, "arguments": input})),
        call(1_000),
        item(json!({"type": "function_call_output", "call_id": "t", "output": output})),
        call(1_000 + GROWTH),
    ]
}

pub fn run(text: &str) {
    let (command, output) = text.split_once('\0').unwrap_or((text, "a.rs:1:one\n2:two\n"));
    let arguments = json!({"cmd": command}).to_string();
    for rows in
        [claude(command, output), codex("exec_command", &arguments, output), codex("exec", command, output)]
    {
        let buckets = read(lines(&rows).as_bytes()).buckets();
        let files: u64 = buckets.files.iter().map(|file| file.tokens).sum();
        assert_eq!(files + buckets.residual.iter().map(|bucket| bucket.tokens).sum::<u64>(), GROWTH);
    }
}
