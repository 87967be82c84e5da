//! A `sessions` that goes on from its checkpoints lists what one with no cache lists.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::support::{Script, population};

const LIST: [&str; 3] = ["sessions", "--days", "99999"];

fn claude(sandbox: &Sandbox, id: &str, script: &Script) -> String {
    let text = script.text().replace("\"s1\"", &format!("\"{id}\""));
    sandbox.write(sandbox.home.join(format!(".claude/projects/shop/{id}.jsonl")), text)
}

fn shelf(sandbox: &Sandbox) -> PathBuf {
    let files = fs::read_dir(sandbox.home.join(".cache/carrycost")).unwrap();
    let is_shelf = |file: &PathBuf| file.extension().is_some_and(|ending| ending == "shelf");
    files.map(|file| file.unwrap().path()).find(is_shelf).expect("a listing leaves its checkpoints")
}

#[track_caller]
fn resumed(sandbox: &Sandbox) -> Value {
    let listed = sandbox.json(&LIST);
    fs::remove_file(shelf(sandbox)).unwrap();
    assert_eq!(listed, sandbox.json(&LIST));
    listed["sessions"].clone()
}

fn long_session(sandbox: &Sandbox) -> Script {
    let mut script = sandbox.script();
    script.prompt("Mend the cart's total").call(20_000).read("src/cart.rs", 200).calls(150, 300);
    script
}

#[test]
fn new_calls_titles_children_and_ignore_rules_show() {
    let sandbox = Sandbox::new();
    let mut script = long_session(&sandbox);
    let file = claude(&sandbox, "one", &script);
    resumed(&sandbox);
    let unchanged = resumed(&sandbox);
    assert_eq!(unchanged[0]["title"], "Mend the cart's total");
    assert!(!String::from_utf8_lossy(&fs::read(shelf(&sandbox)).unwrap()).contains("Mend the cart"));

    claude(
        &sandbox,
        "one",
        script.calls(3, 300).row(json!({"type": "custom-title", "customTitle": "Totals"})),
    );
    let grown = resumed(&sandbox);
    assert_eq!(grown[0]["title"], "Totals");
    assert!(grown[0]["cost"].as_f64() > unchanged[0]["cost"].as_f64());

    let child = Script::in_folder("/p").hours_ago(1).prompt("").prompt("").call(5_000).text();
    sandbox.write(
        file.replace(".jsonl", "/subagents/agent-a.jsonl"),
        child.replace("\"id\":\"m", "\"id\":\"child"),
    );
    assert_eq!(resumed(&sandbox)[0]["subagents"]["calls"], 1);

    sandbox.write(".gitignore", "src/\n");
    assert!(resumed(&sandbox)[0]["B_default"].as_u64() < grown[0]["B_default"].as_u64());
}

#[test]
fn a_parent_that_comes_or_goes_changes_its_fork() {
    let sandbox = Sandbox::new();
    let mut script = long_session(&sandbox);
    let parent = claude(&sandbox, "parent", &script);
    claude(&sandbox, "fork", script.calls(2, 700));
    let parent_of_newest = || resumed(&sandbox)[0]["forkedFrom"].clone();
    assert_eq!(parent_of_newest(), "parent");
    let aside = sandbox.home.join("aside");
    fs::rename(&parent, &aside).unwrap();
    assert_eq!(parent_of_newest(), Value::Null);
    fs::rename(&aside, &parent).unwrap();
    assert_eq!(parent_of_newest(), "parent");
}

#[test]
fn damaged_checkpoints_are_passed_over_and_forgetting_removes_them() {
    let sandbox = Sandbox::new();
    claude(&sandbox, "one", &long_session(&sandbox));
    let (listed, file) = (sandbox.json(&LIST), shelf(&sandbox));
    let mut bytes = fs::read(&file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_eq!(sandbox.json(&LIST), listed);
    sandbox.ok(&["usage", "forget", "--session", "one", "--yes"]);
    assert!(!file.exists());
}

#[test]
#[cfg_attr(not(population), ignore)]
fn real_sessions_are_listed_alike() {
    let sandbox = Sandbox::new();
    for (agent, folder) in [("claude", ".claude/projects"), ("codex", ".codex/sessions")] {
        let files = walkdir::WalkDir::new(population().join(agent)).sort_by_file_name().into_iter().flatten();
        for file in files.filter(|file| file.file_type().is_file()).step_by(8) {
            let name = format!("{folder}/real/rollout-{}", file.file_name().display());
            sandbox.write(sandbox.home.join(name), fs::read(file.path()).unwrap());
        }
    }
    sandbox.json(&LIST);
    assert!(resumed(&sandbox).as_array().unwrap().len() > 30);
}
