//! Gemini CLI's chats, in both formats, and what is installed into it.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const ID: &str = "7db4d70a-ed11-4ae7-aa13-a451747157b3";
const CHATS: &str = ".gemini/tmp/shop/chats";
const CHAT: &str = "session-2026-12-01T10-00-7db4d70a";
const SETTINGS: &str = ".gemini/settings.json";

fn header(id: &str, kind: &str) -> Value {
    json!({"sessionId": id, "projectHash": "39", "startTime": "2026-12-01T10:00:00.000Z", "kind": kind})
}

fn user(id: &str, text: &str) -> Value {
    json!({"id": id, "type": "user", "content": [{"text": text}]})
}

fn reply(id: &str, prompt: u64, cached: u64) -> Value {
    json!({"id": id, "timestamp": "2026-12-01T10:01:00.000Z", "type": "gemini", "content": "", "model": "gemini-2.5-pro",
        "tokens": {"input": prompt, "output": 70, "cached": cached, "thoughts": 30, "tool": 0}})
}

/// The reply as it is written again once its tools, each a name, arguments and output, have finished.
fn with_tools(mut reply: Value, tools: &[(&str, Value, &str)]) -> Value {
    let call = |(at, (name, args, output)): (usize, &(&str, Value, &str))| {
        json!({"id": format!("{}-{at}", reply["id"]), "name": name, "args": args, "status": "success",
            "result": [{"functionResponse": {"name": name, "response": {"output": output}}}]})
    };
    reply["toolCalls"] = tools.iter().enumerate().map(call).collect();
    reply
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn document(messages: &[Value]) -> String {
    let mut chat = header(ID, "main");
    chat["messages"] = messages.into();
    serde_json::to_string_pretty(&chat).unwrap()
}

fn store(sandbox: &Sandbox, name: &str, text: &str) -> String {
    sandbox.write(sandbox.home.join(".gemini/tmp/shop/.project_root"), sandbox.project.to_str().unwrap());
    sandbox.write(sandbox.home.join(CHATS).join(name), text)
}

fn store_rows(sandbox: &Sandbox, rows: &[Value]) -> String {
    store(sandbox, &format!("{CHAT}.jsonl"), &(lines(&[header(ID, "main")]) + &lines(rows)))
}

fn files_held(sandbox: &Sandbox) -> String {
    sandbox.json(&["buckets"]).to_string()
}

#[test]
fn both_formats_give_the_same_reading() {
    let source = "pub fn total() {}\n".repeat(200);
    let (first, second) = (reply("a", 10_000, 0), reply("b", 12_000, 10_000));
    let read = [("read_file", json!({"file_path": "src/cart.rs"}), source.as_str())];
    let twice = [read[0].clone(), ("run_shell_command", json!({"command": "true"}), "Output: (empty)")];
    let (prompt, finished) = (user("p", "Read the cart"), with_tools(first.clone(), &twice));

    let sandbox = Sandbox::new();
    let rows = [prompt.clone(), first.clone(), with_tools(first, &read), finished.clone(), second.clone()];
    let newer = store_rows(&sandbox, &rows);
    let (status, files) = (sandbox.json(&["status"]), files_held(&sandbox));
    assert_eq!(
        (&status["agent"], &status["L"], &status["main"]["calls"]),
        (&json!("gemini"), &json!(12_000), &json!(2))
    );
    // 12,000 at $1.25, 10,000 at $0.125 and 200 at $10 a million.
    assert!((status["cost"].as_f64().unwrap() - 0.018_25).abs() < 1e-9, "{status}");
    assert_has(&files, "src/cart.rs");

    let pretty = document(&[prompt, finished, second]);
    store(&sandbox, &format!("{CHAT}.json"), &pretty);
    let listed = || sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().len();
    assert_eq!(listed(), 1, "a resumed chat is in both files");
    fs::remove_file(newer).unwrap();
    for text in [pretty.clone(), format!("\u{feff}{}", pretty.replace('\n', "\r\n"))] {
        store(&sandbox, &format!("{CHAT}.json"), &text);
        assert_eq!(
            (sandbox.json(&["status"]), files_held(&sandbox), listed()),
            (status.clone(), files.clone(), 1)
        );
    }
}

#[test]
fn an_older_chat_is_read_again_when_it_is_rewritten() {
    let sandbox = Sandbox::new();
    let messages = [reply("a", 10_000, 0), reply("b", 34_000, 10_000)];
    for (count, context) in [(1, "10k"), (2, "34k")] {
        let payload = json!({"transcript_path": store(&sandbox, &format!("{CHAT}.json"), &document(&messages[..count]))});
        assert_has(&sandbox.command(&["statusline", "--style", "plain"]).stdin(payload).ok(), context);
    }
}

#[test]
fn a_subagent_is_paid_for_by_its_parent_and_alone_once_that_is_gone() {
    let sandbox = Sandbox::new();
    let parent = store_rows(&sandbox, &[reply("a", 10_000, 0)]);
    store(&sandbox, &format!("{ID}/b787.jsonl"), &lines(&[header("b787", "subagent"), reply("c", 4_000, 0)]));
    let status = sandbox.json(&["status"]);
    assert_eq!((&status["sessionId"], &status["subagents"]["tokens"]["input"]), (&json!(ID), &json!(4_000)));
    let listing = || sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().clone();
    assert_eq!(listing().len(), 1);
    fs::remove_file(parent).unwrap();
    assert_eq!(listing().len(), 1);
    assert_eq!(sandbox.json(&["status", "b787"])["parent"], ID);
}

#[test]
fn a_compaction_starts_a_segment_and_its_copies_are_no_new_prompts() {
    let thanks = json!({"id": "t", "type": "gemini", "content": [{"text": "Got it. Thanks for the additional context!"}]});
    for summary in ["<state_snapshot>Totals are in cents</state_snapshot>", "Totals are in cents"] {
        let sandbox = Sandbox::new();
        let rows = [
            user("p", "Rework the cart"),
            reply("a", 50_000, 0),
            json!({"$set": {"sessionId": ID}}),
            user("s", summary),
            thanks.clone(),
            user("k", "Only in a copy"),
            json!({"$patch": {"removeIds": ["p", "a"]}}),
            user("q", "Now add tax"),
            reply("b", 40_000, 0),
        ];
        store_rows(&sandbox, &rows);
        assert_eq!(sandbox.json(&["history"])["segments"][1]["cause"], "compaction");
        let draft = sandbox.ok(&["handoff", "draft", "--json"]) + &sandbox.ok(&["handoff", "load"]);
        assert!(draft.contains("Now add tax") && !draft.contains("Only in a copy"), "{draft}");
    }
}

#[test]
fn a_search_holds_its_files_and_neither_a_failed_command_nor_a_rewound_read_does() {
    let sandbox = Sandbox::new();
    let hits = String::from_iter((1..80).map(|line| format!("L{line}: let total = prices.iter().sum();\n")));
    let (found, text) = (format!("Found 79 matches:\n---\nFile: cart.rs\n{hits}---"), "a line\n".repeat(400));
    let failure = format!("Output: {text}Exit Code: 1\nProcess Group PGID: 270");
    let tools = [
        ("grep_search", json!({"pattern": "total", "dir_path": "src"}), found.as_str()),
        ("run_shell_command", json!({"command": "cat failed.rs"}), failure.as_str()),
    ];
    let rows = [
        with_tools(reply("a", 10_000, 0), &tools),
        reply("b", 13_000, 0),
        user("p", "Read another"),
        with_tools(reply("c", 13_100, 0), &[("read_file", json!({"file_path": "rewound.rs"}), &text)]),
        reply("d", 15_000, 0),
    ];
    let chat = store_rows(&sandbox, &rows);
    assert_has(&files_held(&sandbox), "rewound.rs");
    sandbox.append(chat, lines(&[json!({"$rewindTo": "p"}), user("q", "No"), reply("e", 13_100, 0)]));
    let files = files_held(&sandbox);
    assert!(
        files.contains("src/cart.rs") && !files.contains("failed.rs") && !files.contains("rewound.rs"),
        "{files}"
    );
}

#[test]
fn another_agents_log_is_told_what_is_read() {
    let sandbox = Sandbox::new();
    let cursor = json!({"role": "user", "message": {"content": [{"type": "text", "text": "Hello"}]}});
    let in_editor = json!({"version": 3, "sessionId": "s", "requests": []});
    let logs = [("cursor.jsonl", lines(&[cursor])), ("chat.json", format!("{in_editor:#}"))];
    for (name, text) in logs {
        let complaint = sandbox.command(&["status", &sandbox.write(name, text)]).refused();
        for part in ["is not a transcript", "carrycost reads", "Gemini CLI"] {
            assert_has(&complaint, part);
        }
    }
    let cut = sandbox.write("cut.json", &document(&[reply("a", 10_000, 0)])[..200]);
    assert_has(&sandbox.command(&["status", &cut]).refused(), "no whole JSON object");
    let large = sandbox.write("large.json", format!("{{\n{}}}", " ".repeat(32 << 20)));
    assert_has(&sandbox.command(&["status", &large]).refused(), "up to 32 MB");
}

#[test]
fn install_and_the_autopilot_leave_the_settings_as_they_were() {
    let sandbox = Sandbox::new();
    let own = "{\n  // Gemini CLI allows comments.\n  \"ui\": { \"theme\": \"GitHub\" },\n  \"model\": { \"compressionThreshold\": 0.7 }\n}\n";
    let file = sandbox.write(sandbox.home.join(SETTINGS), own);
    let settings = || {
        serde_json::from_str::<Value>(
            &fs::read_to_string(&file).unwrap().replace("// Gemini CLI allows comments.", ""),
        )
        .unwrap()
    };
    let doctor = || sandbox.command(&["doctor"]).env("PATH", "/usr/bin:/bin");
    sandbox.ok(&["install", "--yes"]);
    assert_eq!(settings()["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"], 5_000);
    assert_has(&doctor().ok(), "Gemini CLI MCP server");

    let call = |n: u64| reply(&n.to_string(), 20_000 + n * 3_000, 17_000 + n * 3_000);
    store_rows(&sandbox, &Vec::from_iter((0..200).map(call)));
    sandbox.ok(&["autopilot", "on", "--yes"]);
    let agents = sandbox.json(&["autopilot", "status"])["agents"].as_array().unwrap().clone();
    let size = agents.iter().find(|one| one["agent"] == "gemini").unwrap()["size"].as_f64().unwrap();
    let share = settings()["model"]["compressionThreshold"].as_f64().unwrap();
    assert!((share * 1_048_576.0 - size).abs() < 60.0, "{share} for {size}");
    assert_has(&doctor().ok(), "compacts at");

    sandbox.ok(&["uninstall", "--yes"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), own);
    sandbox.write(&file, own.replace("0.7", "0.05"));
    assert_has(&sandbox.ok(&["autopilot", "on", "--yes"]), "of 0.05 has Gemini CLI compact sooner");
}

#[test]
fn a_chat_left_in_the_hashed_folder_alone_has_its_project() {
    let sandbox = Sandbox::new();
    let hash = "e7c7ea0ba435fd310e06a812a878b49ac2e1ffa26f10919d35caaaa22b239a7e";
    sandbox.write(sandbox.home.join(".gemini/tmp/shop/.project_root"), "/srv/shop");
    let chat = sandbox.home.join(format!(".gemini/tmp/{hash}/chats/{CHAT}.json"));
    sandbox.write(chat, document(&[reply("g1", 9_000, 0)]));
    assert_eq!(sandbox.ever(&["usage", "--by", "project"])["rows"][0]["project"], "/srv/shop");
}

#[test]
fn the_empty_file_of_a_resume_never_stands_for_its_chat() {
    let sandbox = Sandbox::new();
    store_rows(&sandbox, &[reply("g1", 9_000, 0)]);
    let mut later = header(ID, "main");
    later["startTime"] = "2026-12-01T11:00:00.000Z".into();
    store(&sandbox, "session-2026-12-01T11-00-7db4d70a.jsonl", &lines(&[later]));
    for command in [&["status"][..], &["status", ID]] {
        assert_eq!(sandbox.json(command)["L"], 9_000);
    }
}
