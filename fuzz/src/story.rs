//! Turns bytes into well-formed rows with few distinct ids, so that they meet each other in the fold.

use libfuzzer_sys::arbitrary::Unstructured;
use serde_json::{Value, json};

const MODELS: [&str; 6] = ["claude-opus-4-6", "claude-haiku-4-5", "gpt-5", "gpt-5.4", "mystery", ""];
const PATHS: [&str; 8] = ["a.rs", "/p/a.rs", "b/../é.rs", "/other", "~/x", "C:\\P\\A.rs", "/c/p/a.rs", ""];
const FOLDERS: [&str; 5] = ["/p", "/p/b", "C:\\P", "/home/u/p", ""];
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
    let row_of = dice.pick(&[claude, claude, codex, pi]);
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

    /// The name and input of a tool of Claude Code or Pi.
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

fn pi(dice: &mut Dice) -> Value {
    let mut row = match dice.roll(7) {
        0..3 => {
            let (name, arguments) = dice.tool();
            let usage = json!({"input": dice.count(), "cacheRead": dice.count(), "output": dice.count()});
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
        5 => json!({"type": "session", "cwd": dice.pick(&FOLDERS)}),
        _ => json!({"type": "compaction"}),
    };
    (row["id"], row["parentId"], row["timestamp"]) = (dice.id(), dice.id(), dice.pick(&TIMES).into());
    row
}
