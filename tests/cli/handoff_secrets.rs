//! Secrets stay out of all that is stored or announced, and a handoff can be erased.

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// The files of carrycost's own that hold `word`.
fn holders(sandbox: &Sandbox, word: &str) -> Vec<String> {
    let files = walkdir::WalkDir::new(&sandbox.home).into_iter().flatten().map(|entry| entry.into_path());
    let holds = |file: &_| fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(word));
    files
        .filter(holds)
        .map(|file| file.display().to_string())
        .filter(|file| !file.contains(".claude"))
        .collect()
}

#[test]
fn a_pasted_password_reaches_no_file() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script().hours_ago(1);
    script.prompt("password=hunter2 is refused by the shop").call(20_000);
    script.row(json!({"type": "ai-title", "aiTitle": "Refused password=hunter2"}));
    script.tool("Bash", json!({"command": "PGPASSWORD=hunter2 psql"}), "password=hunter2").call(900);
    script.tool("Bash", json!({"command": "login --password hunter2"}), "ok");
    let file = sandbox.write(sandbox.home.join(".claude/projects/shop/s1.jsonl"), script.text());
    sandbox.command(&["statusline"]).stdin(json!({"transcript_path": file})).ok();
    let printed = [
        &["handoff", "draft"][..],
        &["handoff", "prepare", "--summary", "password: hunter2", "--next-task", "Password hunter2 fails"],
        &["handoff", "list"],
        &["sessions"],
        &["usage", "--by", "session"],
    ];
    assert!(printed.iter().all(|arguments| !sandbox.ok(arguments).contains("hunter2")));
    assert_eq!(holders(&sandbox, "hunter2"), [""; 0]);
    assert!(holders(&sandbox, "password=[masked]").len() >= 2);
}

#[test]
fn what_the_first_release_stored_is_masked_when_shown_and_can_be_erased() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["handoff", "prepare", "--summary", "Refunds stay", "--path", "ledger.rs"]);
    let database = Connection::open(sandbox.home.join(".local/share/carrycost/handoffs.db")).unwrap();
    let task = "The password is hunter2";
    let package = json!({"summary": task, "next_task": task, "paths": [], "skills": [], "origin": null});
    for revised in [1, 0] {
        let sql = "INSERT INTO handoffs (project, load_token, created_at, revised, next_task, package)
            SELECT project, 'password-hunter2-coral', created_at, ?, ?, ? FROM handoffs WHERE id = 1";
        database.execute(sql, (revised, task, package.to_string())).unwrap();
        database.execute("INSERT INTO words (rowid, text) VALUES (last_insert_rowid(), ?)", [task]).unwrap();
    }
    let start = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": sandbox.project});
    for shown in [
        sandbox.command(&["hook"]).stdin(start).ok(),
        sandbox.ok(&["handoff", "list", "--json"]),
        sandbox.ok(&["handoff", "load", "password-hunter2-coral"]),
        sandbox.ok(&["handoff", "load", "password-masked-coral"]),
    ] {
        assert!(shown.contains("password-masked-coral") && !shown.contains("hunter2"), "{shown}");
    }
    assert_has(
        &sandbox.command(&["handoff", "forget", "password-masked-coral", "typo"]).refused(),
        "\"typo\"",
    );
    assert_eq!(holders(&sandbox, "unter2").len(), 1);
    assert_has(&sandbox.ok(&["handoff", "forget", "password-masked-coral"]), "Erased password-masked-coral");
    assert_eq!(holders(&sandbox, "unter2"), [""; 0]);
    assert_eq!(sandbox.json(&["handoff", "load", "--query", "ledger"])["summary"], "Refunds stay");
    assert_has(&sandbox.command(&["handoff", "forget", "--here"]).refused(), "--yes");
    sandbox.ok(&["handoff", "forget", "--here", "--yes"]);
    assert_eq!(sandbox.json(&["handoff", "list", "--all"]), json!([]));
}
