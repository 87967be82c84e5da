//! A turn in a repository: a prompt, a shell command, its output and git's files, with a form feed between each two.
//! The hook answers with one object or nothing, holds nothing back, and leaves a ledger that can be read.

use carrycost_fuzz::home::Home;
use serde_json::{Value, json};

const GIT_FILES: [&str; 5] =
    ["HEAD", "config", "packed-refs", "logs/refs/heads/cart", "logs/refs/heads/main"];
/// The hook abridges a larger payload.
const LARGE_BYTES: usize = 1 << 20;

pub fn run(text: &str) {
    let (home, mut parts) = (Home::emptied(), text.split('\u{c}'));
    let [prompt, command, output] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let repeats = if text.len().is_multiple_of(64) { 1 + LARGE_BYTES / output.len().max(1) } else { 1 };
    let tool =
        json!({"tool_input": {"command": command}, "tool_response": {"stdout": output.repeat(repeats)}});
    for (name, content) in GIT_FILES.into_iter().zip(parts) {
        home.write(&format!(".git/{name}"), content);
    }
    for (event, mut payload) in [("UserPromptSubmit", json!({"prompt": prompt})), ("PostToolUse", tool)] {
        payload["hook_event_name"] = event.into();
        payload["session_id"] = "s".into();
        payload["cwd"] = json!(std::env::current_dir().unwrap());
        let printed = home.run("hook", payload.to_string().as_bytes()).expect("the hook never fails");
        if !printed.is_empty() {
            let answer: Value = serde_json::from_str(&printed).expect("it prints one value");
            assert!(answer.is_object() && answer["decision"].is_null(), "{answer}");
        }
    }
    let board = home.json("work cards").expect("the ledger can be read");
    assert_eq!(board["skippedLines"], 0, "{board}");
}
