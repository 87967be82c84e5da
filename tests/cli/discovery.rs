//! Finding sessions where the agents keep them.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::{Script, case};

fn store(sandbox: &Sandbox, path: &str, text: &str, hours_ago: u64) {
    let file = fs::File::open(sandbox.write(sandbox.home.join(path), text)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(hours_ago * 3_600)).unwrap();
}

fn moved_here(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(case(name)).unwrap().replace("/srv/shop", sandbox.project.to_str().unwrap())
}

#[test]
fn with_no_file_the_projects_newest_session_is_read() {
    let sandbox = Sandbox::new();
    store(&sandbox, ".claude/projects/other/s.jsonl", &Script::in_folder("/srv/other").call(9).text(), 0);
    assert_has(&sandbox.command(&["status"]).refused(), "carrycost demo");
    for (agent, path, name, age) in [
        ("claude", ".claude/projects/shop/s.jsonl", "cache-miss", 3),
        ("codex", ".codex/sessions/2026/12/01/rollout-1.jsonl", "codex-two-usage-rows", 2),
        ("pi", ".pi/agent/sessions/shop/s.jsonl", "pi-branch", 1),
    ] {
        let text = moved_here(&sandbox, name).replace("2026-12-01", &format!("2026-12-0{}", 9 - age));
        // Their files' times run the other way.
        store(&sandbox, path, &text, 9 - age);
        assert_eq!(sandbox.json(&["status"])["agent"], agent);
        for command in ["history", "buckets"] {
            assert_eq!(sandbox.ok(&[command]), sandbox.ok(&[command, &format!("../home/{path}")]));
        }
    }
    assert_eq!(sandbox.json(&["sessions", "--days", "99999"])["sessions"].as_array().unwrap().len(), 4);
}

#[test]
fn a_moved_agent_folder_is_honoured() {
    for (agent, variable, path, name) in [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/projects/shop/s.jsonl", "cache-miss"),
        ("codex", "CODEX_HOME", "moved/sessions/rollout-1.jsonl", "codex-two-usage-rows"),
        ("copilot", "COPILOT_HOME", "moved/session-state/s/events.jsonl", "copilot-records-and-totals"),
        (
            "gemini",
            "GEMINI_CLI_HOME",
            "moved/.gemini/tmp/shop/chats/session-1.jsonl",
            "gemini-rewritten-reply",
        ),
    ] {
        let sandbox = Sandbox::new();
        store(&sandbox, path, &moved_here(&sandbox, name), 0);
        let run = sandbox.command(&["status", "--json"]).env(variable, sandbox.home.join("moved"));
        assert_eq!(run.json()["agent"], agent);
    }
}

#[test]
fn sessions_bills_a_fork_once_and_leaves_out_old_ones() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["sessions"]), "No session in the last 30 days");
    let mut script = sandbox.script().hours_ago(50);
    store(&sandbox, ".claude/projects/shop/a.jsonl", &script.calls(5, 9_000).text(), 0);
    script = script.hours_ago(1);
    let fork = script.calls(2, 500).text().replace("\"s1\"", "\"s2\"");
    let whole = sandbox.json(&["status", &sandbox.write("alone.jsonl", &fork)])["cost"].as_f64().unwrap();
    store(&sandbox, ".claude/projects/shop/b.jsonl", &fork, 99);
    let listing = sandbox.json(&["sessions"]);
    let [total, own, parents] = ["/cost", "/sessions/0/cost", "/sessions/1/cost"]
        .map(|at| listing.pointer(at).unwrap().as_f64().unwrap());
    assert!((total - whole).abs() < 1e-9 && (own + parents - total).abs() < 1e-9, "{listing}");
    assert_eq!(listing["sessions"][0]["forkedFrom"], "s1");
    assert_eq!(listing["sessions"][0]["inherited"]["cost"], parents);
    assert_has(&sandbox.ok(&["sessions"]), "2 sessions");
    assert_has(&sandbox.ok(&["sessions", "--days", "1"]), "1 session:");
}

#[test]
fn a_session_that_ended_before_its_first_prompt_draws_no_warning() {
    let sandbox = Sandbox::new();
    let row = r#"{"type":"file-history-snapshot","messageId":"m1","snapshot":{},"isSnapshotUpdate":false}"#;
    sandbox.write(sandbox.home.join(".claude/projects/shop/s.jsonl"), format!("{row}\n"));
    assert_eq!(sandbox.json(&["sessions"])["sessions"][0]["main"]["calls"], 0);
}

#[test]
fn gits_excludes_file_is_read_where_its_settings_name_one() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.script();
    script.call(20_000);
    for name in ["usual", "own", "included", "local"] {
        script.read(&format!("{name}.txt"), 50);
        sandbox.write(sandbox.home.join(format!("{name} rules")), format!("{name}.txt\n"));
    }
    let transcript = sandbox.write("s.jsonl", script.call(500).text());
    let ignored = || {
        let buckets = sandbox.json(&["buckets", &transcript]);
        let left_out = buckets["files"].as_array().unwrap().iter().filter(|file| file["included"] == false);
        Vec::from_iter(left_out.map(|file| file["name"].as_str().unwrap().to_owned()))
    };
    sandbox.write(sandbox.home.join(".config/git/ignore"), "usual.txt\n");
    assert_eq!(ignored(), ["usual.txt"]);
    let settings = sandbox.home.join(".gitconfig");
    sandbox.write(
        &settings,
        "[Core]\r\n\texcludesFile = \"~/own rules\" # mine\r\n[other]\nexcludesfile = no\n",
    );
    assert_eq!(ignored(), ["own.txt"]);
    sandbox.append(&settings, "[include]\npath = more\n");
    sandbox
        .write(sandbox.home.join("more"), "[core] excludesfile=~/included rules\n[include]\npath = more\n");
    assert_eq!(ignored(), ["included.txt"]);
    sandbox.write(".git/config", "[core]\nexcludesfile = ../home/local rules\n");
    assert_eq!(ignored(), ["local.txt"]);
}
