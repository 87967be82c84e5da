//! Handoffs and progress records after a move, from another worktree, and from any folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::sandbox::{Run, Sandbox, assert_has};

fn at(sandbox: &Sandbox, folder: &Path, arguments: &[&str]) -> Run {
    let mut run = sandbox.command(arguments);
    run.command.current_dir(folder);
    run
}

fn repository(sandbox: &Sandbox, name: &str, first_entry: &str) -> PathBuf {
    let root = sandbox.home.join(name);
    sandbox.write(root.join(".git/logs/HEAD"), first_entry);
    sandbox.write(root.join("cart.rs"), "fn total() {}");
    root
}

/// A repository with a handoff and an open task.
fn worked_in(sandbox: &Sandbox) -> PathBuf {
    let root = repository(sandbox, "code/store", "first commit\n");
    at(sandbox, &root, &["handoff", "prepare", "--summary", "Totals work", "--path", "cart.rs"]).ok();
    at(sandbox, &root, &["progress", "open", "Gift cards work"]).ok();
    root
}

fn assert_found(sandbox: &Sandbox, root: &Path) {
    let loaded = at(sandbox, root, &["handoff", "load", "--json"]).json();
    assert_eq!(
        loaded["paths"],
        json!([{"path": "cart.rs", "symbols": [], "stale": false, "missing": false}])
    );
    assert_has(&at(sandbox, root, &["progress", "show"]).ok(), "Gift cards work");
}

fn assert_not_found(sandbox: &Sandbox, root: &Path) {
    assert_has(&at(sandbox, root, &["handoff", "load"]).refused(), "has no handoff");
    assert_has(&at(sandbox, root, &["progress", "show"]).refused(), "has no task");
}

#[test]
fn they_follow_a_project_that_is_renamed_or_moved_to_another_disk() {
    let sandbox = Sandbox::new();
    let (root, renamed) = (worked_in(&sandbox), sandbox.home.join("market"));
    assert_not_found(&sandbox, &repository(&sandbox, "copy", "first commit\n"));
    fs::rename(&root, &renamed).unwrap();
    assert_found(&sandbox, &renamed);
    assert_has(&at(&sandbox, &renamed, &["progress", "open", "Refunds work"]).ok(), "task-2");
    assert_not_found(&sandbox, &repository(&sandbox, "other/store", "another history\n"));
    fs::remove_dir_all(renamed).unwrap();
    assert_has(&at(&sandbox, &sandbox.home.join("copy"), &["progress", "list"]).ok(), "Refunds work");
}

#[test]
fn what_the_first_release_stored_follows_by_the_folders_name() {
    let sandbox = Sandbox::new();
    let (root, moved) = (worked_in(&sandbox), sandbox.home.join("store"));
    fs::remove_dir_all(sandbox.home.join(".local/share/carrycost/projects")).unwrap();
    fs::rename(root, &moved).unwrap();
    assert_found(&sandbox, &moved);
    assert_not_found(&sandbox, &sandbox.project);
}

#[test]
fn another_worktree_finds_them_and_puts_its_own_first() {
    let sandbox = Sandbox::new();
    let (root, linked) = (worked_in(&sandbox), sandbox.home.join("fix"));
    sandbox.write(linked.join(".git"), format!("gitdir: {}/.git/worktrees/fix\n", root.display()));
    sandbox.write(linked.join("cart.rs"), "fn total() {}");
    assert_found(&sandbox, &linked);
    at(&sandbox, &linked, &["progress", "open", "Refunds work"]).ok();
    assert_has(&at(&sandbox, &linked, &["progress", "show"]).ok(), "Refunds work");
    assert_has(&at(&sandbox, &root, &["progress", "show"]).ok(), "Gift cards work");
    at(&sandbox, &linked, &["handoff", "prepare", "--summary", "The fix"]).ok();
    at(&sandbox, &root, &["handoff", "prepare", "--summary", "The newest"]).ok();
    assert_has(&at(&sandbox, &linked, &["handoff", "load"]).ok(), "The fix");
    fs::remove_dir_all(linked).unwrap();
    assert_has(&at(&sandbox, &root, &["handoff", "load", "--query", "fix"]).ok(), "The fix");
}

#[test]
fn a_draft_is_filed_under_its_transcripts_project_and_its_token_loads_anywhere() {
    let sandbox = Sandbox::new();
    let cart = sandbox.write("cart.rs", "fn total() {}");
    let file = sandbox
        .write("s.jsonl", sandbox.script().prompt("Round the totals").call(9).read("cart.rs", 5).text());
    let elsewhere = |arguments: &[&str]| {
        at(&sandbox, &sandbox.home, &[&["handoff", "--json"], arguments].concat()).json()
    };
    let token = elsewhere(&["draft", &file])["load_token"].take();
    assert_eq!(elsewhere(&["list"]), json!([]));
    assert_eq!(elsewhere(&["list", "--all"])[0]["project"], json!(sandbox.project));
    assert_eq!(sandbox.json(&["handoff", "list"])[0]["load_token"], token);
    let kept = &elsewhere(&["load", token.as_str().unwrap()])["paths"][0];
    assert_eq!([&kept["path"], &kept["stale"]], [&json!(cart), &json!(false)]);
}
