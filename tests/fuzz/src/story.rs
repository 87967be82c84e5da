//! Turns bytes into well-formed rows with few distinct ids, so that they meet each other in the fold.

use libfuzzer_sys::arbitrary::Unstructured;
use serde_json::{Value, json};

const MODELS: [&str; 6] = ["claude-opus-4-6", "claude-haiku-4-5", "gpt-5", "gpt-5.4", "mystery", ""];
const PATHS: [&str; 8] = ["a.rs", "/p/a.rs", "b/../é.rs", "/other", "~/x", "C:\\P\\A.rs", "/c/p/a.rs", ""];
const FOLDERS: [&str; 5] = ["/p", "/p/b", "C:\\P", "/home/u/p", ""];
const COSTS: [f64; 5] = [0.0, 0.25, -1.0, 999_999.0, 1e308];
const MILLISECONDS: [i64; 5] = [1_796_000_000_000, 1_796_000_400_000, 0, -1, i64::MAX];
const TIMES: [&str; 6] = [
    "2026-12-01T10:00:00Z",
    "2026-12-01T10:04:59.999Z",
    "2026-12-02T23:59:60+05:30",
    "0000-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "soon",
];

/// A transcript of the agent that the first byte picks.
pub fn transcript(bytes: &[u8]) -> String {
    let mut dice = Dice(Unstructured::new(bytes));
    let row_of = dice.pick(&[claude, claude, codex, pi, gemini, opencode]);
    let mut text = String::new();
    while !dice.0.is_empty() {
        text += &format!("{}\n", row_of(&mut dice));
    }
    text
}

struct Dice<'a>(Unstructured<'a>);

impl Dice<'_> {
    fn roll(&mut self, sides: usize) -> usize {
        self.0.choose_index(sides).unwrap_or_default()
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.roll(options.len())]
    }

    fn id(&mut self) -> Value {
        Some(self.roll(24)).filter(|id| *id != 23).map(|id| format!("i{id}")).into()
    }

    fn count(&mut self) -> u64 {
        self.roll(256) as u64 * self.pick(&[1_000, 0, 1, 100, 3_921_568, 16_843_009])
    }

    fn text(&mut self) -> String {
        let (path, number) = (self.pick(&PATHS), self.count());
        match self.roll(6) {
            0 => "some words\n".repeat(self.roll(256)),
            1 => format!("{path}:{number}:hit\n{path}-{}-near\n{}:hit\n", number + 1, self.count()),
            2 => format!("Task #{number} created"),
            3 => {
                let origin = json!({"context": self.pick(&[number, u64::MAX]), "cost": self.pick(&[0.1, -1.0, 1e308])});
                json!({"load_token": "t", "origin": origin, "paths": [{"path": path}, {"path": "a.rs"}]})
                    .to_string()
            }
            4 => format!("Base directory for this skill: {path}"),
            _ => {
                let length = self.roll(24).min(self.0.len());
                String::from_utf8_lossy(self.0.bytes(length).unwrap_or_default()).into_owned()
            }
        }
    }

    fn command(&mut self) -> String {
        let (one, other, first, last) = (self.pick(&PATHS), self.pick(&PATHS), self.count(), self.count());
        match self.roll(3) {
            0 => format!("cat '{one}' '{other}'"),
            1 => format!("sed -n {first},{last}p '{one}'; grep -n x '{other}'"),
            _ => format!("cd '{one}' && nl '{other}' | head -n {first}"),
        }
    }

    /// The name and input of a tool of Claude Code. Pi and OpenCode have the same in lower case.
    fn tool(&mut self) -> (&'static str, Value) {
        let path = self.pick(&PATHS);
        match self.roll(10) {
            0 => ("Read", json!({"file_path": path})),
            1 => ("Read", json!({"file_path": path, "offset": self.count(), "limit": self.count()})),
            2 => ("Write", json!({"file_path": path, "content": self.text()})),
            3 => ("Edit", json!({"file_path": path, "old_string": self.text(), "new_string": self.text()})),
            4 => ("Grep", json!({"path": path})),
            5 => ("Bash", json!({"command": self.command()})),
            6 => ("Skill", json!({"skill": path})),
            7 => ("TodoWrite", json!({"todos": [{"content": self.text(), "status": "pending"}]})),
            8 => ("TaskCreate", json!({"subject": self.text()})),
            _ => ("TaskUpdate", json!({"taskId": self.count(), "status": "completed"})),
        }
    }
}

fn claude_usage(dice: &mut Dice) -> Value {
    json!({
        "type": dice.pick(&["message", "advisor_message"]),
        "input_tokens": dice.count(),
        "cache_read_input_tokens": dice.count(),
        "cache_creation_input_tokens": dice.count(),
        "cache_creation": {"ephemeral_1h_input_tokens": dice.count()},
        "output_tokens": dice.count(),
    })
}

fn claude(dice: &mut Dice) -> Value {
    let mut row = match dice.roll(10) {
        kind @ 0..5 => {
            let (mut usage, (name, input)) = (claude_usage(dice), dice.tool());
            if kind == 4 {
                usage["iterations"] = json!([claude_usage(dice), claude_usage(dice)]);
            }
            let content = json!([{"type": "tool_use", "id": dice.id(), "name": name, "input": input}]);
            let message =
                json!({"id": dice.id(), "model": dice.pick(&MODELS), "usage": usage, "content": content});
            json!({"type": "assistant", "isSidechain": kind == 3, "message": message})
        }
        5 | 6 => {
            let result = json!({"type": "tool_result", "tool_use_id": dice.id(), "content": dice.text()});
            json!({"type": "user", "message": {"role": "user", "content": [result]}})
        }
        7 => json!({"type": "user", "isMeta": dice.roll(4) == 3, "message": {"content": dice.text()}}),
        8 => {
            let kind = dice.pick(&["nested_memory", "edited_text_file"]);
            let (path, text) = (dice.pick(&PATHS), dice.text());
            let file = json!({"type": kind, "path": path, "snippet": text, "content": {"content": text}});
            json!({"type": "attachment", "attachment": file})
        }
        _ => json!({"type": "system", "subtype": "compact_boundary"}),
    };
    (row["uuid"], row["parentUuid"], row["sessionId"]) = (dice.id(), dice.id(), "s".into());
    (row["cwd"], row["timestamp"]) = (dice.pick(&FOLDERS).into(), dice.pick(&TIMES).into());
    row
}

fn codex_usage(dice: &mut Dice) -> Value {
    json!({"input_tokens": dice.count(), "cached_input_tokens": dice.count(), "output_tokens": dice.count()})
}

fn codex(dice: &mut Dice) -> Value {
    let call = |id: Value, name: &str, arguments: String| {
        (
            "response_item",
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments}),
        )
    };
    let (kind, payload) = match dice.roll(9) {
        0 => {
            let info = json!({"last_token_usage": codex_usage(dice), "total_token_usage": codex_usage(dice)});
            ("event_msg", json!({"type": "token_count", "info": info}))
        }
        1 => {
            let (usage, total) = (codex_usage(dice), codex_usage(dice));
            (
                "token_usage_record",
                json!({"response_id": dice.id(), "usage": usage, "thread_token_usage": total}),
            )
        }
        2 => ("turn_context", json!({"cwd": dice.pick(&FOLDERS), "model": dice.pick(&MODELS)})),
        3 => call(dice.id(), "exec_command", json!({"cmd": dice.command()}).to_string()),
        4 => call(dice.id(), "exec", format!("exec_command({{cmd:{}}})", Value::from(dice.command()))),
        5 => {
            let (verb, path) = (dice.pick(&["Add", "Update"]), dice.pick(&PATHS));
            let patch =
                format!("*** Begin Patch\n*** {verb} File: {path}\n+{}\n-{}", dice.text(), dice.text());
            call(dice.id(), dice.pick(&["apply_patch", "exec"]), patch)
        }
        6 => (
            "response_item",
            json!({"type": "function_call_output", "call_id": dice.id(), "output": dice.text()}),
        ),
        7 => ("event_msg", json!({"type": "user_message", "message": dice.text()})),
        _ => ("compacted", json!({})),
    };
    json!({"type": kind, "timestamp": dice.pick(&TIMES), "payload": payload})
}

fn pi_usage(dice: &mut Dice) -> Value {
    json!({
        "input": dice.count(),
        "cacheRead": dice.count(),
        "cacheWrite": dice.count(),
        "cacheWrite1h": dice.count(),
        "output": dice.count(),
        "cost": {"total": dice.pick(&COSTS)},
    })
}

fn pi(dice: &mut Dice) -> Value {
    let mut row = match dice.roll(9) {
        0..3 => {
            let ((name, arguments), usage) = (dice.tool(), pi_usage(dice));
            let content =
                json!([{"type": "toolCall", "id": dice.id(), "name": name, "arguments": arguments}]);
            let message =
                json!({"role": "assistant", "model": dice.pick(&MODELS), "usage": usage, "content": content});
            json!({"type": "message", "message": message})
        }
        3 | 4 => {
            let role = dice.pick(&["toolResult", "user"]);
            json!({"type": "message", "message": {"role": role, "toolCallId": dice.id(), "content": dice.text()}})
        }
        5 => json!({"type": "session", "cwd": dice.pick(&FOLDERS), "parentSession": dice.id()}),
        6 => json!({"type": "model_change", "modelId": dice.pick(&MODELS)}),
        7 => json!({"type": "usage", "kind": dice.pick(&["cache_warm", "title"]), "usage": pi_usage(dice)}),
        _ => {
            let kind = dice.pick(&["compaction", "branch_summary"]);
            json!({"type": kind, "summary": dice.text(), "usage": pi_usage(dice)})
        }
    };
    (row["id"], row["parentId"], row["timestamp"]) = (dice.id(), dice.id(), dice.pick(&TIMES).into());
    row
}

/// A message, or a row that holds or changes others. An older chat is one header with its messages.
fn gemini(dice: &mut Dice) -> Value {
    let messages = |dice: &mut Dice| Vec::from_iter((0..dice.roll(4)).map(|_| gemini_message(dice)));
    match dice.roll(10) {
        0..6 => gemini_message(dice),
        6 => json!({
            "sessionId": dice.id(),
            "projectHash": "1",
            "startTime": dice.pick(&TIMES),
            "kind": dice.pick(&["main", "subagent"]),
            "directories": [dice.pick(&FOLDERS)],
            "messages": messages(dice),
        }),
        7 => json!({"$set": {"sessionId": dice.id(), "summary": dice.text(), "messages": messages(dice)}}),
        8 => json!({"$rewindTo": dice.id()}),
        _ => json!({"$patch": {}}),
    }
}

fn gemini_message(dice: &mut Dice) -> Value {
    let part = |dice: &mut Dice| {
        let opening = dice.pick(&[
            "",
            "<state_snapshot>",
            "<hook_context>",
            "\nContent from @",
            "<session_context>**Workspace Directories:**\n- ",
            "Got it. Thanks for the additional context!",
        ]);
        json!({"text": format!("{opening}{}", dice.text())})
    };
    let mut message = json!({"id": dice.id(), "timestamp": dice.pick(&TIMES), "type": "gemini"});
    match dice.roll(5) {
        0..3 => {
            let counts = ["input", "cached", "output", "thoughts", "tool"].map(|name| (name, dice.count()));
            (message["tokens"], message["model"]) = (Value::from_iter(counts), dice.pick(&MODELS).into());
            message["toolCalls"] = (0..dice.roll(3)).map(|_| gemini_tool(dice)).collect();
        }
        3 => (message["type"], message["content"]) = ("user".into(), json!([part(dice), part(dice)])),
        _ => message["content"] = part(dice),
    }
    message
}

fn gemini_tool(dice: &mut Dice) -> Value {
    let path = dice.pick(&PATHS);
    let (name, args) = match dice.roll(6) {
        0 => ("read_file", json!({"file_path": path, "start_line": dice.count(), "end_line": dice.count()})),
        1 => (
            "read_file",
            json!({"absolute_path": path, "offset": dice.pick(&[0, 9, u64::MAX]), "limit": dice.count()}),
        ),
        2 => ("run_shell_command", json!({"command": dice.command(), "dir_path": dice.pick(&FOLDERS)})),
        3 => ("grep_search", json!({"dir_path": path})),
        4 => ("write_todos", json!({"todos": [{"description": dice.text(), "status": "pending"}]})),
        _ => (dice.pick(&["write_file", "replace"]), dice.tool().1),
    };
    let output = match dice.roll(3) {
        0 => dice.text(),
        1 => format!("File: {path}\nL{}: hit\n---", dice.count()),
        _ => format!("{}\nExit Code: {}", dice.text(), dice.roll(2)),
    };
    let result = json!([{"functionResponse": {"response": {"output": output}}}]);
    json!({"id": dice.id(), "name": name, "args": args, "status": dice.pick(&["success", "error"]), "result": result})
}

fn opencode_tokens(dice: &mut Dice) -> Value {
    let mut tokens =
        Value::from_iter(["total", "input", "output", "reasoning"].map(|name| (name, dice.count())));
    tokens["cache"] = json!({"read": dice.count(), "write": dice.count()});
    tokens
}

/// A row as the query on OpenCode's database returns it.
fn opencode(dice: &mut Dice) -> Value {
    match dice.roll(9) {
        0 => json!({
            "opencodeSession": "ses_a",
            "parent": dice.id(),
            "directory": dice.pick(&FOLDERS),
            "title": dice.text(),
            "created": dice.pick(&MILLISECONDS),
        }),
        1..5 => json!({"opencodeMessage": {
            "role": dice.pick(&["assistant", "assistant", "user"]),
            "modelID": dice.pick(&MODELS),
            "time": {"created": dice.pick(&MILLISECONDS)},
            "tokens": opencode_tokens(dice),
            "cost": dice.pick(&COSTS),
            "finish": dice.pick(&[Some("stop"), Some("tool-calls"), None]),
            "summary": dice.roll(5) == 4,
        }}),
        5 => json!({"opencodePart": {"type": "text", "text": dice.text()}}),
        6 => json!({"opencodePart": {"type": "step-finish", "tokens": opencode_tokens(dice)}}),
        _ => {
            let ((name, input), status) = (dice.tool(), dice.pick(&["completed", "error", "running"]));
            let state = json!({"status": status, "input": input, "output": dice.text()});
            json!({"opencodePart": {"type": "tool", "tool": name.to_lowercase(), "callID": dice.id(), "state": state}})
        }
    }
}
