//! OpenCode's database: live, shared by all of its sessions, and sometimes not to be had.

use std::fs;
use std::path::PathBuf;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const START: i64 = 1_796_000_000_000;
const MAIN: &str = "ses_d3e723b87ffepaFYV6a5ISXtUo";
const CHILD: &str = "ses_d3e71fc70ffemZCKzkVXzzCamv";
const FORK: &str = "ses_d3e71d4d3ffe47Q1op5UyXLvZ5";

struct Database {
    connection: Connection,
    path: PathBuf,
    project: String,
}

impl Database {
    fn new(sandbox: &Sandbox) -> Self {
        let path = PathBuf::from(sandbox.write(sandbox.home.join(".local/share/opencode/opencode.db"), ""));
        let connection = Connection::open(&path).unwrap();
        let tables = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
            CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
            CREATE TABLE part (id PRIMARY KEY, message_id, data);";
        connection.execute_batch(tables).unwrap();
        Self { connection, path, project: sandbox.project.to_str().unwrap().to_owned() }
    }

    fn session(&self, id: &str, parent: Option<&str>, at: i64) {
        let values = (id, parent, &self.project, START + at);
        self.connection.execute("INSERT INTO session VALUES (?, ?, ?, 'Cart', ?4, ?4)", values).unwrap();
    }

    fn message(&self, session: &str, at: i64, mut data: Value, parts: &[Value]) {
        let (id, at) = (format!("msg_{at}{session}"), START + at);
        data["time"] = json!({"created": at});
        let values = (&id, session, at, data.to_string());
        self.connection.execute("INSERT INTO message VALUES (?, ?, ?3, ?3, ?)", values).unwrap();
        for (number, part) in parts.iter().enumerate() {
            let values = (format!("prt_{number}{id}"), &id, part.to_string());
            self.connection.execute("INSERT INTO part VALUES (?, ?, ?)", values).unwrap();
        }
    }

    fn call(&self, session: &str, at: i64, input: u64, parts: &[Value]) {
        self.message(session, at, reply(json!({"input": input, "output": 10})), parts);
    }
}

fn reply(tokens: Value) -> Value {
    json!({"role": "assistant", "modelID": "claude-sonnet-4-5", "tokens": tokens, "finish": "stop"})
}

fn tool(name: &str, input: Value, state: Value) -> Value {
    let id = format!("{name}{input}");
    let mut part = json!({"type": "tool", "tool": name, "callID": id, "state": state});
    part["state"]["input"] = input;
    part
}

fn tokens(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&["usage", "--since", "2020"], arguments].concat())["total"]["tokens"].clone()
}

#[test]
fn children_and_forks_are_counted_once_and_each_session_has_a_name() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    for (id, parent, at) in [(MAIN, None, 0), (CHILD, Some(MAIN), 15), (FORK, None, 30)] {
        database.session(id, parent, at);
    }
    for (id, at, input) in [(MAIN, 10, 1_000), (CHILD, 20, 200), (FORK, 10, 1_000), (FORK, 40, 30)] {
        database.call(id, at, input, &[]);
    }
    assert_eq!(tokens(&sandbox, &[])["input"], 1_230);
    assert_eq!(tokens(&sandbox, &[database.path.to_str().unwrap()])["input"], 1_230);
    assert_eq!(tokens(&sandbox, &[MAIN])["input"], 1_200);
    let listed = sandbox.json(&["sessions", "--days", "99999"])["sessions"].clone();
    assert_eq!([&listed[0]["shortId"], &listed[1]["shortId"]], ["5UyXLvZ5", "a5ISXtUo"]);
    assert_eq!(sandbox.json(&["status"])["forkedFrom"], MAIN);
    for name in ["a5ISXtUo", listed[1]["path"].as_str().unwrap()] {
        let status = sandbox.json(&["status", name]);
        assert_eq!([&status["agent"], &status["sessionId"]], ["opencode", MAIN]);
        assert_eq!(status["subagents"]["calls"], 1);
    }
    let path = database.path.to_str().unwrap();
    assert_has(&sandbox.command(&["status", path]).refused(), "name one by its id");
    assert_has(&sandbox.command(&["report", "-o", path]).refused(), "give -o another name");
}

#[test]
fn reasoning_and_every_step_of_a_message_are_paid_for_once() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    database.session(MAIN, None, 0);
    let apart = json!({"total": 135, "input": 100, "output": 5, "reasoning": 30});
    let within = json!({"total": 700, "input": 200, "output": 500, "reasoning": 300});
    let steps = [json!({"input": 1, "output": 2_000}), apart.clone()];
    let steps = steps.map(|tokens| json!({"type": "step-finish", "tokens": tokens}));
    database.message(MAIN, 10, reply(apart), &steps);
    database.message(MAIN, 20, reply(within), &[]);
    let tokens = tokens(&sandbox, &[]);
    assert_eq!([&tokens["input"], &tokens["output"]], [301, 2_535]);
}

#[test]
fn files_requests_and_to_dos_reach_a_draft() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    database.session(MAIN, None, 0);
    let texts = [
        json!({"type": "text", "text": "Add discounts"}),
        json!({"type": "text", "text": "Aside", "synthetic": true}),
    ];
    database.message(MAIN, 5, json!({"role": "user"}), &texts);
    let done =
        |exit: u8| json!({"status": "completed", "output": "line\n".repeat(200), "metadata": {"exit": exit}});
    let tools = [
        tool("read", json!({"filePath": sandbox.write("cart.rs", "")}), done(0)),
        tool("bash", json!({"command": "cat tax.rs", "workdir": "src"}), done(0)),
        tool("bash", json!({"command": "cat gone.rs"}), done(1)),
        tool("apply_patch", json!({"patchText": "*** Add File: new.rs\n+fn new() {}"}), done(0)),
        tool("todowrite", json!({"todos": [{"content": "Round it", "status": "pending"}]}), done(0)),
    ];
    database.call(MAIN, 10, 10_000, &tools);
    database.call(MAIN, 20, 12_000, &[]);
    let buckets = sandbox.ok(&["buckets"]);
    ["cart.rs", "src/tax.rs", "new.rs"].into_iter().for_each(|file| assert_has(&buckets, file));
    assert!(!buckets.contains("gone.rs"), "{buckets}");
    sandbox.ok(&["handoff", "draft"]);
    let loaded = sandbox.ok(&["handoff", "load"]);
    ["Add discounts", "Round it"].into_iter().for_each(|text| assert_has(&loaded, text));
    assert!(!loaded.contains("Aside"), "{loaded}");
}

#[test]
fn it_is_read_in_the_middle_of_a_write_and_never_changed() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    database.session(MAIN, None, 0);
    database.call(MAIN, 10, 1_000, &[]);
    database.connection.execute_batch("BEGIN IMMEDIATE").unwrap();
    database.call(MAIN, 20, 200, &[]);
    assert_eq!(tokens(&sandbox, &[])["input"], 1_000);
    database.connection.execute_batch("COMMIT").unwrap();
    assert_eq!(tokens(&sandbox, &[])["input"], 1_200);
    drop(database.connection);
    let before = fs::read(&database.path).unwrap();
    assert_eq!(sandbox.json(&["status"])["main"]["calls"], 2);
    assert_eq!(fs::read(&database.path).unwrap(), before);
}

#[test]
fn a_locked_newer_or_damaged_database_is_named_and_the_other_agents_count() {
    let newer = "CREATE TABLE session_message (type); INSERT INTO session_message VALUES ('assistant')";
    for (change, reason) in [
        ("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE", "has locked it"),
        ("ALTER TABLE part RENAME COLUMN data TO body", "update carrycost"),
        (newer, "update carrycost"),
        ("", "damaged"),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write(sandbox.home.join(".claude/projects/shop/s.jsonl"), sandbox.script().call(9_000).text());
        let alone = tokens(&sandbox, &[]);
        let Database { connection, path, .. } = Database::new(&sandbox);
        connection.execute_batch(change).unwrap();
        if change.is_empty() {
            drop(connection);
            fs::write(&path, &fs::read(&path).unwrap()[..5_000]).unwrap();
        }
        for command in ["usage", "sessions", "audit"] {
            let outcome = sandbox.command(&[command]).outcome();
            assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
            [path.to_str().unwrap(), reason].into_iter().for_each(|part| assert_has(&outcome.stderr, part));
        }
        let usage = sandbox.command(&["usage", "--since", "2020", "--json"]).outcome().stdout;
        assert_eq!(serde_json::from_str::<Value>(&usage).unwrap()["total"]["tokens"], alone);
    }
}

#[test]
fn a_moved_database_is_found_and_the_repositories_beside_it_are_not_searched() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    database.session(MAIN, None, 0);
    database.call(MAIN, 10, 1_000, &[]);
    drop(database.connection);
    sandbox.write(database.path.with_file_name("worktree/s.jsonl"), sandbox.script().call(9_000).text());
    fs::rename(&database.path, database.path.with_file_name("opencode-dev.db")).unwrap();
    assert_eq!(sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().len(), 1);
    let moved = sandbox.home.join("mine.sqlite");
    fs::rename(database.path.with_file_name("opencode-dev.db"), &moved).unwrap();
    assert_eq!(sandbox.command(&["status", "--json"]).env("OPENCODE_DB", moved).json()["sessionId"], MAIN);
}

#[test]
fn install_keeps_comments_and_uninstall_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let own = "// Mine\n{\n  \"share\": \"disabled\", // Never\n  /* Dark */\n  \"theme\": \"a//b\",\n}\n";
    let file = sandbox.write(sandbox.home.join(".config/opencode/opencode.json"), own);
    sandbox.ok(&["install", "--yes"]);
    let installed = fs::read_to_string(&file).unwrap();
    assert_has(&installed, "\"type\": \"local\"");
    assert_eq!(["Mine", "Never", "Dark"].map(|comment| installed.matches(comment).count()), [1; 3]);
    assert_has(&sandbox.ok(&["install", "--yes"]), "Already installed");
    assert_has(&sandbox.ok(&["doctor"]), "OpenCode skills");
    sandbox.ok(&["uninstall", "--yes"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), own);
}

#[test]
fn the_audit_limits_output_and_the_autopilot_sizes_the_latest_model() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox);
    let now = crate::support::now().as_millisecond() - START - 60_000;
    database.session(MAIN, None, now);
    for call in 0..120 {
        let state = json!({"status": "completed", "output": "a line\n".repeat(4_000)});
        let counts = json!({"output": 10, "cache": {"read": call * 8_000, "write": 8_000}});
        let tools = [tool("bash", json!({"command": format!("make {call}")}), state)];
        database.message(MAIN, now + call, reply(counts), &tools);
    }
    let file = sandbox.write(sandbox.home.join(".config/opencode/opencode.json"), "{}");
    let settings = || serde_json::from_str::<Value>(&fs::read_to_string(&file).unwrap()).unwrap();
    sandbox.ok(&["audit", "apply", "--yes", "long-output"]);
    assert_eq!(settings(), json!({"tool_output": {"max_bytes": 10_000}}));
    sandbox.ok(&["audit", "undo", "--yes"]);

    let pick = json!({"recent": [{"providerID": "anthropic", "modelID": "claude-sonnet-4-5"}]});
    sandbox.write(sandbox.home.join(".local/state/opencode/model.json"), pick.to_string());
    assert_has(&sandbox.ok(&["autopilot", "on", "--yes"]), "its limits are unknown");
    let model = json!({"claude-sonnet-4-5": {"limit": {"context": 1_000_000, "output": 8_000}}});
    sandbox.write(
        sandbox.home.join(".cache/opencode/models.json"),
        json!({"anthropic": {"models": model}}).to_string(),
    );
    // The audit's size is for the model of the history, so it is not set for another.
    let other =
        json!({"model": "a/b", "provider": {"a": {"models": {"b": {"limit": {"context": 9, "output": 9}}}}}});
    fs::write(&file, other.to_string()).unwrap();
    sandbox.command(&["audit", "apply", "--yes", "autopilot"]).outcome();
    assert_eq!(settings(), other);
    fs::write(&file, "{}").unwrap();
    for _ in 0..2 {
        sandbox.ok(&["autopilot", "on", "--yes"]);
    }
    let agents = sandbox.json(&["autopilot", "status"])["agents"].clone();
    let size = agents.as_array().unwrap().iter().find_map(|agent| agent["size"].as_u64()).unwrap();
    let limit =
        |settings: Value| settings["provider"]["anthropic"]["models"]["claude-sonnet-4-5"]["limit"].clone();
    assert_eq!(limit(settings()), json!({"context": 1_000_000, "input": size + 8_000, "output": 8_000}));
    sandbox.ok(&["autopilot", "off", "--yes"]);
    assert_eq!(settings(), json!({}));

    // OpenCode would not start with the user's input limit alone.
    sandbox.ok(&["autopilot", "on", "--yes"]);
    fs::write(&file, settings().to_string().replace(&format!(":{},", size + 8_000), ":77,")).unwrap();
    sandbox.ok(&["autopilot", "off", "--yes"]);
    assert_eq!(limit(settings()), json!({"context": 1_000_000, "input": 77, "output": 8_000}));
}
