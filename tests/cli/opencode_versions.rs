//! OpenCode's three storages, the moves between them, and what its counts meant in each release.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const OCTOBER_2025: i64 = 1_760_436_000_000;
const JANUARY_2026: i64 = 1_768_903_200_000;
const START: i64 = 1_796_000_000_000;
const SESSION: &str = "(id PRIMARY KEY, parent_id, directory, title, version, time_created, time_updated)";
const OLD: &str = "CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, data); CREATE TABLE session";
const NEW: &str =
    "CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
    CREATE TABLE session_part (message_id, ordinal, data); CREATE TABLE kv (key, value); CREATE TABLE session_v2";

struct Database(Connection);

fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".local/share/opencode")
}

impl Database {
    fn new(sandbox: &Sandbox, forms: &[&str]) -> Self {
        let connection = Connection::open(sandbox.write(folder(sandbox).join("opencode.db"), "")).unwrap();
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF").unwrap();
        for tables in forms {
            connection.execute_batch(&format!("{tables} {SESSION}")).unwrap();
        }
        Self(connection)
    }

    fn session(&self, table: &str, id: &str, version: &str, at: i64) {
        let insert = format!("INSERT INTO {table} VALUES (?, NULL, '/srv/shop', 'Cart', ?, ?3, ?3)");
        self.0.execute(&insert, (id, version, at)).unwrap();
    }

    fn message(&self, session: &str, at: i64, data: Value) {
        let values = (format!("msg_{at}"), session, at, timed(data, at));
        self.0.execute("INSERT INTO message VALUES (?, ?, ?3, ?3, ?)", values).unwrap();
    }

    fn entry(&self, session: &str, at: i64, kind: &str, data: Value) {
        let values = (format!("msg_{at}"), session, kind, at, timed(data, at));
        self.0.execute("INSERT INTO session_message VALUES (?, ?, ?, ?4, ?4, ?4, ?)", values).unwrap();
    }
}

fn timed(mut data: Value, at: i64) -> String {
    data["time"] = json!({"created": at});
    format!("{data:#}")
}

fn message(input: u64) -> Value {
    let tokens = json!({"input": input, "output": 10});
    json!({"role": "assistant", "modelID": "claude-sonnet-4-5", "tokens": tokens, "finish": "stop"})
}

fn entry(input: u64) -> Value {
    let model = json!({"id": "claude-sonnet-4-5", "providerID": "anthropic"});
    json!({"model": model, "tokens": {"input": input, "output": 10}, "finish": "stop"})
}

fn write_session(sandbox: &Sandbox, id: &str, parent: Option<&str>, calls: &[(i64, u64)]) -> String {
    let storage = folder(sandbox).join("storage");
    for &(at, input) in calls {
        sandbox.write(storage.join(format!("message/{id}/msg_{at}.json")), timed(message(input), at));
    }
    let session = json!({"id": id, "parentID": parent, "directory": "/srv/shop", "title": "Files"});
    sandbox.write(storage.join(format!("session/shop/{id}.json")), timed(session, START))
}

fn tokens(sandbox: &Sandbox) -> Value {
    sandbox.json(&["usage", "--since", "2020"])["total"]["tokens"].clone()
}

#[test]
fn a_moved_session_keeps_what_the_move_drops_and_counts_nothing_twice() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[OLD, NEW]);
    for (table, id) in [("session", "ses_moved"), ("session_v2", "ses_moved"), ("session", "ses_waiting")] {
        database.session(table, id, "1.19.5", START);
    }
    let mut summary = message(200);
    summary["summary"] = json!(true);
    database.message("ses_moved", START + 1, message(1_000));
    database.message("ses_moved", START + 2, json!({"role": "user"}));
    database.message("ses_moved", START + 3, summary);
    database.entry("ses_moved", START + 1, "assistant", entry(1_000));
    database.entry("ses_moved", START + 2, "compaction", json!({"status": "completed", "summary": "So far"}));
    database.entry("ses_moved", START + 4, "assistant", entry(30));
    // The user went back to OpenCode 1.
    database.message("ses_moved", START + 5, message(4_000));
    database.message("ses_waiting", START + 6, message(50_000));
    database.entry("ses_waiting", START + 7, "assistant", entry(50_000));
    assert_eq!(tokens(&sandbox)["input"], 55_230);
    assert_eq!(sandbox.json(&["history", "ses_moved"])["segments"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().len(), 2);
}

#[test]
fn unfinished_entries_are_no_faults_and_counts_of_an_unknown_kind_are() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[NEW]);
    database.session("session_v2", "ses_main", "2.2.5", START);
    database.entry("ses_main", START + 1, "assistant", entry(10_000));
    let content = json!([{"type": "text", "text": "line\n".repeat(200)}]);
    let state = json!({"status": "completed", "input": {"command": "cat tax.rs"}, "content": content});
    let tool = json!({"type": "tool", "id": "t", "name": "shell", "state": state});
    let values = (format!("msg_{}", START + 1), tool.to_string());
    database.0.execute("INSERT INTO session_part VALUES (?, 0, ?)", values).unwrap();
    let failed = json!({"status": "failed", "tokens": {"input": 10_000, "output": 0}});
    database.entry("ses_main", START + 2, "compaction", failed);
    database.entry("ses_main", START + 3, "assistant", entry(12_000));
    database.entry("ses_main", START + 4, "assistant", json!({"model": entry(0)["model"], "content": []}));
    let status = sandbox.json(&["status", "ses_main"]);
    assert_eq!(status["skippedLines"], 0);
    assert!((status["cost"].as_f64().unwrap() - 0.0963).abs() < 1e-9, "{status}");
    assert_has(&sandbox.ok(&["buckets", "ses_main"]), "tax.rs");
    database.entry("ses_main", START + 5, "review", entry(7));
    assert_eq!(sandbox.json(&["status", "ses_main"])["skippedLines"], 1);
}

#[test]
fn a_family_that_was_half_moved_from_files_counts_once() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[OLD]);
    write_session(&sandbox, "ses_main", None, &[(START + 1, 1_000)]);
    write_session(&sandbox, "ses_child", Some("ses_main"), &[(START + 2, 200)]);
    write_session(&sandbox, "ses_half", None, &[(START + 3, 30), (START + 4, 4)]);
    for (id, at, input) in [("ses_main", 1, 1_000), ("ses_half", 3, 30)] {
        database.session("session", id, "1.1.40", START);
        database.message(id, START + at, message(input));
    }
    assert_eq!(tokens(&sandbox)["input"], 1_234);
    assert_eq!(sandbox.json(&["status", "ses_main"])["subagents"]["calls"], 1);
    assert_eq!(sandbox.json(&["status", "ses_half"])["main"]["calls"], 2);
    assert_eq!(sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_file_that_is_cut_short_costs_only_its_own_figures() {
    let sandbox = Sandbox::new();
    let file = write_session(&sandbox, "ses_main", None, &[(START + 1, 1_000), (START + 2, 200)]);
    sandbox.write(folder(&sandbox).join("storage/message/ses_main/msg_0.json"), "{\n  \"role\": \"assis");
    sandbox.write(&file, "{\n  \"id\"");
    let status = sandbox.json(&["status", &file]);
    assert_eq!([&status["main"]["calls"], &status["skippedLines"]], [2, 2]);
}

#[test]
fn counts_are_read_as_their_release_and_provider_meant_them() {
    for (version, began, at, provider, model, input, output) in [
        ("0.15.3", OCTOBER_2025, OCTOBER_2025, "openai", "gpt-5", 1_000, 500),
        ("0.15.3", OCTOBER_2025, OCTOBER_2025, "anthropic", "claude-sonnet-4-5", 9_000, 500),
        ("0.15.3", OCTOBER_2025, OCTOBER_2025, "openrouter", "anthropic/claude-sonnet-4.5", 1_000, 500),
        ("0.15.3", OCTOBER_2025, OCTOBER_2025, "google", "gemini-2.5-pro", 1_000, 900),
        ("0.15.3", OCTOBER_2025, JANUARY_2026, "openai", "gpt-5", 9_000, 500),
        ("0.15.3", JANUARY_2026, JANUARY_2026, "openai", "gpt-5", 1_000, 500),
        ("1.0.62", JANUARY_2026, JANUARY_2026, "openai", "gpt-5", 9_000, 500),
        ("0.0.0-dev-202601", JANUARY_2026, JANUARY_2026, "openai", "gpt-5", 9_000, 500),
        ("1.3.16", START, START, "openai", "gpt-5", 9_000, 900),
    ] {
        let sandbox = Sandbox::new();
        let database = Database::new(&sandbox, &[OLD]);
        database.session("session", "ses_main", version, began);
        let counts = json!({"input": 9_000, "output": 500, "reasoning": 400, "cache": {"read": 8_000}});
        let reply = json!({"role": "assistant", "providerID": provider, "modelID": model, "tokens": counts});
        database.message("ses_main", at, reply);
        let tokens = tokens(&sandbox);
        assert_eq!([&tokens["input"], &tokens["output"]], [input, output], "{version} {provider} {at}");
    }
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn a_closed_or_copied_database_is_read_without_writing_to_its_folder() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[NEW]);
    database.session("session_v2", "ses_main", "2.2.5", START);
    database.entry("ses_main", START + 1, "assistant", entry(1_000));
    let copy = sandbox.home.join("a copy? 100%#");
    for name in ["opencode.db", "opencode.db-wal"] {
        sandbox.write(copy.join(name), fs::read(folder(&sandbox).join(name)).unwrap());
    }
    drop(database);
    for folder in [folder(&sandbox), copy] {
        let before = contents(&folder);
        let session = folder.join("opencode.db/ses_main");
        assert_eq!(sandbox.json(&["status", session.to_str().unwrap()])["main"]["calls"], 1);
        assert!(contents(&folder) == before, "{folder:?} has changed");
    }
}

#[test]
fn newer_tables_are_named_and_the_known_ones_still_count() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[NEW, "CREATE TABLE session_v3"]);
    database.session("session_v2", "ses_main", "2.2.5", START);
    database.entry("ses_main", START + 1, "assistant", entry(1_000));
    let outcome = sandbox.command(&["usage", "--since", "2020", "--json"]).outcome();
    assert_has(&outcome.stderr, "update carrycost");
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap()["total"]["calls"], 1);
}

#[test]
fn the_autopilot_allows_for_the_margin_and_the_settings_of_opencode_2() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, &[NEW]);
    let now = crate::support::now().as_millisecond() - 60_000;
    database.session("session_v2", "ses_main", "2.2.5", now);
    for call in 0..120 {
        let mut reply = entry(0);
        reply["tokens"]["cache"] = json!({"read": call * 8_000, "write": 8_000});
        database.entry("ses_main", now + call, "assistant", reply);
    }
    let models = json!({"claude-sonnet-4-5": {"limit": {"context": 1_000_000, "output": 8_000}}});
    let list = json!({"body": json!({"anthropic": {"models": models}}).to_string()});
    database.0.execute("INSERT INTO kv VALUES ('models-dev:v2:catalog', ?)", [list.to_string()]).unwrap();
    let model = json!({"providerID": "anthropic", "model": "claude-sonnet-4-5"});
    for (own, table, percent) in [
        (json!({"model": "anthropic/claude-sonnet-4-5#high"}), "provider", 15),
        (
            json!({"model": model, "providers": {"anthropic": {"name": "A"}}, "compaction": {"buffer": "30%"}}),
            "providers",
            30,
        ),
    ] {
        let file = sandbox.write(sandbox.home.join(".config/opencode/opencode.json"), own.to_string());
        let settings = || serde_json::from_str::<Value>(&fs::read_to_string(&file).unwrap()).unwrap();
        sandbox.ok(&["autopilot", "on", "--yes"]);
        let agents = sandbox.json(&["autopilot", "status"])["agents"].clone();
        let size = agents.as_array().unwrap().iter().find_map(|agent| agent["size"].as_u64()).unwrap();
        let input =
            settings()[table]["anthropic"]["models"]["claude-sonnet-4-5"]["limit"]["input"].as_u64().unwrap();
        let least = if percent == 15 { 16_000 } else { 0 };
        assert!((input - least.max(input * percent / 100)).abs_diff(size) <= 1, "{input} for {size}");
        sandbox.ok(&["autopilot", "off", "--yes"]);
        assert_eq!(settings(), own);
    }
}
