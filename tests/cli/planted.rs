//! Histories with one waste planted in them, for the audit's findings.
//!
//! The model costs, in millionths of a dollar a token: 0.5 to read, 6.25 or 10 to write, and 25 for output.
//! Its tokens have 2.25 bytes.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::Script;

pub const MINUTE: i64 = 60_000;

/// Ten sessions in the last days, the oldest first. `write` gets each one's number.
pub fn history(write: impl Fn(&mut Script, i64)) -> Sandbox {
    let sandbox = Sandbox::new();
    add_sessions(&sandbox, 0..10, write);
    sandbox
}

/// Sessions are four hours apart, and those from number 26 on begin after now.
pub fn add_sessions(sandbox: &Sandbox, numbers: std::ops::Range<i64>, write: impl Fn(&mut Script, i64)) {
    for number in numbers {
        let mut script =
            Script { model: "claude-opus-4-8".to_owned(), ..sandbox.script().hours_ago(102 - 4 * number) };
        write(script.prompt("Go"), number);
        let own = script.text().replace("\"id\":\"m", &format!("\"id\":\"s{number}m"));
        let file = sandbox.home.join(format!(".claude/projects/shop/s{number}.jsonl"));
        sandbox.write(file, own.replace("\"sessionId\":\"s1\"", &format!("\"sessionId\":\"s{number}\"")));
    }
}

/// Twelve calls from 20,000 tokens to 21,100. A token of the floor costs 6.25 + 11 × 0.5 = 11.75 in them.
pub fn work(script: &mut Script) -> &mut Script {
    script.call(20_000).calls(11, 100)
}

/// After a pause and a prompt, a call that writes the whole context and 100 tokens more.
pub fn miss_after(script: &mut Script, minutes: i64) -> &mut Script {
    script.clock += minutes * MINUTE;
    let whole = std::mem::take(&mut script.context) + 100;
    script.prompt("Go on").call(whole)
}

pub fn attach(script: &mut Script, attachment: Value) -> &mut Script {
    script.row(json!({"type": "attachment", "attachment": attachment}))
}

/// Changes the usage of every call so far.
pub fn each_usage(script: &mut Script, change: impl Fn(&mut Value)) {
    script.rows.iter_mut().filter_map(|row| row.pointer_mut("/message/usage")).for_each(change);
}

pub fn fast(script: &mut Script) {
    each_usage(script, |usage| usage["speed"] = "fast".into());
}

/// `start`, padded to this many tokens with the line end that follows it.
pub fn line_of(tokens: usize, start: &str) -> String {
    format!("{start:x<width$}", width = tokens * 9 / 4 - 1)
}

/// The skills `deploy` and `lint` and a plugin's, the agent `reviewer`, and the server `my.wiki`.
pub fn listings(script: &mut Script) -> &mut Script {
    let skills = [line_of(1_000, "- deploy: "), line_of(800, "- lint: "), line_of(500, "- kit:plan: ")];
    attach(script, json!({"type": "skill_listing", "content": skills.join("\n") + "\n"}));
    let agents = [line_of(700, "- Explore: "), line_of(400, "- reviewer: ")];
    attach(
        script,
        json!({"type": "agent_listing_delta", "addedTypes": ["Explore", "reviewer"], "addedLines": agents}),
    );
    let (tool, named) = ("mcp__my_wiki__find", line_of(100, "mcp__my_wiki__find"));
    attach(script, json!({"type": "deferred_tools_delta", "addedNames": [tool], "addedLines": [named]}));
    let blocks = [line_of(500, "## my.wiki\n")];
    attach(
        script,
        json!({"type": "mcp_instructions_delta", "addedNames": ["my.wiki"], "addedBlocks": blocks}),
    )
}

pub fn instructions(script: &mut Script, tokens: usize) -> &mut Script {
    let file = json!({"path": format!("{}/CLAUDE.md", script.cwd), "content": line_of(tokens, "") + "\n"});
    attach(script, json!({"type": "instructions", "files": [file]}))
}

/// A context of 400,000 tokens from the second of twelve calls on.
pub fn sprawl(script: &mut Script) -> &mut Script {
    script.call(20_000).call(380_000).calls(10, 0)
}

pub fn ids(audit: &Value) -> Vec<&str> {
    audit["findings"].as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap()).collect()
}
