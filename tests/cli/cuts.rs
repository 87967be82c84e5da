//! A transcript of any format may end anywhere. No surface then hangs or fails its host, and no other file suffers.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};
use crate::support::{Script, case};
use crate::usage::{as_session, file};
use crate::viewer::Viewer;

/// A process that spins is ended by its processor time, however busy the machine is.
const LIMIT: &str = "ulimit -t 60";

fn survives(sandbox: &Sandbox, args: &[&str], input: &Value) -> Outcome {
    let outcome = sandbox.command(args).under(LIMIT).stdin(format!("{input}\n")).outcome();
    assert!(
        matches!(outcome.code, Some(0 | 1)) && !outcome.stderr.contains("panicked"),
        "{args:?}: {outcome:?}"
    );
    outcome
}

/// The first bytes, both sides of the first line's end, and evenly through the rest.
fn offsets(bytes: &[u8]) -> Vec<usize> {
    let line = bytes.iter().position(|byte| *byte == b'\n').unwrap_or(9);
    let spread = (1..20).map(|step| bytes.len() * step / 20);
    [1, 2, line - 1, line, line + 1, line + 2, bytes.len() - 2].into_iter().chain(spread).collect()
}

/// Lays out each sample cut at each offset, and returns the files by which their sessions are named.
fn cut_samples(sandbox: &Sandbox) -> Vec<PathBuf> {
    let [claude, codex, gemini, pi] =
        ["one-call-three-rows", "codex-two-usage-rows", "gemini-rewritten-reply", "pi-branch"]
            .map(|name| fs::read(case(name)).unwrap());
    let copilot = fs::read(case("copilot-records-and-totals")).unwrap();
    let compressed = zstd::encode_all(&codex[..], 1).unwrap();
    let reply =
        json!({"id": "r", "type": "gemini", "model": "gemini-2.5-pro", "tokens": {"input": 9, "output": 1}});
    let document =
        serde_json::to_vec_pretty(&json!({"sessionId": "d", "projectHash": "h", "messages": [reply]}))
            .unwrap();
    let spawned = r#""source":{"subagent":{"thread_spawn":{"parent_thread_id":"lead"}}},"cwd""#;
    let codex_child = String::from_utf8(codex.clone()).unwrap().replacen("\"cwd\"", spawned, 1).into_bytes();
    let gemini_id =
        serde_json::from_slice::<Value>(gemini.split(|byte| *byte == b'\n').next().unwrap()).unwrap();
    let gemini_child =
        format!(".gemini/tmp/c#/chats/{}/child.jsonl", gemini_id["sessionId"].as_str().unwrap());
    let samples: [(&str, &[u8], Option<&str>); 10] = [
        (".claude/projects/cut/s#.jsonl", &claude, None),
        (".claude/projects/cut/c#/subagents/agent-a.jsonl", &claude, Some(".claude/projects/cut/c#.jsonl")),
        (".codex/sessions/rollout-#.jsonl", &codex, None),
        (".codex/sessions/rollout-c#.jsonl", &codex_child, None),
        (".codex/sessions/rollout-z#.jsonl.zst", &compressed, None),
        (".gemini/tmp/p/chats/session-#.jsonl", &gemini, None),
        (&gemini_child, &gemini, Some(".gemini/tmp/c#/chats/session-1.jsonl")),
        (".gemini/tmp/p/chats/session-#.json", &document, None),
        (".copilot/session-state/#/events.jsonl", &copilot, None),
        (".pi/agent/sessions/p/#.jsonl", &pi, None),
    ];
    let mut named = Vec::new();
    for (name, bytes, parent) in samples {
        for offset in offsets(bytes) {
            let place = |name: &str| sandbox.home.join(name.replace('#', &offset.to_string()));
            sandbox.write(place(name), &bytes[..offset]);
            if let Some(parent) = parent {
                sandbox.write(place(parent), bytes);
            }
            named.push(place(parent.unwrap_or(name)));
        }
    }
    named
}

#[test]
fn reports_on_many_sessions_end_and_count_the_whole_ones() {
    let sandbox = Sandbox::new();
    cut_samples(&sandbox);
    file(&sandbox, "good", as_session("good", Script::in_folder("/srv/good").hours_ago(1).calls(3, 1_000)));
    let commands: [&[&str]; 9] = [
        &[],
        &["usage"],
        &["audit", "--since", "all", "--details"],
        &["sessions", "--days", "9999"],
        &["quota"],
        &["backtest"],
        &["doctor"],
        &["usage", "export", "calls.parquet"],
        &["report", "--overview", "--since", "all", "-o", "overview.html"],
    ];
    for args in commands {
        let outcome = survives(&sandbox, args, &Value::Null);
        assert!(outcome.code == Some(0) || args == ["doctor"], "{args:?}: {outcome:?}");
    }
    let ask = json!({"name": "get_usage", "arguments": {"project": "good"}});
    let ask = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ask});
    assert!(survives(&sandbox, &["mcp", "--with", "usage"], &ask).stdout.contains(r#"\"calls\":3"#));
    let overview = Viewer::start(&sandbox, &[]).post("/api/overview", json!({"project": "/srv/good"})).json();
    assert_eq!(overview["audit"]["pricedCalls"], 3);
}

#[test]
fn surfaces_of_one_session_end_and_never_fail_their_host() {
    let sandbox = Sandbox::new();
    for (number, path) in cut_samples(&sandbox).iter().enumerate() {
        let (path, event) = (path.to_str().unwrap(), "UserPromptSubmit");
        let payload = json!({"transcript_path": path, "hook_event_name": event, "session_id": "s"});
        // A format has 26 cuts, so each surface gets several of every one.
        let surfaces: [&[&str]; 6] = [
            &["statusline"],
            &["hook"],
            &["status", path],
            &["history", path],
            &["report", path, "-o", "session.html"],
            &["handoff", "draft", path],
        ];
        let args = surfaces[number % surfaces.len()];
        let outcome = survives(&sandbox, args, &payload);
        assert!(outcome.code == Some(0) || args.len() > 1, "{args:?} on {path}: {outcome:?}");
    }
}

#[test]
fn a_cut_output_passes_a_limit_only_with_its_whole_cost() {
    let sandbox = Sandbox::new();
    for (text, cost) in crate::headless::forms() {
        for offset in offsets(text.as_bytes()) {
            sandbox.write("run.json", &text.as_bytes()[..offset]);
            let command = sandbox.command(&["usage", "run.json", "--json", "--fail-over", "9"]);
            let outcome = command.under(LIMIT).outcome();
            let total = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["total"];
            let is_whole = outcome.code == Some(0) && total["cost"] == cost;
            let is_bound = outcome.code == Some(3) && total["pricedCost"].as_f64() <= Some(cost);
            assert!(is_whole || is_bound, "{offset} of {text}: {outcome:?}");
        }
    }
}
